"""What GNOME adds to the portals: window positions, activation and user activity."""
