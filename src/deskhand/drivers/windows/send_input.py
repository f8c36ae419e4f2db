"""The real pointer and keyboard: their state, and events for them.

As a program, it lets go of the button or modifier that is named when its input ends.
"""

import ctypes
import sys
from collections.abc import Sequence
from ctypes import POINTER, byref, c_int, c_short, c_size_t
from ctypes.wintypes import BOOL, DWORD, HANDLE, LONG, LPVOID, POINT, UINT, WCHAR, WORD

from deskhand.drivers.base import Button, Direction
from deskhand.drivers.windows import displays, handles
from deskhand.drivers.windows.keycodes import MODIFIERS, Key, code_units
from deskhand.errors import Refused
from deskhand.keys import Modifier
from deskhand.tree.geometry import Point
from deskhand.win32.api import function

WHEEL_DELTA = 120
_MOUSE, _KEYBOARD = 0, 1
_MOVE_ON_ANY_DISPLAY, _WHEEL, _HWHEEL = 0xC001, 0x800, 0x1000
# Each button's release is the next bit.
_PRESSES = {Button.LEFT: 0x2, Button.RIGHT: 0x8, Button.MIDDLE: 0x20}
_SWAPPED = {Button.LEFT: Button.RIGHT, Button.RIGHT: Button.LEFT}
_EXTENDED, _KEY_UP, _UNICODE = 1, 2, 4
_SM_SWAPBUTTON, _VK_CAPITAL = 23, 0x14
# The buttons and modifiers. Any other key repeats while it is held, and so counts as input.
_HELD_IN_SILENCE = (0x01, 0x02, 0x04, 0x05, 0x06, 0x10, 0x11, 0x12, 0x5B, 0x5C)


class _Mouse(ctypes.Structure):
    _fields_ = (
        *(("x", LONG), ("y", LONG), ("data", LONG)),
        *(("flags", DWORD), ("time", DWORD), ("extra", c_size_t)),
    )


class _Key(ctypes.Structure):
    _fields_ = (
        *(("code", WORD), ("scan", WORD)),
        *(("flags", DWORD), ("time", DWORD), ("extra", c_size_t)),
    )


class _Either(ctypes.Union):
    _fields_ = (("mouse", _Mouse), ("key", _Key))


class SendInputEvent(ctypes.Structure):
    """Windows' INPUT structure."""

    _fields_ = (("kind", DWORD), ("of", _Either))


_send = function("user32.SendInput", UINT, UINT, LPVOID, c_int)
_get_position = function("user32.GetCursorPos", BOOL, POINTER(POINT))
_set_position = function("user32.SetCursorPos", BOOL, c_int, c_int)
_last_input = function("user32.GetLastInputInfo", BOOL, LPVOID)
_ticks = function("kernel32.GetTickCount", DWORD)
_state_now = function("user32.GetAsyncKeyState", c_short, c_int)
_state = function("user32.GetKeyState", c_short, c_int)
_layout = function("user32.GetKeyboardLayout", HANDLE, DWORD)
_find_key = function("user32.VkKeyScanExW", c_short, WCHAR, HANDLE)
_map_key = function("user32.MapVirtualKeyExW", UINT, UINT, UINT, HANDLE)


@displays.physical()
def send(events: Sequence[SendInputEvent]) -> None:
    """Send events as one: no other input comes between them, and no kill can either."""
    if _send(
        len(events), (SendInputEvent * len(events))(*events), ctypes.sizeof(SendInputEvent)
    ) != len(events):
        raise Refused("Windows took no input: the screen is locked, or shows a security prompt.")


@displays.physical()
def pointer() -> Point:
    _get_position(byref(point := POINT()))
    return Point(point.x, point.y)


@displays.physical()
def move(point: Point) -> None:
    box = displays.whole()
    # In 65,536ths of all the displays, to the middle of the pixel.
    x = ((point.x - box.x) * 65536 + 32768) // box.width
    y = ((point.y - box.y) * 65536 + 32768) // box.height
    send([_mouse(_MOVE_ON_ANY_DISPLAY, x=x, y=y)])
    if pointer() != point:
        _set_position(*point)


def button(which: Button, *, down: bool) -> SendInputEvent:
    # The flags name the physical buttons, which a left-handed person has swapped.
    flag = _PRESSES[_SWAPPED.get(which, which) if displays.metric(_SM_SWAPBUTTON) else which]
    return _mouse(flag if down else flag << 1)


def notch(direction: Direction) -> SendInputEvent:
    return _mouse(_WHEEL if direction.is_vertical else _HWHEEL, data=wheel_delta(direction))


def wheel_delta(direction: Direction) -> int:
    return WHEEL_DELTA if direction in {Direction.UP, Direction.RIGHT} else -WHEEL_DELTA


def nothing() -> SendInputEvent:
    return _mouse(0)


def strokes(keys: Sequence[Key], window: int) -> list[SendInputEvent]:
    """The events that put each key down in turn, and then up again."""

    def event(key: Key, flags: int) -> SendInputEvent:
        stroke = _Key(key.code, scan_code(key, window), flags | (_EXTENDED if key.extended else 0))
        return SendInputEvent(_KEYBOARD, _Either(key=stroke))

    return [*(event(key, 0) for key in keys), *(event(key, _KEY_UP) for key in reversed(keys))]


def characters(text: str) -> list[SendInputEvent]:
    """The events that type text. They need no key in the layout."""
    keys = (_Key(0, unit, _UNICODE | up) for unit in code_units(text) for up in (0, _KEY_UP))
    return [SendInputEvent(_KEYBOARD, _Either(key=key)) for key in keys]


def find_key(window: int, character: str) -> int:
    return int(_find_key(character, _layout(handles.thread(window))))


def composes(window: int) -> bool:
    """Whether its layout is Chinese, Japanese or Korean, whose keys go to an input method."""
    return (_layout(handles.thread(window)) or 0) & 0x3FF in {0x04, 0x11, 0x12}


def scan_code(key: Key, window: int) -> int:
    """A key's scan code in a window's layout. Browsers and games go by it."""
    return int(_map_key(key.code, 0, _layout(handles.thread(window))))


def has_caps_lock() -> bool:
    return bool(_state(_VK_CAPITAL) & 1)


def idle_seconds() -> float:
    if any(_state_now(code) < 0 for code in _HELD_IN_SILENCE):
        return 0
    _last_input(last := (DWORD * 2)(8))
    # The count wraps round, and an event's own may be a little ahead of it.
    milliseconds = (_ticks() - last[1] + 1000) % (1 << 32) - 1000
    return float(max(milliseconds, 1) / 1000)


def _mouse(flags: int, **fields: int) -> SendInputEvent:
    return SendInputEvent(_MOUSE, _Either(mouse=_Mouse(flags=flags, **fields)))


if __name__ == "__main__":
    sys.stdin.buffer.read()
    if sys.argv[1] in MODIFIERS:
        send(strokes([MODIFIERS[Modifier(sys.argv[1])]], handles.foreground())[1:])
    else:
        send([button(Button(sys.argv[1]), down=False)])
