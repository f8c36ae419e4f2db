"""Presents results: to a terminal, to CI, and as one HTML file."""
