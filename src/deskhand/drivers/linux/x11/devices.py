"""The devices as X events: addressed to one window, or real ones sent through XTEST."""

import asyncio
import struct
from abc import abstractmethod
from collections.abc import Sequence

from deskhand.drivers.base import BeforeKey, Button, Devices, Direction, Pacing, Quirks, Window
from deskhand.drivers.linux.keysyms import keysym
from deskhand.drivers.linux.x11 import cleanup
from deskhand.drivers.linux.x11.cleanup import (
    BUTTON_PRESS,
    BUTTON_RELEASE,
    KEY_PRESS,
    KEY_RELEASE,
    MOTION,
)
from deskhand.drivers.linux.x11.context import X11Context
from deskhand.drivers.linux.x11.keymap import Keymap
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point

_BUTTONS = {Button.LEFT: 1, Button.MIDDLE: 2, Button.RIGHT: 3}
_WHEEL = {Direction.UP: 4, Direction.DOWN: 5, Direction.LEFT: 6, Direction.RIGHT: 7}
_ENTER, _NONLINEAR = 7, 3
_FLUSH_SECONDS = 3.0
UNCONFIRMED_FLUSH_SECONDS = 0.05
"""How long an app is given to read its events if it answers no ping."""
_WATCHED_FLUSH_SECONDS = 0.015
# Keys are sent in runs, so that a stop takes effect before the app has a long queue of them.
_KEYS_PER_FLUSH = 64


class _X11Devices(Devices):
    """What both kinds share: typing by the server's keymap, and waiting for the app's ping."""

    def __init__(self, context: X11Context, window: Window, quirks: Quirks) -> None:
        self._context = context
        self._x, self._watchdog = context.x, context.watchdog
        self._window = window
        self._quirks = quirks
        self._keymap: Keymap | None = None

    async def button(self, button: Button, states: Sequence[bool]) -> None:
        await self._button(_BUTTONS[button], states)

    async def notch(self, direction: Direction) -> None:
        await self._button(_WHEEL[direction], (True, False))

    async def press(self, chord: Chord, before_key: BeforeKey) -> None:
        await self._strike([keysym(chord.key)], chord.modifiers, before_key)

    async def type(self, text: str, before_key: BeforeKey, *, in_field: bool) -> None:
        await self._strike([keysym(character) for character in text], (), before_key)

    async def flush(self) -> None:
        handle = self._window.handle
        if self._window.popup:
            windows = await self._context.windows.all(self._window.pid)
            handle = next((window.handle for window in windows if not window.popup), handle)
        if await self._x.ping(handle, _FLUSH_SECONDS):
            return
        # An app with no tree has its pixels watched, which tell when it has taken an event.
        is_watched = self._quirks.gets_no_tree and not self.has_borrowed_keys
        await asyncio.sleep(_WATCHED_FLUSH_SECONDS if is_watched else UNCONFIRMED_FLUSH_SECONDS)

    @property
    def has_borrowed_keys(self) -> bool:
        return bool(self._watchdog.pending.keycodes)

    async def restore_keyboard(self) -> None:
        keymap, self._keymap = self._keymap, None
        self._x.flush()
        if keymap:
            await keymap.give_back()

    async def _strike(
        self, keysyms: list[int], modifiers: tuple[Modifier, ...], before_key: BeforeKey
    ) -> None:
        await self._prepare_keyboard()
        self._keymap = keymap = await Keymap.read(self._x, self._watchdog)
        if self._quirks.shortcuts_by_position and set(modifiers) - {Modifier.SHIFT}:
            keymap.assume_english_letters()
        for index, batch in enumerate(keymap.batches(keysyms)):
            if index:
                # The app must read one batch before its keycodes are lent to the next.
                await self.flush()
            strokes = await keymap.strokes(batch)
            # Chromium hears of the new keymap twice, once on a connection of GTK's, and has read
            # that one too by its second answer.
            for _ in range(2 if self.has_borrowed_keys else 0):
                await self.flush()
            for stroke in strokes:
                await before_key()
                held = [keymap.modifier(modifier) for modifier in stroke.with_modifiers(modifiers)]
                await self._tap(stroke.keycode, held)

    @abstractmethod
    async def _prepare_keyboard(self) -> None:
        """Make the keys mean what the keymap's first layout says."""

    @abstractmethod
    async def _tap(self, keycode: int, modifiers: list[tuple[int, int]]) -> None:
        """Press and release a key, with modifiers as `Keymap.modifier` gives them."""

    @abstractmethod
    async def _button(self, number: int, states: Sequence[bool]) -> None: ...


