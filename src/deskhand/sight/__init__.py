"""Pixels as a second witness: what an app draws and does not tell of becomes nodes too."""
