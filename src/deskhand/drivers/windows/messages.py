"""Keys and clicks as messages to a control of a window, which may be in the background."""

import asyncio
import ctypes
from collections.abc import Sequence
from ctypes import c_int
from ctypes.wintypes import BOOL, DWORD, HWND, LPARAM, LPVOID, POINT, UINT, WPARAM

from deskhand.drivers.base import BeforeKey, Button, Devices, Direction, Pacing, Window
from deskhand.drivers.windows import controls, handles, send_input
from deskhand.drivers.windows.devices import BREAKS
from deskhand.drivers.windows.displays import physical
from deskhand.drivers.windows.focus import flush, focused_control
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


class MessageDevices(Devices):
    """Posts messages to the window's controls, so no other app can get them."""

    pacing = Pacing(notches_per_flush=1)

    def __init__(self, window: Window) -> None:
        self._window = window
        self._at = window.bounds.centre
        self._control = window.handle
        """The control that got the latest message."""

    async def is_under(self, point: Point) -> bool:
        return True

    async def has_focus(self) -> bool:
        return True

    async def move(self, point: Point) -> None:
        self._at, self._control = point, self._control_at(point)
        self._post(self._control, _WM_MOUSEMOVE, 0, _within(self._control, point))

    async def button(self, button: Button, states: Sequence[bool]) -> None:
        if len(states) == 1:
            raise Refused(f"A drag cannot be sent as messages. {_ADVICE}")
        point, (press, held) = self._at, _BUTTONS[button]
        self._control = control = self._control_at(point)
        if not (controls.is_classic(control) and handles.client_area(control).holds(point)):
            raise Refused(f"What is at that point ignores a click sent as a message. {_ADVICE}")
        place, doubles = _within(control, point), _class_long(control, _GCL_STYLE) & _CS_DBLCLKS
        for number in range(len(states) // 2):
            self._post(control, press + 2 if doubles and number % 2 else press, held, place)
            with physical():
                _post(control, press + 1, 0, place)

    async def notch(self, direction: Direction) -> None:
        message = _WM_MOUSEWHEEL if direction.is_vertical else _WM_MOUSEHWHEEL
        turn = _pair(0, send_input.wheel_delta(direction))
        self._post(self._control, message, turn, _pair(*self._at))

    async def modifier(self, modifier: Modifier, *, down: bool) -> None:
        raise _no_modifiers()

    async def press(self, chord: Chord, before_key: BeforeKey) -> None:
        if len(chord.key) == 1 and not chord.modifiers:
            await self.type(chord.key, before_key, in_field=False)
            return
        await before_key()
        self._control = control = self._control_with_keys()
        if chord == _NEW_LINE and controls.is_edit(handles.class_name(control)):
            await self._character(control, "\r")
            return
        if chord.modifiers or is_modifier(chord.key):
            raise _no_modifiers()
        (key,) = keys_of(chord, lambda _: -1)
        details = 1 | send_input.scan_code(key, control) << 16 | (_EXTENDED if key.extended else 0)
        # Posted, so that the app's own loop sees Tab, Return and its shortcuts.
        self._post(control, _WM_KEYDOWN, key.code, details)
        try:
            await flush(control)
        finally:
            _post(control, _WM_KEYUP, key.code, details | _RELEASED)

    async def type(self, text: str, before_key: BeforeKey, *, in_field: bool) -> None:
        for character in text:
            if character in BREAKS:
                await self.press(BREAKS[character], before_key)
                await self.flush()
            else:
                await before_key()
                self._control = self._control_with_keys()
                await self._character(self._control, character)

    async def flush(self) -> None:
        await flush(self._control)

    async def _character(self, control: int, character: str) -> None:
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
        if not _post(control, message, wparam, lparam):
            raise Refused("The window took no message: it has closed or hangs. Read the state.")


def _no_modifiers() -> Refused:
    return Refused(f"A message cannot hold a modifier down. {_ADVICE}")


@physical()
def _within(control: int, point: Point) -> int:
    """A point as a message gives it. Windows rescales it for an app that counts other pixels."""
    _to_client(control, ctypes.byref(local := POINT(*point)))
    return _pair(local.x, local.y)


def _pair(low: int, high: int) -> int:
    return (high & 0xFFFF) << 16 | low & 0xFFFF


def _is_disabled(handle: int) -> bool:
    return bool(handles.style(handle) & handles.WS_DISABLED)
