"""Turns characters and key names into keycodes, borrowing unused ones for what the layout lacks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xcffib import keysymdef

from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.remap import remap
from deskhand.errors import Refused
from deskhand.keys import Modifier, unknown_key

_NAMES: dict[str, int] = {
    name.removeprefix("XK_"): value
    for name, value in vars(keysymdef).items()
    if name.startswith("XK_")
}
_NAMES_IN_ANY_CASE = {name.lower(): value for name, value in _NAMES.items()}
_CONTROL_CHARACTERS = {"\n": "Return", "\r": "Return", "\t": "Tab"}
_MODIFIER_KEYS = {
    Modifier.SHIFT: "Shift_L",
    Modifier.CTRL: "Control_L",
    Modifier.ALT: "Alt_L",
    Modifier.SUPER: "Super_L",
}
# A change copies the keys in between to every keyboard. From here up, no layout differs.
_FIRST_MEDIA_KEY = 140
_ENGLISH_ROWS = {24: "qwertyuiop", 38: "asdfghjkl", 52: "zxcvbnm"}
_UNICODE = 0x01000000
# What a keypad key means depends on Num Lock, so these are always borrowed.
_KEYPAD = range(_NAMES["KP_Space"], _NAMES["KP_Equal"] + 1)


class Stroke(NamedTuple):
    keycode: int
    shifted: bool = False


def keysym(key: str) -> int:
    """The keysym of one character, or of a key's name."""
    key = _CONTROL_CHARACTERS.get(key, key)
    if len(key) == 1:
        return ord(key) if " " <= key <= "~" or "\xa0" <= key <= "\xff" else _UNICODE + ord(key)
    if found := _NAMES.get(key) or _NAMES_IN_ANY_CASE.get(key.lower()):
        return found
    raise unknown_key(key)


class Keymap:
    """The first layout of the keyboard as it is now."""

    def __init__(self, display: Display, watchdog: Watchdog) -> None:
        self._display = display
        self._watchdog = watchdog
        first, last = display.x.setup.min_keycode, display.x.setup.max_keycode
        mapping = display.core.GetKeyboardMapping(first, last - first + 1).reply()
        width, symbols = mapping.keysyms_per_keycode, list(mapping.keysyms)
        rows = {first + i // width: symbols[i : i + width] for i in range(0, len(symbols), width)}
        modifiers = display.core.GetModifierMapping().reply()
        self._masks = {
            keycode: 1 << index // modifiers.keycodes_per_modifier
            for index, keycode in enumerate(modifiers.keycodes)
        }
        self._strokes = {
            row[level]: Stroke(keycode, shifted=bool(level))
            for level in (1, 0)
            for keycode, row in reversed(rows.items())
            if row[level] not in _KEYPAD
        }
        unused = [
            k for k, row in rows.items() if k > first and not any(row) and k not in self._masks
        ]
        self.spare = [keycode for keycode in unused if keycode >= _FIRST_MEDIA_KEY] or unused

    def modifier(self, modifier: Modifier) -> tuple[int, int]:
        """A modifier's keycode, and its bit in an event's state."""
        stroke = self._strokes.get(_NAMES[_MODIFIER_KEYS[modifier]])
        if not stroke or stroke.keycode not in self._masks:
            raise Refused(f"This keyboard layout has no {modifier} key.")
        return stroke.keycode, self._masks[stroke.keycode]

    def assume_english_letters(self) -> None:
        """Take each Latin letter that the layout lacks to be where an English keyboard has it."""
        for first, letters in _ENGLISH_ROWS.items():
            for keycode, letter in enumerate(letters, start=first):
                self._strokes.setdefault(ord(letter), Stroke(keycode))

    def batches(self, keysyms: Sequence[int]) -> Iterator[list[Stroke]]:
        """Strokes in runs that fit the spare keycodes. The app must read each before the next."""
        run: list[int] = []
        lacking: dict[int, None] = {}
        for symbol in keysyms:
            if symbol not in self._strokes and symbol not in lacking:
                if not self.spare:
                    raise Refused("The keyboard layout lacks this key and has no spare keycode.")
                if len(lacking) == 2 * len(self.spare):
                    yield self._lend(run, list(lacking))
                    run, lacking = [], {}
                lacking[symbol] = None
            run.append(symbol)
        yield self._lend(run, list(lacking))

    def give_back(self) -> None:
        if keycodes := self._watchdog.debts.keycodes:
            remap(self._display, dict.fromkeys(keycodes))
            self._display.sync()
            self._watchdog.owe(keycodes=())

    def _lend(self, run: list[int], lacking: list[int]) -> list[Stroke]:
        """Each spare keycode takes one symbol, and once all have one, a second with Shift."""
        plain, shifted = lacking[: len(self.spare)], lacking[len(self.spare) :]
        levels = {
            keycode: (symbol, shifted[index] if index < len(shifted) else _capital(symbol))
            for index, (keycode, symbol) in enumerate(zip(self.spare, plain, strict=False))
        }
        if levels:
            self._watchdog.owe(keycodes=tuple({*self._watchdog.debts.keycodes, *levels}))
            remap(self._display, levels)
        lent = {pair[n]: Stroke(code, bool(n)) for n in (1, 0) for code, pair in levels.items()}
        return [self._strokes.get(symbol) or lent[symbol] for symbol in run]


def _capital(symbol: int) -> int:
    """A shortcut with Shift expects to find its letter's capital."""
    return ord(chr(symbol).upper()) if ord("a") <= symbol <= ord("z") else symbol
