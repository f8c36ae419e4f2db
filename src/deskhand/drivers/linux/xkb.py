"""libxkbcommon, which reads a keyboard layout as the apps do."""

import functools
from ctypes import CDLL, c_char_p, c_int, c_size_t, c_uint32, c_void_p

from deskhand.drivers.linux.native_library import Signatures, load
from deskhand.errors import NoDesktop

_KEY = (c_void_p, c_uint32, c_uint32)
_CORE: Signatures = {
    "context_new": (c_void_p, c_int),
    "context_unref": (None, c_void_p),
    "keymap_new_from_string": (c_void_p, c_void_p, c_char_p, c_int, c_int),
    "keymap_unref": (None, c_void_p),
    "keymap_num_layouts": (c_uint32, c_void_p),
    "keymap_num_levels_for_key": (c_uint32, *_KEY),
    "keymap_key_get_syms_by_level": (c_int, *_KEY, c_uint32, c_void_p),
    "keymap_key_get_mods_for_level": (c_size_t, *_KEY, c_uint32, c_void_p, c_size_t),
    "state_new": (c_void_p, c_void_p),
    "state_unref": (None, c_void_p),
    "state_update_mask": (c_int, c_void_p, *[c_uint32] * 6),
    "state_key_get_one_sym": (c_uint32, c_void_p, c_uint32),
    "keysym_to_utf32": (c_uint32, c_uint32),
    "keysym_get_name": (c_int, c_uint32, c_char_p, c_size_t),
}
_X11: Signatures = {
    "x11_get_core_keyboard_device_id": (c_int, c_void_p),
    "x11_keymap_new_from_device": (c_void_p, c_void_p, c_void_p, c_int, c_int),
}


@functools.cache
def library() -> CDLL:
    if not (loaded := load("libxkbcommon.so.0", "xkb_", _CORE)):
        raise NoDesktop("libxkbcommon is not installed. Run: sudo apt-get install libxkbcommon0")
    return loaded


@functools.cache
def x11_library() -> CDLL:
    """The library with its part that asks an X server for the keymap."""
    if not (loaded := load("libxkbcommon-x11.so.0", "xkb_", {**_CORE, **_X11})):
        raise NoDesktop(
            "Recording needs libxkbcommon-x11. Run: sudo apt-get install libxkbcommon-x11-0"
        )
    return loaded
