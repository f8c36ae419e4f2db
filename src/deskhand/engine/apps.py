"""Which apps are running, and which one a caller means."""

import contextlib
from collections.abc import Sequence
from typing import NamedTuple, Self

import psutil

from deskhand.drivers.base import App, Driver, Window
from deskhand.errors import AppNotFound, did_you_mean
from deskhand.tree.text import one_line, quoted

_MOST_NAMED = 12


class RunningApp(NamedTuple):
    """An app with its program's name and its windows."""

    app: App
    program: str
    windows: tuple[Window, ...]
    """From the top down."""

    @classmethod
    def of(cls, app: App, windows: tuple[Window, ...]) -> Self:
        return cls(app, _program(app.pid), windows)

    @property
    def names(self) -> set[str]:
        """The names that a guard goes by. A title is the app's to choose, and is not among them."""
        of_windows = (name for w in self.windows for name in (w.program, w.bundle_id))
        return {self.app.name, self.app.bundle_id, self.program, *of_windows} - {""}


async def running_apps(
    driver: Driver, *, ping: bool = False, unmanaged: bool = False
) -> list[RunningApp]:
    """The apps that have a tree or a window, by name."""
    apps = {app.pid: app for app in await driver.accessibility.apps(ping=ping)}
    windows = await (driver.screen.everything() if unmanaged else driver.screen.windows())
    for window in windows:
        name = window.program or _program(window.pid)
        apps.setdefault(window.pid, App(window.pid, name, bundle_id=window.bundle_id))
    found = (
        RunningApp.of(app, tuple(w for w in windows if w.pid == app.pid)) for app in apps.values()
    )
    return sorted(found, key=lambda entry: (entry.app.name.casefold(), entry.app.pid))


def match_app(query: str, running: Sequence[RunningApp]) -> App:
    """The app that a query means: by its exact name or pid, else in any case, else by a part."""
    wanted = query.strip().casefold()

    def aliases(entry: RunningApp) -> list[str]:
        words = (text for window in entry.windows for text in (window.title, window.program))
        return [alias.casefold() for alias in (entry.program, *words)]

    tests = (
        lambda entry: query.strip() in {entry.app.name, entry.app.bundle_id, str(entry.app.pid)},
        lambda entry: wanted in {entry.app.name.casefold(), entry.app.bundle_id.casefold()},
        lambda entry: wanted in aliases(entry),
        lambda entry: wanted in entry.app.name.casefold(),
        lambda entry: any(wanted in alias for alias in aliases(entry)),
    )
    # A pid that has gone must not match the digits in some title.
    for test in tests[: 3 if wanted.isdigit() else None] if wanted else ():
        matches = list(filter(test, running))
        matches = [entry for entry in matches if entry.windows] or matches
        if len(matches) == 1:
            return matches[0].app
        if matches:
            raise AppNotFound(
                f"{quoted(query)} matches several apps: {listing(matches)}. Use the pid of one."
            )
    names = [one_line(name) for app, _, _ in running for name in (app.name, app.bundle_id) if name]
    raise AppNotFound(
        f"appNotFound({quoted(query)}).{did_you_mean(query, names)} "
        f"Running: {listing(running) or 'nothing'}. Start the app first; reading never does."
    )


def listing(entries: Sequence[RunningApp]) -> str:
    """The names and pids of some apps, for a message."""
    named = [f"{one_line(entry.app.name)} (pid {entry.app.pid})" for entry in entries]
    return ", ".join([*named[:_MOST_NAMED], "…"] if len(named) > _MOST_NAMED else named)


def _program(pid: int) -> str:
    with contextlib.suppress(psutil.Error, OSError):
        return psutil.Process(pid).name()
    return "unknown"
