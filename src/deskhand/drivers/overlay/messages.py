"""What Deskhand and the process that draws the cursor say to each other.

The process reports SHOWING, and then reads every waiting order, before it draws. So whoever has
sent CONCEAL, and then finds that the latest report is not SHOWING, has nothing to wait for.
"""

from enum import StrEnum, auto

SHOWING, GONE = b"+", b"-"


class Order(StrEnum):
    """An order, sent as a line. POINT and CLICK are followed by x and y."""

    POINT = auto()
    CLICK = auto()
    HIDE = auto()
    CONCEAL = auto()
    """Keep off the screen, but go on moving, until REVEAL."""
    REVEAL = auto()
