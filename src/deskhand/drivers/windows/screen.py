"""The displays' pixels, and a window's own."""

import asyncio
import contextlib
import functools
import itertools
import sys
import threading
from concurrent.futures import Future
from ctypes import byref, c_int
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LPVOID, RECT, UINT

from PIL.Image import Image

from deskhand.drivers.base import Cursor, Monitor, Window
from deskhand.drivers.overlay.sprite import FILL
from deskhand.drivers.pictures import ImagePicture, black_out
from deskhand.drivers.windows import displays, handles, listing
from deskhand.drivers.windows.bitmap import Bitmap
from deskhand.errors import NoDesktop
from deskhand.tree.geometry import Point, Rect
from deskhand.waiting import poll_until_sync
from deskhand.win32.api import checked, function

_SRCCOPY = 0x00CC_0020
# The compositor's copy of the window, which has what the GPU drew too.
_PW_RENDERFULLCONTENT = 2
_PRINT_SECONDS = 2.0
_REPAINT_SECONDS, _POLL_SECONDS = 0.75, 0.004
_PROBE_STEP = 64
_WINDOWS_11, _CORNER = 22000, 8

_get_context = checked("user32.GetDC", HANDLE, HWND)
_release_context = function("user32.ReleaseDC", c_int, HWND, HANDLE)
_copy = checked("gdi32.BitBlt", BOOL, HANDLE, *[c_int] * 4, HANDLE, c_int, c_int, DWORD)
_print = checked("user32.PrintWindow", BOOL, HWND, HANDLE, UINT)
_window_dpi = function("user32.GetDpiForWindow", UINT, HWND)
_shape = function("user32.GetWindowRgnBox", c_int, HWND, LPVOID)


class WindowsScreen:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._printing: set[int] = set()

    async def windows(self, pid: int | None = None) -> list[Window]:
        return listing.windows(pid)

    async def everything(self) -> list[Window]:
        return listing.everything()

    async def monitors(self) -> list[Monitor]:
        return displays.monitors()

    async def capture_area(self, area: Rect) -> ImagePicture:
        try:
            return ImagePicture(_from_screen(area))
        except OSError:
            raise NoDesktop(
                "The screen cannot be captured: it is locked, or the session is disconnected."
            ) from None

    async def capture(self, window: Window) -> ImagePicture | None:
        if window.minimized or not window.bounds.area:
            return None
        image = await self._printed(window) or await self._as_seen(window)
        return ImagePicture(image) if image else None

    async def _printed(self, window: Window) -> Image | None:
        """The window as PrintWindow gives it. That has no deadline, hence the thread."""
        scale = displays.scale_at(window.frame.centre)
        # Windows stretches an app that ignores the display's scale, and may print it unstretched.
        is_stretched = _window_dpi(window.handle) != round(scale * displays.PLAIN_DPI)
        if is_stretched or window.handle in self._printing:
            return None
        printed = Future[Image | None]()
        printed.set_running_or_notify_cancel()

        def work() -> None:
            image = None
            with contextlib.suppress(OSError):
                image = _from_window(window)
            self._printing.discard(window.handle)
            printed.set_result(image)

        self._printing.add(window.handle)
        threading.Thread(target=work, daemon=True).start()
        with contextlib.suppress(TimeoutError):
            return await asyncio.wait_for(asyncio.wrap_future(printed), _PRINT_SECONDS)
        return None

    async def _as_seen(self, window: Window) -> Image | None:
        """The window cut from the screen, provided that every pixel there is its own."""
        if not await asyncio.to_thread(_is_in_full_view, window):
            return None
        async with self._cursor.hidden():
            with contextlib.suppress(OSError):
                image = _from_screen(window.bounds)
                if await asyncio.to_thread(_is_in_full_view, window):
                    return _without_corners(image, window)
        return None


def wait_until_clear(area: Rect | None = None) -> None:
    """Wait for the cursor's colour to leave an area, or all the displays."""

    def is_clear() -> bool:
        return bytes(FILL) not in _from_screen(area or displays.whole()).tobytes()

    with contextlib.suppress(OSError):
        poll_until_sync(is_clear, _REPAINT_SECONDS, _POLL_SECONDS)


@displays.physical()
def _from_screen(area: Rect) -> Image:
    screen = _get_context(None)
    try:
        with Bitmap(area.width, area.height) as bitmap:
            _copy(bitmap.context, 0, 0, area.width, area.height, screen, area.x, area.y, _SRCCOPY)
            return bitmap.image()
    finally:
        _release_context(None, screen)


@displays.physical()
def _from_window(window: Window) -> Image | None:
    """The window's own pixels. None if all inside the frame is black, as after a failure."""
    surface = window.surface

    def cut(image: Image, part: Rect) -> Image:
        part = part.moved(-surface.x, -surface.y)
        return image.crop((part.x, part.y, part.right, part.bottom))

    with Bitmap(surface.width, surface.height) as bitmap:
        _print(window.handle, bitmap.context, _PW_RENDERFULLCONTENT)
        whole = bitmap.image()
    inside = handles.client_area(window.handle).overlap(window.bounds) or window.bounds
    return cut(whole, window.bounds) if cut(whole, inside).getbbox() else None


def _is_in_full_view(window: Window) -> bool:
    """Whether nothing but its own menus lies over it."""
    handle, box, stack = window.handle, window.bounds, handles.showing()
    is_see_through = handles.extended_style(handle) & handles.WS_EX_LAYERED
    if handle not in stack or handles.frame(handle) != box:
        return False
    if is_see_through or _shape(handle, byref(RECT())):
        return False

    @functools.cache
    def is_foreign(other: int) -> bool:
        is_menu = handles.pid(other) == window.pid and listing.is_popup(other)
        return not (other == handle or is_menu or handles.class_name(other) == listing.CURSOR_CLASS)

    if any(handles.frame(o).overlap(box) and is_foreign(o) for o in stack[: stack.index(handle)]):
        return False
    # The Start menu and notifications are in no list of windows, but a point finds them.
    step, inset = _PROBE_STEP, _PROBE_STEP // 4
    grid = (
        range(box.x + inset, box.right - inset, step),
        range(box.y + inset, box.bottom - inset, step),
    )
    tops = (handles.top_at(Point(x, y)) for x, y in itertools.product(*grid))
    return not any(map(is_foreign, tops))


def _without_corners(image: Image, window: Window) -> Image:
    """The image with its corners black. Windows 11 rounds them, and what lies behind shows."""
    if sys.getwindowsversion().build >= _WINDOWS_11:
        side = round(_CORNER * displays.scale_at(window.frame.centre))
        corners = itertools.product((0, image.width - side), (0, image.height - side))
        black_out(image, (Rect(x, y, side, side) for x, y in corners), Point(0, 0))
    return image
