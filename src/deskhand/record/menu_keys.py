"""Tells the keys that work a menu from typing. The tree leaves the focus where it was."""

from deskhand.drivers.base import Button
from deskhand.drivers.witness import Key
from deskhand.keys import Modifier
from deskhand.record.gestures import Click, Gesture
from deskhand.record.sights import Timeline
from deskhand.tree.nodes import State, Tree
from deskhand.tree.roles import Role
from deskhand.tree.shapes import open_entries

_OPENING = {"F10", "shift+F10", "Menu"}


class MenuKeys:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._may_be_open = self._took = self._has_just_opened = False

    def follow(self, gesture: Gesture, *, has_opener: bool) -> None:
        if isinstance(gesture, Key):
            tree = self._timeline.before(gesture.spot.at).tree
            opens = str(gesture.chord) in _OPENING or _names_a_menu(gesture, tree)
        else:
            opens = has_opener or (isinstance(gesture, Click) and gesture.button is Button.RIGHT)
        self._may_be_open, self._has_just_opened, self._took = opens or self._took, opens, False

    def takes(self, key: Key, last: float) -> bool:
        """`last` is when the gesture before it ended."""
        sight = self._timeline.before(key.spot.at)
        if not self._may_be_open or key.text is None:
            return False
        if self._timeline.shows(sight, last):
            self._took = any(entry.role is Role.MENU_ITEM for entry in open_entries(sight.tree))
        elif not (key.text and sight.tree.having(State.SECRET)):
            self._took = key.has_popup or self._has_just_opened
        return self._took


def _names_a_menu(key: Key, tree: Tree) -> bool:
    """Alt and a letter may also go to a field, or be a shortcut."""
    bars = (n for top in tree.root.children[:1] for n in top.walk() if n.role is Role.MENU_BAR)
    titles = "".join(title.name.lower() for bar in bars for title in bar.children)
    is_letter = len(key.chord.key) == 1 and key.chord.modifiers == (Modifier.ALT,)
    return is_letter and key.chord.key in titles
