"""One client's use of an engine."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

from deskhand.drivers.base import App
from deskhand.drivers.capabilities import Capability, NeedsPermission
from deskhand.engine import guards, settling
from deskhand.engine.action import Action, why_no_input
from deskhand.engine.apps import RunningApp, match_app
from deskhand.engine.consent import Consent
from deskhand.engine.effects import Outcome
from deskhand.engine.engine import Engine
from deskhand.engine.observer import Observer
from deskhand.engine.screenshot import Screenshot
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import Refused
from deskhand.headless.process_group import Child, ProcessGroup, Started, start_detached
from deskhand.headless.processes import new_process_group
from deskhand.headless.programs import ACCESSIBILITY_ON
from deskhand.settings import NO_CHOICES, Choices, Settings
from deskhand.tree.nodes import Tree

_MOST_SCREENSHOTS = 16


class Session:
    def __init__(
        self,
        engine: Engine,
        settings: Settings,
        *,
        owns_engine: bool = False,
        shown: dict[int, Screenshot] | None = None,
    ) -> None:
        self.engine = engine
        self.settings = settings
        self.wants_screenshots = False
        """Set by a toolset that sends one with each state, to have it made meanwhile."""
        self._consent = Consent()
        self._owns_engine = owns_engine
        self._shown = {} if shown is None else shown
        self._started: ProcessGroup | None = None

    @classmethod
    async def open(
        cls, env: Mapping[str, str], choices: Choices = NO_CHOICES, *, headless: bool = False
    ) -> Self:
        """A session with an engine of its own."""
        Settings.choose(env, choices, private=False)
        engine = await Engine.open(env, headless=headless)
        settings = Settings.choose(env, choices, private=engine.is_private)
        return cls(engine, settings, owns_engine=True)

    async def close(self) -> None:
        started, self._started = self._started, None
        if started:
            await asyncio.to_thread(started.close)
        if self._owns_engine:
            await self.engine.close()

    def start(self, argv: Sequence[str], *, cwd: Path | None, lasting: bool) -> Started:
        """Start a program on the desktop. Unless it is `lasting`, it ends with the session."""
        self.check_input()
        guards.check(self.settings.guards, [Path(argv[0]).name], argv[0])
        if self.engine.own:
            return self.engine.own.launch(argv, cwd=cwd)
        env = {**self.engine.desktop, **ACCESSIBILITY_ON}
        if lasting:
            return Child(argv, env, cwd, start_detached)
        self._started = self._started or new_process_group()
        return self._started.launch(argv, env, cwd)

    async def running(self, *, ping: bool = False, unmanaged: bool = False) -> list[RunningApp]:
        """Only with `ping` is it known which apps respond."""
        running = await self.engine.apps(ping=ping, unmanaged=unmanaged)
        return [guards.screened(self.settings.guards, entry) for entry in running]

    async def find_app(self, query: str) -> App:
        return match_app(query, await self.running())

    def why_no_input(self) -> str:
        return why_no_input(self.engine, self.settings)

    def check_input(self) -> None:
        if reason := self.why_no_input():
            raise Refused(reason)

    async def look(self, app: App) -> Snapshot:
        async with self.observing(app) as observer:
            snapshot = await settling.opened(observer)
        self.engine.ids.publish(snapshot.tree.nodes)
        return snapshot

    async def look_beyond_view(self, app: App) -> Tree:
        async with self.observing(app) as observer:
            tree = await observer.look_beyond_view()
        self.engine.ids.publish(tree.nodes)
        return tree

    async def may_show_guarded_menu(self) -> bool:
        """Where pixels are cut from the whole screen, another app's open menu cannot be blanked."""
        driver = self.engine.driver
        if Capability.COVERED_CAPTURE not in driver.unsupported:
            return False
        running = await self.engine.apps()
        active = (await driver.input.arrangement()).active
        return any(
            guards.objection(self.settings.guards, entry.names)
            for entry in running
            if any(window.handle == active for window in entry.windows)
        )

    async def why_no_picture(self) -> str:
        driver, hidden = self.engine.driver, "the window is hidden or not drawing"
        if await self.may_show_guarded_menu():
            return "a guarded app has the focus, and its menus could show"
        if isinstance(driver, NeedsPermission):
            hidden += ", or the person has not yet shared the screen"
        return driver.unsupported.get(Capability.CAPTURE, hidden)

    async def picture(self, snapshot: Snapshot) -> Screenshot | None:
        if await self.may_show_guarded_menu():
            return None
        return await self.engine.darkroom(snapshot.app).screenshot(snapshot)

    async def screenshot(self, snapshot: Snapshot) -> Screenshot | None:
        """The snapshot's picture. From now on, this client's coordinates are its pixels."""
        self._shown.pop(snapshot.app.pid, None)
        if not (shot := await self.picture(snapshot)):
            return None
        self._shown[snapshot.app.pid] = shot
        if len(self._shown) > _MOST_SCREENSHOTS:
            del self._shown[next(iter(self._shown))]
        return shot

    async def act(self, app: App, do: Callable[[Action], Awaitable[Outcome]]) -> Outcome:
        self.check_input()
        async with self.observing(app) as observer:
            shown = self._shown.get(app.pid)
            action = Action(self.engine, self.settings, observer, shown, self._consent)
            outcome = await action.run(do)
        self.engine.ids.publish(outcome.after.tree.nodes if outcome.after else ())
        return outcome

    @contextlib.asynccontextmanager
    async def observing(self, app: App) -> AsyncIterator[Observer]:
        """Every reading and every action passes here, and so past the guards."""
        driver = await self.engine.connect()
        entry = RunningApp.of(app, tuple(await driver.screen.windows(app.pid)))
        guards.check(self.settings.guards, entry.names, app.name)
        observer = await self.engine.observer(app)
        async with observer.lock:
            observer.develops_ahead = self.wants_screenshots
            yield observer
