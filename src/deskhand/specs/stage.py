"""The apps of one attempt: it starts them, and carries out `use`, `restart` and `quit`."""

import contextlib
from collections.abc import Callable

from deskhand.drivers.base import App, WindowAction
from deskhand.engine import Session, commands
from deskhand.errors import AppGone, AppNotFound, DeskhandError, NoEffect
from deskhand.specs.spec import Spec
from deskhand.steps.placeholders import names_a_secret
from deskhand.steps.step import Step, StepKind
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until

_POLL_SECONDS = 0.05
# Starting an office suite on a busy machine takes longer than any step.
_LEAST_LAUNCH_SECONDS = 60.0


class Stage:
    """`resolve` fills placeholders in, and `seconds` is how long an app is waited for."""

    def __init__(
        self, spec: Spec, session: Session, resolve: Callable[[str], str], seconds: float
    ) -> None:
        self._spec = spec
        self._session = session
        self._resolve = resolve
        self._seconds = seconds
        self._running: dict[str, App] = {}
        self._in_use = next(iter(spec.apps), spec.app)

    @property
    def app(self) -> App:
        """The app that steps mean."""
        if self._in_use not in self._running:
            raise DeskhandError(
                f"{quoted(self._in_use)} has been quit. Restart it, or use another."
            )
        return self._running[self._in_use]

    async def open(self) -> None:
        """Start each app, or else find the one that runs. The first starts last, to be on top."""
        for name in reversed(self._spec.apps):
            await self._launch(name)
        if self._spec.apps:
            return
        name = self._resolve(self._spec.app)

        async def found() -> App | None:
            with contextlib.suppress(AppNotFound):
                return await self._session.find_app(name)
            return None

        app = await poll_until(found, self._seconds, _POLL_SECONDS)
        # The last try is for its error, which lists what is running.
        self._running[self._in_use] = app or await self._session.find_app(name)

    async def change(self, step: Step) -> None:
        name = step.value
        if step.kind is not StepKind.USE and name in self._running:
            await self._quit(name, step.timeout_ms / 1000 if step.timeout_ms else self._seconds)
        if step.kind is StepKind.RESTART:
            await self._launch(name)
        if step.kind is StepKind.USE:
            self._in_use = name
            await self._session.check_alive(self.app)

    async def _launch(self, name: str) -> None:
        launch = self._spec.apps[name].rewritten(self._resolve)
        for secret in (value for key, value in launch.env.items() if names_a_secret(key)):
            self._session.secrets.add(secret)
        self._running[name] = await self._session.launch(
            launch.command,
            max(self._seconds, _LEAST_LAUNCH_SECONDS),
            cwd=self._spec.file.parent / launch.cwd,
            env=launch.env,
            in_fresh_home=not launch.keeps_home,
        )

    async def _quit(self, name: str, seconds: float) -> None:
        """Close its windows as a person would, so that it saves what it saves on leaving."""
        app, session = self._running[name], self._session
        with contextlib.suppress(AppGone):
            await session.check_alive(app)
            now = await session.snapshot(app)
            closable = {window.handle for window in now.windows if not window.is_tray_icon}
            for top in now.tree.root.children:
                if top.window in closable:
                    await session.perform(
                        app, commands.Arrange(top.id, WindowAction.CLOSE, None, None)
                    )
        if not await session.wait_for_exit(app, seconds):
            shown = (await session.snapshot(app)).window
            why = f"it shows {quoted(shown.title)}" if shown else "it runs on with no window"
            raise NoEffect(f"{quoted(name)} did not quit within {seconds:g} s: {why}.")
        del self._running[name]
