"""Tells whether an app's windows look as they did, so that their tree need not be read again."""

from collections.abc import Sequence
from enum import Enum, auto

from PIL import ImageChops

from deskhand.drivers.base import Picture, Window
from deskhand.drivers.pictures import PartPicture
from deskhand.engine.snapshot import Snapshot
from deskhand.sight.layer import Pictures
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Tree

# The width of a caret, with the hook that some draw on it, on a screen of twice the density.
_WIDEST_CARET = 4


class Repainted(Enum):
    """How much of an app has been drawn anew. A caret is nothing."""

    NOTHING = auto()
    ANIMATIONS = auto()
    MORE = auto()


def repainted(old: Snapshot | None, pictures: Pictures, animations: Sequence[Rect]) -> Repainted:
    """What has changed since a snapshot. `animations` are the boxes of what is known to move."""
    if not old or list(pictures) != old.windows:
        return Repainted.MORE
    found = Repainted.NOTHING
    for window, after in pictures.items():
        before = old.pictures[window]
        if not (before and after):
            # With no pixels to go by, a forgotten event would go unnoticed.
            if not window.minimized:
                return Repainted.MORE
        elif before != after and (own := before.difference(after)):
            if not _is_caret(old.tree, own.moved(*window.bounds.origin)):
                rest = _outside(animations, window, before, after, own)
                if rest and not _is_caret(old.tree, rest):
                    return Repainted.MORE
                found = Repainted.ANIMATIONS
    return found


def looks_the_same(old: Snapshot, node: Node, window: Window, after: Picture | None) -> bool:
    """Whether an element is drawn as it was in a snapshot, but for a caret."""
    before = old.pictures[window]
    if not (node.bounds and before and after) or _has_hidden_parts(before, after):
        return False
    box = node.bounds.moved(-window.bounds.x, -window.bounds.y)
    changed = ImageChops.difference(before.part(box), after.part(box)).getbbox()
    return not changed or (
        State.EDITABLE in node.states and changed[2] - changed[0] <= _WIDEST_CARET
    )


def _outside(
    boxes: Sequence[Rect], window: Window, before: Picture, after: Picture, own: Rect
) -> Rect | None:
    """The box of the screen around the pixels that differ within `own`, and outside some boxes."""
    box = own.moved(*window.bounds.origin)
    if not any(box.overlap(other) for other in boxes) or _has_hidden_parts(before, after):
        return box
    apart = ImageChops.difference(before.part(own), after.part(own))
    for x, y, width, height in (other.moved(-box.x, -box.y) for other in boxes):
        apart.paste("black", (x, y, x + width, y + height))
    left, top, right, bottom = apart.getbbox() or (0, 0, 0, 0)
    return Rect(box.x + left, box.y + top, right - left, bottom - top) if right else None


def _has_hidden_parts(*pictures: Picture) -> bool:
    return any(isinstance(picture, PartPicture) for picture in pictures)


def _is_caret(tree: Tree, changed: Rect) -> bool:
    # A field that was seen has no events to tell a caret from a full stop.
    told = (node for node in tree.having(State.EDITABLE) if State.SEEN not in node.states)
    fields = (node.bounds for node in told if node.bounds)
    return changed.width <= _WIDEST_CARET and any(changed.overlap(field) for field in fields)
