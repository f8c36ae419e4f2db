"""Keysyms, by which X11 and Wayland alike name what is on a key."""

from typing import NamedTuple

from xcffib import keysymdef

from deskhand.keys import Chord, Modifier, unknown_key

_NAMES: dict[str, int] = {
    name.removeprefix("XK_"): value
    for name, value in vars(keysymdef).items()
    if name.startswith("XK_")
}
_NAMES_IN_ANY_CASE = {name.lower(): value for name, value in _NAMES.items()}
_UNICODE = 0x01000000
CONTROL_CHARACTERS = {"\n": "Return", "\r": "Return", "\t": "Tab"}
MODIFIER_KEYSYMS = {
    Modifier.SHIFT: _NAMES["Shift_L"],
    Modifier.CTRL: _NAMES["Control_L"],
    Modifier.ALT: _NAMES["Alt_L"],
    Modifier.SUPER: _NAMES["Super_L"],
}
BY_NUMBER = Chord("u", (Modifier.CTRL, Modifier.SHIFT))
"""After this chord, GTK and Chromium take a character by its number in hex, and a space."""


class Stroke(NamedTuple):
    """A key, and whether Shift is needed to get a symbol from it."""

    keycode: int
    shifted: bool = False

    def with_modifiers(self, modifiers: tuple[Modifier, ...]) -> list[Modifier]:
        """All that must be held for it, given those of its chord."""
        return list(dict.fromkeys((*modifiers, Modifier.SHIFT) if self.shifted else modifiers))


def keysym(key: str) -> int:
    """The keysym of one character, or of a key's name."""
    key = CONTROL_CHARACTERS.get(key, key)
    if len(key) == 1:
        return ord(key) if " " <= key <= "~" or "\xa0" <= key <= "\xff" else _UNICODE + ord(key)
    if found := _NAMES.get(key) or _NAMES_IN_ANY_CASE.get(key.lower()):
        return found
    raise unknown_key(key)
