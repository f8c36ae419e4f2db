"""The door into the engine: one client's way to read apps and perform commands on them."""

import asyncio
import contextlib
import dataclasses
import functools
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping, Sequence
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar, cast

from deskhand.drivers.base import BEYOND_VIEW, App, AppUse, Monitor, Window
from deskhand.drivers.capabilities import Capability, NeedsPermission
from deskhand.engine import (
    dispatch,
    displays,
    foreign_dialogs,
    guards,
    layers,
    looking,
    peeking,
    visibility,
)
from deskhand.engine.approval import Approvals, Approver, Ask
from deskhand.engine.apps import RunningApp, match_app
from deskhand.engine.commands import Command
from deskhand.engine.context import Context
from deskhand.engine.engine import Engine
from deskhand.engine.homes import FreshHome
from deskhand.engine.input_lease import InputLease
from deskhand.engine.launcher import Launcher
from deskhand.engine.live_app import LiveApp
from deskhand.engine.observer import Observer
from deskhand.engine.outcome import Outcome
from deskhand.engine.programs import (
    Output,
)
from deskhand.engine.routes import Routes
from deskhand.engine.screenshot import Screenshot, to_screen
from deskhand.engine.snapshot import Snapshot
from deskhand.engine.visibility import Hidden
from deskhand.engine.window_choice import WindowChoice
from deskhand.errors import (
    AppGone,
    DeskhandError,
    NoDesktop,
    Refused,
    explained,
)
from deskhand.keys import Chord
from deskhand.settings import NO_CHOICES, Choices, Settings
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.redact import Secrets

_MOST_SCREENSHOTS = 8
_P = ParamSpec("_P")
_T = TypeVar("_T")


def _door(
    method: Callable[Concatenate["Session", _P], Coroutine[Any, Any, _T]],
) -> Callable[Concatenate["Session", _P], Coroutine[Any, Any, _T]]:
    """The one way in and out. It connects first, and masks the secrets in all that leaves.

    Whatever is raised leaves as a `DeskhandError` that names its cause.
    """

    @functools.wraps(method)
    async def through(session: "Session", /, *arguments: _P.args, **options: _P.kwargs) -> _T:
        try:
            await session._engine.connect()
            return cast(_T, _masked(await method(session, *arguments, **options), session.secrets))
        except Exception as raised:
            error = explained(raised)
        if isinstance(error, AppGone) and arguments and isinstance(arguments[0], App):
            error = await session._launcher.why_gone(arguments[0]) or error
        error.args = session.secrets.mask_data(error.args)
        raise error from None

    return through


def _masked(value: object, secrets: Secrets) -> object:
    """A value with its texts masked. A tree is masked as it is read, before it gets its ids."""
    match value:
        case str():
            return secrets.mask(value)
        case Outcome():
            return dataclasses.replace(value, detail=secrets.mask(value.detail))
        case RunningApp():
            windows = (dataclasses.replace(w, title=secrets.mask(w.title)) for w in value.windows)
            return value._replace(windows=tuple(windows))
        case list():
            return [_masked(item, secrets) for item in value]
    return value


