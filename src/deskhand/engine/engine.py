"""What all clients of one desktop share: the driver, the ids, the secrets and the snapshots."""

import asyncio
import contextlib
import math
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, Self

from deskhand import runtime
from deskhand.drivers import choice
from deskhand.drivers.base import App, Driver
from deskhand.drivers.capabilities import Capability, NeedsPermission, unsupported_error
from deskhand.engine import foreign_dialogs, guards
from deskhand.engine.apps import RunningApp, running_apps
from deskhand.engine.copies import Copies
from deskhand.engine.focus_restore import SavedDesktopState
from deskhand.engine.ids import Ids
from deskhand.engine.input_mutex import input_mutex
from deskhand.engine.late_dialogs import LateDialogs
from deskhand.engine.observer import Observer
from deskhand.engine.screenshot import ScreenshotEncoder
from deskhand.errors import DeskhandError, NoDesktop
from deskhand.headless.desktop import DEFAULT_SIZE, PrivateDesktop
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE, Guards
from deskhand.sight.layer import Sight
from deskhand.sight.reader import Reader
from deskhand.tree.geometry import Point
from deskhand.tree.redact import Secrets
from deskhand.waiting import poll_until, uncancellable

_TURN_POLL_SECONDS = 0.25
# An open menu holds the person's keyboard, and a client may leave without a word.
_LONGEST_OPEN_MENU_SECONDS = 60.0
_USE_THE_TREE = "Name an element, and set its value or use one of its actions instead."


class LastClick(NamedTuple):
    """The position and time of the last click that Deskhand sent."""

    point: Point
    at: float


class _OpenMenus(NamedTuple):
    """The menus that a command has left open in an app."""

    close: Callable[[], Awaitable[object]]
    since: float


