"""What the xa11y driver needs of Windows, through ctypes. Coordinates are physical pixels."""
