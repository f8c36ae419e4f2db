"""What all clients of one desktop share: the driver, the ids, the readings and the input lock."""

import asyncio
import contextlib
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from deskhand import runtime
from deskhand.drivers.base import App, Driver
from deskhand.drivers.capabilities import Capability, NeedsPermission, unsupported_error
from deskhand.drivers.choice import find_desktop, open_driver
from deskhand.engine.apps import RunningApp, running_apps
from deskhand.engine.courtesy import Loan
from deskhand.engine.ids import Ids
from deskhand.engine.observer import Observer
from deskhand.engine.screenshot import Darkroom
from deskhand.errors import NoDesktop
from deskhand.headless.desktop import PrivateDesktop
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE
from deskhand.tree.geometry import Point
from deskhand.tree.redact import Secrets

_TURN_POLL_SECONDS = 0.25
_USE_THE_TREE = "Name an element, and set its value or use one of its actions instead."


class Engine:
    def __init__(self, desktop: Mapping[str, str], own: PrivateDesktop | None = None) -> None:
        self.desktop = desktop
        """The environment variables that lead to the desktop."""
        self.own = own
        """The desktop itself, if it ends with this engine."""
        self.is_private = PRIVATE_DESKTOP_VARIABLE in desktop
        self.ids = Ids()
        self.secrets = Secrets()
        self.loan: Loan | None = None
        """What an earlier action could not give back yet, because it left a menu open."""
        self.last_click = (Point(0, 0), -math.inf)
        """Where and when."""
        self._turn: asyncio.Task[None] | None = None
        self._driver: Driver | None = None
        self._connecting = asyncio.Lock()
        self._observers: dict[int, Observer] = {}

    @classmethod
    async def open(cls, env: Mapping[str, str], *, headless: bool = False) -> Self:
        """On the desktop that an environment leads to, or on a new private one."""
        if not headless:
            return cls(find_desktop(env))
        own = PrivateDesktop(env=env)
        starting = asyncio.get_running_loop().run_in_executor(None, own.__enter__)
        try:
            await asyncio.shield(starting)
        except asyncio.CancelledError:
            (await starting).__exit__()
            raise
        return cls(own.env, own)

    @property
    def folder(self) -> Path:
        """The desktop's runtime folder, which is made again if it has been removed."""
        return runtime.desktop_folder(self.desktop)

    @property
    def driver(self) -> Driver:
        """The driver of the latest `connect`."""
        if not self._driver:
            raise NoDesktop("The connection to the desktop has been lost. Try again.")
        return self._driver

    async def connect(self) -> Driver:
        """Open the driver, or a new one if its connection has been lost."""
        async with self._connecting:
            if (lost := self._driver) and not lost.is_connected:
                self._driver, self._observers, self.loan = None, {}, None
                await lost.close()
            self._driver = self._driver or await open_driver(self.desktop)
            return self._driver

    def require(self, capability: Capability, advice: str = _USE_THE_TREE) -> None:
        """Refuse what the driver has declared that it cannot do."""
        if reason := self.driver.unsupported.get(capability):
            raise unsupported_error(capability, self.driver.name, reason, advice)

    async def request_permission(self, capability: Capability) -> None:
        """Require it, and get the person's consent where the desktop asks for that."""
        await self.connect()
        self.require(capability)
        if isinstance(self.driver, NeedsPermission):
            await self.driver.request_permission(capability)

    async def apps(self, *, ping: bool = False, unmanaged: bool = False) -> list[RunningApp]:
        running = await running_apps(await self.connect(), ping=ping, unmanaged=unmanaged)
        for pid in (
            () if unmanaged else self._observers.keys() - {entry.app.pid for entry in running}
        ):
            del self._observers[pid]
        return running

    async def observer(self, app: App) -> Observer:
        access = await (await self.connect()).accessibility.access(app)
        known = self._observers.get(app.pid)
        if not known or known.access is not access:
            known = Observer(app, access, self.driver.screen, self.ids, self.secrets)
            self._observers[app.pid] = known
        return known

    def darkroom(self, app: App) -> Darkroom:
        observer = self._observers.get(app.pid)
        return observer.darkroom if observer else Darkroom()

    def point_at(self, point: Point, *, pulse: bool) -> None:
        self.driver.cursor.point_at(point, pulse=pulse)
        self._turn = self._turn or asyncio.create_task(self._wait_for_turn_end())

    async def end_turn(self) -> None:
        if self._driver:
            self._driver.cursor.hide()
            with contextlib.suppress(NoDesktop):
                await self.give_back()

    async def _wait_for_turn_end(self) -> None:
        """`deskhand turn-ended` is another process, which leaves a sign in the desktop's folder."""
        seen = runtime.last_turn_end(self.folder)
        while runtime.last_turn_end(self.folder) == seen:
            await asyncio.sleep(_TURN_POLL_SECONDS)
        self._turn = None
        await self.end_turn()

    async def give_back(self) -> None:
        loan, self.loan = self.loan, None
        if loan and await loan.is_undisturbed():
            await loan.give_back()

    async def close(self) -> None:
        if self._turn:
            self._turn.cancel()
        if self._driver:
            await self.end_turn()
            await self._driver.close()
            self._driver = None
        if own := self.own:
            self.own = None
            await asyncio.to_thread(own.__exit__)
