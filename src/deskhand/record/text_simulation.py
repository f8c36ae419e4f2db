"""Works out a field's text from keys, for when it was cleared or closed before it could be read."""

from collections.abc import Iterable
from typing import NamedTuple

from deskhand.drivers.input_listener import KeyPress
from deskhand.keys import Modifier

_MOVES = {"Left", "Right", "Up", "Down", "Home", "End", "Page_Up", "Page_Down"}
_EDITS = {"BackSpace", "Delete", "shift+BackSpace", "shift+Delete", "shift+Insert"}
_EDITS |= {f"ctrl+{key}" for key in ("v", "x", "z", "y", "BackSpace", "Delete")}
_EDITS |= {f"ctrl+shift+{key}" for key in "vzu"}
_SELECT_ALL = "ctrl+a"


def writes(key: KeyPress) -> bool:
    """Whether the key changes a field's text."""
    return key.text != "" or str(key.chord) in _EDITS


def pastes(key: KeyPress) -> bool:
    return str(key.chord) in {"ctrl+v", "shift+Insert"}


def moves(key: KeyPress) -> bool:
    """Whether it moves the caret or selects, where a field has the focus."""
    is_plain = {*key.chord.modifiers} <= {Modifier.CTRL, Modifier.SHIFT}
    return (key.chord.key in _MOVES and is_plain) or str(key.chord) == _SELECT_ALL


def selects(key: KeyPress) -> bool:
    """Whether the key selects text in a field."""
    return moves(key) and (Modifier.SHIFT in key.chord.modifiers or str(key.chord) == _SELECT_ALL)


class SimulatedText(NamedTuple):
    """A field's text and selection, as far as they can be told from keys."""

    text: str | None
    """The text, or None once it cannot be told."""
    selection: tuple[int, int] | None = None
    everything: bool = False
    """Whether all of the text is selected, known or not."""

    def after(self, keys: Iterable[KeyPress]) -> "SimulatedText":
        """The text and selection once the keys have been pressed."""
        simulated = self
        for key in keys:
            simulated = simulated._edited(key) if writes(key) else simulated._moved(str(key.chord))
        return simulated

    def _edited(self, key: KeyPress) -> "SimulatedText":
        text, span = ("", (0, 0)) if self.everything or self.text == "" else self[:2]
        name = str(key.chord).replace("shift+BackSpace", "BackSpace")
        if text is None or span is None or not (key.text or name in {"BackSpace", "Delete"}):
            return SimulatedText(None)
        start, end = span
        if start == end and not key.text:
            start, end = (max(start - 1, 0), end) if name == "BackSpace" else (start, end + 1)
        written = key.text or ""
        return SimulatedText(text[:start] + written + text[end:], (start + len(written),) * 2)

    def _moved(self, name: str) -> "SimulatedText":
        text = self.text
        if name == _SELECT_ALL or text is None:
            return SimulatedText(text, None, name == _SELECT_ALL)
        places = {"ctrl+Home": 0, "ctrl+End": len(text)}
        if "\n" not in text:
            places |= {"Home": 0, "End": len(text)}
        if self.selection and self.selection[0] == (caret := self.selection[1]):
            places |= {"Left": max(caret - 1, 0), "Right": min(caret + 1, len(text))}
        return SimulatedText(text, (places[name],) * 2 if name in places else None)
