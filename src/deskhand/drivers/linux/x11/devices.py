"""Gestures as X events: addressed to one window, or sent through the real devices."""

import asyncio
import contextlib
import struct
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass

from deskhand.drivers.base import (
    LOST_KEYBOARD,
    NOT_UNDER_POINTER,
    Button,
    Direction,
    Quirks,
    Window,
)
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.x11 import cleanup
from deskhand.drivers.linux.x11.cleanup import (
    BUTTON_PRESS,
    BUTTON_RELEASE,
    KEY_PRESS,
    KEY_RELEASE,
    MOTION,
)
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.keymap import Keymap, Stroke, keysym
from deskhand.drivers.linux.x11.user_activity import Person
from deskhand.drivers.linux.x11.windows import Windows
from deskhand.errors import Refused
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point

_BUTTONS = {Button.LEFT: 1, Button.MIDDLE: 2, Button.RIGHT: 3}
_WHEEL = {Direction.UP: 4, Direction.DOWN: 5, Direction.LEFT: 6, Direction.RIGHT: 7}
_ENTER, _NONLINEAR = 7, 3
_DRAIN_SECONDS = 3.0
# An app that answers no ping gives no sign of having read its events, so it is given this long.
_UNCONFIRMED_DRAIN_SECONDS = 0.05
# Keys are sent in runs, so that a stop takes effect before the app has a long queue of them.
_KEYS_IN_A_RUN = 64
# Drag and drop is a conversation between two apps, held at the pace of a hand.
_DRAG_STEP_SECONDS = 0.015


@dataclass(frozen=True)
class Rig:
    display: Display
    windows: Windows
    watchdog: Watchdog
    person: Person