class AddressedDevices(_X11Devices):
    """Sends events to the window with XSendEvent, so no other app can get them."""

    # Both halves of a click go out together, so that a crash between them cannot leave one down.
    pacing = Pacing(keys_per_flush=_KEYS_PER_FLUSH, flushes_drag_steps=True)

    def __init__(self, context: X11Context, window: Window, quirks: Quirks, time: int) -> None:
        super().__init__(context, window, quirks)
        self._time = time
        self._point = Point(window.bounds.x, window.bounds.y)
        self._state = 0
        """The mask of the modifiers and buttons that are held."""

    async def is_under(self, point: Point) -> bool:
        return True

    async def has_focus(self) -> bool:
        return True

    async def move(self, point: Point) -> None:
        self._point = point
        # GTK 3 routes a button to the widget that the last crossing left the pointer in.
        self._send(_ENTER, _NONLINEAR, self._state, flags=b"\0\2")
        self._send(MOTION, 0, self._state)

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        _, mask = (await Keymap.read(self._x, self._watchdog)).modifier(modifier)
        self._note(mask, down)

    async def is_reserved(self, chord: Chord) -> bool:
        """Whether another client has grabbed it, which shows when a second grab is turned down."""
        x, keymap = self._x, await Keymap.read(self._x, self._watchdog)
        if not (stroke := keymap.find(keysym(chord.key))):
            return False
        mask = sum(keymap.modifier(held)[1] for held in stroke.with_modifiers(chord.modifiers))
        return not await x.can_grab(stroke.keycode, mask)

    async def interrupt_focus(self) -> None:
        for has_it in (False, True):
            self._x.tell_focus(self._window.handle, has_it=has_it)
            await self.flush()

    async def _prepare_keyboard(self) -> None:
        """Nothing is needed: the events carry their own modifiers and layout."""

    async def _tap(self, keycode: int, modifiers: list[tuple[int, int]]) -> None:
        state = sum(mask for _, mask in modifiers)
        self._send(KEY_PRESS, keycode, state)
        self._send(KEY_RELEASE, keycode, state)

    async def _button(self, number: int, states: Sequence[bool]) -> None:
        if states[0]:
            self._time = await self._x.server_time()
        for down in states:
            self._send(BUTTON_PRESS if down else BUTTON_RELEASE, number, self._state)
            self._note(0x80 << number if number <= 5 else 0, down)
        self._x.flush()

    def _note(self, mask: int, down: bool) -> None:
        self._state = self._state | mask if down else self._state & ~mask

    def _send(self, kind: int, detail: int, state: int, flags: bytes = b"\1\0") -> None:
        handle, surface, point = self._window.handle, self._window.surface, self._point
        local = (point.x - surface.x, point.y - surface.y)
        fields = (kind, detail, 0, self._time, self._x.root, handle, 0, *point, *local, state)
        self._x.core.SendEvent(False, handle, 0, struct.pack("=BBHIIIIhhhhH", *fields) + flags)


class RealDevices(_X11Devices):
    """Drives the real devices with XTEST. The watchdog is told first of whatever is to be held."""

    # An app that polls the pointer would miss a click of no length.
    pacing = Pacing(keys_per_flush=_KEYS_PER_FLUSH, holds_clicks=True, flushes_drag_steps=True)
    _held: tuple[int, ...] = ()
    """The keycodes of the modifiers that are held."""
    _own_focus: int | None = None
    """The X window that had the focus when that was last found to be the app's."""

    async def is_under(self, point: Point) -> bool:
        return await self._context.windows.is_on_top_at(point, self._window.pid)

    async def has_focus(self) -> bool:
        # Finding whose the focus is takes three round trips, and seeing that it has stayed one.
        focus: int = (await self._x.one(self._x.core.GetInputFocus())).focus
        if focus != self._own_focus:
            is_own = await self._context.windows.has_keyboard(self._window.pid, focus)
            self._own_focus = focus if is_own else None
        return focus == self._own_focus

    async def move(self, point: Point) -> None:
        await self._context.activity.fake((MOTION, 0, *point))

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        key, _ = (await Keymap.read(self._x, self._watchdog)).modifier(modifier)
        if down:
            self._held = (*self._held, key)
            await self._watchdog.register(keys=self._held)
        await self._context.activity.fake((KEY_PRESS if down else KEY_RELEASE, key))
        if not down:
            self._held = tuple(other for other in self._held if other != key)
            await self._watchdog.register(keys=self._held)

    async def restore_keyboard(self) -> None:
        try:
            await super().restore_keyboard()
        finally:
            pending = self._watchdog.pending
            if pending.locks:
                cleanup.set_locks(self._x, *pending.locks)
            if pending.locks or pending.keys != self._held:
                await self._x.sync()
                await self._watchdog.register(keys=self._held, locks=None)

    async def _prepare_keyboard(self) -> None:
        # Each keyboard has a layout of its own, and the server shows that of the last one used.
        # Releasing a key that is not down makes it ours, and reaches no app.
        await self._context.activity.fake((KEY_RELEASE, self._x.setup.min_keycode))
        if any(locks := await cleanup.get_locks(self._x)):
            await self._watchdog.register(locks=locks)
            cleanup.set_locks(self._x, 0, 0)

    async def _tap(self, keycode: int, modifiers: list[tuple[int, int]]) -> None:
        keys = (*(key for key, _ in modifiers), keycode)
        await self._watchdog.register(keys=(*self._held, *keys))
        try:
            await self._context.activity.fake(*((KEY_PRESS, key) for key in keys))
        finally:
            # The next key's check of the focus, or `restore_keyboard`, waits for these.
            self._context.activity.post(*((KEY_RELEASE, key) for key in reversed(keys)))
            self._x.flush()

    async def _button(self, number: int, states: Sequence[bool]) -> None:
        # A left-handed person's buttons are swapped, and the server swaps these too.
        meanings = list((await self._x.one(self._x.core.GetPointerMapping())).map)
        number = meanings.index(number) + 1 if number in meanings else number
        if states[-1]:
            await self._watchdog.register(buttons=(number,))
        events = ((BUTTON_PRESS if down else BUTTON_RELEASE, number) for down in states)
        await self._context.activity.fake(*events)
        if not states[-1] and self._watchdog.pending.buttons:
            await self._watchdog.register(buttons=())
