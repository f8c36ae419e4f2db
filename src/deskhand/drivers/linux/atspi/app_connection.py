"""The connections to one app, and the edge at which D-Bus trouble becomes a Deskhand error."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

import psutil

from deskhand.drivers.base import App, not_responding
from deskhand.drivers.linux.atspi.connection import (
    DEADLINE_SECONDS,
    DbusConnection,
    ErrorReply,
    MethodCall,
)
from deskhand.drivers.linux.atspi.protocol import SCREEN_COORDINATES, WINDOW_COORDINATES, Ref
from deskhand.drivers.linux.atspi.toolkits import OTHER, identify
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.errors import AppGone
from deskhand.tree.text import quoted

_VANISHED = {f"org.freedesktop.DBus.Error.{name}" for name in ("ServiceUnknown", "NoReply")}
_ANSWER_SECONDS = 0.05


class AppConnection:
    """Sends calls to one app.

    Reads go straight to the app where it offers that, which spares the bus daemon's time.
    """

    def __init__(
        self,
        app: App,
        root: Ref,
        bus: DbusConnection,
        watchdog: Watchdog,
        windows: Callable[[], Awaitable[set[int]]],
    ) -> None:
        self.app = app
        self.root = root
        self.toolkit = OTHER
        self._bus = bus
        self._direct: DbusConnection | None = None
        self._address = ""
        self._watchdog = watchdog
        self._windows = windows
        self._writers: dict[DbusConnection, set[int]] = {}

    async def open(self) -> None:
        """Identify the app's toolkit, and connect to its own socket if it has one."""
        names = [self.root.get("Application", name) for name in ("ToolkitName", "Version")]
        name, version, address = await self.ask(
            [*names, self.root.call("Application", "GetApplicationBusAddress")]
        )
        self.toolkit = identify(name or "", version or "")
        if address:
            # A sandboxed app's socket is out of reach.
            with contextlib.suppress(OSError):
                self._direct = await DbusConnection.open(address)
                self._address = address

    def close(self) -> None:
        for peer in filter(None, (self._direct, *self._writers)):
            peer.close()

    async def ask(self, calls: Sequence[MethodCall]) -> list[Any]:
        """The answers to calls, in order. One is a falsy `ErrorReply` where its call failed."""
        with self._translating():
            # An embedded part, such as a web view, may live in another process.
            if self._direct and all(call.destination == self.root.bus for call in calls):
                return await self._direct.call_all(calls)
            answers = await self._bus.call_all(calls)
            if calls and calls[-1].destination == self.root.bus:
                _raise_if_vanished(answers[-1])
            return answers

    async def one(self, call: MethodCall) -> Any:
        return (await self.ask([call]))[0]

    async def ping(self) -> None:
        """Make a round trip by the bus, which ends after every event that the app has sent."""
        with self._translating():
            _raise_if_vanished(await self._bus.call(self.root.call("Accessible", "GetRole")))

    def extents(self, ref: Ref) -> MethodCall:
        """The call that asks for an object's box, in the coordinates that the toolkit knows."""
        relative = self.toolkit.window_relative
        kind = WINDOW_COORDINATES if relative else SCREEN_COORDINATES
        return ref.call("Component", "GetExtents", "u", kind)

    async def write(self, call: MethodCall) -> bool:
        """Send a call that changes the app. False means that the app turned it down."""
        if self.toolkit.blocks_on_dialogs and not self._address:
            return False
        with self._translating():
            private = self.toolkit.blocks_on_dialogs and call.destination == self.root.bus
            peer = await self._free_writer() if private else self._bus
            answer = asyncio.ensure_future(peer.call(call, DEADLINE_SECONDS * 2))
            try:
                return await self._accepted(answer)
            finally:
                answer.cancel()

    async def _accepted(self, answer: "asyncio.Future[Any]") -> bool:
        if not (await asyncio.wait([answer], timeout=_ANSWER_SECONDS))[0]:
            # An app that answers a later call first is running a dialog inside this one.
            await self.ping()
            if not (await asyncio.wait([answer], timeout=_ANSWER_SECONDS))[0]:
                return True
        result = answer.result()
        _raise_if_vanished(result)
        return result is not False and not isinstance(result, ErrorReply)

    async def _free_writer(self) -> DbusConnection:
        """A private connection for a write, which the watchdog holds open too.

        One that ran a dialog must stay open and silent until that closes, so it is reused only when
        the app has no window that it lacked then. The app never frees a connection, so a new one
        for each write would slow it down.
        """
        windows = await self._windows()
        free = (c for c, then in self._writers.items() if windows <= then and not c.closed)
        peer = next(free, None) or await DbusConnection.open(self._address)
        self._writers[peer] = windows
        await self._watchdog.hold(peer.fileno(), self.app.pid, windows)
        return peer

    @contextlib.contextmanager
    def _translating(self) -> Iterator[None]:
        name = quoted(self.app.name)
        try:
            yield
        except TimeoutError:
            raise not_responding(self.app) from None
        except OSError:
            if self._bus.closed and psutil.pid_exists(self.app.pid):
                raise AppGone(f"The accessibility bus stopped; restart {name} to rejoin.") from None
            raise AppGone(f"{name} has quit. List the apps to see what is running.") from None


def _raise_if_vanished(answer: Any) -> None:
    if isinstance(answer, ErrorReply) and answer.name in _VANISHED:
        raise ConnectionResetError
