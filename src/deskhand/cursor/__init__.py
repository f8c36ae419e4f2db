"""How the visible cursor moves. Nothing here draws, reads a clock or knows a platform.

A position is a complex number in screen pixels, x + yj, with y down. An angle is in radians,
clockwise from the right.
"""
