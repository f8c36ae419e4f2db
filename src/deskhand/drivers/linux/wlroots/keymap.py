"""Keymaps for Deskhand's own keyboard: an English one, with keys lent to what that lacks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from deskhand.drivers.linux.keysyms import Stroke, keysym
from deskhand.keys import Modifier

# By the kernel's code for each row's first key, without Shift and with it.
_ROWS = {
    2: ("1234567890-=", "!@#$%^&*()_+"),
    16: ("qwertyuiop[]", "QWERTYUIOP{}"),
    30: ("asdfghjkl;'`", 'ASDFGHJKL:"~'),
    43: ("\\zxcvbnm,./", "|ZXCVBNM<>?"),
}
_NAMED_ROWS = {
    1: "Escape",
    14: "BackSpace Tab",
    28: "Return Control_L",
    42: "Shift_L",
    54: "Shift_R KP_Multiply Alt_L space Caps_Lock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10",
    71: "KP_7 KP_8 KP_9 KP_Subtract KP_4 KP_5 KP_6 KP_Add KP_1 KP_2 KP_3 KP_0 KP_Decimal",
    87: "F11 F12",
    96: "KP_Enter Control_R KP_Divide Print Alt_R",
    102: "Home Up Page_Up Left Right End Down Page_Down Insert Delete",
    125: "Super_L Super_R Menu",
    183: "F13 F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24",
}
_PRINTING = {
    code: (ord(plain), ord(shifted))
    for first, levels in _ROWS.items()
    for code, (plain, shifted) in enumerate(zip(*levels, strict=True), start=first)
}
_ENGLISH: dict[int, tuple[int, ...]] = {
    **_PRINTING,
    **{
        code: (keysym(name),)
        for first, names in _NAMED_ROWS.items()
        for code, name in enumerate(names.split(), start=first)
    },
    15: (keysym("Tab"), keysym("ISO_Left_Tab")),
}
_STROKES = {
    symbol: Stroke(code, shifted=bool(level))
    for code, symbols in _ENGLISH.items()
    for level, symbol in enumerate(symbols)
}
MODIFIERS = {
    Modifier.SHIFT: (_STROKES[keysym("Shift_L")].keycode, 1),
    Modifier.CTRL: (_STROKES[keysym("Control_L")].keycode, 4),
    Modifier.ALT: (_STROKES[keysym("Alt_L")].keycode, 8),
    Modifier.SUPER: (_STROKES[keysym("Super_L")].keycode, 64),
}
"""Each one's key, and its bit in the keyboard's state."""
_XKB_OFFSET = 8
_KEYMAP = """xkb_keymap {{
xkb_keycodes {{ minimum = 8; maximum = 255; {codes} }};
xkb_types {{ include "complete" }};
xkb_compatibility {{ include "complete" }};
xkb_symbols {{ name[Group1] = "Deskhand"; {keys}
modifier_map Shift {{ Shift_L, Shift_R }}; modifier_map Control {{ Control_L, Control_R }};
modifier_map Mod1 {{ Alt_L, Alt_R }}; modifier_map Mod4 {{ Super_L, Super_R }}; }};
}};\0"""


class KeyRun(NamedTuple):
    """Strokes that one keymap serves."""

    lent: Mapping[int, int]
    """The symbol that each lent key has for these strokes."""
    strokes: list[Stroke]


def batches(symbols: Sequence[int]) -> Iterator[KeyRun]:
    """The symbols as strokes, in as few keymaps as will do.

    Only printing keys are lent: Chromium acts on any other by its place, or drops it.
    """
    run: list[int] = []
    needs: set[tuple[str, int]] = set()
    for symbol in symbols:
        stroke = _STROKES.get(symbol)
        if not stroke or stroke.keycode in _PRINTING:
            need = ("key", stroke.keycode) if stroke else ("symbol", symbol)
            if need not in needs and len(needs) == len(_PRINTING):
                yield _lend(run)
                run, needs = [], set()
            needs.add(need)
        run.append(symbol)
    yield _lend(run)


def source(lent: Mapping[int, int]) -> bytes:
    """The keymap as the compositor takes it."""
    keys = _ENGLISH | {code: (symbol, symbol) for code, symbol in lent.items()}
    return _KEYMAP.format(
        codes="".join(f"<K{code}> = {code + _XKB_OFFSET};" for code in keys),
        keys="".join(
            f"key <K{code}> {{ [{', '.join(map(hex, s))}] }};" for code, s in keys.items()
        ),
    ).encode()


def _lend(run: list[int]) -> KeyRun:
    used = {_STROKES[symbol].keycode for symbol in run if symbol in _STROKES}
    lacking = dict.fromkeys(symbol for symbol in run if symbol not in _STROKES)
    places = dict(zip(lacking, (code for code in _PRINTING if code not in used), strict=False))
    strokes = [_STROKES.get(symbol) or Stroke(places[symbol]) for symbol in run]
    return KeyRun({code: symbol for symbol, code in places.items()}, strokes)
