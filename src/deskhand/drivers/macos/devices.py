"""The devices as Quartz events: posted to one process, or sent as if from the real ones.

xa11y's own real input presses shortcuts by their American places, and drags from (0, 0).
"""

import asyncio
import json
import subprocess
import sys
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import Quartz

from deskhand.drivers.base import BeforeKey, Button, Devices, Direction, Pacing, Window
from deskhand.drivers.macos import elements, layout, native, strokes
from deskhand.drivers.macos.native import pooled
from deskhand.drivers.macos.screen import MacScreen
from deskhand.drivers.macos.strokes import FLAGS, MODIFIER_KEYS, Layouts, Stroke
from deskhand.errors import Refused
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point

_BUTTONS = {
    Button.LEFT: (Quartz.kCGEventLeftMouseDown, Quartz.kCGEventLeftMouseUp, 0),
    Button.RIGHT: (Quartz.kCGEventRightMouseDown, Quartz.kCGEventRightMouseUp, 1),
    Button.MIDDLE: (Quartz.kCGEventOtherMouseDown, Quartz.kCGEventOtherMouseUp, 2),
}
_DRAGS = {
    Button.LEFT: Quartz.kCGEventLeftMouseDragged,
    Button.RIGHT: Quartz.kCGEventRightMouseDragged,
    Button.MIDDLE: Quartz.kCGEventOtherMouseDragged,
}
# The first is the window that AppKit hands the event to. It has no public name.
_WINDOW_FIELDS = (
    51,
    Quartz.kCGMouseEventWindowUnderMousePointer,
    Quartz.kCGMouseEventWindowUnderMousePointerThatCanHandleThisEvent,
)
_LINES_IN_A_NOTCH = 3
# Nothing says when the window server has passed an event on.
_DELIVERY_SECONDS = 0.02
# A process's queue of events is short, and what overflows it is dropped.
_KEYS_PER_FLUSH = 16
_LAYOUT_SECONDS = 5


@pooled
def pointer() -> Point:
    x, y = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
    return Point(round(x), round(y))


@pooled
def put_pointer(point: Point) -> None:
    source = _source(Quartz.kCGEventSourceStateHIDSystemState)
    event = Quartz.CGEventCreateMouseEvent(source, Quartz.kCGEventMouseMoved, tuple(point), 0)
    Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)


def _source(state: int) -> Any:
    source = Quartz.CGEventSourceCreate(state)
    # By default the person's own input is dropped for a quarter of a second after each event.
    Quartz.CGEventSourceSetLocalEventsSuppressionInterval(source, 0.0)
    return source


def _read_layouts() -> Layouts:
    command = [sys.executable, "-I", "-S", layout.__file__]
    try:
        said = subprocess.check_output(command, stdin=subprocess.DEVNULL, timeout=_LAYOUT_SECONDS)
    except subprocess.SubprocessError:
        raise Refused("macOS did not give the keyboard layout, so no key was sent.") from None
    return dict(json.loads(said))


