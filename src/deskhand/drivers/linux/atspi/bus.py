"""The accessibility bus: finding it, who is on it, and their events."""

import asyncio
import contextlib
import dataclasses
import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from weakref import WeakValueDictionary

import psutil
from dbus_fast import Message, Variant

from deskhand.drivers.bare import BareAccess
from deskhand.drivers.base import App, AppAccess, Window, not_responding
from deskhand.drivers.linux import cpu
from deskhand.drivers.linux.atspi.app import AtspiApp
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.connection import (
    DbusConnection,
    ErrorReply,
    MethodCall,
    to_daemon,
)
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.atspi.protocol import DESKTOP, PREFIX, REGISTRY, Ref
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.errors import NoDesktop

_LAUNCHER = ("org.a11y.Bus", "/org/a11y/bus")
# All but bounds-changed, which every frame of an animation sends. The pixels show those changes.
_OBJECT_EVENTS = "state-changed children-changed property-change text-changed text-caret-moved"
_OBJECT_EVENTS += " text-selection-changed selection-changed active-descendant-changed"
_OBJECT_EVENTS += " visible-data-changed model-changed row-inserted row-deleted row-reordered"
_EVENTS = (*(f"object:{name}" for name in _OBJECT_EVENTS.split()), "window:", "focus:", "document:")
_INTERFACES = ("Object", "Window", "Focus", "Document")
# One app that does not answer must not hold up a call about another.
_PING_SECONDS = 0.6


