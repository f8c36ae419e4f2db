"""Tells the keys that work a menu from typing. The tree leaves the focus where it was."""

from deskhand.drivers.base import Button
from deskhand.drivers.input_listener import KeyPress
from deskhand.keys import Modifier
from deskhand.record.gestures import ClickGesture, Gesture
from deskhand.record.timeline import Timeline
from deskhand.tree.nodes import State, Tree
from deskhand.tree.roles import Role
from deskhand.tree.shapes import menu_titles, open_entries

_OPENING = {"F10", "shift+F10", "Menu"}


class MenuKeys:
    """Tracks whether a menu has the keyboard."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._may_be_open = self._took = self._has_just_opened = False

    def follow(self, gesture: Gesture, *, has_opener: bool) -> None:
        """Note whether a gesture may have opened a menu."""
        if isinstance(gesture, KeyPress):
            tree = self._timeline.before(gesture.position.at).tree
            opens = str(gesture.chord) in _OPENING or _names_a_menu(gesture, tree)
        else:
            opens = has_opener or (
                isinstance(gesture, ClickGesture) and gesture.button is Button.RIGHT
            )
        self._may_be_open, self._has_just_opened, self._took = opens or self._took, opens, False

    def takes(self, key: KeyPress, last: float) -> bool:
        """Whether the key went to an open menu. `last` is when the gesture before it ended."""
        snapshot = self._timeline.before(key.position.at)
        if not self._may_be_open or key.text is None:
            return False
        if self._timeline.shows(snapshot, last):
            self._took = any(entry.role is Role.MENU_ITEM for entry in open_entries(snapshot.tree))
        elif not (key.text and snapshot.tree.having(State.SECRET)):
            self._took = key.has_popup or self._has_just_opened
        return self._took


def _names_a_menu(key: KeyPress, tree: Tree) -> bool:
    """Whether the key is Alt with a letter of some menu's title.

    Alt and a letter may also go to a field, or be a shortcut.
    """
    front = tree.root.children[:1]
    titles = "".join(title.name.lower() for top in front for title in menu_titles(Tree(top)))
    is_letter = len(key.chord.key) == 1 and key.chord.modifiers == (Modifier.ALT,)
    return is_letter and key.chord.key in titles
