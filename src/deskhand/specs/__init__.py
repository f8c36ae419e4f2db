"""Loads, runs and locks YAML specs."""
