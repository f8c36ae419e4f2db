"""Follows Deskhand's own events by KWin's idle timers, and takes the rest for the person's."""

import asyncio
import contextlib
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable

from deskhand.drivers.linux.wayland.idle_timers import RESUMED, TIMERS_OFF, IdleTimers
from deskhand.drivers.linux.wayland.wire import Event, Wire
from deskhand.waiting import poll_until

_TICK_SECONDS = 0.001
# A timer of no length runs out at once, unless an app has stopped the timers.
_RUNNING_OUT_SECONDS = 0.05
# A press and its release may be told of once or twice. The second is waited for briefly, and is
# still taken for ours a while later.
_STRAGGLER_SECONDS, _LATE_STRAGGLER_SECONDS = 0.02, 0.25


class TimerMonitor(IdleTimers):
    """The idle timers as an `InputMonitor`."""

    def __init__(self, wire: Wire) -> None:
        self._ours_until = -math.inf
        self._following = asyncio.Lock()
        super().__init__(wire)

    @property
    def is_watching(self) -> bool:
        return not self.why_unseen

    @property
    def _is_ours(self) -> bool:
        return time.monotonic() < self._ours_until

    @contextlib.asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        events: list[Event] = []
        with self._hearing_each(events.append):
            self.why_unseen = "" if await self._runs_out(events) else TIMERS_OFF
        with self._hearing_each(self._on_input):
            yield

    async def seconds_since_click(self) -> float:
        """The time since any input, since a timer does not tell a click from a key."""
        return await self.idle_seconds()

    async def follow(
        self, send: Callable[[], Awaitable[None]], seconds: float, *, several: bool = False
    ) -> bool:
        events: list[Event] = []

        async def have_come(count: int, seconds: float) -> bool:
            async def are_there() -> bool:
                return sum(event.opcode == RESUMED for event in events) >= count

            return await poll_until(are_there, seconds, _TICK_SECONDS)

        async with self._following:
            with self._hearing_each(events.append):
                is_running = await self._runs_out(events)
                events.clear()
                self._ours_until, late = math.inf, _LATE_STRAGGLER_SECONDS
                try:
                    await send()
                    is_taken = await have_come(1, seconds if is_running else _STRAGGLER_SECONDS)
                    if not several or await have_come(2, _STRAGGLER_SECONDS):
                        late = 0
                    await self._wire.sync()
                finally:
                    self._ours_until = time.monotonic() + late
        return is_taken or not is_running

    def close(self) -> None:
        """Do nothing: the timers end with the connection."""

    async def _runs_out(self, events: list[Event]) -> bool:
        """Whether a new timer does. KWin tells that a turn later than its answer to a sync."""

        async def has_run_out() -> bool:
            await self._wire.sync()
            return bool(events)

        await self._wire.sync()
        return await poll_until(has_run_out, _RUNNING_OUT_SECONDS, _TICK_SECONDS)