class Engine:
    """One desktop. Its owner opens, connects and closes it; all else is done through a `Session`.

    `numbers` supplies the ids, which otherwise count from 0.
    """

    def __init__(
        self,
        desktop: Mapping[str, str],
        own: PrivateDesktop | None = None,
        numbers: Iterator[int] | None = None,
    ) -> None:
        self.desktop = dict(desktop)
        """The environment variables that lead to the desktop."""
        self.own = own
        """The desktop itself, if it ends with this engine."""
        self.is_private = PRIVATE_DESKTOP_VARIABLE in desktop
        self.ids = Ids(numbers)
        self.secrets = Secrets()
        self.reader = Reader()
        self.copies = Copies()
        self.last_click = LastClick(Point(0, 0), -math.inf)
        self._open_menus: dict[int, _OpenMenus] = {}
        self._driver: Driver | None = None
        self._connecting = asyncio.Lock()
        self._observers: dict[int, Observer] = {}
        self._unrestored: SavedDesktopState | None = None
        self._late_dialogs: dict[int, LateDialogs] = {}
        self._turn: asyncio.Task[None] | None = None

    @classmethod
    async def open(
        cls, env: Mapping[str, str], *, headless: bool = False, size: tuple[int, int] | None = None
    ) -> Self:
        """An engine on the desktop that an environment leads to, or on a new private one."""
        if not headless:
            return cls(choice.find_desktop(env))
        own = await _started(PrivateDesktop(size or DEFAULT_SIZE, env))
        return cls(own.env, own)

    async def renew_desktop(self) -> bool:
        """Replace a private desktop of its own that has stopped, and say whether it did.

        The secrets stay known, and no id is given again.
        """
        async with self._connecting:
            if not (self.own and self.own.has_stopped):
                return False
            await self._disconnect()
            await asyncio.to_thread(self.own.__exit__)
            self.own = await _started(self.own.successor())
            self.desktop |= self.own.env
        return True

    async def connect(self) -> None:
        """Open the driver, unless there is one that still reaches the desktop."""
        async with self._connecting:
            if self._driver and not self._driver.is_connected:
                await self._disconnect()
            self._driver = self._driver or await choice.open_driver(self.desktop)

    async def _disconnect(self) -> None:
        lost, self._driver, self._unrestored = self._driver, None, None
        self._forget(set(self._observers))
        self._open_menus.clear()
        if lost:
            await lost.close()

    @property
    def is_connected(self) -> bool:
        return bool(self._driver and self._driver.is_connected)

    def supports(self, capability: Capability) -> bool:
        return capability not in self.driver.unsupported

    async def end_turn(self) -> None:
        """Hide the agent's cursor, close its menus, and put back what it has borrowed."""
        if self._driver:
            self._driver.cursor.hide()
            while self._open_menus:
                with contextlib.suppress(DeskhandError):
                    await self._open_menus.popitem()[1].close()
            with contextlib.suppress(DeskhandError):
                await self._restore_desktop()

    async def close(self) -> None:
        async with contextlib.AsyncExitStack() as stack:
            if own := self.own:
                self.own = None
                stack.push_async_callback(asyncio.to_thread, own.__exit__)
            stack.push_async_callback(self.reader.close)
            if self._turn:
                self._turn.cancel()
            if self._driver:
                stack.push_async_callback(self._driver.close)
                await self.end_turn()
                for pid in list(self._late_dialogs):
                    await self.stop_watching(pid)
                self._driver = None

    # The rest is for this package alone.

    @property
    def driver(self) -> Driver:
        if not self._driver:
            raise NoDesktop("The desktop has stopped. Start it again.")
        return self._driver

    @property
    def folder(self) -> Path:
        """The desktop's runtime folder, which is made again if it has been removed."""
        return runtime.desktop_folder(self.desktop)

    def require(self, capability: Capability, advice: str = _USE_THE_TREE) -> None:
        """Refuse what the driver has declared that it cannot do."""
        if reason := self.driver.unsupported.get(capability):
            raise unsupported_error(capability, self.driver.name, reason, advice)

    async def request_permission(self, capability: Capability) -> None:
        """Require a capability, and get the person's permission where the desktop asks for it."""
        self.require(capability)
        if isinstance(self.driver, NeedsPermission):
            await self.driver.request_permission(capability)

    def why_no_input(self, limits: Guards) -> str:
        """Why no input may be sent just now; empty if it may."""
        if limits.read_only:
            return (
                "This server is read-only, so it sends no input. Ask the person if you need to act."
            )
        if runtime.is_paused(self.folder):
            return (
                "The person has paused all agents. Wait for them to resume; do not work round it."
            )
        return ""

    async def apps(self, *, ping: bool = False, unmanaged: bool = False) -> list[RunningApp]:
        """The running apps, guarded ones too. `unmanaged` adds popups and the like."""
        running = await running_apps(self.driver, ping=ping, unmanaged=unmanaged)
        if not unmanaged:
            self._forget(self._observers.keys() - {entry.app.pid for entry in running})
        return running

    async def observer(self, app: App, limits: Guards) -> Observer:
        """An app's observer. Every snapshot and command gets it here, and so passes the guards."""
        entry = RunningApp.of(app, tuple(await self.driver.screen.windows(app.pid)))
        if guards.objection(limits, entry.names):
            if not foreign_dialogs.is_let_in(limits, entry, await self.apps()):
                guards.check(limits, entry.names, app.name)
        access = await self.driver.accessibility.access(app)
        known = self._observers.get(app.pid)
        if not known or known.access is not access:
            sight = Sight(self.reader, self.driver.screen, self.secrets)
            known = Observer(app, access, self.driver.screen, self.ids, self.secrets, sight)
            self._observers[app.pid] = known
        return known

    def encoder(self, app: App) -> ScreenshotEncoder:
        observer = self._observers.get(app.pid)
        return observer.encoder if observer else ScreenshotEncoder()

    def point_at(self, point: Point, *, pulse: bool) -> None:
        """Show the agent's cursor at a point, until the turn ends."""
        self.driver.cursor.point_at(point, pulse=pulse)
        self._watch_for_turn_end()

    async def save_desktop_state(self, app: App) -> SavedDesktopState:
        """The desktop as the person left it, which may be from before the last command."""
        earlier = self._unrestored
        if earlier and earlier.pid == app.pid:
            self._unrestored = None
            if await earlier.is_undisturbed():
                return earlier
        await self._restore_desktop()
        return await SavedDesktopState.save(self.driver, app.pid)

    async def watch_for_dialogs(self, observer: Observer) -> None:
        """Go on giving the focus back from an app's new windows, until its next command."""
        pid = observer.app.pid
        await self.stop_watching(pid)
        self._late_dialogs[pid] = LateDialogs(self.driver, self.desktop, observer.access, pid)

    async def stop_watching(self, pid: int) -> None:
        if watcher := self._late_dialogs.pop(pid, None):
            await watcher.stop()

    def has_open_menus(self, app: App) -> bool:
        """Whether the last command left a menu open in an app."""
        return app.pid in self._open_menus

    def close_menus_later(self, app: App, close: Callable[[], Awaitable[object]] | None) -> None:
        """Note how to close an app's menus when the turn ends, or with None that it has none."""
        self._open_menus.pop(app.pid, None)
        if close:
            self._open_menus[app.pid] = _OpenMenus(close, time.monotonic())
            self._watch_for_turn_end()

    def restore_later(self, saved: SavedDesktopState) -> None:
        """Keep what an open menu or a hover stands in the way of, until the turn ends."""
        self._unrestored = saved
        self._watch_for_turn_end()

    async def _restore_desktop(self) -> None:
        saved, self._unrestored = self._unrestored, None
        if saved and await saved.is_undisturbed() and await saved.needs_restoring():
            async with input_mutex(self.desktop):
                await saved.restore()

    def _watch_for_turn_end(self) -> None:
        """Watch for the sign that `deskhand turn-ended`, another process, leaves in the folder."""

        def is_over(seen: int) -> bool:
            long_ago = time.monotonic() - _LONGEST_OPEN_MENU_SECONDS
            is_forgotten = any(menus.since < long_ago for menus in self._open_menus.values())
            return is_forgotten or runtime.last_turn_end(self.folder) > seen

        async def watch(seen: int) -> None:
            await poll_until(lambda: is_over(seen), math.inf, _TURN_POLL_SECONDS)
            self._turn = None
            await self.end_turn()

        self._turn = self._turn or asyncio.create_task(watch(runtime.last_turn_end(self.folder)))

    def _forget(self, pids: set[int]) -> None:
        for pid in pids:
            del self._observers[pid]
            if watcher := self._late_dialogs.pop(pid, None):
                watcher.cancel()
            self.ids.release(pid)


async def _started(desktop: PrivateDesktop) -> PrivateDesktop:
    with contextlib.ExitStack() as on_failure:
        await uncancellable(asyncio.to_thread(on_failure.enter_context, desktop))
        on_failure.pop_all()
    return desktop
