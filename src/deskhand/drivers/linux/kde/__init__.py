"""What KDE Plasma adds to the portals, through KWin's scripting."""
