"""Listens to what a person does to one app, with the RECORD extension.

A device's event has the position and the modifiers, but not who gets it. The copy that is delivered
says that, but is cut off before the rest. So an `InputEvent` is a pair of them, and input that went
to another app, a lock screen or the window manager never finds its other half.
"""

import asyncio
import contextlib
import math
import struct
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, Self

import xcffib
from xcffib import xproto

from deskhand.drivers.base import Button, Direction
from deskhand.drivers.input_listener import (
    ButtonPress,
    ButtonRelease,
    CloseRequest,
    EventPosition,
    Hotkey,
    InputEvent,
    KeyPress,
    WheelStep,
    not_x11,
)
from deskhand.drivers.linux.keysyms import keysym
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.display import Display, reply
from deskhand.drivers.linux.x11.layout import MASKS, Layout, modifiers_of
from deskhand.drivers.linux.x11.xrecord import RecordedEvent, RecordStream
from deskhand.errors import BadArgument, NoDesktop
from deskhand.keys import Chord
from deskhand.tree.geometry import Point

# XInput numbers these six as the core protocol does.
_KEY_PRESS, _KEY_RELEASE, _BUTTON_PRESS, _BUTTON_RELEASE, _MOTION = range(2, 7)
_FOCUS_IN = 9
_UNMAP, _MAP, _CONFIGURE, _CLIENT_MESSAGE, _MAPPING, _GENERIC = 18, 19, 22, 33, 34, 35
_CORE_INPUT = struct.Struct("=BBxxI4xI4xhh4xH2x")
_XINPUT = struct.Struct("=8xHxxII4xI4x")
_MAP_EVENT = struct.Struct("=8xI?")
_BUTTONS = {1: Button.LEFT, 2: Button.MIDDLE, 3: Button.RIGHT}
_WHEEL = {4: Direction.UP, 5: Direction.DOWN, 6: Direction.LEFT, 7: Direction.RIGHT}
_LOCKS = (0, 0x02, 0x10, 0x12)
_DOUBLE_CLICK_MS, _DOUBLE_CLICK_PIXELS = 400, 5
# A grab can hold events back between the device and the app.
_MOST_HELD_BACK = 4096
_LONGEST_HOLD_MS = 30_000
_CLOCK = 2**32


class _DeviceEvent(NamedTuple):
    """A device's event that is waiting for its delivered copy."""

    kind: int
    detail: int
    time: int
    point: Point
    state: int
    path: tuple[Point, ...] = ()
    """For a button's release, where the pointer has gone since the press."""


