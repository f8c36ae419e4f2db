"""What a key means in the person's keyboard layout, as libxkbcommon tells the apps."""

import ctypes

import xcffib

from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.xkb import x11_library
from deskhand.errors import NoDesktop
from deskhand.keys import Chord, Modifier, parse_chord

MASKS = {Modifier.CTRL: 0x04, Modifier.SHIFT: 0x01, Modifier.ALT: 0x08, Modifier.SUPER: 0x40}
_ALL_MODIFIERS, _GROUP_SHIFT, _GROUPS = 0xFF, 13, 4
_NO_DEFAULT_INCLUDES = 1
# Shift to Hyper, the keys that change the level or the layout, Mode_switch and Num Lock.
_MODIFYING = {*range(0xFFE1, 0xFFEF), *range(0xFE01, 0xFE14), 0xFF7E, 0xFF7F}
# No symbol at all, the dead keys, and those of Compose and input methods.
_COMPOSING = {0, *range(0xFE50, 0xFE94), *range(0xFF20, 0xFF40)}
_SAME_KEYS = {"ISO_Left_Tab": "Tab"}


def modifiers_of(state: int) -> tuple[Modifier, ...]:
    return tuple(modifier for modifier, mask in MASKS.items() if state & mask)


class Layout:
    """The keyboard layout, as it was when this was made."""

    def __init__(self, display: Display) -> None:
        xkb = self._xkb = x11_library()
        connection = int(xcffib.ffi.cast("uintptr_t", display.x._conn))
        context = xkb.xkb_context_new(_NO_DEFAULT_INCLUDES)
        device = xkb.xkb_x11_get_core_keyboard_device_id(connection)
        keymap = xkb.xkb_x11_keymap_new_from_device(context, connection, device, 0)
        xkb.xkb_context_unref(context)
        if not keymap:
            raise NoDesktop("The X server does not give its keyboard layout.")
        self._state = xkb.xkb_state_new(keymap)
        xkb.xkb_keymap_unref(keymap)

    def close(self) -> None:
        self._xkb.xkb_state_unref(self._state)

    def decode(self, keycode: int, state: int) -> tuple[Chord, str | None] | None:
        """The chord and the text of a key event, or None for a modifier."""
        held, group = modifiers_of(state), state >> _GROUP_SHIFT & _GROUPS - 1
        symbol = self._symbol(keycode, state & _ALL_MODIFIERS, group)
        if symbol in _MODIFYING:
            return None
        if symbol in _COMPOSING:
            return Chord(self._name(symbol)), None
        if not (text := self._text(symbol)):
            return Chord(self._name(symbol), held), ""
        if not set(held) - {Modifier.SHIFT}:
            return Chord("space" if text == " " else text), text
        # Toolkits take a shortcut from whichever of the layouts has Latin letters.
        plain = [self._text(self._symbol(keycode, 0, g)) for g in (group, *range(_GROUPS))]
        key = next((k for k in plain if k and k.isascii()), text.lower())
        return Chord("space" if key == " " else key, held), ""

    def keycode(self, symbol: int) -> int | None:
        places = ((code, group) for group in range(_GROUPS) for code in range(8, 256))
        return next(
            (code for code, group in places if self._symbol(code, 0, group) == symbol), None
        )

    def _symbol(self, keycode: int, modifiers: int, group: int) -> int:
        self._xkb.xkb_state_update_mask(self._state, modifiers, 0, 0, 0, 0, group)
        return int(self._xkb.xkb_state_key_get_one_sym(self._state, keycode))

    def _text(self, symbol: int) -> str:
        character = chr(self._xkb.xkb_keysym_to_utf32(symbol))
        return character if character >= " " and character != "\x7f" else ""

    def _name(self, symbol: int) -> str:
        name = ctypes.create_string_buffer(64)
        self._xkb.xkb_keysym_get_name(symbol, name, len(name))
        plain = name.value.decode().removeprefix("KP_")
        return parse_chord(_SAME_KEYS.get(plain, plain)).key