class AtspiBus:
    """The `Accessibility` of a Linux desktop.

    It connects on first use, and again after the bus or its registry has restarted.
    """

    def __init__(
        self,
        env: Mapping[str, str],
        windows: Callable[[int], Awaitable[Sequence[Window]]],
        watchdog: Watchdog,
        *,
        advertised: Callable[[], Awaitable[str]] | None = None,
        popups: Popups | None = None,
        open_app: Callable[[AppConnection, Popups], AtspiApp] = AtspiApp,
    ) -> None:
        """`windows` lists an app's. `advertised` asks the display for the bus's address."""
        self._open_app = open_app
        self._popups = popups or Popups()
        self._env = env
        self._windows = windows
        self._watchdog = watchdog
        self._advertised = advertised
        self._bus: DbusConnection | None = None
        self._connecting = asyncio.Lock()
        self._registry_knows_us = False
        self._members: dict[Ref, App] = {}
        self._opened: dict[str, AtspiApp] = {}
        self._bare: WeakValueDictionary[int, BareAccess] = WeakValueDictionary()

    async def apps(self, *, ping: bool = False) -> list[App]:
        try:
            bus = await self._connect()
            roots = [Ref(*root) for root in await self._ask_registry(bus)]
            unsure = [r for r in roots if ping or r not in self._members]
            answers = await asyncio.gather(*(self._identify(bus, root) for root in unsure))
        except OSError as error:
            raise NoDesktop(
                f"Cannot reach the accessibility bus ({str(error) or 'no answer'}). Install "
                "at-spi2-core and run `deskhand doctor`."
            ) from None
        known = self._members | dict(zip(unsure, answers, strict=True))
        self._members = {root: app for root in roots if (app := known.get(root))}
        for name in self._opened.keys() - {root.bus for root in self._members}:
            self._opened.pop(name).connection.close()
        return list({app.pid: app for app in self._members.values()}.values())

    async def access(self, app: App) -> AppAccess:
        if all(member.pid != app.pid for member in self._members.values()):
            # It may have joined, or woken up, since the apps were last listed.
            with contextlib.suppress(NoDesktop):
                await self.apps()
        roots = [root for root, member in self._members.items() if member.pid == app.pid]
        if not roots or not self._bus:
            bare = self._bare.get(app.pid) or BareAccess(app, None, lambda: cpu.is_working(app.pid))
            return self._bare.setdefault(app.pid, bare)
        root = await self._fullest(self._bus, app, roots)
        if root.bus not in self._opened:
            # A caller who found the app by its window a moment ago has another name for it.
            connection = AppConnection(
                self._members.get(root, app),
                root,
                self._bus,
                self._watchdog,
                lambda: self._handles(app),
            )
            await connection.open()
            if not self._members.get(root, app).responding:
                self._members.pop(root)
            if (
                self._opened.setdefault(
                    root.bus, self._open_app(connection, self._popups)
                ).connection
                is not connection
            ):
                connection.close()
        return self._opened[root.bus]

    async def catch_up(self, pid: int) -> None:
        """Return once that app has answered, if it is one that has been read."""
        for app in [app for app in self._opened.values() if app.connection.app.pid == pid]:
            await app.connection.ping()

    def close(self) -> None:
        for app in self._opened.values():
            app.connection.close()
        self._opened.clear()
        self._members.clear()
        if self._bus:
            self._bus.close()

    async def _handles(self, app: App) -> set[int]:
        return {window.handle for window in await self._windows(app.pid)}

    async def _fullest(self, bus: DbusConnection, app: App, roots: list[Ref]) -> Ref:
        """The root with the most windows. A process may register twice, once with no tree."""
        if len(roots) == 1:
            return roots[0]
        try:
            counts = await bus.call_all([root.get("Accessible", "ChildCount") for root in roots])
        except OSError:
            raise not_responding(app) from None
        return max(zip(roots, counts, strict=True), key=lambda pair: pair[1] or 0)[0]

    async def _identify(self, bus: DbusConnection, root: Ref) -> App | None:
        pid = await bus.call(to_daemon("GetConnectionUnixProcessID", root.bus))
        try:
            known = self._members.get(root) or App(pid, psutil.Process(pid or -1).name())
            name = await bus.call(root.get("Accessible", "Name"), _PING_SECONDS)
        except (psutil.Error, ValueError):
            return None
        except TimeoutError:
            return dataclasses.replace(known, responding=False)
        return None if isinstance(name, ErrorReply) else App(pid, name or known.name)

    async def _ask_registry(self, bus: DbusConnection) -> list[tuple[str, str]]:
        calls = [DESKTOP.call("Accessible", "GetChildren")]
        if not self._registry_knows_us:
            self._registry_knows_us = True
            calls[:0] = [
                REGISTRY.call("Registry", "RegisterEvent", "sass", e, [], "") for e in _EVENTS
            ]
        roots = (await bus.call_all(calls))[-1]
        if isinstance(roots, ErrorReply):
            self._registry_knows_us = False
            raise ConnectionError(roots.text)
        return list(roots)

    async def _connect(self) -> DbusConnection:
        async with self._connecting:
            if not self._bus or self._bus.closed:
                self.close()
                bus = await DbusConnection.open(await self._address())
                await bus.hello()
                rules = [f"type='signal',interface='{PREFIX}Event.{name}'" for name in _INTERFACES]
                rules.append(f"type='signal',member='NameOwnerChanged',arg0='{REGISTRY.bus}'")
                await bus.call_all([to_daemon("AddMatch", rule) for rule in rules])
                bus.on_signal = self._on_signal
                self._bus, self._registry_knows_us = bus, False
            return self._bus

    async def _address(self) -> str:
        if address := self._env.get("AT_SPI_BUS_ADDRESS"):
            return address
        with contextlib.suppress(OSError):
            if address := await ask_launcher(self._env):
                return address
        if self._advertised and (address := await self._advertised()):
            return address
        raise ConnectionError("neither the session bus nor the X server knows of one")

    def _on_signal(self, message: Message) -> None:
        if message.member == "NameOwnerChanged":
            self._registry_knows_us &= not message.body[1]
        elif app := self._opened.get(message.sender or ""):
            app.note(message)


async def ask_launcher(env: Mapping[str, str]) -> str:
    """The bus's address. Asking also turns accessibility on, which Qt apps wait for."""
    session = await DbusConnection.open(env.get("DBUS_SESSION_BUS_ADDRESS", ""))
    try:
        await session.hello()
        # ScreenReaderEnabled stays as it is: setting that starts Orca.
        status, properties = ("org.a11y.Status", "IsEnabled"), "org.freedesktop.DBus.Properties"
        address, was_on, _ = await session.call_all(
            [
                MethodCall(*_LAUNCHER, "org.a11y.Bus", "GetAddress"),
                MethodCall(*_LAUNCHER, properties, "Get", "ss", status),
                MethodCall(*_LAUNCHER, properties, "Set", "ssv", (*status, Variant("b", True))),
            ]
        )
        if was_on is False:
            logging.getLogger("deskhand").warning(
                "Deskhand turned this desktop's accessibility on, and it stays on. To undo that: "
                "gsettings set org.gnome.desktop.interface toolkit-accessibility false"
            )
        return address or ""
    finally:
        session.close()
