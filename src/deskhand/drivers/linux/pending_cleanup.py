"""What Deskhand has changed on a desktop, and must undo however it ends."""

from typing import NamedTuple


class PendingCleanup(NamedTuple):
    keys: tuple[int, ...] = ()
    """The keys that are held down."""
    buttons: tuple[int, ...] = ()
    keycodes: tuple[int, ...] = ()
    """The keycodes that are borrowed for characters which the layout lacks."""
    locks: tuple[int, int] | None = None
    """The state of Caps Lock and the layout's number, as they were."""
    keyboard: bool = False
    """Whether a virtual keyboard has taken the place of the person's."""
