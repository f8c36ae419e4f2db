"""Which keys give a character or a key's name in the person's keyboard layouts.

The portal cannot change the keymap, and drops a keysym that the active layout lacks without a
word. Only a window that has the focus is told which layout that is.
"""

import ctypes
import functools
import os
from collections.abc import Iterator, Sequence
from ctypes import POINTER, byref, c_uint32
from typing import NamedTuple

from deskhand.drivers.linux.keysyms import MODIFIER_KEYSYMS, keysym
from deskhand.drivers.linux.wayland.wire import Event, Wire
from deskhand.drivers.linux.xkb import library
from deskhand.errors import NoDesktop
from deskhand.keys import Chord, Modifier

_SHIFT, _NUM_LOCK, _ALT_GR = 0x01, 0x10, 0x80
_LEVEL_KEYS = {_SHIFT: keysym("Shift_L"), _ALT_GR: 0xFE03}
# What the compositor holds down for a keysym on each level. It mistypes those on any other.
_KEYSYM_LEVELS = (0, _SHIFT, _ALT_GR)
# XWayland's apps get no key beyond these.
_KEYCODES = range(9, 256)
_EVDEV_OFFSET = 8
_FUNCTION_KEYSYMS = range(0xFD00, 0x10000)
_GET_KEYBOARD, _RELEASE_SEAT, _RELEASE_KEYBOARD = 1, 3, 0
_CAPABILITIES = _KEYMAP = 0
_HAS_KEYBOARD, _TEXT_FORMAT = 2, 1
_MOST_MASKS = 16


class Place(NamedTuple):
    """Where a keysym is: its key, and the modifiers that reach it."""

    code: int
    """The evdev keycode."""
    mask: int
    by_keysym: bool = True
    """Whether the compositor finds it too, given the keysym."""


class _Layout(NamedTuple):
    """One of the layouts."""

    places: dict[int, Place | None]
    """By keysym. None for one that no Shift or AltGr reaches."""
    keysyms: dict[str, int]
    """By character."""


class Stroke(NamedTuple):
    """Keycodes that go down in order, and then a keysym, where the key depends on the layout."""

    codes: tuple[int, ...]
    keysym: int | None = None


class Layouts:
    """The person's layouts, any of which may be the active one."""

    def __init__(self, layouts: Sequence[_Layout]) -> None:
        self._layouts = layouts

    def stroke(self, chord: Chord) -> Stroke | None:
        """How to press a chord, or None if no layout has its key."""
        known = (layout.keysyms.get(chord.key) for layout in self._layouts)
        symbol = next(filter(None, known), None) or keysym(chord.key)
        held = [self._certain(MODIFIER_KEYSYMS[modifier]) for modifier in chord.modifiers]
        places = {layout.places[symbol] for layout in self._layouts if symbol in layout.places}
        if not places or None in places or None in held:
            return None
        codes = [key.code for key in held if key]
        # Toolkits look for a shortcut's letter in the other layouts too.
        is_shortcut = bool(set(chord.modifiers) - {Modifier.SHIFT}) and len(places) == 1
        if place := next(iter(places)) if is_shortcut else self._certain(symbol):
            levels = [self._certain(key) for bit, key in _LEVEL_KEYS.items() if place.mask & bit]
            if None not in levels:
                codes += [key.code for key in levels if key]
                return Stroke(tuple(dict.fromkeys((*codes, place.code))))
        return Stroke(tuple(codes), symbol) if all(p and p.by_keysym for p in places) else None

    def modifier(self, modifier: Modifier) -> int | None:
        """A modifier's keycode, or None if the layouts do not agree on one."""
        place = self._certain(MODIFIER_KEYSYMS[modifier])
        return place.code if place else None

    def _certain(self, symbol: int) -> Place | None:
        """A keysym's place, if that is the same whichever layout is active."""
        places = {layout.places.get(symbol) for layout in self._layouts}
        return places.pop() if len(places) == 1 else None


async def current_keymap(wire: Wire) -> bytes | None:
    """The keymap's text, or None on a seat that has no keyboard yet."""
    found: list[bytes] = []
    abilities = 0

    def on_seat(event: Event) -> None:
        nonlocal abilities
        abilities = event.read("u")[0] if event.opcode == _CAPABILITIES else abilities

    def on_keyboard(event: Event) -> None:
        if event.opcode == _KEYMAP:
            _, fd, size = event.read("uhu")
            found.append(os.pread(fd, size, 0))
            os.close(fd)

    seat = wire.bind("wl_seat", 5, on_seat)
    await wire.sync()
    if abilities & _HAS_KEYBOARD:
        wire.send(seat, _GET_KEYBOARD, keyboard := wire.new(on_keyboard))
        await wire.sync()
        wire.send(keyboard, _RELEASE_KEYBOARD)
    wire.send(seat, _RELEASE_SEAT)
    return found[-1] if found else None


@functools.lru_cache(maxsize=2)
def parse(keymap: bytes) -> Layouts:
    xkb = library()
    context = xkb.xkb_context_new(0)
    compiled = xkb.xkb_keymap_new_from_string(context, keymap, _TEXT_FORMAT, 0)
    try:
        if not compiled:
            raise NoDesktop("The compositor's keymap cannot be read. Choose the layout again.")
        count = xkb.xkb_keymap_num_layouts(compiled)
        return Layouts([_layout(xkb, compiled, index) for index in range(count)])
    finally:
        xkb.xkb_keymap_unref(compiled)
        xkb.xkb_context_unref(context)


def _layout(xkb: ctypes.CDLL, keymap: int, index: int) -> _Layout:
    places: dict[int, Place | None] = {}
    for code in _KEYCODES:
        levels = list(_levels(xkb, keymap, code, index))
        # What such a key gives depends on Num Lock, which only the focused window is told of.
        is_keypad = any(_NUM_LOCK in masks for _, masks in levels)
        for level, (symbol, masks) in enumerate(levels):
            usable = [] if is_keypad else [m for m in masks if not m & ~(_SHIFT | _ALT_GR)]
            if symbol and not places.get(symbol):
                found = symbol not in places and (*_KEYSYM_LEVELS, None)[min(level, 3)] in usable
                places[symbol] = Place(code - _EVDEV_OFFSET, min(usable), found) if usable else None
    printing = (s for s, place in reversed(places.items()) if place and s not in _FUNCTION_KEYSYMS)
    return _Layout(places, {chr(xkb.xkb_keysym_to_utf32(s)): s for s in printing})


def _levels(
    xkb: ctypes.CDLL, keymap: int, code: int, index: int
) -> Iterator[tuple[int, list[int]]]:
    """Each level's keysym, and the sets of modifiers that reach it."""
    symbols, masks = POINTER(c_uint32)(), (c_uint32 * _MOST_MASKS)()
    for level in range(xkb.xkb_keymap_num_levels_for_key(keymap, code, index)):
        key = (keymap, code, index, level)
        count = xkb.xkb_keymap_key_get_syms_by_level(*key, byref(symbols))
        ways = xkb.xkb_keymap_key_get_mods_for_level(*key, masks, _MOST_MASKS)
        yield symbols[0] if count == 1 else 0, masks[:ways]
