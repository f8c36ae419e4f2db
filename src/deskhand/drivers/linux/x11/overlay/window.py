"""The cursor's window: unmanaged, on top, and deaf to the pointer and the keyboard."""

import re
from collections import deque

from PIL import Image
from xcffib import composite, shape, xproto

from deskhand.cursor.motion import Pose
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.overlay.canvas import Canvas
from deskhand.drivers.linux.x11.overlay.repaint import screen_area, wait_until_clear
from deskhand.drivers.linux.x11.windows import CURSOR_CLASS
from deskhand.drivers.overlay.sprite import SIDE, area, sprite
from deskhand.tree.geometry import Rect

_PLACE = xproto.ConfigWindow.X | xproto.ConfigWindow.Y | xproto.ConfigWindow.StackMode
# A compositor that lags may still show the cursor in any of its last places.
_REMEMBERED_PLACES = 120
_SOLID_RUN = re.compile(rb"[\x80-\xff]+")


class CursorWindow:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._shape = display.x(shape.key)
        self._composite = display.extension("Composite")
        self._composite.QueryVersion(0, 4).reply()
        self._canvas = canvas = Canvas(display, (SIDE, SIDE), CURSOR_CLASS, depth=32, managed=False)
        # Compositors give the icon of a drag no shadow, border or animation of their own.
        canvas.set_numbers("_NET_WM_WINDOW_TYPE", "ATOM", display.atom("_NET_WM_WINDOW_TYPE_DND"))
        self._set_shape(shape.SK.Input, [])
        self._places: deque[Rect] = deque(maxlen=_REMEMBERED_PLACES)
        self._picture: Image.Image | None = None
        self._is_blended = self._keeps_others = False

    def screen(self) -> Rect:
        return screen_area(self._display)

    def draw(self, pose: Pose) -> None:
        core, handle = self._display.core, self._canvas.handle
        blended = self._has_compositor()
        picture, place = sprite(pose, shadow=blended), area(pose)
        if not blended:
            self._keep_others()
        core.ConfigureWindow(handle, _PLACE, [place.x, place.y, xproto.StackMode.Above])
        if picture is not self._picture or blended != self._is_blended:
            self._paint(picture, blended)
        self._places.append(place)
        self._display.sync()

    def withdraw(self) -> None:
        """Leave the screen, and return once what was covered is back."""
        if not self._places:
            return
        # Emptied first, it leaves nothing for a compositor to fade out.
        self._canvas.put(Image.new("RGBA", (SIDE, SIDE)))
        self._display.core.UnmapWindow(self._canvas.handle)
        self._display.sync()
        if self._is_blended:
            wait_until_clear(self._display, Rect.union(*self._places))
        self._places.clear()
        self._picture = None

    def rest(self) -> None:
        if self._keeps_others:
            self._composite.UnredirectSubwindows(self._display.root, composite.Redirect.Automatic)
            self._display.sync()
            self._keeps_others = False

    def _keep_others(self) -> None:
        """Have the server keep the other windows' pixels, as a compositor would.

        Otherwise the cursor erases what it crosses, and leaves a trail until each app repaints:
        in captures, and for good in an app that has hung.
        """
        if not self._keeps_others:
            self._composite.RedirectSubwindows(self._display.root, composite.Redirect.Automatic)
            self._keeps_others = True

    def _paint(self, picture: Image.Image, blended: bool) -> None:
        # With nothing to blend it, the window is cut to the picture's solid part.
        outline = [Rect(0, 0, SIDE, SIDE)] if blended else _solid_parts(picture)
        self._set_shape(shape.SK.Bounding, outline)
        self._display.core.MapWindow(self._canvas.handle)
        self._canvas.put(picture if blended else picture.convert("RGB").convert("RGBA"))
        self._picture, self._is_blended = picture, blended

    def _set_shape(self, kind: int, parts: list[Rect]) -> None:
        self._shape.Rectangles(
            *(shape.SO.Set, kind, xproto.ClipOrdering.Unsorted, self._canvas.handle, 0, 0),
            *(len(parts), [xproto.RECTANGLE.synthetic(*part) for part in parts]),
        )

    def _has_compositor(self) -> bool:
        selection = self._display.atom(f"_NET_WM_CM_S{self._display.x.pref_screen}")
        return bool(self._display.core.GetSelectionOwner(selection).reply().owner)


def _solid_parts(picture: Image.Image) -> list[Rect]:
    alpha = picture.getchannel("A").tobytes()
    return [
        Rect(run.start(), y, len(run[0]), 1)
        for y in range(SIDE)
        for run in _SOLID_RUN.finditer(alpha[y * SIDE : (y + 1) * SIDE])
    ]
