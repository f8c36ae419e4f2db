"""Wayland compositors that are built on wlroots, with window positions from sway."""
