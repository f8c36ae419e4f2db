"""What a step has changed, as lines of the tree."""

from collections import Counter
from typing import Any

from deskhand.steps.views import is_chrome, rank
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.outline import describe, in_rows, outline
from deskhand.tree.roles import FIELDS, Role

_LONGEST_CHANGE, _LONGEST_IN_TOOLBARS = 1500, 250
_MOST_WINDOWS = 16


def changed_lines(before: Tree, after: Tree) -> tuple[list[str], list[str]]:
    """The lines of the outline that came, and those that went."""
    old, new = (Counter(line.text.strip() for line in outline(t.root)) for t in (before, after))
    return list((new - old).elements()), list((old - new).elements())


def _lone_buttons(tree: Tree) -> set[str]:
    """The buttons that have no double, in words. One that is only rebuilt is no news."""
    lines = Counter(describe(node) for node in tree.nodes if node.role is Role.BUTTON)
    return {line for line, count in lines.items() if count == 1}


class Changes:
    """Sums changes up for one reader, who need not be told again what a dialog had only hidden."""

    def __init__(self) -> None:
        self._windows: dict[str, Node] = {}
        """Each window as it was when the reader could last have been told of it."""

    def summary(self, before: Tree, after: Tree) -> dict[str, Any] | None:
        """The most telling of the lines that came, in their order. None if nothing changed."""
        now = Tree(in_rows(after.root))
        old = Counter(line.text.strip() for line in outline(in_rows(before.root)))
        lines = [(line.node, line.text.strip()) for line in outline(now.root)]
        removed = (old - Counter(text for _, text in lines)).total()
        self._note(before)
        for top in (top for top in after.root.children if top.key in self._windows):
            old |= Counter(line.text.strip() for line in outline(in_rows(self._windows[top.key])))
        self._note(after)
        added, rebuilt = [], _lone_buttons(before) & _lone_buttons(after)
        for node, text in lines:
            old[text] -= 1
            # With no indent, a container that says nothing of itself tells nothing.
            is_bare = text == f"{Role.GROUP} #{node.id}"
            if old[text] < 0 and not is_bare and describe(node) not in rebuilt:
                added.append((node, text))
        if not (added or removed):
            return None
        kept, room, room_in_bars = set(), _LONGEST_CHANGE, _LONGEST_IN_TOOLBARS
        for node, text in sorted(added, key=lambda line: rank(now, line[0])):
            is_button_in_bar = node.role not in FIELDS and is_chrome(now, node)
            if len(text) <= (min(room, room_in_bars) if is_button_in_bar else room):
                kept.add(node.key)
                room -= len(text)
                room_in_bars -= len(text) if is_button_in_bar else 0
        # Toolbars and menu bars come last.
        shown = sorted(
            (line for line in added if line[0].key in kept),
            key=lambda line: is_chrome(now, line[0]),
        )
        texts = [text for _, text in shown]
        return {"added": texts, "addedOmitted": len(added) - len(texts), "removed": removed}

    def _note(self, tree: Tree) -> None:
        for top in tree.root.children:
            if not top.states & {State.BLOCKED, State.MINIMIZED, State.SET_ASIDE}:
                self._windows.pop(top.key, None)
                self._windows[top.key] = top
        self._windows = dict(list(self._windows.items())[-_MOST_WINDOWS:])
