"""Ids: numbers for elements. One lasts as long as its element, and is never given to another."""

import itertools
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deskhand.drivers.base import App
from deskhand.errors import UnknownElement
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.roles import ROWS
from deskhand.tree.text import mention, quoted

MOST_OUT_OF_SIGHT = 20_000
"""How many elements that are in no app's latest snapshot keep their ids."""


class Identity(NamedTuple):
    """What makes an element the same one in two trees."""

    pid: int
    key: str
    row: str
    """The text of the row that it is in. Lists reuse a row's objects for other content."""


class Sighting(NamedTuple):
    """An element as it was last read."""

    identity: Identity
    app: str
    node: Node


class Ids:
    """The ids of all the elements on one desktop."""

    def __init__(self, numbers: Iterator[int] | None = None) -> None:
        self._counter = numbers or itertools.count()
        self._numbers: dict[Identity, int] = {}
        self._sightings: dict[int, Sighting] = {}
        self._in_view: dict[int, set[int]] = {}
        """By pid. An unchanged app is not read again, so these must outlast all others."""
        self._out_of_sight: OrderedDict[int, None] = OrderedDict()
        self._published: set[int] = set()

    def assign(self, app: App, root: Node, *, in_view: bool = True) -> Node:
        """The tree with its ids. Unless it is `in_view`, it reaches beyond the app's snapshot."""
        windows = tuple(self._numbered(app, window, "") for window in root.children)
        seen = {node.id for window in windows for node in window.walk()}
        shown = self._in_view.get(app.pid, set())
        if in_view:
            self._in_view[app.pid] = seen
            for number in seen - shown:
                self._out_of_sight.pop(number, None)
        self._put_out_of_sight(shown - seen if in_view else seen - shown)
        return root._replace(children=windows)

    def release(self, pid: int) -> None:
        """Note that an app has no snapshot any more, so that its ids may be forgotten."""
        self._put_out_of_sight(self._in_view.pop(pid, set()))

    def publish(self, nodes: Iterable[Node]) -> None:
        """Note that a caller has been told these elements' numbers."""
        self._published.update(node.id for node in nodes)

    def check_published(self, number: int) -> None:
        """Refuse a number that no caller was told: it comes from another process, or is a guess."""
        if number not in self._published:
            raise _unknown(number)

    def last_seen(self, app: App, number: int) -> Node:
        """The element as it was last read, without its children."""
        if not (sighting := self._sightings.get(number)):
            raise _unknown(number)
        if sighting.identity.pid != app.pid:
            raise UnknownElement(
                f"{mention(sighting.node)} belongs to {quoted(sighting.app)} "
                f"(pid {sighting.identity.pid}), not to {quoted(app.name)} (pid {app.pid}). "
                "Read the state first."
            )
        return sighting.node

    def gone(self, app: App, number: int, tree: Tree) -> UnknownElement:
        """The error for an element that is not in the tree, naming the one most like it."""
        old = self.last_seen(app, number)
        row = self._sightings[number].identity.row
        alike = [n for n in tree.nodes if (n.role, n.name) == (old.role, old.name) and n.id >= 0]
        alike = [n for n in alike if self._sightings[n.id].identity.row == row]
        if alike:
            successor = min(alike, key=lambda node: _distance(node, old))
            self.publish([successor])
            hint = f"Its likely successor is {mention(successor)}."
        elif reused := tree.by_key.get(old.key):
            self.publish([reused])
            hint = f"Its place now holds {mention(reused)}."
        else:
            hint = "It may be in a menu, tab or window that has closed."
        return UnknownElement(f"{mention(old)} is no longer shown. {hint} Read the state again.")

    def _put_out_of_sight(self, numbers: set[int]) -> None:
        for number in sorted(numbers):
            self._out_of_sight[number] = None
            self._out_of_sight.move_to_end(number)
        while len(self._out_of_sight) > MOST_OUT_OF_SIGHT:
            number, _ = self._out_of_sight.popitem(last=False)
            del self._numbers[self._sightings.pop(number).identity]
            self._published.discard(number)

    def _numbered(self, app: App, node: Node, row: str) -> Node:
        if node.role in ROWS:
            row = node.text
        identity = Identity(app.pid, node.key, row)
        if identity not in self._numbers:
            self._numbers[identity] = next(self._counter)
        number = self._numbers[identity]
        self._sightings[number] = Sighting(
            identity, app.name, Node(node.key, node.role, node.name, bounds=node.bounds, id=number)
        )
        children = tuple(self._numbered(app, child, row) for child in node.children)
        return node._replace(id=number, children=children)


def _unknown(number: int) -> UnknownElement:
    return UnknownElement(
        f"unknown element_index '{number}': read the state first, and use a number from it."
    )


def _distance(one: Node, other: Node) -> int:
    if not (one.bounds and other.bounds):
        return 0
    return abs(one.bounds.x - other.bounds.x) + abs(one.bounds.y - other.bounds.y)
