"""Waits for a condition by polling, and for work that a cancellation must not cut short."""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar, overload

_T = TypeVar("_T")
POLL_SECONDS = 0.02
Pause = float | Callable[[], Awaitable[object]]
"""The seconds between two probes, or a wait that may end early, such as one for an event."""


@overload
async def poll_until(
    probe: Callable[[], Awaitable[_T]], seconds: float, pause: Pause = ...
) -> _T: ...
@overload
async def poll_until(probe: Callable[[], _T], seconds: float, pause: Pause = ...) -> _T: ...
async def poll_until(
    probe: Callable[[], object], seconds: float, pause: Pause = POLL_SECONDS
) -> object:
    """The probe's first true answer, or its last once the time is up. It is asked at least once."""
    deadline = time.monotonic() + seconds
    while True:
        answer = probe()
        if inspect.isawaitable(answer):
            answer = await answer
        if answer or time.monotonic() >= deadline:
            return answer
        await (pause() if callable(pause) else asyncio.sleep(pause))


def poll_until_sync(probe: Callable[[], _T], seconds: float, pause: float = POLL_SECONDS) -> _T:
    """`poll_until` for code that runs with no event loop."""
    deadline = time.monotonic() + seconds
    while not (answer := probe()) and time.monotonic() < deadline:
        time.sleep(pause)
    return answer


async def uncancellable(work: Awaitable[_T]) -> _T:
    """Run `work` to its end. A cancellation that comes meanwhile is raised after that."""
    task = asyncio.ensure_future(work)
    try:
        return await asyncio.shield(task)
    except asyncio.CancelledError:
        await asyncio.wait([task])
        raise
