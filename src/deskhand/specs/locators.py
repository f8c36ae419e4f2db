"""Describes an element so that a later run can find it again with no judge."""

import hashlib
import json
import re
from dataclasses import replace

from deskhand.specs.lock_entries import Locator, PlainLocator
from deskhand.steps.placeholders import Placeholders
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.roles import ROWS, Role

_PLAIN_IDENTITY = re.compile(r'(\w+)(?: ("(?:[^"\\]|\\.)*"))?(?:.*? in (\w+) ("(?:[^"\\]|\\.)*"))?')


def locked_nodes(tree: Tree) -> list[Node]:
    """The nodes that a digest covers: all but the menus that the driver made up."""
    return [node for node in tree.nodes if not (node.role is Role.MENU and node.stands_for)]


class Locators:
    """Makes and finds locators in one tree. Values from `env` and the hooks are placeholders."""

    def __init__(self, tree: Tree, placeholders: Placeholders) -> None:
        self._tree = tree
        self._restore, self._resolve = placeholders.restore, placeholders.resolve_known

    def describe(self, node: Node, *, by_position: bool = False) -> Locator:
        """The locator that finds this node and no other."""
        locator = self.identity(node)
        alike = [other.key for other in self._alike(locator)]
        if len(alike) > 1:
            locator = replace(locator, ordinal=alike.index(node.key), of=len(alike))
        return replace(locator, place=self._place(node)) if by_position else locator

    def find(self, locator: Locator) -> Node | None:
        """The node that a locator describes. None if it has gone, moved or gained a twin."""
        node = _chosen(self._alike(locator.identity), locator)
        return node if node and locator.place in (None, self._place(node)) else None

    def find_plain(self, locator: PlainLocator) -> Node | None:
        """The node that a locator of plain's describes. None too for one that goes by layout."""
        if locator.layout is not None or not (match := _PLAIN_IDENTITY.match(locator.identity)):
            return None
        name, holder = (json.loads(text or '""', strict=False) for text in (match[2], match[4]))
        named = [n for n in self._tree.nodes if (n.role, self._restore(n.name)) == (match[1], name)]
        if len(named) == 1 and locator.of is None:
            return named[0]
        holders = ([h.name for h in self._tree.lineage(n)][1:] for n in named)
        inside = [
            n
            for n, names in zip(named, holders, strict=True)
            if not holder or holder in map(self._restore, names)
        ]
        return _chosen(inside, locator)

    def identity(self, node: Node) -> Locator:
        """The node's role, name and surroundings, which other nodes may share."""
        lineage = list(self._tree.lineage(node))
        row = next((holder for holder in lineage if holder.role in ROWS), None)
        holder = next(
            (h for h in lineage[1:] if self._name(h) and h.role not in ROWS | {Role.TABLE_CELL}),
            None,
        )
        name, row_text = self._name(node), self._restore(row.text) if row else ""
        container = f"{holder.locked_role} {self._name(holder)}" if holder else ""
        return Locator(str(node.locked_role), name, "" if row_text == name else row_text, container)

    def names(self, locator: Locator) -> list[str]:
        """The names that a locator goes by, as they are shown: its own, its row's, its holder's."""
        names = locator.name, locator.row, locator.container.partition(" ")[2]
        return [self._resolve(name) for name in names]

    def short_hash(self, node: Node) -> str:
        """Four characters that stand for the node's identity. Locks hold these: never change it."""
        found = self.identity(node)
        parts = {"role": found.role, "name": found.name, "row": found.row, "in": found.container}
        text = json.dumps({key: value for key, value in parts.items() if value})
        return hashlib.sha256(text.encode()).hexdigest()[:4]

    def _name(self, node: Node) -> str:
        """The node's name, unless it is a title that changes with the open document."""
        if node.role in {Role.APPLICATION, Role.WINDOW, Role.WEB_AREA, Role.TAB_GROUP}:
            return ""
        return self._restore(node.name)

    def _alike(self, identity: Locator) -> list[Node]:
        role, name = identity.role, identity.name
        named = (n for n in self._tree.nodes if n.locked_role == role and self._name(n) == name)
        return [node for node in named if self.identity(node) == identity]

    def _place(self, node: Node) -> int:
        parent = self._tree.parent(node)
        start = parent.rows.start if parent and parent.rows else 0
        peers = [n.key for n in self._tree.nodes if n.locked_role is node.locked_role]
        return start + peers.index(node.key)


def _chosen(alike: list[Node], locator: Locator | PlainLocator) -> Node | None:
    """The one at the locator's ordinal, if there are still as many as were recorded."""
    ordinal, recorded = locator.ordinal or 0, 1 if locator.of is None else locator.of
    return alike[ordinal] if 0 <= ordinal < recorded == len(alike) else None
