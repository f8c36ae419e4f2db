"""Tells a person's use of the devices from Deskhand's own, by Mutter's idle counter.

Any input resets the counter, so each event of ours is followed until it has. That also shows that
the compositor has handed the event on, and that it did not drop it.
"""

import asyncio
import contextlib
import math
import time
from collections.abc import Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from deskhand.drivers.linux.atspi.connection import Call, Connection
from deskhand.errors import NoDesktop

_MONITOR = "org.gnome.Mutter.IdleMonitor"
_GET_IDLE_TIME = Call(_MONITOR, "/org/gnome/Mutter/IdleMonitor/Core", _MONITOR, "GetIdletime")
# The counter is in milliseconds, and one event can reach the compositor as two.
_TICK_SECONDS = 0.002
# A press and its release may reset the counter once or twice. The second is waited for briefly,
# and is still taken for ours a while later.
_STRAGGLER_SECONDS = 0.02
_LATE_STRAGGLER_SECONDS = 0.5
# Where there is no counter, an event is given this long to arrive.
_UNCONFIRMED_SECONDS = 0.01


class Person:
    def __init__(self, env: Mapping[str, str]) -> None:
        # The engine asks without awaiting, so this connection has a loop and a thread to itself.
        self._loop, self._thread = asyncio.new_event_loop(), ThreadPoolExecutor(1)
        self._bus: Connection | None = None
        self.is_watched = False
        """Whether this desktop has the counter."""
        with contextlib.suppress(OSError):
            self._bus = self._run(Connection.open(env.get("DBUS_SESSION_BUS_ADDRESS", "")))
            self._run(self._bus.hello())
            self.is_watched = isinstance(self._run(self._bus.call(_GET_IDLE_TIME)), int)
        self._active_at = self._accounted_until = self._owed_until = -math.inf
        self._is_expecting = False

    def idle_seconds(self) -> float:
        if self.is_watched and not self._is_expecting and (when := self._new_input()):
            owed_until, self._owed_until = self._owed_until, -math.inf
            self._active_at = self._active_at if when < owed_until else when
        return time.monotonic() - self._active_at

    async def make_way(self) -> None:
        """Call before an event of ours, so that the counter can tell it from the one before."""
        self.idle_seconds()
        await asyncio.sleep(max(self._accounted_until + _TICK_SECONDS - time.monotonic(), 0))

    async def arrival(
        self, sending: Coroutine[Any, Any, None], seconds: float, *, several: bool = False
    ) -> bool:
        """Send an event of ours. False if the compositor was seen not to take it in that time."""
        self._is_expecting = True
        try:
            await sending
            if not self.is_watched:
                return await asyncio.sleep(_UNCONFIRMED_SECONDS, True)
            if not await self._is_reset(seconds):
                return False
            is_owed = several and not await self._is_reset(_STRAGGLER_SECONDS)
            self._owed_until = time.monotonic() + _LATE_STRAGGLER_SECONDS if is_owed else -math.inf
            return True
        finally:
            self._is_expecting = False

    def close(self) -> None:
        async def hang_up() -> None:
            if self._bus:
                self._bus.close()

        self._run(hang_up())
        self._thread.shutdown()
        self._loop.close()

    async def _is_reset(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self._new_input():
            if time.monotonic() > deadline:
                return False
            await asyncio.sleep(_TICK_SECONDS)
        return True

    def _new_input(self) -> float | None:
        """When there was input, if that is surely later than all that is accounted for."""
        asked, answer = time.monotonic(), None
        with contextlib.suppress(OSError):
            answer = self._bus and self._run(self._bus.call(_GET_IDLE_TIME))
        if not isinstance(answer, int):
            raise NoDesktop("The compositor has stopped answering. Start the desktop again.")
        earliest, latest = asked - (answer + 1) / 1000, time.monotonic() - answer / 1000
        if earliest <= self._accounted_until:
            self._accounted_until = min(self._accounted_until, latest + _TICK_SECONDS)
            return None
        self._accounted_until = latest + _TICK_SECONDS
        return earliest

    def _run(self, work: Coroutine[Any, Any, Any]) -> Any:
        return self._thread.submit(self._loop.run_until_complete, work).result()
