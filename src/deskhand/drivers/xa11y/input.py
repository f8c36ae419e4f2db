"""The devices and the focus, and whether a person is using them."""

import contextlib
import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager

from deskhand.drivers.base import Arrangement, Hands, Quirks, Window
from deskhand.drivers.xa11y.system import System
from deskhand.errors import Refused
from deskhand.keys import NAMED_KEYS, Chord, is_modifier, unknown_key
from deskhand.tree.geometry import Point

# The system may count an event of ours a little after it was sent.
_ECHO_SECONDS = 0.1
# For this long after an event of ours, a key or button that is down may be ours.
_OWN_PRESS_SECONDS = 4.0


class Xa11yInput:
    """The system has one idle clock for everybody, so a person is input that was not ours."""

    def __init__(self, system: System) -> None:
        self._system = system
        self._own_at = self._person_at = -math.inf

    def check_key(self, chord: Chord) -> None:
        if not (len(chord.key) == 1 or chord.key in NAMED_KEYS or is_modifier(chord.key)):
            raise unknown_key(chord.key)

    async def self_test(self, *, send: bool) -> str:
        if not send:
            return f"idle for {self.idle_seconds():.0f} s"
        here = self._system.pointer()
        there = Point(here.x + (1 if here.x < 1 else -1), here.y)
        self._put_pointer(there)
        if self._system.pointer() != there:
            raise Refused("The pointer does not move.")
        return "the pointer moves"

    def addressed(self, window: Window, quirks: Quirks, guard: Callable[[], None]) -> Hands:
        return self._system.addressed(window, guard)

    def real(self, window: Window, quirks: Quirks, guard: Callable[[], None]) -> Hands:
        return self._system.real(window, guard, self._sent)

    async def lend_focus(self, window: Window) -> None:
        """An app whose habit is to take a window's keys needs no telling on these systems."""

    async def activate(self, window: Window) -> None:
        was_active = self._system.active() == window.handle
        try:
            await self._system.activate(window)
        finally:
            # Windows grants the foreground only after an input event of ours.
            if not was_active:
                self._sent()

    def arrangement(self) -> Arrangement:
        stacking = tuple(window.handle for window in reversed(self._system.screen.windows()))
        return Arrangement(self._system.active(), stacking, self._system.pointer())

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        if pointer and arrangement.pointer and arrangement.pointer != self._system.pointer():
            self._put_pointer(arrangement.pointer)
        for window in self._system.screen.windows():
            if window.handle == arrangement.active != self._system.active():
                with contextlib.suppress(Refused):
                    await self.activate(window)

    def watching(self) -> AbstractContextManager[None]:
        return contextlib.nullcontext()

    def idle_seconds(self) -> float:
        now = time.monotonic()
        last_input = now - self._system.idle_seconds()
        is_own_press = last_input == now and now - self._own_at < _OWN_PRESS_SECONDS
        if last_input > self._own_at + _ECHO_SECONDS and not is_own_press:
            self._person_at = max(self._person_at, last_input)
        return time.monotonic() - self._person_at

    def seconds_since_click(self) -> float:
        """Any input of the person's may have been one."""
        return self.idle_seconds()

    def _sent(self) -> None:
        self._own_at = time.monotonic()

    def _put_pointer(self, point: Point) -> None:
        self._system.put_pointer(point)
        self._sent()
