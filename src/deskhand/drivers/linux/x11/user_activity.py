"""Tells a person's use of the keyboard and pointer from Deskhand's own."""

import contextlib
import math
import struct
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable

from xcffib import xinput

from deskhand.drivers.linux.x11.cleanup import BUTTON_PRESS, KEY_PRESS, MOTION, fake_input
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.display import raw
from deskhand.errors import NoDesktop

_GENERIC_EVENT = 35
# XInput numbers its raw events in the order of the core ones, from 13.
_RAW_OFFSET = 11
_RAW_KINDS = sum(1 << kind + _RAW_OFFSET for kind in range(KEY_PRESS, MOTION + 1))
_BUTTONS_HELD = 0x1F00
# The server's idle counter, which Deskhand's own input resets too, counts in milliseconds.
_CLOCK_SLACK = 0.02
# For this long after an event of ours, a key or button that is down may be ours.
_OWN_PRESS_SECONDS = 4.0


class X11UserActivity:
    """The person's input: all that XInput reports, less Deskhand's own.

    VNC and xdotool use XTEST as Deskhand does, so our events are subtracted by count.
    """

    def __init__(self, x: XConnection) -> None:
        self.on_own_event: Callable[[], None] | None = None
        self._x = x
        self._watchers = 0
        self._own: Counter[int] = Counter()
        self._sent_at = self._watched_until = self._active_at = self._clicked_at = -math.inf
        x.listeners.append(self._on_event)

    def post(self, *events: tuple[int, ...]) -> None:
        """Queue real events of Deskhand's own. A grab may hold their echoes back for a while."""
        for kind, *details in events:
            if self._watchers:
                self._own[kind] += 1
            fake_input(self._x, kind, *details)
        self._note_own_event()

    async def fake(self, *events: tuple[int, ...]) -> None:
        """Send such events, and return once the server has them and all that were queued."""
        self.post(*events)
        try:
            await self._x.sync()
        finally:
            self._note_own_event()

    @contextlib.asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        was_watching = self._watchers > 0
        self._watchers += 1
        try:
            self._select(_RAW_KINDS)
            if not was_watching:
                await self._note_unwatched()
            yield
        finally:
            with contextlib.suppress(NoDesktop):
                await self._stop_watching()

    async def idle_seconds(self) -> float:
        if self._watchers:
            await self._x.sync()
        else:
            await self._note_unwatched()
        if time.monotonic() - self._sent_at > _OWN_PRESS_SECONDS and await self.is_anything_held():
            self._active_at = time.monotonic()
        return time.monotonic() - self._active_at

    async def seconds_since_click(self) -> float:
        await self._x.sync()
        return time.monotonic() - self._clicked_at

    async def is_anything_held(self) -> bool:
        x = self._x
        keys, pointer = await x.ask(raw(x.core.QueryKeymap()), x.core.QueryPointer(x.root))
        return any(keys[8:]) or bool(pointer.mask & _BUTTONS_HELD)

    async def read_idle_counter(self) -> float:
        """The seconds since anybody's latest input, Deskhand's included."""
        info = await self._x.one(self._x.extension("MIT-SCREEN-SAVER").QueryInfo(self._x.root))
        return int(info.ms_since_user_input) / 1000

    def _note_own_event(self) -> None:
        self._sent_at = time.monotonic()
        if self.on_own_event:
            self.on_own_event()

    async def _note_unwatched(self) -> None:
        """Count input that came while nobody was watching as the person's."""
        last_input = time.monotonic() - await self.read_idle_counter()
        if last_input > self._watched_until + _CLOCK_SLACK:
            self._active_at = max(self._active_at, last_input)

    async def _stop_watching(self) -> None:
        try:
            await self._x.sync()
        finally:
            self._watchers -= 1
            self._watched_until = time.monotonic()
            if not self._watchers:
                self._own.clear()
                self._select(0)

    def _select(self, kinds: int) -> None:
        mask = xinput.EventMask.synthetic(xinput.Device.AllMaster, 1, [kinds])
        self._x.extension("XInputExtension").XISelectEvents(self._x.root, 1, [mask])
        self._x.flush()

    def _on_event(self, event: bytes) -> None:
        if event[0] != _GENERIC_EVENT:
            return
        kind = struct.unpack_from("=H", event, 8)[0] - _RAW_OFFSET
        if self._own[kind]:
            self._own[kind] -= 1
            return
        self._active_at = time.monotonic()
        if kind == BUTTON_PRESS:
            self._clicked_at = self._active_at
