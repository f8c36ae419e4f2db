"""The virtual pointer and keyboard, aimed at one window."""

import contextlib
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from deskhand.drivers.base import BeforeKey, Button, Devices, Direction, Pacing, Window
from deskhand.drivers.linux.atspi.wayland_placement import WaylandWindow
from deskhand.drivers.linux.keysyms import BY_NUMBER, keysym
from deskhand.drivers.linux.wayland.wire import BUTTON_CODES
from deskhand.drivers.linux.wlroots import keymap
from deskhand.drivers.linux.wlroots.seat import Seat
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point

# The compositor cuts an app off once a few hundred events are waiting for it.
_EVENTS_PER_FLUSH = 24
# On Wayland, Chromium keeps 16 bits of a key's character. It takes the others by their number.
_BEYOND_16_BITS = re.compile("([\U00010000-\U0010ffff])")


class WlrootsDevices(Devices):
    # A GTK 3 menu takes a release that comes with the press for a choice.
    pacing = Pacing(
        keys_per_flush=_EVENTS_PER_FLUSH,
        notches_per_flush=_EVENTS_PER_FLUSH,
        holds_clicks=True,
        flushes_drag_steps=True,
    )

    def __init__(self, seat: Seat, window: Window) -> None:
        self._seat = seat
        self._window = window
        self._has_turned_wheel = self._has_unflushed_keys = False

    async def is_under(self, point: Point) -> bool:
        return await self._seat.is_under(self._window, point)

    async def has_focus(self) -> bool:
        return await self._seat.has_keyboard(self._window)

    async def move(self, point: Point) -> None:
        # A pointer that arrives on a surface has not moved on it, which Qt's menus wait for.
        beside = point._replace(x=point.x - 1)
        if not self._seat.watchdog.pending.buttons and await self.is_under(beside):
            await self._seat.pointer.move(beside)
        await self._seat.pointer.move(point)
        self._has_turned_wheel = False

    async def button(self, button: Button, states: Sequence[bool]) -> None:
        # The compositor releases the keys of a device that goes, but not its buttons.
        if states[0]:
            await self._seat.watchdog.register(buttons=(BUTTON_CODES[button],))
        for down in states:
            self._seat.pointer.button(BUTTON_CODES[button], down=down)
        if not states[-1]:
            await self._seat.watchdog.register(buttons=())

    async def notch(self, direction: Direction) -> None:
        if not (self._has_turned_wheel or isinstance(self._window, WaylandWindow)):
            # An X11 app takes the first turn after the pointer has entered as the wheel's zero.
            self._seat.pointer.touch_wheel(direction)
        self._has_turned_wheel = True
        self._seat.pointer.notch(direction)

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        keyboard = await self._seat.keyboard()
        if down:
            await keyboard.lend({})
        keyboard.hold(keymap.MODIFIERS[modifier], down=down)

    async def press(self, chord: Chord, before_key: BeforeKey) -> None:
        await self._strike([keysym(chord.key)], chord.modifiers, before_key)

    async def type(self, text: str, before_key: BeforeKey, *, in_field: bool) -> None:
        parts = _BEYOND_16_BITS.split(text) if _is_native_chromium(self._window) else [text]
        for plain, wide in itertools.zip_longest(parts[::2], parts[1::2]):
            await self._strike([keysym(character) for character in plain], (), before_key)
            if wide:
                await self.press(BY_NUMBER, before_key)
                await self._strike([keysym(digit) for digit in f"{ord(wide):x} "], (), before_key)

    async def flush(self) -> None:
        await self._seat.flush(self._window)
        self._has_unflushed_keys = False

    @property
    def has_borrowed_keys(self) -> bool:
        return self._seat.has_lent_keys

    async def restore_keyboard(self) -> None:
        if self.has_borrowed_keys:
            await (await self._seat.keyboard()).lend({})

    async def _strike(
        self, keysyms: list[int], modifiers: tuple[Modifier, ...], before_key: BeforeKey
    ) -> None:
        keyboard = await self._seat.keyboard()
        for batch in keymap.batches(keysyms):
            if self._has_unflushed_keys:
                # The app must read one batch before the keymap changes for the next.
                await self.flush()
            await before_key()
            await keyboard.lend(batch.lent)
            # An XWayland app fetches the keymap in its own time.
            for _ in range(2 if batch.lent else 0):
                await self.flush()
            for stroke in batch.strokes:
                await before_key()
                held = [keymap.MODIFIERS[modifier] for modifier in stroke.with_modifiers(modifiers)]
                keyboard.tap(stroke.keycode, held)
                self._has_unflushed_keys = True


def _is_native_chromium(window: Window) -> bool:
    """Whether it is Chromium on Wayland, by its files: it may have no tree, and be sandboxed."""
    with contextlib.suppress(OSError):
        process = Path(f"/proc/{window.pid}")
        folder = process / "root" / (process / "exe").readlink().parent.relative_to("/")
        return isinstance(window, WaylandWindow) and (folder / "chrome_100_percent.pak").exists()
    return False
