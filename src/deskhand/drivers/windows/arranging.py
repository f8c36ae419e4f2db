"""Maximizes, minimizes, places and closes windows, without waiting for their apps."""

from ctypes import c_int
from ctypes.wintypes import BOOL, HWND, LPARAM, UINT, WPARAM

from deskhand.drivers.base import Window
from deskhand.drivers.windows import displays
from deskhand.tree.geometry import Point
from deskhand.win32.api import function

_WM_SYSCOMMAND = 0x112
_SC_MINIMIZE, _SC_MAXIMIZE, _SC_CLOSE, _SC_RESTORE = 0xF020, 0xF030, 0xF060, 0xF120
# SWP_NOZORDER, SWP_NOACTIVATE and SWP_ASYNCWINDOWPOS.
_ONLY_PLACE = 0x4014

_post = function("user32.PostMessageW", BOOL, HWND, UINT, WPARAM, LPARAM)
_place = function("user32.SetWindowPos", BOOL, HWND, HWND, *[c_int] * 4, UINT)


class WindowsManager:
    """Sends a window the commands of its own title bar."""

    async def maximize(self, window: Window) -> None:
        _post(window.handle, _WM_SYSCOMMAND, _SC_MAXIMIZE, 0)

    async def minimize(self, window: Window) -> None:
        _post(window.handle, _WM_SYSCOMMAND, _SC_MINIMIZE, 0)

    async def close(self, window: Window) -> None:
        _post(window.handle, _WM_SYSCOMMAND, _SC_CLOSE, 0)

    async def restore(self, window: Window) -> None:
        _post(window.handle, _WM_SYSCOMMAND, _SC_RESTORE, 0)

    async def place(self, window: Window, corner: Point, size: tuple[int, int]) -> None:
        # Windows counts in an invisible border around the frame.
        frame, surface = window.frame, window.surface
        x, y = corner.x + surface.x - frame.x, corner.y + surface.y - frame.y
        width, height = (size[n] + surface[n + 2] - frame[n + 2] for n in (0, 1))
        with displays.physical():
            _place(window.handle, None, x, y, width, height, _ONLY_PLACE)
