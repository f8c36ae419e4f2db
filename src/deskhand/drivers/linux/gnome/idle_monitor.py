"""Tells a person's use of the devices from Deskhand's own, by Mutter's idle counter.

Any input resets the counter, so each event of ours is followed until it has. That also shows that
the compositor has handed the event on, and that it did not drop it.
"""

import asyncio
import contextlib
import math
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager
from typing import Self

from deskhand.drivers.linux import deadline
from deskhand.drivers.linux.atspi.connection import DbusConnection, MethodCall
from deskhand.errors import NoDesktop
from deskhand.waiting import poll_until

_MONITOR = "org.gnome.Mutter.IdleMonitor"
_GET_IDLE_TIME = MethodCall(_MONITOR, "/org/gnome/Mutter/IdleMonitor/Core", _MONITOR, "GetIdletime")
# The counter is in milliseconds, and one event can reach the compositor as two.
_TICK_SECONDS = 0.002
# A press and its release may reset the counter once or twice. The second is waited for briefly,
# and is still taken for ours a while later.
_STRAGGLER_SECONDS = 0.02
_LATE_STRAGGLER_SECONDS = 0.5


class IdleMonitor:
    """Mutter's idle counter as an `InputMonitor`."""

    is_watching = True

    def __init__(self, bus: DbusConnection) -> None:
        self._bus = bus
        self._active_at = self._accounted_until = self._straggler_until = -math.inf
        self._asking = asyncio.Lock()
        self._is_following = False

    @classmethod
    async def open(cls, env: Mapping[str, str]) -> Self | None:
        """The counter, or None if this desktop has none."""
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            bus = await DbusConnection.open(env.get("DBUS_SESSION_BUS_ADDRESS", ""))
            stack.callback(bus.close)
            await bus.hello()
            if isinstance(await bus.call(_GET_IDLE_TIME), int):
                stack.pop_all()
                return cls(bus)
        return None

    def watching(self) -> AbstractAsyncContextManager[None]:
        """Do nothing: the counter always runs."""
        return contextlib.nullcontext()

    async def idle_seconds(self) -> float:
        if not self._is_following:
            async with self._asking:
                await self._note_others()
        return time.monotonic() - self._active_at

    async def seconds_since_click(self) -> float:
        """The time since any input, since the counter does not tell a click from a key."""
        return await self.idle_seconds()

    async def follow(
        self, send: Callable[[], Awaitable[None]], seconds: float, *, several: bool = False
    ) -> bool:
        async with self._asking:
            await self._note_others()
            # The counter must be able to tell this event from the one before.
            await asyncio.sleep(max(self._accounted_until + _TICK_SECONDS - time.monotonic(), 0))
            self._is_following = True
            try:
                await send()
                if not await self._is_reset(seconds):
                    return False
                self._straggler_until = -math.inf
                if several and not await self._is_reset(_STRAGGLER_SECONDS):
                    self._straggler_until = time.monotonic() + _LATE_STRAGGLER_SECONDS
                return True
            finally:
                self._is_following = False

    def close(self) -> None:
        self._bus.close()

    async def _note_others(self) -> None:
        """Count input that is not accounted for as the person's."""
        if when := await self._new_input():
            straggler_until, self._straggler_until = self._straggler_until, -math.inf
            if when >= straggler_until:
                self._active_at = when

    async def _is_reset(self, seconds: float) -> bool:
        return bool(await poll_until(self._new_input, seconds, _TICK_SECONDS))

    async def _new_input(self) -> float | None:
        """When there was input, if that is surely later than all that is accounted for."""
        asked = time.monotonic()
        try:
            answer = await self._bus.call(_GET_IDLE_TIME)
        except TimeoutError:
            raise deadline.no_answer("The compositor") from None
        except OSError:
            answer = None
        if not isinstance(answer, int):
            raise NoDesktop("The compositor has stopped answering. Start the desktop again.")
        earliest, latest = asked - (answer + 1) / 1000, time.monotonic() - answer / 1000
        if earliest <= self._accounted_until:
            self._accounted_until = min(self._accounted_until, latest + _TICK_SECONDS)
            return None
        self._accounted_until = latest + _TICK_SECONDS
        return earliest
