"""From a chord or a character to a Mac's key code and modifiers."""

import string
from collections.abc import Mapping
from typing import NamedTuple

from deskhand.errors import BadArgument
from deskhand.keys import Chord, Modifier, unknown_key

Layouts = Mapping[str, Mapping[str, Mapping[str, int]]]
"""The keyboard layouts, as `layout.read` gives them."""

# The codes are those of HIToolbox's Events.h, and the flags those of CGEventTypes.h.
MODIFIER_KEYS = {
    Modifier.SUPER: 0x37,
    Modifier.SHIFT: 0x38,
    Modifier.ALT: 0x3A,
    Modifier.CTRL: 0x3B,
}
FLAGS = {Modifier.SHIFT: 1 << 17, Modifier.CTRL: 1 << 18, Modifier.ALT: 1 << 19}
FLAGS[Modifier.SUPER] = 1 << 20
_KEYPAD_FLAG, _FUNCTION_FLAG = 1 << 21, 1 << 23

_PLAIN = {"Return": 0x24, "Tab": 0x30, "space": 0x31, "BackSpace": 0x33, "Escape": 0x35}
_PLAIN |= {"Menu": 0x6E}
_ARROWS = {"Left": 0x7B, "Right": 0x7C, "Down": 0x7D, "Up": 0x7E}
_MOVES = {"Home": 0x73, "Page_Up": 0x74, "Delete": 0x75, "End": 0x77, "Page_Down": 0x79}
_F_CODES = bytes.fromhex("7a 78 63 76 60 61 62 64 65 6d 67 6f 69 6b 71 6a 40 4f 50 5a")
# Help lies where other keyboards have Insert.
_FUNCTIONS = _MOVES | {"Insert": 0x72} | {f"F{n}": code for n, code in enumerate(_F_CODES, 1)}
_KEYPAD = {"Decimal": 0x41, "Multiply": 0x43, "Add": 0x45, "Divide": 0x4B, "Enter": 0x4C}
_KEYPAD |= {"Subtract": 0x4E, "Equal": 0x51}
_KEYPAD |= dict(zip("0123456789", bytes.fromhex("52 53 54 55 56 57 58 59 5b 5c"), strict=True))
# A Mac's keypad has no second meanings, so KP_Home is Home.
_SECOND_MEANINGS = {f"KP_{name}": name for name in (*_ARROWS, *_MOVES, "Insert")}
_SECOND_MEANINGS |= {"KP_Prior": "Page_Up", "KP_Next": "Page_Down"}
# Each with the flags that a real keyboard sets for it, which shortcuts are matched by.
_NAMED = {name: (code, 0) for name, code in _PLAIN.items()}
_NAMED |= {name: (code, _KEYPAD_FLAG | _FUNCTION_FLAG) for name, code in _ARROWS.items()}
_NAMED |= {name: (code, _FUNCTION_FLAG) for name, code in _FUNCTIONS.items()}
_NAMED |= {f"KP_{name}": (code, _KEYPAD_FLAG) for name, code in _KEYPAD.items()}
_ALONE = {"Control_L": Modifier.CTRL, "Shift_L": Modifier.SHIFT, "Alt_L": Modifier.ALT}
_ALONE |= {"Super_L": Modifier.SUPER}
_ABSENT = {"Caps_Lock", "F21", "F22", "F23", "F24"}
_BLANKS = {" ": "space", "\t": "Tab", "\n": "Return", "\r": "Return"}


class Stroke(NamedTuple):
    """A key, and what is held for it."""

    code: int | None
    """None where only the modifiers are pressed."""
    modifiers: tuple[Modifier, ...] = ()
    flags: int = 0
    text: str = ""
    """What it types, whatever the layout has on the key."""


def for_character(character: str) -> Stroke:
    if name := _BLANKS.get(character):
        return for_name(Chord(name))
    return Stroke(0, text=character)


def for_name(chord: Chord) -> Stroke:
    key = _SECOND_MEANINGS.get(chord.key, chord.key)
    if key in _ALONE:
        return Stroke(None, _joined(chord.modifiers, _ALONE[key]))
    if key in _ABSENT:
        raise BadArgument(f"macOS takes no {key} key from a program.")
    if key not in _NAMED:
        raise unknown_key(key)
    code, flags = _NAMED[key]
    return Stroke(code, chord.modifiers, flags)


def in_layout(chord: Chord, layouts: Layouts) -> Stroke:
    """The key that a person would press. A shortcut goes by its letter, and not by its place."""
    is_shortcut = bool(set(chord.modifiers) - {Modifier.SHIFT})
    for kind in ("current", "latin") if is_shortcut else ("current",):
        layers = layouts[kind]
        # With Command held, Russian has Latin letters and one Dvorak has those of QWERTY.
        first = "super" if Modifier.SUPER in chord.modifiers else ""
        if (code := layers.get(first, {}).get(chord.key)) is not None:
            return Stroke(code, chord.modifiers)
        if first and _command_rearranges(layers):
            continue
        for held in ("shift", "alt", "shift+alt"):
            if (code := layers.get(held, {}).get(chord.key)) is not None:
                return Stroke(code, _joined(chord.modifiers, *map(Modifier, held.split("+"))))
    if chord.modifiers:
        raise BadArgument(f'The keyboard layout has no key for "{chord.key}", so {chord} has none.')
    return for_character(chord.key)


def _command_rearranges(layers: Mapping[str, Mapping[str, int]]) -> bool:
    """Whether Command moves the letters. Shift's layer then says nothing of a shortcut's keys."""
    plain, commanded = layers.get("", {}), layers.get("super", {})
    return any(plain.get(letter) != commanded.get(letter) for letter in string.ascii_lowercase)


def _joined(modifiers: tuple[Modifier, ...], *more: Modifier) -> tuple[Modifier, ...]:
    return tuple(dict.fromkeys((*modifiers, *more)))
