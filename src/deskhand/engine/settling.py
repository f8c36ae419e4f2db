"""Waits for an app to settle: its events stop, it answers, and it leaves the processor alone."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from deskhand.engine.observer import QUIET_SECONDS, Observer
from deskhand.engine.snapshot import Snapshot
from deskhand.tree.nodes import State
from deskhand.tree.roles import WINDOWS
from deskhand.waiting import poll_until

EFFECT_SECONDS = 0.4
"""How long a settled app is given to show an effect."""
_LONGEST_BUSY_SECONDS = 1.0
_LONGEST_OPENING_SECONDS = 2.0
# Some changes come with no event, so the pixels are looked at this often.
_POLL_SECONDS = 0.05
_MOST_READS = 3
_T = TypeVar("_T")


async def wait_until_quiet(observer: Observer, seconds: float = _LONGEST_BUSY_SECONDS) -> None:
    """Wait until the app has stopped sending events and using the processor, or for so long."""
    access = observer.access

    async def is_quiet() -> bool:
        return not await access.next_event(QUIET_SECONDS) and not access.is_working()

    await access.catch_up()
    await poll_until(is_quiet, seconds, 0)
    observer.has_unsettled_input = False


async def current_snapshot(observer: Observer) -> Snapshot:
    """A snapshot that shows the effect of all input so far: the latest one, if that does."""
    if observer.has_unsettled_input:
        await wait_until_quiet(observer)
    elif observer.is_current and observer.latest:
        return observer.latest
    return await observer.snapshot()


async def settled_snapshot(observer: Observer) -> Snapshot:
    """A snapshot during which the app announced nothing."""
    for _ in range(_MOST_READS):
        await wait_until_quiet(observer)
        events = observer.access.significant_events
        snapshot = await wait_for_windows(observer)
        is_still = await observer.is_sight_still(snapshot)
        if observer.access.significant_events == events and is_still:
            break
    return observer.latest or snapshot


async def wait_for_effect(
    observer: Observer, probe: Callable[[], Awaitable[_T]], extra_seconds: float
) -> _T:
    """The probe's first true answer while an effect may still show, or else its last.

    The time counts from the first answer, which a busy app may be slow to give.
    """
    if answer := await probe():
        return answer

    async def probe_after_an_event() -> _T:
        await observer.access.next_event(_POLL_SECONDS)
        return await probe()

    return await poll_until(probe_after_an_event, EFFECT_SECONDS + extra_seconds, 0)


async def wait_for_windows(observer: Observer) -> Snapshot:
    """A snapshot in which the app and the desktop agree on what windows there are."""
    snapshot: Snapshot

    async def do_agree() -> bool:
        nonlocal snapshot
        snapshot = await observer.snapshot()
        return _half_open(snapshot) <= observer.odd_windows

    if not await poll_until(do_agree, _LONGEST_OPENING_SECONDS, observer.pause):
        observer.odd_windows |= _half_open(snapshot)
    return snapshot


def _half_open(snapshot: Snapshot) -> set[str]:
    """The keys of the windows that only the app, or only the desktop, knows of."""
    tops = [top for top in snapshot.tree.root.children if top.role in WINDOWS]
    has_tree = any(State.NO_TREE not in top.states for top in tops)
    return {t.key for t in tops if t.window is None or (has_tree and State.NO_TREE in t.states)}
