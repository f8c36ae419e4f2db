"""Use real desktop apps through their accessibility trees."""
