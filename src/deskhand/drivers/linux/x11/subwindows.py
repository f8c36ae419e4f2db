"""The widgets of a toolkit that gives each an X window of its own, as Tk, Motif and Athena do."""

from xcffib import xproto

from deskhand.drivers.base import Subwindow, Window
from deskhand.drivers.linux.x11.connection import XConnection, is_viewable
from deskhand.drivers.linux.x11.display import as_numbers, raw
from deskhand.tree.geometry import Rect

_MOST = 5000
# Toolkits park tiny windows outside their own to hold the focus.
_SMALLEST = 2
# One that draws all its widgets itself may still have a window for that inside its top-level one.
_LEAST_LEVELS = 3


async def subwindows_of(x: XConnection, window: Window) -> list[Subwindow]:
    """A window and all the X windows in it that show, or nothing if those are no widgets."""
    level, levels = {window.handle: window.surface}, 0
    found: list[Subwindow] = []
    while level:
        if len(found) + len(level) > _MOST:
            return []
        trees = await x.ask(*(raw(x.core.QueryTree(handle)) for handle in level))
        families = [as_numbers((tree or b"")[32:]) for tree in trees]
        places = await _places(x, [child for family in families for child in family])
        below: dict[int, Rect] = {}
        for box, family in zip(level.values(), families, strict=True):
            parts = {child: places[child].moved(*box.origin) for child in family if child in places}
            found.append(Subwindow(box, tuple(parts.values())))
            # What lies in a long frame that is scrolled tells no more, and may be thousands.
            below |= {child: part for child, part in parts.items() if part.area < box.area * 2}
        level, levels = below, levels + 1
    return found if levels >= _LEAST_LEVELS else []


async def _places(x: XConnection, handles: list[int]) -> dict[int, Rect]:
    """The boxes of those windows that are drawn, each from its parent's corner."""
    pairs = ((x.core.GetWindowAttributes(handle), x.core.GetGeometry(handle)) for handle in handles)
    replies = await x.ask(*(cookie for pair in pairs for cookie in pair))
    return {
        handle: Rect(g.x + g.border_width, g.y + g.border_width, g.width, g.height)
        for handle, attributes, g in zip(handles, replies[::2], replies[1::2], strict=True)
        if is_viewable(attributes) and attributes._class == xproto.WindowClass.InputOutput
        if g and min(g.width, g.height) >= _SMALLEST
    }
