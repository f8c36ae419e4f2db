"""What all clients of one desktop share: the driver, the ids, the readings and the input lock."""

import asyncio
import contextlib
import math
from collections.abc import Mapping

from deskhand.drivers.base import App, Driver
from deskhand.drivers.choice import open_driver
from deskhand.engine.apps import RunningApp, running_apps
from deskhand.engine.courtesy import Loan
from deskhand.engine.ids import Ids
from deskhand.engine.observer import Observer
from deskhand.errors import NoDesktop
from deskhand.tree.geometry import Point
from deskhand.tree.redact import Secrets


class Engine:
    """`desktop` holds the environment variables that lead to the desktop."""

    def __init__(self, desktop: Mapping[str, str]) -> None:
        self.desktop = desktop
        self.ids = Ids()
        self.secrets = Secrets()
        self.input_lock = asyncio.Lock()
        self.loan: Loan | None = None
        """What an earlier action could not give back yet, because it left a menu open."""
        self.last_click = (Point(0, 0), -math.inf)
        """Where and when."""
        self._driver: Driver | None = None
        self._observers: dict[int, Observer] = {}

    @property
    def driver(self) -> Driver:
        if self._driver and not self._driver.is_connected:
            self._driver.close()
            self._driver, self._observers, self.loan = None, {}, None
        self._driver = self._driver or open_driver(self.desktop)
        return self._driver

    async def apps(self, *, ping: bool = False) -> list[RunningApp]:
        running = await running_apps(self.driver, ping=ping)
        for pid in self._observers.keys() - {entry.app.pid for entry in running}:
            del self._observers[pid]
        return running

    async def observer(self, app: App) -> Observer:
        access = await self.driver.accessibility.access(app)
        known = self._observers.get(app.pid)
        if not known or known.access is not access:
            known = Observer(app, access, self.driver.screen, self.ids, self.secrets)
            self._observers[app.pid] = known
        return known

    async def give_back(self) -> None:
        loan, self.loan = self.loan, None
        if loan and loan.is_undisturbed:
            await loan.give_back()

    async def close(self) -> None:
        if self._driver:
            with contextlib.suppress(NoDesktop), self._driver.connected():
                await self.give_back()
            self._driver.close()
            self._driver = None
