"""A tree, indexed by the words that a person could use for each of its elements."""

import functools
from collections.abc import Iterator

from deskhand.judge.local.evaluation import quantities
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.labels import add_labels
from deskhand.judge.local.evaluation.sorts import (
    is_much_smaller,
    mark_lists,
    mark_main_areas,
    mark_sorts,
)
from deskhand.judge.local.evaluation.texts import LONGEST_TEXT, Text, text_of
from deskhand.judge.local.nouns import Sort
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, Role
from deskhand.tree.shapes import is_document

_PLACES = {
    Role.TOOLBAR: "toolbar",
    Role.MENU_BAR: "menu bar",
    Role.STATUS: "status bar",
    Role.DIALOG: "dialog",
    Role.TABLE: "table",
    Role.LIST: "list",
    Role.NAVIGATION: "navigation",
}


class Screen:
    """A tree's entries in reading order, and the ways to look them up."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.entries: list[Entry] = []
        self._enter_all(tree.root)
        self.root = self.entries[0]
        for entry in self.entries:
            mark_sorts(self.entries[entry.index - 1], entry)
        mark_lists(self.having(COLLECTIONS), has_tabs=bool(self.having(frozenset({Role.TAB}))))
        for entry in self.entries:
            add_labels(self.entries, entry)
        self._labels = [(label.text.keys.keys(), e) for e in self.entries for label in e.labels]
        self.stems = {key for keys, _ in self._labels for key in keys}
        for window in {entry.window for entry in (self.root, *self.root.children)}:
            mark_main_areas(self.inside(window))

    def inside(self, entry: Entry) -> list[Entry]:
        return self.entries[entry.index : entry.stop]

    def mentioning(self, stems: set[str]) -> list[Entry]:
        if not (stems := stems & self.stems):
            return []
        found = [entry for keys, entry in self._labels if not keys.isdisjoint(stems)]
        return list(dict.fromkeys(found))

    def having(self, sorts: frozenset[str]) -> list[Entry]:
        return [entry for entry in self.entries if not sorts.isdisjoint(entry.sorts)]

    @functools.cached_property
    def vocabulary(self) -> list[str]:
        texts = (label.text for entry in self.entries for label in entry.labels)
        return sorted({word for text in texts for word in text.words if word.isalpha()})

    @functools.cached_property
    def decimal_mark(self) -> str:
        """The mark by which this screen writes fractions, if it shows that."""
        texts = (text for node in self.tree.nodes for text in (node.name, node.value or ""))
        return quantities.decimal_mark_of(text for text in texts if len(text) < LONGEST_TEXT)

    def context(self, entry: Entry) -> Iterator[Text]:
        """What the element's surroundings say of it: its section, its column, its list."""
        if entry.node.role is Role.SPIN_BUTTON:
            yield text_of("number")
        if entry.header and quantities.moments(entry.node.name):
            yield text_of("date")
        if entry.heading:
            yield text_of(entry.heading.node.name)
        for holder in entry.lineage():
            role = holder.node.role
            if holder.header:
                yield text_of(holder.header.node.name)
            if holder is entry:
                continue
            is_top = role in {Role.WINDOW, Role.APPLICATION, Role.WEB_AREA, Role.TAB_GROUP}
            if not (is_top or holder.row):
                yield from (label.text for label in holder.labels)
            if place := "sidebar" if Sort.SIDEBAR in holder.sorts else _PLACES.get(role):
                yield text_of(place)

    def _enter_all(self, root: Node) -> None:
        stack: list[tuple[Node, Entry | None]] = [(root, None)]
        heading: Entry | None = None
        while stack:
            node, parent = stack.pop()
            entry = Entry(node, parent, len(self.entries), layer=parent.layer if parent else 0)
            if State.POPUP in node.states or node.role is Role.MENU:
                entry.layer = 4
            elif node.role is Role.DIALOG or State.MODAL in node.states:
                entry.layer = 3 if State.MODAL in node.states else 2
            elif parent and parent.node.role is Role.APPLICATION:
                # Of windows that are peers, being active does not make one the one that is meant.
                is_small = any(is_much_smaller(node, other) for other in parent.node.children)
                is_in_front = is_small and State.ACTIVE in node.states
                entry.layer = 2 if node.role is Role.ALERT else int(is_in_front)
            elif node.role is Role.WEB_AREA and not is_document(node):
                entry.layer = int(entry.layer) + 0.5
            elif State.UNDRAWN in node.states:
                entry.layer -= 2
            if node.role is Role.HEADING:
                heading = entry
            elif heading and heading.parent and heading.parent in entry.lineage():
                entry.heading = heading
            if parent:
                parent.children.append(entry)
            self.entries.append(entry)
            stack += [(child, entry) for child in reversed(node.children)]
        for entry in reversed(self.entries):
            entry.stop = entry.children[-1].stop if entry.children else entry.index + 1
