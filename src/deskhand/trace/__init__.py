"""The record of what happened, as JSON Lines."""
