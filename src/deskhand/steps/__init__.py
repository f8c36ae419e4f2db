"""Runs one plain-English step: it asks the judge, then the engine."""
