"""Private desktops: a screen, buses and a window manager that nobody else sees."""
