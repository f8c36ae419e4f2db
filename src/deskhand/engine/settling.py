"""Waits for an app to settle: its events stop, it answers, and it leaves the processor alone."""

import time
from collections.abc import AsyncIterator

from deskhand.drivers.base import AppAccess
from deskhand.engine.observer import Observer
from deskhand.engine.snapshot import Snapshot
from deskhand.tree.nodes import State
from deskhand.tree.roles import WINDOWS

QUIET_SECONDS = 0.02
"""Longer than a frame, in which toolkits lay out and paint."""
PATIENCE_SECONDS = 0.4
"""How long a settled app is given to show an effect."""
_LONGEST_CALM_SECONDS = 1.0
_LONGEST_OPENING_SECONDS = 2.0
# Some changes come with no event, so the pixels are looked at this often.
_POLL_SECONDS = 0.05
_MOST_READS = 3


async def calm(access: AppAccess) -> None:
    await access.catch_up()
    deadline = time.monotonic() + _LONGEST_CALM_SECONDS
    while time.monotonic() < deadline:
        if not await access.next_event(QUIET_SECONDS) and not access.is_working():
            return


async def readings(observer: Observer, extra_seconds: float) -> AsyncIterator[Snapshot]:
    """Settled readings of the app, for as long as an effect may still show."""
    access = observer.access
    reading = await settled(observer)
    deadline = time.monotonic() + PATIENCE_SECONDS + extra_seconds
    yield reading
    while time.monotonic() < deadline:
        await access.next_event(_POLL_SECONDS)
        yield await settled(observer)


async def settled(observer: Observer) -> Snapshot:
    """A reading during which the app announced nothing."""
    access = observer.access
    for _ in range(_MOST_READS):
        await calm(access)
        news = access.significant_events
        reading = await opened(observer)
        if access.significant_events == news:
            break
    return reading


async def opened(observer: Observer) -> Snapshot:
    """A reading in which the app and the desktop agree on what windows there are."""
    deadline = time.monotonic() + _LONGEST_OPENING_SECONDS
    while True:
        reading = await observer.look()
        if not (odd := _half_open(reading) - observer.odd_windows):
            return reading
        if time.monotonic() > deadline:
            observer.odd_windows |= odd
        await observer.access.next_event(QUIET_SECONDS)


def _half_open(reading: Snapshot) -> set[str]:
    """The windows that only one of the two knows of."""
    tops = [top for top in reading.tree.root.children if top.role in WINDOWS]
    has_tree = any(State.NO_TREE not in top.states for top in tops)
    return {t.key for t in tops if t.window is None or (has_tree and State.NO_TREE in t.states)}