class X11InputListener:
    """The `InputListener` of an X11 desktop.

    RECORD's requests block, so they are made only just after the server has answered on `x`, which
    has a deadline.
    """

    def __init__(self, env: Mapping[str, str], x: XConnection, hotkeys: Sequence[Chord]) -> None:
        self._x = x
        self.rearrangements = self.motions = 0
        self._from_devices: deque[_DeviceEvent] = deque(maxlen=_MOST_HELD_BACK)
        self._events: list[InputEvent] = []
        self._tops: dict[int, int] = {}
        self._popups: set[int] = set()
        self._last_press: _DeviceEvent | None = None
        self._path: list[Point] | None = None
        """Where the pointer has gone since a button went down, while it is down."""
        self._is_remapped = False
        self._loop = asyncio.get_running_loop()
        with contextlib.ExitStack() as stack:
            stack.callback(x.close)
            self._display = display = stack.enter_context(contextlib.closing(Display(env)))
            if display.is_xwayland:
                raise not_x11("XWayland")
            self._xinput = display.core.QueryExtension(15, "XInputExtension").reply().major_opcode
            self._stream = stack.enter_context(contextlib.closing(RecordStream(display, env)))
            self._layout = Layout(display)
            stack.callback(lambda: self._layout.close())
            self._hotkeys = {self._grab(chord): chord for chord in hotkeys}
            self._epoch = _epoch(display)
            self._open = stack.pop_all()

    @classmethod
    async def open(cls, env: Mapping[str, str], hotkeys: Sequence[Chord]) -> Self:
        return cls(env, await XConnection.open(env), hotkeys)

    async def follow(self, windows: Sequence[int]) -> None:
        await self._x.sync()
        with _connected():
            self._stream.start([*windows, self._display.own_window])
        self._loop.add_reader(self._stream.fileno, self._on_readable)
        self._open.callback(self._loop.remove_reader, self._stream.fileno)

    async def take(self) -> list[InputEvent]:
        # The server sends what it has recorded only when it has something else to send.
        await self._x.sync()
        with _connected():
            self._display.hand_out_events()
            return self._taken(self._stream.drain())

    async def finish(self) -> list[InputEvent]:
        await self._x.sync()
        self._loop.remove_reader(self._stream.fileno)
        with _connected():
            return self._taken(self._stream.drain(to_the_end=True))

    def close(self) -> None:
        self._open.close()

    def _grab(self, chord: Chord) -> tuple[int, int]:
        if not (keycode := self._layout.keycode(keysym(chord.key))):
            raise BadArgument(f'This keyboard has no "{chord.key}" key. Choose another hotkey.')
        mask, mode = sum(MASKS[held] for held in chord.modifiers), xproto.GrabMode.Async
        try:
            for locks in _LOCKS:
                self._display.core.GrabKeyChecked(
                    False, self._display.root, mask | locks, keycode, mode, mode
                ).check()
        except xcffib.Error:
            raise BadArgument(
                f"The desktop or another recording has taken {chord}. Choose another hotkey."
            ) from None
        return keycode, mask

    def _on_readable(self) -> None:
        try:
            self._events = self._taken(self._stream.drain())
        except xcffib.ConnectionException:
            self._loop.remove_reader(self._stream.fileno)

    def _taken(self, stream: Iterator[RecordedEvent]) -> list[InputEvent]:
        for recorded in stream:
            if found := self._note(recorded):
                self._events.append(found)
        events, self._events = self._events, []
        return events

    def _note(self, recorded: RecordedEvent) -> InputEvent | None:
        """The input event that a recorded one completes, if any. It updates the counters too."""
        event = recorded.event
        while (
            self._from_devices
            and _since(self._from_devices[0].time, recorded.time) > _LONGEST_HOLD_MS
        ):
            self._from_devices.popleft()
        kind, detail, stamp, window, x, y, state = _CORE_INPUT.unpack(event)
        if not recorded.client:
            self._note_device(_DeviceEvent(kind, detail, stamp, Point(x, y), state))
            return None
        if kind == _GENERIC and detail == self._xinput:
            kind, stamp, detail, window = _XINPUT.unpack(event)
            kind = kind if kind <= _FOCUS_IN else 0
        elif kind == _FOCUS_IN:
            (window,) = struct.unpack_from("=I", event, 4)
        if kind == _FOCUS_IN:
            # By the time that its keys are looked at, the window may be gone.
            self._top(window)
        self.motions += kind == _MOTION
        self._is_remapped |= kind == _MAPPING
        if kind in {_UNMAP, _MAP} or kind & 0x7F == _CONFIGURE:
            self.rearrangements += 1
            subject, is_unmanaged = _MAP_EVENT.unpack_from(event)
            if kind == _MAP and is_unmanaged:
                self._popups.add(subject)
            elif kind == _UNMAP:
                self._popups.discard(subject)
        if kind & 0x7F == _CLIENT_MESSAGE:
            return self._closing(recorded)
        # Input that a program has sent, as Deskhand does, has the top bit of its kind set.
        if kind not in {_KEY_PRESS, _BUTTON_PRESS, _BUTTON_RELEASE}:
            return None
        if not (
            original := next(
                (m for m in self._from_devices if m[:3] == (kind, detail, stamp)), None
            )
        ):
            return None
        self._from_devices.remove(original)
        position = EventPosition(self._moment(recorded.time), original.point, self._top(window))
        return (
            self._key(original, position)
            if kind == _KEY_PRESS
            else self._button(original, position)
        )

    def _note_device(self, event: _DeviceEvent) -> None:
        """Keep a device's event. A path goes by these, since a press may be delivered late."""
        if event.kind == _MOTION:
            if self._path is not None and len(self._path) < _MOST_HELD_BACK:
                self._path.append(event.point)
            return
        if event.kind == _BUTTON_PRESS and event.detail not in _WHEEL:
            self._path = []
        elif event.kind == _BUTTON_RELEASE and event.detail not in _WHEEL:
            event, self._path = event._replace(path=tuple(self._path or ())), None
        if event.kind != _KEY_RELEASE:
            self._from_devices.append(event)

    def _key(self, original: _DeviceEvent, position: EventPosition) -> InputEvent | None:
        if hotkey := self._hotkeys.get((original.detail, original.state & sum(MASKS.values()))):
            return Hotkey(position._replace(window=self._window_at(original.point)), hotkey)
        if position.window == self._display.root:
            return None
        if self._is_remapped:
            self._is_remapped, old, self._layout = False, self._layout, Layout(self._display)
            old.close()
        meaning = self._layout.decode(original.detail, original.state)
        return meaning and KeyPress(position, *meaning, has_popup=bool(self._popups))

    def _button(self, original: _DeviceEvent, position: EventPosition) -> InputEvent | None:
        if original.kind == _BUTTON_RELEASE:
            return None if original.detail in _WHEEL else ButtonRelease(position, original.path)
        if original.detail in _WHEEL:
            return WheelStep(position, _WHEEL[original.detail], modifiers_of(original.state))
        last, self._last_press = self._last_press, original
        repeats = bool(
            last
            and last.detail == original.detail
            and _since(last.time, original.time) <= _DOUBLE_CLICK_MS
            and math.dist(last.point, original.point) <= _DOUBLE_CLICK_PIXELS
        )
        return ButtonPress(
            position, _BUTTONS.get(original.detail), modifiers_of(original.state), repeats
        )

    def _closing(self, recorded: RecordedEvent) -> CloseRequest | None:
        window, *request = struct.unpack_from("=3I", recorded.event, 4)
        if request != [self._display.atom(n) for n in ("WM_PROTOCOLS", "WM_DELETE_WINDOW")]:
            return None
        return CloseRequest(EventPosition(self._moment(recorded.time), Point(0, 0), window))

    def _moment(self, server_time: int) -> float:
        return self._epoch[1] + _since(self._epoch[0], server_time) / 1000

    def _top(self, window: int) -> int:
        """The top-level window around a window. A toolkit may take input in an inner one."""
        if window not in self._tops:
            tree = reply(self._display.core.QueryTree(window))
            is_inner = tree and tree.parent and self._owner(tree.parent) == self._owner(window)
            self._tops[window] = self._top(tree.parent) if is_inner else window
        return self._tops[window]

    def _window_at(self, point: Point) -> int:
        window = root = self._display.root
        while inner := reply(self._display.core.TranslateCoordinates(root, window, *point)):
            if not inner.child:
                break
            window = inner.child
        return self._top(window)

    def _owner(self, window: int) -> int:
        return window & ~int(self._display.x.setup.resource_id_mask)


def _epoch(display: Display) -> tuple[int, float]:
    """One moment by both clocks, from the quickest of a few round trips."""
    samples = []
    for _ in range(5):
        asked = time.monotonic()
        stamp = display.server_time()
        samples.append((time.monotonic() - asked, stamp, asked))
    return min(samples)[1:]


def _since(earlier: int, later: int) -> int:
    """The milliseconds between two of the server's times. Its clock starts again after 49 days."""
    return (later - earlier + _CLOCK // 2) % _CLOCK - _CLOCK // 2


@contextlib.contextmanager
def _connected() -> Iterator[None]:
    try:
        yield
    except xcffib.ConnectionException:
        raise NoDesktop("The X server has stopped.") from None
