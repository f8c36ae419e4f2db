"""Tells whether an app's windows look as they did, so that their tree need not be read again."""

from collections.abc import Sequence

from PIL import ImageChops

from deskhand.drivers.base import Picture, Window
from deskhand.engine.snapshot import Snapshot
from deskhand.sight.layer import Pictures
from deskhand.sight.marks import crop
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State, Tree

# The width of a caret, with the hook that some draw on it, on a screen of twice the density.
_WIDEST_CARET = 4


def looks_the_same(old: Snapshot, pictures: Pictures, but: Sequence[Rect] = ()) -> bool:
    """Whether no more than a caret has changed, outside some boxes of the screen."""
    if list(pictures) != old.windows:
        return False
    for window, after in pictures.items():
        before = old.pictures[window]
        if not (before and after):
            # With no pixels to go by, a forgotten event would go unnoticed.
            if not window.minimized:
                return False
        elif before != after and (box := _difference(window, before, after, but)):
            if not _is_caret(old.tree, box):
                return False
    return True


def _difference(
    window: Window, before: Picture, after: Picture, but: Sequence[Rect]
) -> Rect | None:
    """The box of the screen around the pixels that differ."""
    if not (own := before.difference(after)):
        return None
    box = own.moved(*window.bounds.origin)
    # A picture with hidden parts says that all of it differs.
    if not any(box.overlap(other) for other in but) or own[2:] == after.image().size:
        return box
    apart = ImageChops.difference(crop(before.image(), own), crop(after.image(), own))
    for x, y, width, height in (other.moved(-box.x, -box.y) for other in but):
        apart.paste("black", (x, y, x + width, y + height))
    left, top, right, bottom = apart.getbbox() or (0, 0, 0, 0)
    return Rect(box.x + left, box.y + top, right - left, bottom - top) if right else None


def _is_caret(tree: Tree, changed: Rect) -> bool:
    # A field that was seen has no events to tell a caret from a full stop.
    told = (node for node in tree.having(State.EDITABLE) if State.SEEN not in node.states)
    fields = (node.bounds for node in told if node.bounds)
    return changed.width <= _WIDEST_CARET and any(changed.overlap(field) for field in fields)
