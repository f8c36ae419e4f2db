"""Waits until a program that was just started can be used."""

import contextlib
import time
from pathlib import Path

from deskhand.drivers.bare import may_get_a_tree
from deskhand.drivers.base import App
from deskhand.engine import settling
from deskhand.engine.apps import RunningApp
from deskhand.engine.engine import Engine
from deskhand.engine.programs import Program
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import AppGone, AppNotFound, NotResponding
from deskhand.headless.process_tree import is_on_processor, process_tree
from deskhand.settings import Guards
from deskhand.tree.roles import Role
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until

# A window with no tree is taken for a splash screen until it has been idle for this long.
_SPLASH_SECONDS = 5.0
# The same, for a program whose toolkit has no trees.
_TREELESS_SECONDS = 0.7


async def window_titles(engine: Engine) -> dict[int, str]:
    return {w.handle: w.title for entry in await engine.apps() for w in entry.windows}


async def wait_until_usable(
    engine: Engine,
    limits: Guards,
    program: Program,
    old: dict[int, str],
    seconds: float,
    bundle: str,
) -> App:
    """The app that a process has become. `old` holds the windows from before it was started.

    `bundle` is the id of the app that the process only asks the system to start, if it is such.
    """
    began = bare_since = time.monotonic()
    process = program.process

    async def usable_app() -> App | None:
        nonlocal bare_since
        code = process.wait(0)
        program.check(" before it showed a window")
        pids, bare = process_tree(process.pid), None
        for entry in await engine.apps():
            if bundle and entry.app.bundle_id not in {"", bundle}:
                continue
            app, is_new = (
                entry.app,
                any(w.handle not in old and not w.is_splash for w in entry.windows),
            )
            # A launcher that has exited may have handed over to a process that was running, which
            # may have opened a tab and no window.
            if code == 0 and (bundle in entry.names or _is_run_by(entry, program.name)):
                is_new |= any(old.get(w.handle) != w.title for w in entry.windows)
                is_new |= bool(entry.windows) and time.monotonic() - began > _SPLASH_SECONDS
            if (app.pid in pids or code == 0) and is_new:
                with contextlib.suppress(NotResponding, AppGone):
                    if await _is_usable(engine, limits, app):
                        return await _as_named_now(engine, app)
                    bare = app
        if not bare or any(map(is_on_processor, pids)):
            bare_since = time.monotonic()
        is_waited_for = bare and any(map(may_get_a_tree, pids))
        patience = _SPLASH_SECONDS if is_waited_for or not pids else _TREELESS_SECONDS
        return bare if time.monotonic() - bare_since > patience else None

    if app := await poll_until(usable_app, seconds):
        return app
    raise AppNotFound(
        f"{quoted(program.name)} showed no window in {seconds:g} s. Raise the time-out."
        + program.last_words()
    )


def _is_run_by(entry: RunningApp, command: str) -> bool:
    return Path(command).stem.casefold() in map(str.casefold, entry.names)


async def _is_usable(engine: Engine, limits: Guards, app: App) -> bool:
    observer = await engine.observer(app, limits)
    async with observer.mutex:
        snapshot = await settling.settled_snapshot(observer)
    if observer.access.quirks.is_browser:
        return _has_page(snapshot)
    # An icon in the tray often comes just before the app's window.
    return bool(snapshot.window) and not (snapshot.is_only_in_tray or snapshot.has_no_tree)


async def _as_named_now(engine: Engine, app: App) -> App:
    """The app under the name that its tree gives it. When it was listed, it may have had none."""
    return next((entry.app for entry in await engine.apps() if entry.app.pid == app.pid), app)


def _has_page(snapshot: Snapshot) -> bool:
    """Whether a browser shows its page, which comes well after its frame."""
    return any(node.role is Role.WEB_AREA and node.children for node in snapshot.tree.nodes)
