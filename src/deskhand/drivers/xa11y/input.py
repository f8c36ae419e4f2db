"""The devices and the keyboard focus, through a `System`."""

import contextlib

from deskhand.drivers.base import Arrangement, Devices, Quirks, Window
from deskhand.drivers.xa11y.system import System
from deskhand.drivers.xa11y.user_activity import IdleClock
from deskhand.errors import Refused
from deskhand.keys import NAMED_KEYS, Chord, is_modifier, unknown_key
from deskhand.tree.geometry import Point


class Xa11yInput:
    def __init__(self, system: System, clock: IdleClock) -> None:
        self._system = system
        self._clock = clock

    def check_key(self, chord: Chord) -> None:
        if not (len(chord.key) == 1 or chord.key in NAMED_KEYS or is_modifier(chord.key)):
            raise unknown_key(chord.key)

    async def self_test(self, *, send: bool) -> str:
        if not send:
            return f"idle for {await self._clock.idle_seconds():.0f} s"
        here = await self._system.pointer()
        there = Point(here.x + (1 if here.x < 1 else -1), here.y)
        await self._put_pointer(there)
        if await self._system.pointer() != there:
            raise Refused("The pointer does not move.")
        return "the pointer moves"

    async def devices(self, window: Window, quirks: Quirks, *, addressed: bool) -> Devices:
        if addressed:
            return self._system.addressed_devices(window)
        return self._system.real_devices(window, self._clock.note_own_event)

    async def lend_focus(self, window: Window) -> None:
        """Do nothing: on these systems, an app that takes a window's keys needs no telling."""

    async def activate(self, window: Window) -> None:
        was_active = await self._system.active() == window.handle
        try:
            await self._system.activate(window)
        finally:
            # Windows grants the foreground only after an input event of ours.
            if not was_active:
                self._clock.note_own_event()

    async def arrangement(self) -> Arrangement:
        stacking = tuple(window.handle for window in reversed(await self._system.screen.windows()))
        return Arrangement(await self._system.active(), stacking, await self._system.pointer())

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        if pointer and arrangement.pointer and arrangement.pointer != await self._system.pointer():
            await self._put_pointer(arrangement.pointer)
        for window in await self._system.screen.windows():
            if window.handle == arrangement.active != await self._system.active():
                with contextlib.suppress(Refused):
                    await self.activate(window)

    async def _put_pointer(self, point: Point) -> None:
        await self._system.put_pointer(point)
        self._clock.note_own_event()
