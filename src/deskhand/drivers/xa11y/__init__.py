"""The driver for macOS and Windows: xa11y, and a thin layer for what it lacks on each system."""
