"""Places what is in a Wayland window, where every toolkit counts from the window's own corner."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.toolkits import Toolkit
from deskhand.drivers.linux.atspi.walk import MENUS
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

_WIDEST_SHADOW = 70
_WIDEST_BORDER = 10
_SMALLEST_ZOOM = 1.05


@dataclass(frozen=True)
class WaylandWindow(Window):
    """A Wayland window. Its `surface` is its `bounds` where the desktop does not tell."""

    focused: bool = field(default=False, compare=False)


def mark_tops(
    tops: list[AtspiElement], pairs: Mapping[AtspiElement, Window], front: Window, toolkit: Toolkit
) -> None:
    """Mark the popups and modal dialogs that an X11 window manager would have told of."""
    for top in tops:
        # A frame or a dialog that has no window yet is still opening.
        if top not in pairs and top.role in MENUS | {"window"}:
            top.marks.add(State.POPUP)
        # Most dialogs are, and a press behind a modal one would do what no person can.
        if toolkit.hides_modality and top.role == "dialog" and pairs.get(top) is front:
            top.marks.add(State.MODAL)


def size_error(extents: Rect, window: Window) -> float:
    """How unlike the two are in size, given that a shadow is about as wide as it is high."""
    if window.surface != window.bounds and _multiple(extents, window.surface):
        return 0
    zoom = _zoom(extents, window.bounds)
    across = extents.width * zoom - window.bounds.width
    down = extents.height * zoom - window.bounds.height
    if 0 < min(across, down) <= max(across, down) <= 2 * _WIDEST_SHADOW:
        return 1 + abs(across - down)
    return abs(across) + abs(down)


def origin(top: AtspiElement, window: Window) -> tuple[float, float, float]:
    """The scale, and where the toolkit's (0, 0) is on the screen. It needs `top`'s children."""
    extents, bounds = top.extents or Rect(0, 0, 1, 1), window.bounds
    for known in (bounds, window.surface):
        if scale := _multiple(extents, known):
            return scale, known.x - extents.x * scale, known.y - extents.y * scale
    content = _content(top, extents, bounds)
    zoom = _zoom(extents, bounds) if content == extents else 1
    across, down = bounds.width - content.width * zoom, bounds.height - content.height * zoom
    # What is too small for its tile is centred, and what is too large is cut off.
    left, above = max(across, 0) / 2, max(down, 0) / 2
    if content == extents and 0 < across <= 2 * _WIDEST_BORDER < down:
        # Qt leaves out the border and title bar that it draws.
        above = down - left
    return zoom, bounds.x + left - content.x * zoom, bounds.y + above - content.y * zoom


def _content(top: AtspiElement, extents: Rect, bounds: Rect) -> Rect:
    """The window without its shadow: the first level of children that does not fill it."""
    if extents.width <= bounds.width and extents.height <= bounds.height:
        return extents
    level = [top]
    while level := [c for parent in level for c in parent.children if c.extents and c.extents.area]:
        inner = [box for child in level if (box := child.extents) and box != extents]
        if inner:
            return inner[0].union(*inner).overlap(extents) or extents
    return extents


def _multiple(extents: Rect, rect: Rect) -> int:
    """How many times as large `rect` is, if that is a whole number, or else 0."""
    scale = rect.width // extents.width
    return scale if (extents.width * scale, extents.height * scale) == rect[2:] else 0


def _zoom(extents: Rect, bounds: Rect) -> float:
    """How much larger the toolkit's units are than the desktop's, where it scales by itself."""
    zoom = bounds.width / extents.width
    is_even = abs(extents.height * zoom - bounds.height) <= 2 * zoom
    return zoom if is_even and zoom >= _SMALLEST_ZOOM else 1
