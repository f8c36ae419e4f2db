"""Minimizes, places and closes windows through the accessibility API."""

import asyncio

from deskhand.drivers.base import Window
from deskhand.drivers.macos import elements
from deskhand.errors import Refused
from deskhand.tree.geometry import Point


class MacWindowManager:
    async def maximize(self, window: Window) -> None:
        raise Refused("A window on macOS has no maximized state. Give it a size and a position.")

    async def minimize(self, window: Window) -> None:
        await asyncio.to_thread(elements.set_minimized, window.pid, window.handle, True)

    async def restore(self, window: Window) -> None:
        await asyncio.to_thread(elements.set_minimized, window.pid, window.handle, False)

    async def close(self, window: Window) -> None:
        await asyncio.to_thread(elements.press_close, window.pid, window.handle)

    async def place(self, window: Window, corner: Point, size: tuple[int, int]) -> None:
        await asyncio.to_thread(elements.place, window.pid, window.handle, corner, size)
