"""What Deskhand may owe a desktop."""

from typing import NamedTuple


class PendingCleanup(NamedTuple):
    keys: tuple[int, ...] = ()
    buttons: tuple[int, ...] = ()
    keycodes: tuple[int, ...] = ()
    locks: tuple[int, int] | None = None
    """The state of Caps Lock and the layout's number, as they were."""
    keyboard: bool = False
    """Whether a virtual keyboard has taken the place of the person's."""