class _Hands(ABC):
    def __init__(self, rig: Rig, window: Window, quirks: Quirks, guard: Callable[[], None]) -> None:
        self._rig = rig
        self._window = window
        self._quirks = quirks
        self._guard = guard

    async def move(self, point: Point) -> None:
        self._guard()
        self._move(point)
        await self._drained()

    async def click(self, point: Point, button: Button, count: int) -> None:
        await self.move(point)
        for _ in range(count):
            with self._holding(point, _BUTTONS[button]):
                await self._while_pressed()
        await self._drained()

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self.move(point)
        for _ in range(notches):
            with self._holding(point, _WHEEL[direction]):
                pass
        await self._drained()

    async def drag(self, path: Sequence[Point]) -> None:
        await self.move(path[0])
        with self._holding(path[0], _BUTTONS[Button.LEFT]):
            for point in path:
                await self.move(point)
                await asyncio.sleep(_DRAG_STEP_SECONDS)
        await self._drained()

    async def press(self, chord: Chord) -> None:
        await self._strike([keysym(chord.key)], chord.modifiers)

    async def type(self, text: str, taken: Callable[[], Awaitable[None]] | None = None) -> None:
        await self._strike([keysym(character) for character in text], (), taken)

    async def _strike(
        self,
        keysyms: list[int],
        modifiers: tuple[Modifier, ...],
        taken: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        with self._keyboard() as keymap:
            if self._quirks.shortcuts_by_position and set(modifiers) - {Modifier.SHIFT}:
                keymap.assume_english_letters()
            try:
                for batch in keymap.batches(keysyms):
                    # Chromium hears of the new keymap twice, once on a connection of GTK's, and
                    # has read that one too by its second answer.
                    for _ in range(2 if self._rig.watchdog.debts.keycodes else 0):
                        await self._drained()
                    for count, stroke in enumerate(batch, start=1):
                        self._tap(keymap, stroke, modifiers)
                        if count % _KEYS_IN_A_RUN == 0:
                            await self._drained()
                    await self._drained()
                # A page that has just loaded can answer a ping with keys still to look up.
                if taken and self._rig.watchdog.debts.keycodes:
                    await taken()
            except Refused:
                await self._drained()
                raise
            finally:
                keymap.give_back()

    def _tap(self, keymap: Keymap, stroke: Stroke, modifiers: tuple[Modifier, ...]) -> None:
        self._guard()
        held = dict.fromkeys((*modifiers, Modifier.SHIFT) if stroke.shifted else modifiers)
        self._key(stroke.keycode, [keymap.modifier(modifier) for modifier in held])

    async def _drained(self) -> None:
        display, handle = self._rig.display, self._window.handle
        if self._window.popup:
            tops = [w for w in self._rig.windows.all(self._window.pid) if not w.popup]
            handle = tops[0].handle if tops else handle
        if not await display.drained(handle, _DRAIN_SECONDS):
            await asyncio.sleep(_UNCONFIRMED_DRAIN_SECONDS)

    @abstractmethod
    def _move(self, point: Point) -> None: ...
    @abstractmethod
    def _holding(self, point: Point, button: int) -> contextlib.AbstractContextManager[None]: ...
    @abstractmethod
    async def _while_pressed(self) -> None: ...
    @abstractmethod
    def _keyboard(self) -> contextlib.AbstractContextManager[Keymap]: ...
    @abstractmethod
    def _key(self, keycode: int, modifiers: list[tuple[int, int]]) -> None: ...


class AddressedHands(_Hands):
    """Sends events to the window with XSendEvent. They carry their own modifiers and layout."""

    def __init__(self, rig: Rig, window: Window, quirks: Quirks, guard: Callable[[], None]) -> None:
        super().__init__(rig, window, quirks, guard)
        self._time = rig.display.server_time()
        self._point = Point(window.bounds.x, window.bounds.y)

    def _move(self, point: Point) -> None:
        self._point = point
        # GTK 3 routes a button to the widget that the last crossing left the pointer in.
        self._send(_ENTER, _NONLINEAR, 0, flags=b"\0\2")
        self._send(MOTION, 0, 0)

    @contextlib.contextmanager
    def _holding(self, point: Point, button: int) -> Iterator[None]:
        self._guard()
        self._time = self._rig.display.server_time()
        self._send(BUTTON_PRESS, button, 0)
        try:
            yield
        finally:
            self._send(BUTTON_RELEASE, button, 0x80 << button if button <= 5 else 0)

    async def _while_pressed(self) -> None:
        """Both halves go out together, so that a crash between them cannot leave one down."""

    @contextlib.contextmanager
    def _keyboard(self) -> Iterator[Keymap]:
        yield Keymap(self._rig.display, self._rig.watchdog)

    def _key(self, keycode: int, modifiers: list[tuple[int, int]]) -> None:
        state = sum(mask for _, mask in modifiers)
        self._send(KEY_PRESS, keycode, state)
        self._send(KEY_RELEASE, keycode, state)

    def _send(self, kind: int, detail: int, state: int, flags: bytes = b"\1\0") -> None:
        display, window, point = self._rig.display, self._window, self._point
        local = (point.x - window.surface.x, point.y - window.surface.y)
        fields = (
            kind,
            detail,
            0,
            self._time,
            display.root,
            window.handle,
            0,
            *point,
            *local,
            state,
        )
        event = struct.pack("=BBHIIIIhhhhH", *fields) + flags
        display.core.SendEvent(False, window.handle, 0, event)


class RealHands(_Hands):
    """Drives the real devices with XTEST. The watchdog hears of each press before it happens."""

    def _move(self, point: Point) -> None:
        if not self._rig.watchdog.debts.buttons:
            self._check_pointer(point)
        self._rig.person.fake(MOTION, 0, *point)

    @contextlib.contextmanager
    def _holding(self, point: Point, button: int) -> Iterator[None]:
        self._guard()
        self._check_pointer(point)
        self._rig.watchdog.owe(buttons=(button,))
        try:
            self._rig.person.fake(BUTTON_PRESS, button)
            yield
        finally:
            self._rig.person.fake(BUTTON_RELEASE, button)
            self._rig.watchdog.owe(buttons=())

    async def _while_pressed(self) -> None:
        # An app that polls the pointer would miss a click of no length.
        await self._drained()

    @contextlib.contextmanager
    def _keyboard(self) -> Iterator[Keymap]:
        display, watchdog = self._rig.display, self._rig.watchdog
        # Each keyboard has a layout of its own, and the server shows that of the last one used.
        # Releasing a key that is not down makes it ours, and reaches no app.
        self._rig.person.fake(KEY_RELEASE, display.x.setup.min_keycode)
        locks = cleanup.get_locks(display)
        if any(locks):
            watchdog.owe(locks=locks)
            cleanup.set_locks(display, 0, 0)
        try:
            yield Keymap(display, watchdog)
        finally:
            if any(locks):
                cleanup.set_locks(display, *locks)
                display.sync()
                watchdog.owe(locks=None)

    def _key(self, keycode: int, modifiers: list[tuple[int, int]]) -> None:
        focused = self._rig.windows.focused()
        if focused is None or self._rig.windows.pid(focused) != self._window.pid:
            raise Refused(LOST_KEYBOARD)
        keys = (*(key for key, _ in modifiers), keycode)
        self._rig.watchdog.owe(keys=keys)
        for key in keys:
            self._rig.person.fake(KEY_PRESS, key)
        for key in reversed(keys):
            self._rig.person.fake(KEY_RELEASE, key)
        self._rig.watchdog.owe(keys=())

    def _check_pointer(self, point: Point) -> None:
        windows = self._rig.windows
        frame = windows.frame_at(point)
        if not any(windows.frame_of(own.handle) == frame for own in windows.all(self._window.pid)):
            raise Refused(NOT_UNDER_POINTER)
