"""Finds a GTK popup on the screen, since neither GTK nor the compositor says where it is."""

from collections import deque

from PIL import ImageOps
from PIL.Image import Image

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.wayland_placement import WaylandWindow
from deskhand.drivers.linux.wlroots.edge_detection import PADDING, find_outline
from deskhand.drivers.linux.wlroots.screencopy import Screencopy
from deskhand.tree.geometry import Rect

# A popover's arrow keeps it this far from what opened it.
_REACH = 24


class PopupLocator:
    def __init__(self, screencopy: Screencopy) -> None:
        self._screencopy = screencopy
        # The later of the two is taken just before the read that comes upon a popup.
        self._plain: deque[tuple[Window, Image]] = deque(maxlen=2)

    def note(self, window: Window, image: Image) -> None:
        """Keep a picture of the focused window, taken while it was not known to have a popup."""
        self._plain.append((window, image))

    async def find(self, window: Window, width: int, height: int, by: Rect) -> Rect | None:
        if not (isinstance(window, WaylandWindow) and window.focused):
            return None
        near = by.grown(*[_REACH] * 4)
        across, down = width + 2 * PADDING, height + 2 * PADDING
        area = near.grown(across, across, down, down)
        if not (image := await self._screencopy.image(area)):
            return None
        near, before = near.moved(-area.x, -area.y), self._before(window, area, image)
        box = find_outline(image, width, height, lambda box: bool(box.overlap(near)), before)
        return box.moved(area.x, area.y) if box else None

    def _before(self, window: Window, area: Rect, now: Image) -> Image | None:
        """The area as it was. What lies outside the window counts as changed."""
        if [(w.handle, w.bounds) for w, _ in self._plain] != [(window.handle, window.bounds)] * 2:
            return None
        before = ImageOps.invert(now)
        before.paste(self._plain[0][1], (window.bounds.x - area.x, window.bounds.y - area.y))
        return before
