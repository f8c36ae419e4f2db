"""The small process that outlives Deskhand to put the desktop right."""
