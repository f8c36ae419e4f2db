"""Asks sway to arrange a window. Its maximum is full screen, and its minimum the scratchpad."""

from deskhand.drivers.base import Window
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.tree.geometry import Point


class SwayWindowManager:
    def __init__(self, sway: Sway) -> None:
        self._sway = sway

    async def maximize(self, window: Window) -> None:
        await self._run(window, "fullscreen enable")

    async def minimize(self, window: Window) -> None:
        await self._run(window, "move scratchpad")

    async def close(self, window: Window) -> None:
        await self._run(window, "kill")

    async def restore(self, window: Window) -> None:
        await self._run(window, "scratchpad show" if window.minimized else "fullscreen disable")

    async def place(self, window: Window, corner: Point, size: tuple[int, int]) -> None:
        await self._run(window, "floating enable")
        if view := (await self._sway.tree()).view(window.handle):
            width, height = (size[n] + view.frame[n + 2] - view.bounds[n + 2] for n in (0, 1))
            await self._run(window, f"resize set {width} px {height} px")
            await self._run(window, f"move absolute position {corner.x} {corner.y}")

    async def _run(self, window: Window, command: str) -> None:
        await self._sway.run(f"[con_id={window.handle}] {command}")
