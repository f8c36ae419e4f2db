"""Linux: AT-SPI for trees, and X11, wlroots or the portals for windows, pixels and input."""
