"""Takes the snapshots that callers are shown, in which the blind regions have been looked for."""

import asyncio

from deskhand.engine import settling
from deskhand.engine.engine import Engine
from deskhand.engine.observer import Observer
from deskhand.engine.snapshot import Snapshot
from deskhand.sight import regions
from deskhand.sight.regions import Kind, Region
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

# How long a window may be without the tree that it is going to get, idle and at work.
_IDLE_SECONDS, _BUSY_SECONDS = 2.0, 10.0
_NO_TREE = "This window has no accessibility tree, so use a screenshot, points in it and keys."
_READ = "This window has no accessibility tree, so what is marked seen was read from its pixels."
_BLIND = "Something is drawn that the tree lacks. A screenshot shows it."


async def snapshot(observer: Observer, *, closely: bool) -> Snapshot | None:
    """The app as it is now. None while a window may yet get a tree, and the app a new observer.

    Only `closely` is a window that has a tree searched for blind regions.
    """
    sight, access = observer.sight, observer.access

    async def look() -> tuple[Snapshot, list[Region]]:
        now = await settling.wait_for_windows(observer)
        is_new = closely and now is not observer.looked_at
        return now, sight.unwatched(now.tree.root, now.pictures, closely=is_new)

    now, found = await look()
    if found and not access.quirks.gets_no_tree:
        patience = _BUSY_SECONDS if access.is_working() else _IDLE_SECONDS
        if any(r.kind is Kind.WINDOW for r in found) and sight.seconds_bare < patience:
            return None
        # The pixels may only be ahead of the tree.
        await asyncio.sleep(access.quirks.lag_seconds)
        await settling.wait_until_quiet(observer)
        now, found = await look()
    if found:
        now = await observer.watch(found)
    if closely:
        observer.looked_at = now
    return now


def unread_regions(now: Snapshot) -> list[Rect]:
    """The places in a snapshot's windows where words may be drawn that it has no nodes for."""
    seen = [node.bounds for node in now.tree.having(State.SEEN) if node.bounds and node.text]
    found = []
    for top in now.tree.root.children:
        window = now.window_of(top)
        if top.told and window and (picture := now.pictures[window]):
            boxes = (
                r.box.moved(*window.bounds.origin)
                for r in regions.drawn(top, window, picture.image())
            )
            found += [box for box in boxes if not any(map(box.overlap, seen))]
    return found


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