class Session:
    """One client's settings, approvals, latest screenshots and programs, on an engine.

    `screenshots` is where those that coordinates refer to are kept, if they outlast the session.
    """

    def __init__(
        self,
        engine: Engine,
        settings: Settings,
        *,
        owns_engine: bool = False,
        screenshots: dict[int, Screenshot] | None = None,
    ) -> None:
        self.settings = settings
        self.desktop = engine.desktop
        """The environment variables that lead to the desktop."""
        self.secrets = engine.secrets
        """For secrets that the caller knows of, and for text that has not come from the engine."""
        self.prefetch_screenshots = False
        """Whether each snapshot's screenshot is encoded while its tree is read."""
        self._engine = engine
        self._owns_engine = owns_engine
        self._approvals = Approvals()
        self._screenshots = {} if screenshots is None else screenshots
        self._window_choices: dict[int, WindowChoice] = {}
        self._launcher = Launcher(engine, is_shared=not owns_engine)

    @classmethod
    async def open(
        cls,
        env: Mapping[str, str],
        choices: Choices = NO_CHOICES,
        *,
        headless: bool = False,
        size: tuple[int, int] | None = None,
    ) -> Self:
        """A session with an engine of its own. `size` is that of a private desktop's screen."""
        Settings.choose(env, choices, private=False)
        engine = await Engine.open(env, headless=headless, size=size)
        settings = Settings.choose(env, choices, private=engine.is_private)
        return cls(engine, settings, owns_engine=True)

    async def close(self) -> None:
        try:
            await self._launcher.close()
        finally:
            if self._owns_engine:
                await self._engine.close()

    async def end_turn(self) -> None:
        await self._engine.end_turn()

    async def renew_desktop(self) -> None:
        """Replace this session's private desktop if it has stopped, and raise to say so."""
        if self._owns_engine and await self._engine.renew_desktop():
            self._screenshots.clear()
            raise NoDesktop(
                "The private desktop had stopped, and its apps with it. Nothing was sent. A new "
                "one is running: open the app again, with launch."
            )

    # Apps

    @_door
    async def running_apps(self, *, ping: bool = False) -> list[RunningApp]:
        """The running apps. Only with `ping` is it known which of them respond."""
        return await self._running_apps(ping)

    @_door
    async def recent_apps(self) -> list[AppUse]:
        """What the system remembers of the apps that were used, less the guarded ones."""
        uses, limits = await self._engine.driver.recent_apps(), self.settings.guards
        return [use for use in uses if not guards.objection(limits, (use.name, use.bundle_id))]

    @_door
    async def find_app(self, query: str) -> App:
        """The running app that a name, a title or a pid means."""
        return match_app(query, await self._running_apps())

    @_door
    async def acting_for(self, app: App) -> App:
        """The app itself, or the other process whose dialog is in front of it just now."""
        engine, limits = self._engine, self.settings.guards
        if pid := foreign_dialogs.in_front_of(app.pid, await engine.driver.screen.windows()):
            running = await engine.apps()
            for entry in (entry for entry in running if entry.app.pid == pid):
                if foreign_dialogs.is_let_in(limits, entry, running):
                    return entry.app
        return app

    def choose_window(self, app: App, choice: WindowChoice | None) -> None:
        """Make one of an app's windows the one that this client means, or with None all again."""
        self._window_choices.pop(app.pid, None)
        self._window_choices |= {app.pid: choice} if choice else {}

    @_door
    async def front_window(self) -> int | None:
        """The handle of the window that has the focus."""
        return (await self._engine.driver.input.arrangement()).active

    @_door
    async def clipboard_text(self) -> str | None:
        return await displays.clipboard_text(self._engine, self.settings.guards)

    @_door
    async def front_app(self) -> App | None:
        """The app that has the focus."""
        return await displays.front_app(self._engine)

    @property
    def fresh_home(self) -> FreshHome | None:
        """The home folder that this session's apps may be given. Only a private desktop has one."""
        return self._launcher.fresh_home

    def home_of(self, app: App) -> Path:
        """The folder that `~` means to an app."""
        return self._launcher.home_of(app)

    @_door
    async def launch(
        self,
        argv: Sequence[str],
        seconds: float,
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        in_fresh_home: bool = False,
        lasting: bool = False,
    ) -> App:
        """Start a program with its tree on. Unless it is `lasting`, it ends with the session."""
        self.check_input()
        return await self._launcher.launch(
            argv,
            seconds,
            self.settings.guards,
            cwd=cwd,
            env=env or {},
            in_fresh_home=in_fresh_home,
            lasting=lasting,
        )

    @_door
    async def check_alive(self, app: App) -> None:
        """Raise `AppCrashed` if this session launched the app, and it has died."""
        self._launcher.check_alive(app)

    @_door
    async def check_programs(self) -> None:
        """Watch what was launched for a last moment, and raise for a death not yet told of."""
        await self._launcher.check_all()

    @_door
    async def wait_for_exit(self, app: App, seconds: float) -> bool:
        """Wait until a launched app has ended, and say whether it has. Raises if it ended badly."""
        return await self._launcher.wait_for_exit(app, seconds)

    def outputs(self) -> dict[int, Output]:
        """What each launched app has written and how it ended, by its pid."""
        return self._launcher.outputs()

    def exit_status(self, app: App) -> int | None:
        """How a launched app has ended, or None. Its death then counts as told of."""
        return self._launcher.exit_status(app)

    # Reading

    @_door
    async def snapshot(self, app: App, *, closely: bool = False) -> Snapshot:
        """The app as it is now. From here on, its ids may be used.

        `closely` also searches the pixels between its elements, which takes some milliseconds.
        """
        snapshot = await self._look(app, closely=closely)
        self._engine.ids.publish(snapshot.tree.nodes)
        return snapshot

    @_door
    async def outdate_snapshot(self, app: App) -> None:
        """Have the next snapshot show the very pixels of its moment, a blinking caret's too."""
        async with self._observing(app) as observer:
            observer.outdate()

    @_door
    async def tree_beyond_view(self, app: App, around: int = 0) -> Tree:
        """The app's tree with what is scrolled out of view. `around` is as in `Extent`."""
        async with self._observing(app) as observer:
            observer.beyond = BEYOND_VIEW._replace(around=around)
            tree = await observer.tree_beyond_view()
        self._engine.ids.publish(tree.nodes)
        return tree

    @_door
    async def whole_tree(self, app: App) -> Tree:
        """The app's tree with all that it will tell, for its text. It has no ids."""
        await self._look(app, closely=True)
        async with self._observing(app) as observer:
            return await observer.whole_tree(may_scroll=not self.why_no_input())

    @_door
    async def with_toolkit_ids(self, app: App, tree: Tree) -> Tree:
        """A tree read again with its toolkit's ids, and with the containers that have one."""
        async with self._observing(app) as observer:
            return await observer.with_toolkit_ids(tree)

    @_door
    async def element(self, app: App, number: int, within: Tree | None = None) -> Node:
        """The element with an id: as it was last seen, or in a tree, where it must then be."""
        ids = self._engine.ids
        ids.check_published(number)
        if not within:
            return ids.last_seen(app, number)
        if number not in within.by_id:
            raise ids.gone(app, number, within)
        return within.by_id[number]

    @_door
    async def live_app(self, app: App) -> LiveApp:
        """A reader for an app that a person is using."""
        observer = await self._engine.observer(app, self.settings.guards)
        return LiveApp(observer, self._engine.driver.screen)

    @_door
    async def blindness_note(self, snapshot: Snapshot) -> str:
        """What to tell a caller of what the app draws and does not tell of. Empty if nothing."""
        async with self._observing(snapshot.app) as observer:
            return looking.note(snapshot, self._engine, observer.sight.failure)

    # Pixels

    @_door
    async def supports(self, capability: Capability) -> bool:
        return self._engine.supports(capability)

    @_door
    async def hidden(self, snapshot: Snapshot, nodes: Sequence[Node]) -> dict[str, Hidden]:
        """The reason why each of some elements cannot be seen, by key. The rest are left out."""
        async with self._observing(snapshot.app) as observer:
            snapshot = await observer.pictured(snapshot)
            found = await visibility.hidden(observer, self._engine.driver.screen, snapshot, nodes)
        if far := [node for node in nodes if peeking.needs_peek(node)]:
            found |= await peeking.hidden(await self._context(snapshot.app), far)
        return found

    @_door
    async def answers(self, snapshot: Snapshot) -> set[str]:
        """The keys of the texts that came up in answer to a command."""
        async with self._observing(snapshot.app) as observer:
            return {node.key for node in observer.answers.found_in(snapshot.tree)}

    @_door
    async def whole_areas(self, snapshot: Snapshot) -> set[str]:
        """The keys of the seen text areas that are known to show all that they hold."""
        async with self._observing(snapshot.app) as observer:
            return observer.sight.whole_areas()

    @_door
    async def overlooked(self, snapshot: Snapshot) -> list[Node]:
        """The texts that only a second reading of the pixels finds. They are never for output."""
        pictures = (await self._pictured(snapshot)).pictures
        async with self._observing(snapshot.app) as observer:
            return await observer.sight.overlooked(snapshot.tree.root, pictures)

    @_door
    async def in_red(self, snapshot: Snapshot) -> set[str]:
        """The keys of the texts and the fields that are drawn in red or on red."""
        return visibility.in_red(await self._pictured(snapshot))

    @_door
    async def signs(self, snapshot: Snapshot) -> set[tuple[str, State]]:
        """The key of the innermost element around each sign that warns, with the sign's kind."""
        return visibility.signs(await self._pictured(snapshot))

    @_door
    async def drawn_on(self, snapshot: Snapshot, nodes: Sequence[Node]) -> set[str]:
        """The keys of those cells that tell of nothing, and in which something is drawn."""
        return visibility.drawn_on(await self._pictured(snapshot), nodes)

    @_door
    async def under_a_layer(self, snapshot: Snapshot) -> set[str]:
        """The keys of the windows in which something lies over the contents, as a dialog does."""
        async with self._observing(snapshot.app) as observer:
            return await layers.under_a_layer(observer, snapshot.tree)

    @_door
    async def out_of_reach(self, snapshot: Snapshot, nodes: Sequence[Node]) -> set[str]:
        """The keys of those controls that are covered, or that take no clicks."""
        async with self._observing(snapshot.app) as observer:
            return await layers.out_of_reach(observer, snapshot.tree, nodes)

    @_door
    async def request_capture(self) -> None:
        """Raise unless pixels can be had, and get the person's permission where it is needed."""
        await self._engine.request_permission(Capability.CAPTURE)

    @_door
    async def screenshot(
        self,
        snapshot: Snapshot,
        *,
        for_points: bool = False,
        within: Rect | None = None,
        showing: Node | None = None,
    ) -> Screenshot | None:
        """The front window of a snapshot, or the one that holds `showing`.

        With `for_points`, this client's points are its pixels.
        """
        shot = None
        if for_points:
            self._screenshots.pop(snapshot.app.pid, None)
        if not await displays.may_show_guarded_menu(self._engine, self.settings.guards):
            snapshot, unread = await self._pictured(snapshot), list[Rect]()
            if self.secrets and not self._engine.reader.missing:
                snapshot, unread = await self._searched_for_secrets(snapshot)
            encoder = self._engine.encoder(snapshot.app)
            shot = await encoder.screenshot(snapshot, within, unread, showing)
        if shot and for_points:
            self._keep(dataclasses.replace(shot, snapshot=snapshot))
        return shot

    @_door
    async def desktop_screenshot(self, snapshot: Snapshot | None) -> Screenshot:
        """The whole desktop. This client's points in the snapshot's app are then its pixels."""
        image, area = await displays.whole_desktop(self._engine, self.settings.guards)
        shot = await asyncio.to_thread(
            Screenshot.of, image, snapshot.window if snapshot else None, area
        )
        if shot.window:
            covers = await displays.covers_of(self._engine, shot.window)
            self._keep(dataclasses.replace(shot, snapshot=snapshot, covers=covers))
        return shot

    def pixel_in_window(self, snapshot: Snapshot, x: float, y: float) -> Point:
        """A pixel of this client's latest screenshot, as a pixel of the window."""
        point = to_screen(x, y, self._screenshots.get(snapshot.app.pid), snapshot)
        assert snapshot.window
        return Point(point.x - snapshot.window.bounds.x, point.y - snapshot.window.bounds.y)

    @_door
    async def why_no_screenshot(self) -> str:
        driver, hidden = self._engine.driver, "the window is hidden or not drawing"
        if await displays.may_show_guarded_menu(self._engine, self.settings.guards):
            return "a guarded app has the focus, and its menus could show"
        if isinstance(driver, NeedsPermission):
            hidden += ", or the person has not yet shared the screen"
        return driver.unsupported.get(Capability.CAPTURE, hidden)

    @_door
    async def monitors(self) -> list[Monitor]:
        return await self._engine.driver.screen.monitors()

    @_door
    async def capture_display(self, monitor: Monitor) -> displays.DisplayCapture:
        return await displays.capture(self._engine, self.settings.guards, monitor)

    @_door
    async def app_at(self, point: Point) -> tuple[App, Window]:
        """The app and the window at a point of the screen. Raises if the app is guarded."""
        return await displays.app_at(self._engine, self.settings.guards, point)

    # Input

    def why_no_input(self) -> str:
        """Why this client may send no input just now; empty if it may."""
        return self._engine.why_no_input(self.settings.guards)

    def check_input(self) -> None:
        if reason := self.why_no_input():
            raise Refused(reason)

    @_door
    async def check_key(self, chord: Chord) -> None:
        """Raise `BadArgument` if this desktop has no such key."""
        self._engine.driver.input.check_key(chord)

    @_door
    async def perform(
        self, app: App, command: Command, *, ask: Ask | None = None, enable_seconds: float = 0
    ) -> Outcome:
        """Do something to an app, and say what came of it.

        `ask` puts a question to the person, where the client can. `enable_seconds` is how much
        longer than usual a disabled element is waited for.
        """
        self.check_input()
        outcome = await dispatch.perform(await self._context(app, ask, enable_seconds), command)
        if outcome.after:
            self._engine.ids.publish(outcome.after.tree.nodes)
        elif crash := await self._launcher.why_gone(app):
            raise crash
        return outcome

    async def _context(
        self, app: App, ask: Ask | None = None, enable_seconds: float = 0
    ) -> Context:
        engine = self._engine
        observer = await engine.observer(app, self.settings.guards)
        observer.prefetch_screenshot = self.prefetch_screenshots
        routes = Routes(observer.access.quirks, engine.driver.unsupported, self.settings)
        lease = InputLease(engine, observer, routes, self._window_choices.get(app.pid))
        approver = Approver(ask, self._approvals) if ask and not engine.is_private else None
        shown = self._screenshots.get(app.pid)
        return Context(engine, observer, routes, lease, approver, shown, enable_seconds)

    async def _look(self, app: App, *, closely: bool) -> Snapshot:
        while True:
            async with self._observing(app) as observer:
                if snapshot := await looking.snapshot(observer, closely=closely):
                    return snapshot
            await observer.pause()

    async def _searched_for_secrets(self, snapshot: Snapshot) -> tuple[Snapshot, list[Rect]]:
        """The snapshot with its blind regions read, or else with the boxes that must be black."""
        with contextlib.suppress(DeskhandError):
            async with self._observing(snapshot.app) as observer:
                if snapshot is observer.latest:
                    if closer := await looking.snapshot(observer, closely=True):
                        return closer, []
        return snapshot, looking.unread_regions(snapshot)

    async def _pictured(self, snapshot: Snapshot) -> Snapshot:
        if not any(snapshot.pictures.values()):
            with contextlib.suppress(DeskhandError):
                async with self._observing(snapshot.app) as observer:
                    return await observer.pictured(snapshot)
        return snapshot

    def _keep(self, shot: Screenshot) -> None:
        assert shot.snapshot
        self._screenshots.pop(shot.snapshot.app.pid, None)
        self._screenshots[shot.snapshot.app.pid] = shot
        if len(self._screenshots) > _MOST_SCREENSHOTS:
            del self._screenshots[next(iter(self._screenshots))]

    async def _running_apps(self, ping: bool = False) -> list[RunningApp]:
        running = await self._engine.apps(ping=ping)
        return [guards.screened(self.settings.guards, entry) for entry in running]

    @contextlib.asynccontextmanager
    async def _observing(self, app: App) -> AsyncIterator[Observer]:
        observer = await self._engine.observer(app, self.settings.guards)
        async with observer.mutex:
            observer.prefetch_screenshot = self.prefetch_screenshots
            observer.choose(self._window_choices.get(app.pid))
            yield observer