class _MacDevices(Devices):
    """What both kinds share: making the events, and waiting for the app."""

    pacing = Pacing(keys_per_flush=_KEYS_PER_FLUSH)

    def __init__(self, window: Window, state: int) -> None:
        self._window = window
        self._source = _source(state)
        self._at = window.bounds.centre
        self._held_button: Button | None = None
        self._held_flags = 0

    async def move(self, point: Point) -> None:
        if button := self._held_button:
            self._point(_DRAGS[button], point, _BUTTONS[button][2], clicks=1)
        else:
            self._point(Quartz.kCGEventMouseMoved, point)
        self._at = point

    async def button(self, button: Button, states: Sequence[bool]) -> None:
        press, release, number = _BUTTONS[button]
        for index, down in enumerate(states):
            self._point(press if down else release, self._at, number, clicks=index // 2 + 1)
            self._held_button = button if down else None

    async def notch(self, direction: Direction) -> None:
        self._turn(self._at, direction)

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        flag = FLAGS[modifier]
        self._held_flags = self._held_flags | flag if down else self._held_flags & ~flag
        self._hold(MODIFIER_KEYS[modifier], down)

    async def press(self, chord: Chord, before_key: BeforeKey) -> None:
        if len(chord.key) == 1:
            stroke = strokes.in_layout(chord, await asyncio.to_thread(_read_layouts))
        else:
            stroke = strokes.for_name(chord)
        await before_key()
        self._tap(stroke)

    async def type(self, text: str, before_key: BeforeKey, *, in_field: bool) -> None:
        for character in text:
            await before_key()
            self._tap(strokes.for_character(character))

    async def flush(self) -> None:
        await asyncio.sleep(_DELIVERY_SECONDS)
        await asyncio.to_thread(elements.ping, self._window.pid)

    @pooled
    def _hold(self, code: int, down: bool) -> None:
        self._post(self._key(code, down, self._held_flags))

    @pooled
    def _tap(self, stroke: Stroke) -> None:
        """Press and release a stroke. All its events are made first, so no error splits it."""
        flags, presses, releases = 0, [], []
        for modifier in stroke.modifiers:
            releases.append(self._key(MODIFIER_KEYS[modifier], False, flags))
            flags |= FLAGS[modifier]
            presses.append(self._key(MODIFIER_KEYS[modifier], True, flags))
        if stroke.code is not None:
            presses.append(self._key(stroke.code, True, flags | stroke.flags, stroke.text))
            releases.append(self._key(stroke.code, False, flags | stroke.flags, stroke.text))
        for event in (*presses, *reversed(releases)):
            self._post(event)

    def _key(self, code: int, down: bool, flags: int, text: str = "") -> Any:
        event = Quartz.CGEventCreateKeyboardEvent(self._source, code, down)
        Quartz.CGEventSetFlags(event, flags)
        if text:
            # The length is in UTF-16 units. With len(text), half of an emoji would be sent.
            Quartz.CGEventKeyboardSetUnicodeString(event, len(text.encode("utf-16-le")) // 2, text)
        return event

    @pooled
    def _point(self, kind: int, point: Point, button: int = 0, clicks: int = 0) -> None:
        event = Quartz.CGEventCreateMouseEvent(self._source, kind, tuple(point), button)
        Quartz.CGEventSetIntegerValueField(event, Quartz.kCGMouseEventClickState, clicks)
        self._post_at(event, point)

    @pooled
    def _turn(self, point: Point, direction: Direction) -> None:
        lines = -direction.sign * _LINES_IN_A_NOTCH
        wheels = (lines, 0) if direction.is_vertical else (0, lines)
        unit = Quartz.kCGScrollEventUnitLine
        event = Quartz.CGEventCreateScrollWheelEvent(self._source, unit, len(wheels), *wheels)
        Quartz.CGEventSetLocation(event, tuple(point))
        self._post_at(event, point)

    def _post_at(self, event: Any, point: Point) -> None:
        # An event starts with the modifiers that the person happens to hold.
        Quartz.CGEventSetFlags(event, self._held_flags)
        self._post(event)

    @abstractmethod
    def _post(self, event: Any) -> None: ...


class PostedDevices(_MacDevices):
    """Posts events to the process, and leaves the pointer, the focus and the keyboard alone."""

    def __init__(self, window: Window) -> None:
        super().__init__(window, Quartz.kCGEventSourceStatePrivate)
        self._is_aimed = window.popup

    async def is_under(self, point: Point) -> bool:
        return True

    async def has_focus(self) -> bool:
        # Keys go to the process, which chooses the window. Later ones may follow the first.
        if not self._is_aimed and not await asyncio.to_thread(self._aim):
            raise Refused(
                "The app sends its keys to another of its windows, so none were sent. Use "
                "this window's Raise action first."
            )
        self._is_aimed = True
        return True

    def _post(self, event: Any) -> None:
        Quartz.CGEventPostToPid(self._window.pid, event)

    def _post_at(self, event: Any, point: Point) -> None:
        for field in _WINDOW_FIELDS:
            Quartz.CGEventSetIntegerValueField(event, field, self._window.handle)
        frame = self._window.frame
        if not native.set_window_location(event, point.x - frame.x, point.y - frame.y):
            raise Refused("This macOS cannot aim a click at a window. Use click_method 'auto'.")
        super()._post_at(event, point)

    def _aim(self) -> bool:
        """Make the window the one that gets its app's keys, and say whether it is."""
        pid, handle = self._window.pid, self._window.handle
        if elements.key_window(pid) in {None, handle}:
            return True
        elements.make_main(pid, handle)
        return elements.key_window(pid) == handle


class RealDevices(_MacDevices):
    """Sends events as if from the real devices. `sent` runs after each."""

    def __init__(self, screen: MacScreen, window: Window, sent: Callable[[], None]) -> None:
        super().__init__(window, Quartz.kCGEventSourceStateHIDSystemState)
        self._screen = screen
        self._sent = sent

    async def is_under(self, point: Point) -> bool:
        _check_unlocked()
        return await self._screen.pid_at(point) == self._window.pid

    async def has_focus(self) -> bool:
        _check_unlocked()
        return await self._screen.front_pid() == self._window.pid

    def _post(self, event: Any) -> None:
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
        self._sent()


@pooled
def _check_unlocked() -> None:
    session = Quartz.CGSessionCopyCurrentDictionary() or {}
    if session.get("CGSSessionScreenIsLocked") or not session.get(Quartz.kCGSessionOnConsoleKey):
        raise Refused("The screen is locked or another user has it, so no real input was sent.")
