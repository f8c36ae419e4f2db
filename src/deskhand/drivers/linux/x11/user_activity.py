"""Tells a person's use of the keyboard and pointer from Deskhand's own."""

import contextlib
import math
import struct
import time
from collections import Counter
from collections.abc import Iterator

from xcffib import xinput

from deskhand.drivers.linux.x11.cleanup import BUTTON_PRESS, KEY_PRESS, MOTION, fake_input
from deskhand.drivers.linux.x11.display import Display

_GENERIC_EVENT = 35
# XInput numbers its raw events in the order of the core ones, from 13.
_RAW_OFFSET = 11
_RAW_KINDS = sum(1 << kind + _RAW_OFFSET for kind in range(KEY_PRESS, MOTION + 1))
_BUTTONS_HELD = 0x1F00
# The server's idle counter, which Deskhand's own input resets too, counts in milliseconds.
_CLOCK_SLACK = 0.02
# For this long after an event of ours, a key or button that is down may be ours.
_OWN_PRESS_SECONDS = 4.0


class Person:
    """VNC and xdotool use XTEST as Deskhand does, so our events are subtracted by count."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._xinput = display.extension("XInputExtension")
        self._xinput.XIQueryVersion(2, 2).reply()
        self._watchers = 0
        self._own: Counter[int] = Counter()
        self._sent_at = self._watched_until = self._active_at = self._clicked_at = -math.inf
        display.listeners.append(self._on_event)

    def fake(self, kind: int, detail: int, x: int = 0, y: int = 0) -> None:
        """Send one real event of Deskhand's own. A grab may hold back its echo for a while."""
        self._own[kind] += bool(self._watchers)
        self._sent_at = time.monotonic()
        fake_input(self._display, kind, detail, x, y)
        self._display.sync()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        self._select(_RAW_KINDS)
        self._read_idle_counter()
        self._watchers += 1
        try:
            yield
        finally:
            self._display.sync()
            self._watchers -= 1
            self._watched_until = time.monotonic()
            if not self._watchers:
                self._own.clear()
                self._select(0)

    def idle_seconds(self) -> float:
        self._display.sync()
        self._read_idle_counter()
        now = time.monotonic()
        if now - self._sent_at > _OWN_PRESS_SECONDS and self.is_anything_held():
            self._active_at = now
        return now - self._active_at

    def seconds_since_click(self) -> float:
        self._display.sync()
        return time.monotonic() - self._clicked_at

    def is_anything_held(self) -> bool:
        core = self._display.core
        keys, pointer = core.QueryKeymap(), core.QueryPointer(self._display.root)
        return any((*keys.reply().keys, pointer.reply().mask & _BUTTONS_HELD))

    def _read_idle_counter(self) -> None:
        """It covers the time when nobody was watching."""
        asked = time.monotonic()
        info = self._display.extension("MIT-SCREEN-SAVER").QueryInfo(self._display.root).reply()
        last_input = asked - info.ms_since_user_input / 1000
        if not self._watchers and last_input > self._watched_until + _CLOCK_SLACK:
            self._active_at = max(self._active_at, last_input)

    def _select(self, kinds: int) -> None:
        mask = xinput.EventMask.synthetic(xinput.Device.AllMaster, 1, [kinds])
        self._xinput.XISelectEvents(self._display.root, 1, [mask])
        self._display.x.flush()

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
