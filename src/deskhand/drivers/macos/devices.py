"""Gestures as Quartz events: posted to one process, or sent as if from the real devices.

xa11y's own real input presses shortcuts by their American places, and drags from (0, 0).
"""

import asyncio
import json
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import Any

import Quartz

from deskhand.drivers.base import LOST_KEYBOARD, NOT_UNDER_POINTER, Button, Direction, Window
from deskhand.drivers.macos import elements, layout, native, strokes
from deskhand.drivers.macos.native import pooled
from deskhand.drivers.macos.screen import MacScreen
from deskhand.drivers.macos.strokes import FLAGS, MODIFIER_KEYS, Layouts, Stroke
from deskhand.errors import Refused
from deskhand.keys import Chord
from deskhand.tree.geometry import Point

_BUTTONS = {
    Button.LEFT: (Quartz.kCGEventLeftMouseDown, Quartz.kCGEventLeftMouseUp, 0),
    Button.RIGHT: (Quartz.kCGEventRightMouseDown, Quartz.kCGEventRightMouseUp, 1),
    Button.MIDDLE: (Quartz.kCGEventOtherMouseDown, Quartz.kCGEventOtherMouseUp, 2),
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
_KEYS_IN_A_RUN = 16
_DRAG_STEP_SECONDS = 0.015
_LAYOUT_SECONDS = 5


async def drained(pid: int) -> None:
    await asyncio.sleep(_DELIVERY_SECONDS)
    await asyncio.to_thread(elements.ping, pid)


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


class _Hands(ABC):
    def __init__(self, window: Window, guard: Callable[[], None], state: int) -> None:
        self._window = window
        self._guard = guard
        self._source = _source(state)

    async def move(self, point: Point) -> None:
        self._before_pointing(point)
        self._point(Quartz.kCGEventMouseMoved, point)
        await drained(self._window.pid)

    async def click(self, point: Point, button: Button, count: int) -> None:
        await self.move(point)
        down, up, number = _BUTTONS[button]
        for nth in range(1, count + 1):
            self._before_pointing(point)
            self._point(down, point, number, nth)
            self._point(up, point, number, nth)
        await drained(self._window.pid)

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        await self.move(point)
        for _ in range(notches):
            self._before_pointing(point)
            self._turn(point, direction)
        await drained(self._window.pid)

    async def drag(self, path: Sequence[Point]) -> None:
        await self.move(reached := path[0])
        self._before_pointing(reached)
        self._point(Quartz.kCGEventLeftMouseDown, reached, clicks=1)
        try:
            for point in path[1:]:
                await asyncio.sleep(_DRAG_STEP_SECONDS)
                self._guard()
                self._point(Quartz.kCGEventLeftMouseDragged, reached := point, clicks=1)
            await drained(self._window.pid)
        finally:
            self._point(Quartz.kCGEventLeftMouseUp, reached, clicks=1)
        await drained(self._window.pid)

    async def press(self, chord: Chord) -> None:
        if len(chord.key) == 1:
            stroke = strokes.in_layout(chord, await asyncio.to_thread(_read_layouts))
        else:
            stroke = strokes.for_name(chord)
        await self._strike([stroke])

    async def type(self, text: str, taken: Callable[[], Awaitable[None]] | None = None) -> None:
        await self._strike([strokes.for_character(character) for character in text])

    async def _strike(self, keys: Sequence[Stroke]) -> None:
        for start in range(0, len(keys), _KEYS_IN_A_RUN):
            self._check_keyboard()
            for stroke in keys[start : start + _KEYS_IN_A_RUN]:
                self._guard()
                self._tap(stroke)
            await drained(self._window.pid)

    def _before_pointing(self, point: Point) -> None:
        self._check_pointer(point)
        self._guard()

    @pooled
    def _tap(self, stroke: Stroke) -> None:
        """All its events are made before the first goes, so that no error leaves a key down."""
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
        Quartz.CGEventSetFlags(event, 0)
        self._post(event)

    @abstractmethod
    def _post(self, event: Any) -> None: ...
    @abstractmethod
    def _check_keyboard(self) -> None: ...
    @abstractmethod
    def _check_pointer(self, point: Point) -> None: ...


class PostedHands(_Hands):
    """They leave the pointer, the focus and the state of the real keyboard alone."""

    def __init__(self, window: Window, guard: Callable[[], None]) -> None:
        super().__init__(window, guard, Quartz.kCGEventSourceStatePrivate)
        self._is_aimed = window.popup

    def _post(self, event: Any) -> None:
        Quartz.CGEventPostToPid(self._window.pid, event)

    def _post_at(self, event: Any, point: Point) -> None:
        for field in _WINDOW_FIELDS:
            Quartz.CGEventSetIntegerValueField(event, field, self._window.handle)
        frame = self._window.frame
        if not native.set_window_location(event, point.x - frame.x, point.y - frame.y):
            raise Refused("This macOS cannot aim a click at a window. Use click_method 'auto'.")
        super()._post_at(event, point)

    def _check_keyboard(self) -> None:
        """Keys go to the process, which chooses the window. Later ones may follow the first."""
        pid, handle = self._window.pid, self._window.handle
        if not self._is_aimed and elements.key_window(pid) not in {None, handle}:
            self._guard()
            elements.make_main(pid, handle)
            if elements.key_window(pid) != handle:
                raise Refused(
                    "The app sends its keys to another of its windows, so none were sent. Use "
                    "this window's Raise action first."
                )
        self._is_aimed = True

    def _check_pointer(self, point: Point) -> None:
        """No other app can get the event."""


class RealHands(_Hands):
    def __init__(
        self, screen: MacScreen, window: Window, guard: Callable[[], None], sent: Callable[[], None]
    ) -> None:
        super().__init__(window, guard, Quartz.kCGEventSourceStateHIDSystemState)
        self._screen = screen
        self._sent = sent

    def _post(self, event: Any) -> None:
        Quartz.CGEventPost(Quartz.kCGHIDEventTap, event)
        self._sent()

    def _check_keyboard(self) -> None:
        _check_unlocked()
        if self._screen.front_pid() != self._window.pid:
            raise Refused(LOST_KEYBOARD)

    def _check_pointer(self, point: Point) -> None:
        _check_unlocked()
        if self._screen.pid_at(point) != self._window.pid:
            raise Refused(NOT_UNDER_POINTER)


@pooled
def _check_unlocked() -> None:
    session = Quartz.CGSessionCopyCurrentDictionary() or {}
    if session.get("CGSSessionScreenIsLocked") or not session.get(Quartz.kCGSessionOnConsoleKey):
        raise Refused("The screen is locked or another user has it, so no real input was sent.")
