"""Notices a secret that an app shows as a plain text, in the place where it had it hidden."""

import re

from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

_HIDDEN = re.compile(r"[•●*]{6}")
_SECRET = re.compile(r"[^\s•●]{4,}")
# If more has gone, the app has moved on to something else.
_MOST_GONE = 4


class Reveals:
    """The hidden secrets of one app's latest tree."""

    def __init__(self) -> None:
        self._hidden: dict[str, Node] = {}
        self._names: dict[str, str] = {}

    def in_next(self, root: Node, written: str) -> list[str]:
        """The texts that have taken a secret's place. `written` is the key of a known one."""
        hidden = {node.key: node for node in root.walk() if _hides_a_secret(node)}
        left = [node for key, node in self._hidden.items() if key not in {written, *hidden}]
        names = {node.key: node.name for node in root.walk()} if hidden or left else {}
        before, self._hidden, self._names = self._names, hidden, names
        if not left or len(before.keys() - names.keys()) > _MOST_GONE:
            return []
        return [
            node.name
            for node in root.walk()
            if node.role is Role.STATIC_TEXT and before.get(node.key) != node.name
            if _SECRET.fullmatch(node.name) and not _HIDDEN.search(node.name)
            if any(_stands_for(node, old) for old in left)
        ]


def _stands_for(text: Node, old: Node) -> bool:
    """Whether a text is where a secret was, and is not its label."""
    box, place = text.bounds, old.bounds
    is_there = box and place and (place.holds(box.centre) or box.holds(place.centre))
    return bool(is_there) and text.name != old.name


def _hides_a_secret(node: Node) -> bool:
    if node.role is Role.STATIC_TEXT:
        return bool(_HIDDEN.search(node.name))
    return State.SECRET in node.states and bool(node.value)
