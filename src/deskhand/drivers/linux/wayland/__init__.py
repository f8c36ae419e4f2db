"""What every Wayland compositor has: the wire, outputs, XWayland, and the apps' own windows."""
