"""Key chords as callers write them (`ctrl+shift+s`, `Control+ArrowUp`), and text to be typed."""

import re
from enum import StrEnum, auto
from typing import NamedTuple

from deskhand.errors import BadArgument, did_you_mean

LONGEST_TEXT = 100_000
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f\ud800-\udfff]")


class Modifier(StrEnum):
    CTRL = auto()
    SHIFT = auto()
    ALT = auto()
    SUPER = auto()


_MODIFIERS = {
    **dict.fromkeys(("ctrl", "control", "control_l", "control_r"), Modifier.CTRL),
    **dict.fromkeys(("shift", "shift_l", "shift_r"), Modifier.SHIFT),
    **dict.fromkeys(("alt", "option", "alt_l", "alt_r"), Modifier.ALT),
    **dict.fromkeys(
        ("super", "super_l", "super_r", "win", "cmd", "command", "meta"), Modifier.SUPER
    ),
}
_KEYPAD = "Enter Equal Multiply Add Subtract Decimal Divide Delete Home Left Up Right Down"
_KEYPAD += " Prior Page_Up Next Page_Down End Insert 0 1 2 3 4 5 6 7 8 9"
NAMED_KEYS = (
    *("Return", "Tab", "space", "Escape", "BackSpace", "Delete", "Insert", "Menu", "Caps_Lock"),
    *("Up", "Down", "Left", "Right", "Home", "End", "Page_Up", "Page_Down"),
    *(f"F{number}" for number in range(1, 25)),
    *(f"KP_{name}" for name in _KEYPAD.split()),
)
_KEYS = {name.lower(): name for name in NAMED_KEYS} | {
    **{f"arrow{name.lower()}": name for name in ("Up", "Down", "Left", "Right")},
    **dict.fromkeys(("pageup", "prior", "pgup"), "Page_Up"),
    **dict.fromkeys(("pagedown", "next", "pgdn"), "Page_Down"),
    **dict.fromkeys(("del", "forwarddelete"), "Delete"),
    "enter": "Return",
    "esc": "Escape",
    "spacebar": "space",
    "capslock": "Caps_Lock",
    "contextmenu": "Menu",
    "ctrl": "Control_L",
    "control": "Control_L",
    "shift": "Shift_L",
    "alt": "Alt_L",
    "super": "Super_L",
    "meta": "Super_L",
}


class Chord(NamedTuple):
    key: str
    """One character, one of `NAMED_KEYS`, or a name that only the driver may know."""
    modifiers: tuple[Modifier, ...] = ()

    def __str__(self) -> str:
        return "+".join((*self.modifiers, self.key))


def is_modifier(name: str) -> bool:
    return name.lower() in _MODIFIERS


def parse_chord(text: str) -> Chord:
    compact = "space" if text == " " else "".join(text.split())
    if compact == "+" or compact.endswith("++"):
        compact = compact[:-1] + "plus"
    *held, key = compact.split("+")
    if not key or not all(held):
        raise BadArgument(f'The key "{text}" has an empty part. Write it like "ctrl+shift+s".')
    for name in held:
        if name.lower() not in _MODIFIERS:
            raise BadArgument(
                f'Unknown modifier "{name}".{did_you_mean(name, _MODIFIERS)} '
                f"The modifiers are {', '.join(Modifier)}."
            )
    modifiers = tuple(dict.fromkeys(_MODIFIERS[name.lower()] for name in held))
    if len(key) == 1:
        # Menus print shortcuts in capitals: "Ctrl+S" does not mean Shift as well.
        return Chord(key.lower() if modifiers and len(key.lower()) == 1 else key, modifiers)
    return Chord("+" if key.lower() == "plus" else _KEYS.get(key.lower(), key), modifiers)


def unknown_key(key: str) -> BadArgument:
    return BadArgument(
        f'Unknown key "{key}".{did_you_mean(key, NAMED_KEYS)} A key is one character or a name '
        "such as Return, Tab, Escape, Page_Down or F5; for text, type it instead."
    )


def check_text(text: str) -> None:
    """Raise unless a text is short enough to type, and holds no control character."""
    if len(text) > LONGEST_TEXT:
        raise BadArgument(f"The text is over {LONGEST_TEXT:,} characters. Send it in parts.")
    if found := _UNWRITABLE.search(text):
        raise BadArgument(f"U+{ord(found[0]):04X} is not text. Remove it; press keys as keys.")


def parse_modifiers(text: str) -> tuple[Modifier, ...]:
    """The keys of "ctrl+shift"."""
    return parse_chord(f"{text}+a").modifiers
