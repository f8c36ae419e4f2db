"""The text of `list_apps`. An app with a bundle id also shows what the system remembers of it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from deskhand.drivers.base import AppUse
from deskhand.engine import guards
from deskhand.engine.apps import RunningApp
from deskhand.engine.session import Session
from deskhand.settings import Guards
from deskhand.tree.text import one_line

_MOST_NOT_RUNNING = 10


class _Row(NamedTuple):
    name: str
    running: RunningApp | None
    use: AppUse | None
    is_front: bool = False

    @property
    def rank(self) -> tuple[bool, bool, int, int, str]:
        day, uses = (self.use.last_used.toordinal(), self.use.uses or 0) if self.use else (0, 0)
        return not self.is_front, not self.running, -day, -uses, self.name.casefold()


async def lines(session: Session) -> list[str]:
    running, driver = await session.running(ping=True), session.engine.driver
    has_bundles = any(entry.app.bundle_id for entry in running)
    active = (await driver.input.arrangement()).active if has_bundles else None
    recent = await driver.recent_apps()
    return render(running, recent, active, session.settings.guards, session.engine.secrets.mask)


def render(
    running: Sequence[RunningApp],
    recent: Sequence[AppUse],
    active: int | None,
    limits: Guards,
    mask: Callable[[str], str],
) -> list[str]:
    # When the person last used a guarded app is as private as its titles. Of two copies of an app,
    # the one used last counts.
    uses = {
        use.bundle_id: use
        for use in sorted(recent, key=lambda use: use.last_used)
        if not guards.objection(limits, (use.name, use.bundle_id))
    }
    rows = [
        _Row(
            entry.app.name,
            entry,
            uses.get(entry.app.bundle_id),
            any(window.handle == active for window in entry.windows),
        )
        for entry in running
    ]
    closed = uses.keys() - {entry.app.bundle_id for entry in running}
    rows += [_Row(use.name, None, use) for use in uses.values() if use.bundle_id in closed]
    rows.sort(key=lambda row: row.rank)
    return [_line(row, mask) for row in rows[: len(running) + _MOST_NOT_RUNNING]]


def _line(row: _Row, mask: Callable[[str], str]) -> str:
    marks, known_as = ["frontmost"] * row.is_front, ""
    if row.running:
        app, program, _ = row.running
        marks += ["running" if app.responding else "not responding"]
        known_as = f"— {app.bundle_id}" if app.bundle_id else f"-- {program}"
    if use := row.use:
        known_as = f"— {use.bundle_id}"
        marks += [f"last-used={use.last_used}"] + [f"uses={use.uses}"] * (use.uses is not None)
    if row.running:
        marks += [f"pid={row.running.app.pid}"]
        marks += [f"window={mask(top.title) or 'untitled'}" for top in row.running.windows[:1]]
    return one_line(f"{row.name} {known_as} [{', '.join(marks)}]")
