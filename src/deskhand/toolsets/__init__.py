"""Translates a caller's JSON to the engine and back."""
