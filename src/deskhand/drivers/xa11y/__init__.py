"""The driver that reads trees through the xa11y library: on macOS and Windows, and X11 in tests."""
