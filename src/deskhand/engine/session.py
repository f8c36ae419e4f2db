"""One client's use of an engine."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Self

from deskhand.drivers.base import App
from deskhand.drivers.choice import find_desktop
from deskhand.engine import settling
from deskhand.engine.action import Action
from deskhand.engine.apps import RunningApp, match_app
from deskhand.engine.effects import Outcome
from deskhand.engine.engine import Engine
from deskhand.engine.observer import Observer
from deskhand.engine.screenshot import Screenshot, take_screenshot
from deskhand.engine.snapshot import Snapshot
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE, Settings

_MOST_SCREENSHOTS = 16


class Session:
    def __init__(self, engine: Engine, settings: Settings) -> None:
        self.engine = engine
        self.settings = settings
        self._shown: dict[int, tuple[Snapshot, Screenshot | None]] = {}

    @classmethod
    def on_own_desktop(cls, env: Mapping[str, str], input: str | None = None) -> Self:
        """A session with an engine of its own, on the desktop that an environment leads to."""
        desktop = find_desktop(env)
        private = PRIVATE_DESKTOP_VARIABLE in desktop
        return cls(Engine(desktop), Settings.choose(env, private=private, input=input))

    async def apps(self) -> list[RunningApp]:
        with self.engine.driver.connected():
            return await self.engine.apps(ping=True)

    async def find_app(self, query: str) -> App:
        with self.engine.driver.connected():
            return match_app(query, await self.engine.apps())

    async def look(self, app: App) -> Snapshot:
        async with self.observing(app) as observer:
            snapshot = await settling.opened(observer)
        self.engine.ids.publish(snapshot.tree.nodes)
        return snapshot

    async def screenshot(self, snapshot: Snapshot) -> Screenshot | None:
        """The snapshot's picture. From now on, this client's coordinates are its pixels."""
        shown = self._shown.pop(snapshot.app.pid, None)
        if not shown or shown[0] is not snapshot:
            shown = snapshot, await asyncio.to_thread(take_screenshot, snapshot)
        self._shown[snapshot.app.pid] = shown
        if len(self._shown) > _MOST_SCREENSHOTS:
            del self._shown[next(iter(self._shown))]
        return shown[1]

    async def act(self, app: App, do: Callable[[Action], Awaitable[Outcome]]) -> Outcome:
        shown = self._shown.get(app.pid)
        async with self.observing(app) as observer:
            action = Action(self.engine, self.settings, observer, shown and shown[1])
            outcome = await action.run(do)
        self.engine.ids.publish(outcome.after.tree.nodes if outcome.after else ())
        return outcome

    @contextlib.asynccontextmanager
    async def observing(self, app: App) -> AsyncIterator[Observer]:
        with self.engine.driver.connected():
            observer = await self.engine.observer(app)
            async with observer.lock:
                yield observer
