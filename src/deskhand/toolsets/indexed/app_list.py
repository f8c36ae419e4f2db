"""The text of `list_apps`. An app with a bundle id also shows what the system remembers of it."""

from collections.abc import Sequence
from typing import NamedTuple

from deskhand.drivers.base import AppUse
from deskhand.engine import RunningApp, Session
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
    running = await session.running_apps(ping=True)
    has_bundles = any(entry.app.bundle_id for entry in running)
    front = await session.front_app() if has_bundles else None
    return render(running, await session.recent_apps(), front.pid if front else None)


def render(running: Sequence[RunningApp], recent: Sequence[AppUse], front: int | None) -> list[str]:
    """A line for each app. `front` is the pid of the one with the focus."""
    # Of two copies of an app, the one used last counts.
    uses = {use.bundle_id: use for use in sorted(recent, key=lambda use: use.last_used)}
    rows = [_Row(e.app.name, e, uses.get(e.app.bundle_id), e.app.pid == front) for e in running]
    closed = uses.keys() - {entry.app.bundle_id for entry in running}
    rows += [_Row(use.name, None, use) for use in uses.values() if use.bundle_id in closed]
    rows.sort(key=lambda row: row.rank)
    return [_line(row) for row in rows[: len(running) + _MOST_NOT_RUNNING]]


def _line(row: _Row) -> str:
    marks, known_as = ["frontmost"] if row.is_front else [], ""
    if row.running:
        app, program, _ = row.running
        marks += ["running" if app.responding else "not responding"]
        known_as = f"— {app.bundle_id}" if app.bundle_id else f"-- {program}"
    if use := row.use:
        known_as = f"— {use.bundle_id}"
        marks += [f"last-used={use.last_used}"]
        if use.uses is not None:
            marks += [f"uses={use.uses}"]
    if row.running:
        marks += [f"pid={row.running.app.pid}"]
        marks += [f"window={top.title or 'untitled'}" for top in row.running.windows[:1]]
    return one_line(f"{row.name} {known_as} [{', '.join(marks)}]")
