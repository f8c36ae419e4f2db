"""Asks an X window manager to maximize, minimize, close or place a window."""

from deskhand.drivers.base import Window
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.windows import AS_PAGER, MAXIMIZED
from deskhand.tree.geometry import Point

_REMOVE, _ADD = 0, 1
_ICONIC = 3
# The position is that of the frame's top left corner, and all four numbers are given.
_BY_FRAME = 1 | 0xF << 8 | AS_PAGER << 12


class X11WindowManager:
    def __init__(self, x: XConnection) -> None:
        self._x = x

    async def maximize(self, window: Window) -> None:
        await self._set_maximized(window, _ADD)

    async def minimize(self, window: Window) -> None:
        await self._x.ask_window_manager(window.handle, "WM_CHANGE_STATE", _ICONIC)

    async def close(self, window: Window) -> None:
        now = await self._x.server_time()
        await self._x.ask_window_manager(window.handle, "_NET_CLOSE_WINDOW", now, AS_PAGER)

    async def restore(self, window: Window) -> None:
        if window.minimized:
            self._x.core.MapWindow(window.handle)
            await self._x.sync()
        else:
            await self._set_maximized(window, _REMOVE)

    async def place(self, window: Window, corner: Point, size: tuple[int, int]) -> None:
        surface, bounds = window.surface, window.bounds
        x, y = corner.x - (bounds.x - surface.x), corner.y - (bounds.y - surface.y)
        width, height = (size[n] + surface[n + 2] - bounds[n + 2] for n in (0, 1))
        numbers = (number & 0xFFFFFFFF for number in (x, y, width, height))
        await self._x.ask_window_manager(
            window.handle, "_NET_MOVERESIZE_WINDOW", _BY_FRAME, *numbers
        )

    async def _set_maximized(self, window: Window, change: int) -> None:
        states = (self._x.atoms[name] for name in MAXIMIZED)
        await self._x.ask_window_manager(window.handle, "_NET_WM_STATE", change, *states, AS_PAGER)
