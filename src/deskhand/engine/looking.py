"""Takes the snapshots that callers are shown, in which the blind regions have been looked for."""

import asyncio

from deskhand.engine import settling
from deskhand.engine.engine import Engine
from deskhand.engine.observer import Observer
from deskhand.engine.snapshot import Snapshot
from deskhand.sight.regions import Kind, Region
from deskhand.tree.nodes import State
from deskhand.waiting import poll_until

# How long a window may be without the tree that it is going to get, idle and at work.
_IDLE_SECONDS, _BUSY_SECONDS = 2.0, 10.0
_POLL_SECONDS = 0.05
_NO_TREE = "This window has no accessibility tree, so use a screenshot, points in it and keys."
_READ = "This window has no accessibility tree, so what is marked seen was read from its pixels."
_BLIND = "Something is drawn that the tree lacks. A screenshot shows it."


async def snapshot(observer: Observer, *, closely: bool) -> Snapshot:
    """The app as it is now. Only `closely` is a window that has a tree searched for more."""
    now = await settling.wait_for_windows(observer)

    def unwatched() -> list[Region]:
        is_new = closely and now is not observer.looked_at
        return observer.sight.unwatched(now.tree.root, now.pictures, closely=is_new)

    found = unwatched()

    async def has_had_its_time() -> bool:
        nonlocal now, found
        now = await settling.wait_for_windows(observer)
        found = unwatched()
        patience = _BUSY_SECONDS if observer.access.is_working() else _IDLE_SECONDS
        is_bare = any(region.kind is Kind.WINDOW for region in found)
        return not is_bare or observer.sight.seconds_bare >= patience

    if found and not observer.access.quirks.gets_no_tree:
        # The pixels may only be ahead of the tree.
        await asyncio.sleep(observer.access.quirks.lag_seconds)
        await settling.wait_until_quiet(observer)
        await poll_until(has_had_its_time, _BUSY_SECONDS, _POLL_SECONDS)
    if found:
        now = await observer.watch(found)
    if closely:
        observer.looked_at = now
    return now


def note(now: Snapshot, engine: Engine, failure: str) -> str:
    """What a caller should know of the blind regions, and how to have them read."""
    is_read = any(State.READ in top.states for top in now.tree.root.children[:1])
    cure = failure
    if missing := engine.reader.missing:
        cure = f"To use the words that are drawn there as elements, {missing}."
    if now.has_no_tree:
        parts = (_READ if is_read else _NO_TREE, cure, engine.driver.no_tree_advice)
        return " ".join(filter(None, parts))
    return f"{_BLIND} {cure}".strip() if now.tree.having(State.OPAQUE) else ""
