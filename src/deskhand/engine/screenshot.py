"""The screenshot of an app that a caller gets, and the way back from its pixels to the screen."""

import asyncio
import io
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from PIL import Image

from deskhand.drivers.base import Picture, Window
from deskhand.drivers.pictures import black_out
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State

# Some clients reject a larger image, or a reply of over 1 MiB, in which it is a third larger.
LONGEST_SIDE = 1280
MOST_BYTES = 700_000
_SHRINK = 0.85
_NOT_READ = (State.BLOCKED, State.SET_ASIDE, State.MINIMIZED)
# One thread, because the allocator keeps a pool of image-sized blocks for each.
_ENCODING_THREAD = ThreadPoolExecutor(1)


@dataclass(frozen=True)
class Screenshot:
    """A window and its open popups as a PNG, scaled down to what clients accept."""

    png: bytes
    size: tuple[int, int]
    window: Window | None
    """The window as it was when the pixels were taken. The desktop may be shown with none."""
    area: Rect
    """The part of the screen that is shown: by default, the window and its open popups."""
    snapshot: Snapshot | None = None
    """What it shows, where points are to be taken from it."""
    covers: tuple[Rect, ...] = ()
    """The parts of the screen in which it shows other apps' windows instead."""

    @classmethod
    def of(cls, image: Image.Image, window: Window | None, area: Rect) -> "Screenshot":
        scale = min(1, LONGEST_SIDE / max(image.size))
        while True:
            size = (max(round(area.width * scale), 1), max(round(area.height * scale), 1))
            buffer = io.BytesIO()
            image.resize(size, Image.Resampling.BILINEAR).save(buffer, "PNG", compress_level=1)
            if buffer.tell() <= MOST_BYTES:
                return cls(buffer.getvalue(), size, window, area)
            scale *= _SHRINK

    def box_of(self, node: Node, snapshot: Snapshot) -> Rect | None:
        """Where an element is in this picture of a snapshot, if it is in it."""
        is_in_view = node.bounds and State.OFFSCREEN not in node.states
        is_here = snapshot.window_of(node) == self.window or snapshot.tree.within(node, State.POPUP)
        return self.in_pixels(node.bounds) if node.bounds and is_in_view and is_here else None

    def in_pixels(self, box: Rect) -> Rect:
        """A part of the screen, in this picture's pixels."""
        scale = self.size[0] / self.area.width
        return Rect(*(round(side * scale) for side in box.moved(-self.area.x, -self.area.y)))


class ScreenshotEncoder:
    """Makes one app's screenshots in a thread, and can start on one while the tree is read."""

    def __init__(self) -> None:
        self._job: tuple[object, Sequence[object], asyncio.Future[Screenshot | None]] | None = None

    def start(
        self,
        window: Window,
        pictures: Mapping[Window, Picture | None],
        blanks: Sequence[Rect] = (),
        within: Rect | None = None,
    ) -> "asyncio.Future[Screenshot | None]":
        what = (window, list(blanks), within)
        if not (self._job and self._job[0] is pictures and self._job[1] == what):
            work = asyncio.get_running_loop().run_in_executor(
                _ENCODING_THREAD, _encode, window, pictures, blanks, within
            )
            self._job = pictures, what, work
        return self._job[2]

    async def screenshot(
        self,
        snapshot: Snapshot,
        within: Rect | None = None,
        unread: Sequence[Rect] = (),
        showing: Node | None = None,
    ) -> Screenshot | None:
        """The window that takes the keys, or else the one that holds `showing`."""
        node = showing and snapshot.tree.by_key.get(showing.key)
        # What is in a blocked window is not read, so its secrets are not known.
        is_read = node and not any(snapshot.tree.within(node, state) for state in _NOT_READ)
        if not (window := snapshot.window_of(node) if node and is_read else snapshot.window):
            return None
        blanks = [*snapshot.legible_secrets, *unread]
        return await asyncio.shield(self.start(window, snapshot.pictures, blanks, within))


def _encode(
    window: Window,
    pictures: Mapping[Window, Picture | None],
    blanks: Sequence[Rect],
    within: Rect | None,
) -> Screenshot | None:
    if not (picture := pictures[window]):
        return None
    popups = [other for other in pictures if other.popup]
    area = window.bounds.union(*(popup.bounds for popup in popups))
    image = picture.image()
    if area != window.bounds:
        content, image = image, Image.new("RGB", (area.width, area.height))
        image.paste(content, (window.bounds.x - area.x, window.bounds.y - area.y))
    for popup in reversed(popups):
        if picture := pictures[popup]:
            image.paste(picture.image(), (popup.bounds.x - area.x, popup.bounds.y - area.y))
    black_out(image, blanks, area.origin)
    if part := within and within.overlap(area):
        box = part.moved(-area.x, -area.y)
        image, area = image.crop((box.x, box.y, box.right, box.bottom)), part
    return Screenshot.of(image, window, area)


def to_screen(x: float, y: float, shown: Screenshot | None, now: Snapshot) -> Point:
    """Where a pixel of the latest screenshot is now. With none, pixels are the window's own."""
    if not (window := now.window):
        raise BadArgument("The app has no window to point at.")
    area, size = window.bounds, window.bounds[2:]
    if shown:
        then = shown.window
        if not then or then.handle != window.handle or then.bounds[2:] != window.bounds[2:]:
            raise BadArgument(
                "The window has been resized or replaced since the last screenshot. Take "
                "another, and the point from that."
            )
        area = shown.area.moved(window.bounds.x - then.bounds.x, window.bounds.y - then.bounds.y)
        size = shown.size
    across, down = (min(max(part, -1), 1) for part in (x / size[0], y / size[1]))
    # The margin keeps a whole number of pixels whole through the division.
    point = Point(area.x + int(across * area.width + 1e-6), area.y + int(down * area.height + 1e-6))
    if shown and any(cover.holds(point) for cover in shown.covers):
        raise BadArgument(f"The point ({x:g}, {y:g}) is on another app's window. Open that app.")
    is_in_picture = 0 <= x < size[0] and 0 <= y < size[1]
    if not is_in_picture or not any(w.bounds.holds(point) for w in (window, *now.popups)):
        raise BadArgument(
            f"The point ({x:g}, {y:g}) is outside the window, whose screenshot is "
            f"{size[0]}x{size[1]} pixels. Use a point inside it, or an element."
        )
    return point
