"""Chords as Windows' virtual keys. Nothing here calls the system."""

from collections.abc import Callable
from typing import NamedTuple

from deskhand.errors import BadArgument
from deskhand.keys import Chord, Modifier, unknown_key


class Key(NamedTuple):
    """A virtual key."""

    code: int
    extended: bool = False
    """True for the arrows and their neighbours, which share their codes with the keypad's."""


MODIFIERS = {
    Modifier.SHIFT: Key(0x10),
    Modifier.CTRL: Key(0x11),
    Modifier.ALT: Key(0x12),
    Modifier.SUPER: Key(0x5B, True),
}
# The bits of VkKeyScan's high byte.
_LEVELS = {1: Modifier.SHIFT, 2: Modifier.CTRL, 4: Modifier.ALT}
_MOVES = ("Page_Up", "Page_Down", "End", "Home", "Left", "Up", "Right", "Down")
_NAVIGATION = {name: 0x21 + i for i, name in enumerate(_MOVES)} | {"Insert": 0x2D, "Delete": 0x2E}
_PLAIN = {
    "BackSpace": 0x08,
    "Tab": 0x09,
    "Return": 0x0D,
    "Caps_Lock": 0x14,
    "Escape": 0x1B,
    "space": 0x20,
    "KP_Prior": 0x21,
    "KP_Next": 0x22,
    "KP_Equal": 0x92,
    "KP_Multiply": 0x6A,
    "KP_Add": 0x6B,
    "KP_Subtract": 0x6D,
    "KP_Decimal": 0x6E,
    **{f"KP_{digit}": 0x60 + digit for digit in range(10)},
    **{f"F{number}": 0x6F + number for number in range(1, 25)},
    **{f"KP_{name}": code for name, code in _NAVIGATION.items()},
}
_EXTENDED = _NAVIGATION | {"Menu": 0x5D, "KP_Enter": 0x0D, "KP_Divide": 0x6F}
NAMED = {
    **{name: Key(code) for name, code in _PLAIN.items()},
    **{name: Key(code, True) for name, code in _EXTENDED.items()},
    **dict(zip(("Shift_L", "Control_L", "Alt_L", "Super_L"), MODIFIERS.values(), strict=True)),
}


def keys_of(chord: Chord, scan: Callable[[str], int]) -> list[Key]:
    """The keys to hold, in order. `scan` is VkKeyScan in the app's layout."""
    held, character = list(chord.modifiers), chord.key
    if len(character) > 1:
        if not (key := NAMED.get(character)):
            raise unknown_key(character)
    elif (found := scan(character) if ord(character) <= 0xFFFF else -1) != -1:
        key = Key(found & 0xFF)
        held += [modifier for bit, modifier in _LEVELS.items() if found >> 8 & bit]
    elif character.isascii() and character.isalpha():
        # A layout with no Latin letters still has their virtual keys, which shortcuts go by.
        key = Key(ord(character.upper()))
    else:
        raise BadArgument(
            f'The keyboard layout has no key for "{character}". Use another shortcut.'
        )
    return list(dict.fromkeys([*(MODIFIERS[modifier] for modifier in held), key]))


def code_units(text: str) -> list[int]:
    return memoryview(text.encode("utf-16-le")).cast("H").tolist()
