"""`deskhand cursor-lab`: a window in which to try the parameters of the motion."""
