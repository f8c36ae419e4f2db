"""Tells a person's use of the keyboard and pointer from Deskhand's own."""

import contextlib
import math
import time
from contextlib import AbstractAsyncContextManager

from deskhand.drivers.xa11y.system import System

# The system may count an event of ours a little after it was sent.
_ECHO_SECONDS = 0.1
# For this long after an event of ours, a key or button that is down may be ours.
_OWN_PRESS_SECONDS = 4.0


class IdleClock:
    """User activity by the system's one idle clock: any input that was not ours is the person's."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._own_at = self._person_at = -math.inf

    def note_own_event(self) -> None:
        self._own_at = time.monotonic()

    def watching(self) -> AbstractAsyncContextManager[None]:
        """Do nothing: the clock always runs."""
        return contextlib.nullcontext()

    async def idle_seconds(self) -> float:
        now = time.monotonic()
        last_input = now - await self._system.idle_seconds()
        is_own_press = last_input == now and now - self._own_at < _OWN_PRESS_SECONDS
        if last_input > self._own_at + _ECHO_SECONDS and not is_own_press:
            self._person_at = max(self._person_at, last_input)
        return time.monotonic() - self._person_at

    async def seconds_since_click(self) -> float:
        """The time since any input of the person's, since any may have been a click."""
        return await self.idle_seconds()
