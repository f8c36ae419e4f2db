"""What only the X server knows of XWayland's windows: popups, shadows and covered pixels."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping

import xcffib

from deskhand.drivers.base import Picture, Window
from deskhand.drivers.linux.wlroots.sway_tree import View
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.screen import X11Screen
from deskhand.drivers.linux.x11.windows import Windows
from deskhand.errors import NoDesktop


class XWayland:
    """Ask only while it has a window: the compositor starts the server for its first client."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._open: tuple[Display, Windows, X11Screen] | None = None

    def window(self, view: View, plain: Window) -> Window:
        with self._if_reachable():
            if found := self._connect()[1].describe(view.x_window or 0, view.pid, popup=False):
                # One on another workspace keeps the place that it was last told.
                if found.surface == view.bounds:
                    plain = dataclasses.replace(plain, bounds=found.bounds)
                return dataclasses.replace(plain, modal=found.modal)
        return plain

    def popups(self, pid: int | None = None) -> list[Window]:
        """One app's, or all that bypass the window manager."""
        with self._if_reachable():
            windows = self._connect()[1]
            found = windows.everything() if pid is None else windows.all(pid)
            return [window for window in found if window.popup]
        return []

    async def capture(self, window: Window, handle: int) -> Picture | None:
        with self._if_reachable():
            return await self._connect()[2].capture(dataclasses.replace(window, handle=handle))
        return None

    async def drained(self, handle: int, seconds: float) -> bool:
        with self._if_reachable():
            return await self._connect()[0].drained(handle, seconds)
        return False

    def close(self) -> None:
        if self._open:
            self._open[0].close()
            self._open = None

    def _connect(self) -> tuple[Display, Windows, X11Screen]:
        if not self._open:
            if not self._env.get("DISPLAY"):
                raise NoDesktop
            display = Display(self._env)
            display.listen()
            windows = Windows(display)
            self._open = display, windows, X11Screen(display, windows)
        return self._open

    @contextlib.contextmanager
    def _if_reachable(self) -> Iterator[None]:
        try:
            yield
        except (NoDesktop, xcffib.ConnectionException):
            self.close()
