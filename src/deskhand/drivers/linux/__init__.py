"""The Linux driver: AT-SPI for trees, and X11 for windows, pixels and input."""
