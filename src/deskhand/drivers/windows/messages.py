"""Keys and clicks as messages to a control of a window, which may be in the background."""

import asyncio
import ctypes
from collections.abc import Awaitable, Callable, Sequence
from ctypes import c_int
from ctypes.wintypes import BOOL, DWORD, HWND, LPARAM, LPVOID, POINT, UINT, WPARAM

from deskhand.drivers.base import Button, Direction, Window
from deskhand.drivers.windows import controls, handles, send_input
from deskhand.drivers.windows.devices import BREAKS
from deskhand.drivers.windows.displays import physical
from deskhand.drivers.windows.focus import drained, focused_control
from deskhand.drivers.windows.keycodes import code_units, keys_of
from deskhand.errors import OutcomeUnknown, Refused
from deskhand.keys import Chord, Modifier, is_modifier
from deskhand.tree.geometry import Point
from deskhand.win32.api import function

_WM_KEYDOWN, _WM_KEYUP, _WM_CHAR = 0x100, 0x101, 0x102
_WM_MOUSEMOVE, _WM_MOUSEWHEEL, _WM_MOUSEHWHEEL = 0x200, 0x20A, 0x20E
# The message of the press, which those of the release and the double click follow, and MK_*.
_BUTTONS = {Button.LEFT: (0x201, 0x1), Button.RIGHT: (0x204, 0x2), Button.MIDDLE: (0x207, 0x10)}
_EXTENDED, _RELEASED = 1 << 24, 0b11 << 30
_GCL_STYLE, _CS_DBLCLKS = -26, 0x8
_NEW_LINE = Chord("Return", (Modifier.SHIFT,))
_ADVICE = "Nothing was sent. Use a named action, or the real devices, which --input polite allows."

_post = function("user32.PostMessageW", BOOL, HWND, UINT, WPARAM, LPARAM)
_child_at = function("user32.RealChildWindowFromPoint", HWND, HWND, POINT)
_to_client = function("user32.ScreenToClient", BOOL, HWND, LPVOID)
_class_long = function("user32.GetClassLongW", DWORD, HWND, c_int)


class MessageHands:
    def __init__(self, window: Window, guard: Callable[[], None]) -> None:
        self._window = window
        self._guard = guard

    async def move(self, point: Point) -> None:
        control = self._control_at(point)
        self._post(control, _WM_MOUSEMOVE, 0, _within(control, point))
        await drained(control)

    async def click(self, point: Point, button: Button, count: int) -> None:
        control, (press, held) = self._control_at(point), _BUTTONS[button]
        if not (controls.is_classic(control) and handles.client_area(control).holds(point)):
            raise Refused(f"What is at that point ignores a click sent as a message. {_ADVICE}")
        place, doubles = _within(control, point), _class_long(control, _GCL_STYLE) & _CS_DBLCLKS
        self._post(control, _WM_MOUSEMOVE, 0, place)
        for number in range(count):
            self._post(control, press + 2 if doubles and number % 2 else press, held, place)
            with physical():
                _post(control, press + 1, 0, place)
        await drained(control)

    async def wheel(self, point: Point, direction: Direction, notches: int) -> None:
        control = self._control_at(point)
        message = _WM_MOUSEWHEEL if direction.is_vertical else _WM_MOUSEHWHEEL
        for _ in range(notches):
            self._post(control, message, _pair(0, send_input.wheel_delta(direction)), _pair(*point))
            await drained(control)

    async def drag(self, path: Sequence[Point]) -> None:
        raise Refused(f"A drag cannot be sent as messages. {_ADVICE}")

    async def press(self, chord: Chord) -> None:
        if len(chord.key) == 1 and not chord.modifiers:
            return await self.type(chord.key)
        control = self._control_with_keys()
        if chord == _NEW_LINE and controls.is_edit(control):
            return await self._character(control, "\r")
        if chord.modifiers or is_modifier(chord.key):
            raise Refused(f"A message cannot hold a modifier down. {_ADVICE}")
        (key,) = keys_of(chord, lambda _: -1)
        facts = 1 | send_input.scan_code(key, control) << 16 | _EXTENDED * key.extended
        # Posted, so that the app's own loop sees Tab, Return and its shortcuts.
        self._post(control, _WM_KEYDOWN, key.code, facts)
        await drained(control)
        _post(control, _WM_KEYUP, key.code, facts | _RELEASED)
        return await drained(control)

    async def type(self, text: str, taken: Callable[[], Awaitable[None]] | None = None) -> None:
        for character in text:
            if character in BREAKS:
                await self.press(BREAKS[character])
            else:
                await self._character(self._control_with_keys(), character)

    async def _character(self, control: int, character: str) -> None:
        self._guard()
        for unit in code_units(character):
            if not await asyncio.to_thread(handles.send, control, _WM_CHAR, unit, 1):
                raise OutcomeUnknown("The app stopped answering part way. Read the state.")

    def _control_with_keys(self) -> int:
        inside = [c for c in handles.showing(self._window.handle) if not _is_disabled(c)]
        if (control := focused_control(self._window.handle)) not in inside:
            # With a button or a list beside it, a field need not be what had the focus.
            takers = [c for c in inside if controls.takes_focus(c)]
            control = takers[0] if len(takers) == 1 else 0
        if _is_disabled(self._window.handle) or not controls.is_classic(control):
            raise Refused(
                "In the background, this window does not say which control has its keys. Nothing "
                "was sent. Set a value, or first click the control with click_method 'app_post'."
            )
        return control

    @physical()
    def _control_at(self, point: Point) -> int:
        control = self._window.handle
        while not _is_disabled(control):
            _to_client(control, ctypes.byref(local := POINT(*point)))
            if (child := _child_at(control, local)) in {None, control}:
                return control
            control = child
        # A message would get past what a person cannot.
        raise Refused("What is at that point is disabled or behind a dialog. Nothing was sent.")

    @physical()
    def _post(self, control: int, message: int, wparam: int, lparam: int) -> None:
        self._guard()
        if not _post(control, message, wparam, lparam):
            raise Refused("The window took no message: it has closed or hangs. Read the state.")


@physical()
def _within(control: int, point: Point) -> int:
    """Windows rescales the point in a message for an app that counts in other pixels."""
    _to_client(control, ctypes.byref(local := POINT(*point)))
    return _pair(local.x, local.y)


def _pair(low: int, high: int) -> int:
    return (high & 0xFFFF) << 16 | low & 0xFFFF


def _is_disabled(handle: int) -> bool:
    return bool(handles.style(handle) & handles.WS_DISABLED)
