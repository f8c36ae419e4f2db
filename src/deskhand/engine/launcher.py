"""The programs that one client has launched: it starts them, watches them and ends them."""

import asyncio
import functools
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from deskhand.drivers.base import App
from deskhand.engine import guards, launching
from deskhand.engine.engine import Engine
from deskhand.engine.homes import FreshHome
from deskhand.engine.programs import (
    DYING_SECONDS,
    LAST_BREATH_SECONDS,
    LEAVING_SECONDS,
    Output,
    Program,
)
from deskhand.errors import AppCrashed, BadArgument, shown_path
from deskhand.headless.installed import bundle_of
from deskhand.headless.process_group import Child, ProcessGroup, Started, start_detached
from deskhand.headless.processes import new_process_group
from deskhand.headless.programs import accessible_command, launch_env
from deskhand.settings import Guards


class Launcher:
    """One client's launched programs. `is_shared` says that the engine outlasts the client."""

    def __init__(self, engine: Engine, *, is_shared: bool) -> None:
        self._engine = engine
        self._is_shared = is_shared
        self._group: ProcessGroup | None = None
        self._home: FreshHome | None = None
        self._in_fresh_home: set[int] = set()
        self._programs: dict[int, Program] = {}
        """What was launched, by the pid of the app that it became."""

    async def close(self) -> None:
        group, self._group = self._group, None
        while self._programs:
            self._programs.popitem()[1].close()
        try:
            if group:
                await asyncio.to_thread(group.close)
        finally:
            if self._is_shared and self._home:
                await asyncio.to_thread(self._home.remove)

    @property
    def fresh_home(self) -> FreshHome | None:
        if self._engine.is_private and not self._home:
            self._home = FreshHome(self._engine.desktop, is_shared=self._is_shared)
        return self._home

    def home_of(self, app: App) -> Path:
        return self._home.path if self._home and app.pid in self._in_fresh_home else Path.home()

    async def launch(
        self,
        argv: Sequence[str],
        seconds: float,
        limits: Guards,
        *,
        cwd: Path | None,
        env: Mapping[str, str],
        in_fresh_home: bool,
        lasting: bool,
    ) -> App:
        engine, bundle = self._engine, bundle_of(argv)
        names = [bundle, bundle.rpartition(".")[2]] if bundle else [Path(argv[0]).name]
        guards.check(limits, names, bundle or argv[0])
        old = await launching.window_titles(engine)
        if cwd and not cwd.is_dir():
            raise BadArgument(f"There is no folder {shown_path(cwd)} to start {argv[0]} in.")
        home = self.fresh_home if in_fresh_home else None
        own = {**(home.env if home else {}), **env}
        command = accessible_command(argv, {**engine.desktop, **own}, private=engine.is_private)
        start = functools.partial(self._start, command, cwd, own, lasting)
        program = Program(bundle or argv[0], start, engine.secrets.mask)
        try:
            app = await launching.wait_until_usable(engine, limits, program, old, seconds, bundle)
        except BaseException:
            program.close()
            raise
        # A second start of an app that runs once only hands over to the first.
        if self._programs.setdefault(app.pid, program) is not program:
            program.close()
        program.name = app.name
        self._in_fresh_home |= {app.pid} if home else set()
        return app

    def check_alive(self, app: App) -> None:
        if program := self._programs.get(app.pid):
            program.check()

    async def check_all(self) -> None:
        unreported = {pid: p for pid, p in self._programs.items() if not p.is_reported}
        await asyncio.gather(*(p.wait_for_end(LAST_BREATH_SECONDS) for p in unreported.values()))
        for pid, program in unreported.items():
            is_running = program.process.wait(0) is None
            if is_running and not await self._engine.driver.screen.windows(pid):
                await program.wait_for_end(LEAVING_SECONDS)
            program.check()

    async def wait_for_exit(self, app: App, seconds: float) -> bool:
        program = self._programs[app.pid]
        await program.wait_for_end(seconds)
        program.check()
        return program.process.wait(0) is not None

    def outputs(self) -> dict[int, Output]:
        return {pid: program.output() for pid, program in self._programs.items()}

    def exit_status(self, app: App) -> int | None:
        if not (program := self._programs.get(app.pid)):
            return None
        code = program.process.wait(0)
        program.is_reported |= code is not None
        return code

    async def why_gone(self, app: App) -> AppCrashed | None:
        """The error for an app that has left, if it was launched here and did not end well."""
        if program := self._programs.get(app.pid):
            await program.wait_for_end(DYING_SECONDS)
            try:
                program.check()
            except AppCrashed as crash:
                return crash
        return None

    def _start(
        self, argv: Sequence[str], cwd: Path | None, env: dict[str, str], lasting: bool, output: int
    ) -> Started:
        if own := self._engine.own:
            with open(os.devnull, "rb") as nothing:
                return own.launch(argv, env=env, cwd=cwd, files=(nothing.fileno(), output, output))
        env = launch_env(self._engine.desktop) | env
        if lasting:
            # It would go on filling a file that nobody reads.
            return Child(argv, env, cwd, start_detached)
        self._group = self._group or new_process_group()
        return self._group.launch(argv, env, cwd, output)
