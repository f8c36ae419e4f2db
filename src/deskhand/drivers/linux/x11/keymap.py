"""Turns characters and key names into keycodes, borrowing unused ones for what the layout lacks."""

from collections.abc import Iterator, Sequence
from typing import Self

from deskhand.drivers.linux.keysyms import MODIFIER_KEYSYMS, Stroke, keysym
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.display import as_numbers, raw
from deskhand.drivers.linux.x11.remap import remap
from deskhand.errors import Refused
from deskhand.keys import Modifier

# A change copies the keys in between to every keyboard. From here up, no layout differs.
_FIRST_MEDIA_KEY = 140
_ENGLISH_ROWS = {24: "qwertyuiop", 38: "asdfghjkl", 52: "zxcvbnm"}
# What a keypad key means depends on Num Lock, so these are always borrowed.
_KEYPAD = range(keysym("KP_Space"), keysym("KP_Equal") + 1)


class Keymap:
    """The first layout of the keyboard, as it was when it was read."""

    def __init__(
        self, x: XConnection, watchdog: Watchdog, mapping: bytes, modifiers: bytes
    ) -> None:
        """Take the replies to GetKeyboardMapping and GetModifierMapping."""
        self._x = x
        self._watchdog = watchdog
        first, width, symbols = x.setup.min_keycode, mapping[1], as_numbers(mapping[32:])
        rows = {first + i // width: symbols[i : i + width] for i in range(0, len(symbols), width)}
        self._masks = {
            keycode: 1 << index // modifiers[1] for index, keycode in enumerate(modifiers[32:])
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

    @classmethod
    async def read(cls, x: XConnection, watchdog: Watchdog) -> Self:
        first, last = x.setup.min_keycode, x.setup.max_keycode
        requests = x.core.GetKeyboardMapping(first, last - first + 1), x.core.GetModifierMapping()
        return cls(x, watchdog, *await x.ask(*map(raw, requests)))

    def modifier(self, modifier: Modifier) -> tuple[int, int]:
        """A modifier's keycode, and its bit in an event's state."""
        stroke = self._strokes.get(MODIFIER_KEYSYMS[modifier])
        if not stroke or stroke.keycode not in self._masks:
            raise Refused(f"This keyboard layout has no {modifier} key.")
        return stroke.keycode, self._masks[stroke.keycode]

    def find(self, symbol: int) -> Stroke | None:
        """The stroke for a keysym, if the layout has it."""
        return self._strokes.get(symbol)

    def assume_english_letters(self) -> None:
        """Take each Latin letter that the layout lacks to be where an English keyboard has it."""
        for first, letters in _ENGLISH_ROWS.items():
            for keycode, letter in enumerate(letters, start=first):
                self._strokes.setdefault(ord(letter), Stroke(keycode))

    def batches(self, keysyms: Sequence[int]) -> Iterator[list[int]]:
        """The keysyms in runs that each fit the spare keycodes."""
        run: list[int] = []
        lacking: dict[int, None] = {}
        for symbol in keysyms:
            if symbol not in self._strokes and symbol not in lacking:
                if not self.spare:
                    raise Refused("The keyboard layout lacks this key and has no spare keycode.")
                if len(lacking) == 2 * len(self.spare):
                    yield run
                    run, lacking = [], {}
                lacking[symbol] = None
            run.append(symbol)
        yield run

    async def give_back(self) -> None:
        if keycodes := self._watchdog.pending.keycodes:
            await remap(self._x, dict.fromkeys(keycodes))
            await self._watchdog.register(keycodes=())

    async def strokes(self, run: list[int]) -> list[Stroke]:
        """The strokes of one batch, with keycodes borrowed for it in place of the last one's."""
        lacking = list(dict.fromkeys(symbol for symbol in run if symbol not in self._strokes))
        # Each spare keycode takes one symbol, and once all have one, a second with Shift.
        plain, shifted = lacking[: len(self.spare)], lacking[len(self.spare) :]
        levels = {
            keycode: (symbol, shifted[index] if index < len(shifted) else _capital(symbol))
            for index, (keycode, symbol) in enumerate(zip(self.spare, plain, strict=False))
        }
        if levels:
            borrowed = {*self._watchdog.pending.keycodes, *levels}
            await self._watchdog.register(keycodes=tuple(borrowed))
            await remap(self._x, levels)
        lent = {pair[n]: Stroke(code, bool(n)) for n in (1, 0) for code, pair in levels.items()}
        return [self._strokes.get(symbol) or lent[symbol] for symbol in run]


def _capital(symbol: int) -> int:
    """A letter's capital, which a shortcut with Shift expects to find on its key."""
    return ord(chr(symbol).upper()) if ord("a") <= symbol <= ord("z") else symbol
