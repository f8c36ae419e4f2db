"""Starts an app with its accessibility on, and waits until it can be used."""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

from deskhand.drivers.base import App
from deskhand.engine import settling
from deskhand.engine.action import Action
from deskhand.engine.effects import Outcome
from deskhand.engine.session import Session
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import AppGone, AppNotFound, NotReady, NotResponding
from deskhand.headless.process_group import Started
from deskhand.headless.programs import accessible_command
from deskhand.tree.roles import Role
from deskhand.tree.text import quoted

_POLL_SECONDS = 0.02
# A window with no tree is taken for a splash screen until it has been idle for this long.
_SPLASH_SECONDS = 5.0


async def launch(
    session: Session,
    argv: Sequence[str],
    seconds: float,
    *,
    cwd: Path | None = None,
    lasting: bool = False,
) -> App:
    """Unless it is `lasting`, the app ends with the session."""
    before = {window.handle for entry in await session.running() for window in entry.windows}
    command = accessible_command(argv, session.engine.desktop, private=session.engine.is_private)
    process = session.start(command, cwd=cwd, lasting=lasting)
    deadline, bare_since = time.monotonic() + seconds, time.monotonic()
    while time.monotonic() < deadline:
        if (code := process.wait(0)) not in {None, 0}:
            raise AppGone(f"{quoted(argv[0])} exited with status {code} before it showed a window.")
        family, bare = _family(process), None
        for app, _, windows in await session.running():
            # A launcher that has exited may have handed over to a process that was running.
            is_new = any(window.handle not in before for window in windows)
            if is_new and (app.pid in family or code == 0):
                with contextlib.suppress(NotResponding, AppGone):
                    if await _is_usable(session, app):
                        return app
                    bare = app
        if not bare or any(map(_is_running, family)):
            bare_since = time.monotonic()
        elif time.monotonic() - bare_since > _SPLASH_SECONDS:
            return bare
        await asyncio.sleep(_POLL_SECONDS)
    raise AppNotFound(f"{quoted(argv[0])} showed no window in {seconds:g} s. Raise the time-out.")


async def _is_usable(session: Session, app: App) -> bool:
    async with session.observing(app) as observer:
        reading = await settling.settled(observer)
        is_browser = observer.access.quirks.is_browser
        return _has_content(reading, page=is_browser)


def _has_content(reading: Snapshot, *, page: bool) -> bool:
    """A browser's frame is up well before its page."""
    if page:
        return any(node.role is Role.WEB_AREA and node.children for node in reading.tree.nodes)
    return bool(reading.window) and not reading.has_no_tree


def _family(process: Started) -> set[int]:
    with contextlib.suppress(psutil.Error):
        return {process.pid, *(p.pid for p in psutil.Process(process.pid).children(recursive=True))}
    return set()


def _is_running(pid: int) -> bool:
    if not psutil.LINUX:
        # Elsewhere every process that is not stopped counts as running.
        return False
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid).status() in {psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP}
    return False


async def bring_forward(session: Session, app: App) -> None:
    async def raise_it(action: Action) -> Outcome:
        if not (window := action.now.window):
            raise NotReady(f"{quoted(app.name)} has no window to bring to the front.")
        await action.raise_for_good(window)
        return action.confirmed("it is in front")

    await session.act(app, raise_it)
