"""Turns words into queries. Nothing here sees a screen."""
