"""Describes an element so that a later run can find it again with no judge."""

import hashlib
import json
import re
from typing import Any

from deskhand.steps.placeholders import Placeholders
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.roles import ROWS, Role

Locator = dict[str, Any]
"""`role` and `name`; `row` and `in` for its surroundings; `ordinal` `of` how many that are alike;
and, where the words go by position, its `place` among all of its role."""

_BY_POSITION = re.compile(
    r"\b(first|second|third|fourth|fifth|sixth|\d+(st|nd|rd|th)|last|top|bottom|left|right"
    r"|(top|bottom|left|right)most|above|below|under|next to|beside|before|after|selected)\b",
    re.IGNORECASE,
)
_PLAIN_IDENTITY = re.compile(r'(\w+)(?: ("(?:[^"\\]|\\.)*"))?(?:.*? in (\w+) ("(?:[^"\\]|\\.)*"))?')


def goes_by_position(words: str, name: str) -> bool:
    return bool(
        _BY_POSITION.search(words.casefold().replace(name.casefold(), " ") if name else words)
    )


class Locating:
    """Locators in one tree. Values from `env` and the hooks stand in them as placeholders."""

    def __init__(self, tree: Tree, placeholders: Placeholders) -> None:
        self._tree = tree
        self._restore = placeholders.restore

    def describe(self, node: Node, *, by_position: bool = False) -> Locator:
        identity = self.identity(node)
        alike = self._alike(identity)
        if len(alike) > 1:
            identity |= {
                "ordinal": [other.key for other in alike].index(node.key),
                "of": len(alike),
            }
        return identity | ({"place": self._place(node)} if by_position else {})

    def find(self, locator: Locator) -> Node | None:
        identity = {k: v for k, v in locator.items() if k in {"role", "name", "row", "in"}}
        node = _chosen(self._alike(identity), locator)
        return (
            node if node and locator.get("place", self._place(node)) == self._place(node) else None
        )

    def find_plain(self, locator: Locator) -> Node | None:
        """By an entry of plain's, whose identity reads: button "Send" in group "Bar"."""
        if not (match := _PLAIN_IDENTITY.match(locator["identity"])):
            return None
        name, holder = (json.loads(text or '""', strict=False) for text in (match[2], match[4]))
        named = [n for n in self._tree.nodes if (n.role, self._restore(n.name)) == (match[1], name)]
        if len(named) == 1 and "of" not in locator:
            return named[0]
        holders = ([h.name for h in self._tree.lineage(n)][1:] for n in named)
        inside = [
            n
            for n, names in zip(named, holders, strict=True)
            if not holder or holder in map(self._restore, names)
        ]
        return _chosen(inside, locator)

    def identity(self, node: Node) -> Locator:
        lineage = list(self._tree.lineage(node))
        row = next((holder for holder in lineage if holder.role in ROWS), None)
        holder = next(
            (h for h in lineage[1:] if self._name(h) and h.role not in ROWS | {Role.TABLE_CELL}),
            None,
        )
        parts = {
            "role": str(node.role),
            "name": self._name(node),
            "row": self._restore(row.text) if row else "",
            "in": f"{holder.role} {self._name(holder)}" if holder else "",
        }
        parts["row"] = "" if parts["row"] == parts["name"] else parts["row"]
        return {key: value for key, value in parts.items() if value}

    def mark(self, node: Node) -> str:
        """A few characters that stand for an element's identity."""
        return hashlib.sha256(json.dumps(self.identity(node)).encode()).hexdigest()[:4]

    def _name(self, node: Node) -> str:
        """A main window's title and a page's follow the document, and are no part of who it is."""
        if node.role in {Role.APPLICATION, Role.WINDOW, Role.WEB_AREA, Role.TAB_GROUP}:
            return ""
        return self._restore(node.name)

    def _alike(self, identity: Locator) -> list[Node]:
        role, name = identity["role"], identity.get("name", "")
        named = (n for n in self._tree.nodes if n.role == role and self._name(n) == name)
        return [node for node in named if self.identity(node) == identity]

    def _place(self, node: Node) -> int:
        parent = self._tree.parent(node)
        start = parent.rows.start if parent and parent.rows else 0
        peers = [n.key for n in self._tree.nodes if n.role is node.role]
        return start + peers.index(node.key)


def _chosen(alike: list[Node], locator: Locator) -> Node | None:
    ordinal = locator.get("ordinal", 0)
    return alike[ordinal] if len(alike) == locator.get("of", 1) > ordinal >= 0 else None
