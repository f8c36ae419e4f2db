"""The apps that run on XWayland, whose windows the X server still describes."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import NamedTuple, TypeVar

from deskhand.drivers.base import Picture, Window
from deskhand.drivers.linux.deadline import NoAnswer
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.devices import UNCONFIRMED_FLUSH_SECONDS
from deskhand.drivers.linux.x11.screen import X11Screen
from deskhand.drivers.linux.x11.windows import WINDOW_MANAGER_SECONDS, Windows
from deskhand.errors import NoDesktop
from deskhand.tree.geometry import Point

_T = TypeVar("_T")


class _Server(NamedTuple):
    x: XConnection
    windows: Windows
    screen: X11Screen


class XWayland:
    """The compositor's X server, which the first question connects to, and so may start.

    One that is absent or has ended has no windows. One that gives no answer raises, since it may
    have some.
    """

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._server: _Server | None = None
        self._connecting = asyncio.Lock()

    async def windows(self, pid: int | None = None) -> list[Window]:
        return await self._ask(lambda server: server.windows.all(pid), [])

    async def everything(self) -> list[Window]:
        return await self._ask(lambda server: server.windows.everything(), [])

    async def describe(self, handle: int, pid: int) -> list[Window]:
        """That one window, if it is still there."""
        return await self._ask(lambda server: server.windows.describe({handle: pid}), [])

    async def capture(self, window: Window) -> Picture | None:
        return await self._ask(lambda server: server.screen.capture(window), None)

    async def focused(self) -> int | None:
        """The focused window. The compositor takes X's focus away for a Wayland window."""
        return await self._ask(lambda server: server.windows.focused(), None)

    async def has_keyboard(self, pid: int) -> bool:
        return await self._ask(lambda server: server.windows.has_keyboard(pid), False)

    async def is_on_top_at(self, point: Point, pid: int) -> bool:
        """Whether that app is on top there, among X's own windows."""
        return await self._ask(lambda server: server.windows.is_on_top_at(point, pid), False)

    async def pointer_comes_to(self, point: Point, seconds: float) -> bool:
        async def comes(server: _Server) -> bool:
            async def is_there() -> bool:
                return await server.windows.pointer() == point

            return await server.x.until(is_there, seconds)

        return await self._ask(comes, False)

    async def activate(self, handle: int) -> bool:
        return await self._ask(lambda server: server.windows.ask_to_activate(handle), False)

    async def ping(self, handle: int, seconds: float) -> bool:
        return await self._ask(lambda server: server.x.ping(handle, seconds), False)

    async def flush(self, pid: int) -> None:
        """Return once an app has taken in the events that were sent so far."""
        top = next((window for window in await self.windows(pid) if not window.popup), None)
        if top and not await self.ping(top.handle, WINDOW_MANAGER_SECONDS):
            await asyncio.sleep(UNCONFIRMED_FLUSH_SECONDS)

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.x.close()

    async def _ask(self, question: Callable[[_Server], Awaitable[_T]], otherwise: _T) -> _T:
        if not self._env.get("DISPLAY"):
            return otherwise
        try:
            return await question(await self._connect())
        except NoAnswer:
            raise
        except NoDesktop:
            return otherwise

    async def _connect(self) -> _Server:
        async with self._connecting:
            if not (self._server and self._server.x.is_open):
                self.close()
                x = await XConnection.open(self._env)
                self._server = _Server(x, windows := Windows(x), X11Screen(x, windows))
            return self._server
