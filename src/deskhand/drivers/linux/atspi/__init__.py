"""Accessibility trees over D-Bus, as AT-SPI 2 defines them."""
