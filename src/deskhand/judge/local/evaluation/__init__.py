"""Answers queries from a screen. Nothing here sees a sentence."""
