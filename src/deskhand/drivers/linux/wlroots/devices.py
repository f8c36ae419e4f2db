"""Gestures through the virtual devices."""

import asyncio
import contextlib
import itertools
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from deskhand.drivers.base import LOST_KEYBOARD, NOT_UNDER_POINTER, Button, Direction, Window
from deskhand.drivers.linux.atspi.native import NativeWindow
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.wlroots import keymap
from deskhand.drivers.linux.wlroots.virtual_devices import Keyboard, Pointer
from deskhand.drivers.linux.x11.keymap import keysym
from deskhand.errors import Refused
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point

_BUTTONS = {Button.LEFT: 0x110, Button.RIGHT: 0x111, Button.MIDDLE: 0x112}
# The compositor cuts an app off once a few hundred events are waiting for it.
_EVENTS_IN_A_RUN = 24
# Drag and drop is a conversation between two apps, held at the pace of a hand.
_DRAG_STEP_SECONDS = 0.015

# On Wayland, Chromium keeps 16 bits of a key's character. It takes the others by their number.
_BEYOND_16_BITS = re.compile("([\U00010000-\U0010ffff])")
_BY_NUMBER = Chord("u", (Modifier.CTRL, Modifier.SHIFT))


class Desk(Protocol):
    """The devices, and what is known of where their events go."""

    watchdog: Watchdog

    @property
    def pointer(self) -> Pointer: ...
    @property
    def keyboard(self) -> Keyboard: ...
    async def has_keyboard(self, window: Window) -> bool: ...
    def is_under(self, window: Window, point: Point) -> bool: ...
    async def drained(self, window: Window) -> None: ...


class VirtualHands:
    def __init__(self, desk: Desk, window: Window, guard: Callable[[], None]) -> None:
        self._desk = desk
        self._window = window
        self._guard = guard

    async def move(self, point: Point) -> None:
        self._guard()
        if not self._desk.watchdog.debts.buttons:
            self._check_pointer(point)
            # A pointer that arrives on a surface has not moved on it, which Qt's menus wait for.
            if self._desk.is_under(self._window, beside := point._replace(x=point.x - 1)):
                self._desk.pointer.move(beside)
        self._desk.pointer.move(point)
        await self._drained()

    async def click(self, point: Point, button: Button, count: int) -> None:
        await self.move(point)
        for _ in range(count):
            with self._holding(point, button):
                # A GTK 3 menu takes a release that comes with the press for a choice.
                await self._drained()
        await self._drained()

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self.move(point)
        if not isinstance(self._window, NativeWindow):
            # An X11 app takes the first turn after the pointer has entered as the wheel's zero.
            self._desk.pointer.touch_wheel(direction)
        for count in range(1, notches + 1):
            self._guard()
            self._check_pointer(point)
            self._desk.pointer.notch(direction)
            if count % _EVENTS_IN_A_RUN == 0 or count == notches:
                await self._drained()

    async def drag(self, path: Sequence[Point]) -> None:
        await self.move(path[0])
        with self._holding(path[0], Button.LEFT):
            for point in path:
                await self.move(point)
                await asyncio.sleep(_DRAG_STEP_SECONDS)
        await self._drained()

    async def press(self, chord: Chord) -> None:
        await self._strike([keysym(chord.key)], chord.modifiers)

    async def type(self, text: str, taken: Callable[[], Awaitable[None]] | None = None) -> None:
        parts = _BEYOND_16_BITS.split(text) if _is_native_chromium(self._window) else [text]
        for plain, wide in itertools.zip_longest(parts[::2], parts[1::2]):
            await self._strike(
                [keysym(character) for character in plain], (), None if wide else taken
            )
            if wide:
                await self.press(_BY_NUMBER)
                await self._strike([keysym(digit) for digit in f"{ord(wide):x} "], ())

    async def _strike(
        self,
        keysyms: list[int],
        modifiers: tuple[Modifier, ...],
        taken: Callable[[], Awaitable[None]] | None = None,
    ) -> None:
        keyboard = self._desk.keyboard
        try:
            for batch in keymap.batches(keysyms):
                await self._check_keyboard()
                keyboard.lend(batch.lent)
                # An XWayland app fetches the keymap in its own time.
                for _ in range(2 if batch.lent else 0):
                    await self._drained()
                for count, stroke in enumerate(batch.strokes, start=1):
                    await self._check_keyboard()
                    held = dict.fromkeys((*modifiers, *[Modifier.SHIFT] * stroke.shifted))
                    keyboard.tap(stroke.keycode, [keymap.MODIFIERS[key] for key in held])
                    if count % _EVENTS_IN_A_RUN == 0:
                        await self._drained()
                await self._drained()
            if taken and batch.lent:
                await taken()
        except Refused:
            await self._drained()
            raise
        finally:
            keyboard.take_back()

    @contextlib.contextmanager
    def _holding(self, point: Point, button: Button) -> Iterator[None]:
        """The compositor releases the keys of a device that goes, but not its buttons."""
        self._guard()
        self._check_pointer(point)
        self._desk.watchdog.owe(buttons=(_BUTTONS[button],))
        try:
            self._desk.pointer.button(_BUTTONS[button], down=True)
            yield
        finally:
            self._desk.pointer.button(_BUTTONS[button], down=False)
            self._desk.watchdog.owe(buttons=())

    async def _drained(self) -> None:
        await self._desk.drained(self._window)

    async def _check_keyboard(self) -> None:
        self._guard()
        if not await self._desk.has_keyboard(self._window):
            raise Refused(LOST_KEYBOARD)

    def _check_pointer(self, point: Point) -> None:
        if not self._desk.is_under(self._window, point):
            raise Refused(NOT_UNDER_POINTER)


def _is_native_chromium(window: Window) -> bool:
    """By its files, since it may have no tree. They may lie in a sandbox of its own."""
    with contextlib.suppress(OSError):
        process = Path(f"/proc/{window.pid}")
        folder = process / "root" / (process / "exe").readlink().parent.relative_to("/")
        return isinstance(window, NativeWindow) and (folder / "chrome_100_percent.pak").exists()
    return False
