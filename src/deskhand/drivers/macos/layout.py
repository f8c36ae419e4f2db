"""Prints what each key types in the keyboard layout of the moment, as JSON.

It is a program, because asking off the main thread ends a process, and one with no run loop never
hears that the layout has changed. It imports nothing of Deskhand, so as to start quickly.
"""

import ctypes
import json
from ctypes import POINTER, byref, c_int32, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from typing import Any

_CARBON = "/System/Library/Frameworks/Carbon.framework/Carbon"
_FOUNDATION = "/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation"
# Carbon's cmdKey, shiftKey and optionKey, shifted down by a byte as UCKeyTranslate takes them.
_LAYERS = {"": 0, "super": 1, "shift": 2, "alt": 8, "shift+alt": 10}
# The main block, and the two keys that Japanese keyboards add to it. Not the keypad.
_KEYS = (*range(0x33), 0x5D, 0x5E)
_KEY_DOWN, _LONGEST = 0, 4


def read() -> dict[str, dict[str, dict[str, int]]]:
    """Each character's key by modifiers, for the current layout and the latest Latin one."""
    carbon = ctypes.CDLL(_CARBON)
    sources = {
        "current": "TISCopyCurrentKeyboardLayoutInputSource",
        "latin": "TISCopyCurrentASCIICapableKeyboardLayoutInputSource",
    }
    return {
        kind: _layers(carbon, _bound(carbon, name, c_void_p)()) for kind, name in sources.items()
    }


def _layers(carbon: ctypes.CDLL, source: int | None) -> dict[str, dict[str, int]]:
    ask = _bound(carbon, "TISGetInputSourceProperty", c_void_p, c_void_p, c_void_p)
    data = source and ask(source, c_void_p.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData"))
    if not data:
        return {}
    layout = _bound(ctypes.CDLL(_FOUNDATION), "CFDataGetBytePtr", c_void_p, c_void_p)(data)
    keyboard = _bound(carbon, "LMGetKbdType", c_uint8)()
    translate = _bound(
        *(carbon, "UCKeyTranslate", c_int32, c_void_p, c_uint16, c_uint16, c_uint32, c_uint32),
        *(c_uint32, POINTER(c_uint32), c_ulong, POINTER(c_ulong), POINTER(c_uint16)),
    )

    def typed(key: int, state: int) -> str:
        """What a key types. Nothing for a dead key, which would change the next one instead."""
        dead, length, units = c_uint32(), c_ulong(), (c_uint16 * _LONGEST)()
        results = (byref(dead), _LONGEST, byref(length), units)
        error = translate(layout, key, _KEY_DOWN, state, keyboard, 0, *results)
        return "" if error else bytes(units)[: 2 * length.value].decode("utf-16-le", "replace")

    return {
        modifiers: {text: key for key in reversed(_KEYS) if (text := typed(key, state))}
        for modifiers, state in _LAYERS.items()
    }


def _bound(library: ctypes.CDLL, name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(library, name)
    function.restype, function.argtypes = result, arguments
    return function


if __name__ == "__main__":
    print(json.dumps(read()))
