"""Ids: numbers for elements. One names what a caller was shown, and is never given to another.

It lasts as long as its object keeps its label, and stays with the same record.
"""

import contextlib
import itertools
import re
from collections import Counter, OrderedDict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deskhand.drivers.base import App
from deskhand.errors import UnknownElement
from deskhand.tree import records
from deskhand.tree.nodes import Node, Record, Tree, Verb
from deskhand.tree.roles import PRESSABLE, ROWS, TEXT_ENTRIES, Role
from deskhand.tree.text import mention, quoted

MOST_OUT_OF_SIGHT = 20_000
"""How many elements that are in no app's latest snapshot keep their ids."""
_LABELLED = PRESSABLE | TEXT_ENTRIES
# A star for unsaved changes, or the dots after a menu's entry, make no other label.
_DECORATION = re.compile(r"^[*\u2022\u25cf ]+(?=\w)|(?<=\w)[*\u2022\u25cf.\u2026: ]+$")


class Identity(NamedTuple):
    """What makes an element the same one in two trees."""

    pid: int
    key: str
    label: str
    record: tuple[str, ...]


class Sighting(NamedTuple):
    """An element as it was last read."""

    identity: Identity
    app: str
    node: Node
    has_lookalike: bool
    """Whether another record differed from its own only in its figures."""


class _Read:
    """One tree that is being numbered, with what is worked out once for each of its records."""

    def __init__(self, app: App, root: Node) -> None:
        self.app = app
        nodes = list(root.walk())
        self.rows = {node.key: records.row_record(node) for node in nodes if node.role in ROWS}
        repeated = (*self.rows.values(), *(n.record for n in nodes if n.record.is_repeated))
        distinct = {record.words: record for record in repeated}
        self._outlines = Counter(map(records.outline, distinct.values()))
        self._known: dict[int, tuple[Record, tuple[str, ...], bool]] = {}

    def words(self, record: Record) -> tuple[tuple[str, ...], bool]:
        """A record's texts, and whether another record differs from it only in its figures."""
        if id(record) not in self._known:
            has_lookalike = record.is_repeated and self._outlines[records.outline(record)] > 1
            self._known[id(record)] = record, record.words, has_lookalike
        return self._known[id(record)][1:]


class Ids:
    """The ids of all the elements on one desktop."""

    def __init__(self, numbers: Iterator[int] | None = None) -> None:
        self._counter = numbers or itertools.count()
        self._numbers: dict[Identity, int] = {}
        self._sightings: dict[int, Sighting] = {}
        self._latest: dict[tuple[int, str], int] = {}
        """By pid and key, the id that an object had when it was last read."""
        self._edited: set[str] = set()
        self._in_view: dict[int, set[int]] = {}
        """By pid. An unchanged app is not read again, so these must outlast all others."""
        self._out_of_sight: OrderedDict[int, None] = OrderedDict()
        self._published: set[int] = set()

    def assign(
        self, app: App, root: Node, *, in_view: bool = True, unmasked: Node | None = None
    ) -> Node:
        """The tree with its ids. Unless it is `in_view`, it reaches beyond the app's snapshot.

        `unmasked` is the tree before its secrets were masked, which all look alike.
        """
        read = _Read(app, unmasked or root)
        windows = tuple(self._numbered(read, window, None) for window in root.children)
        seen = {node.id for window in windows for node in window.walk()}
        shown = self._in_view.get(app.pid, set())
        if in_view:
            self._in_view[app.pid] = seen
            for number in seen - shown:
                self._out_of_sight.pop(number, None)
        self._put_out_of_sight(shown - seen if in_view else seen - shown)
        return root._replace(children=windows)

    @contextlib.contextmanager
    def editing(self, node: Node | None) -> Iterator[None]:
        """Within this, a new text in a field or a cell does not make its record another one."""
        keys = {part.key for part in (node.walk() if node else ())} - self._edited
        self._edited |= keys
        try:
            yield
        finally:
            self._edited -= keys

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
        reused = tree.by_key.get(old.key)
        if successor := lookalike(old, tree.nodes):
            self.publish([successor])
            hint = f"Its likely successor is {mention(successor)}."
        elif reused:
            self.publish([reused])
            other = ", of another record" if reused.name == old.name else ""
            hint = f"Its place now holds {mention(reused)}{other}."
        else:
            hint = "It may be in a menu, tab or window that has closed."
        return UnknownElement(f"{mention(old)} is no longer shown. {hint} Read the state again.")

    def _put_out_of_sight(self, numbers: set[int]) -> None:
        for number in sorted(numbers):
            self._out_of_sight[number] = None
            self._out_of_sight.move_to_end(number)
        while len(self._out_of_sight) > MOST_OUT_OF_SIGHT:
            number, _ = self._out_of_sight.popitem(last=False)
            identity = self._sightings.pop(number).identity
            self._forget(identity, number)
            if self._latest.get(identity[:2]) == number:
                del self._latest[identity[:2]]
            self._published.discard(number)

    def _forget(self, identity: Identity, number: int) -> None:
        """Drop an identity, unless a later id of the same object has come to have it."""
        if self._numbers.get(identity) == number:
            del self._numbers[identity]

    def _numbered(self, read: _Read, node: Node, row: Record | None) -> Node:
        row = read.rows.get(node.key, row)
        record = row or node.record
        is_labelled = node.role in _LABELLED or (node.role is Role.GROUP and Verb.PRESS in node.can)
        label = _DECORATION.sub("", node.name) if is_labelled else ""
        words, has_lookalike = read.words(record)
        identity = Identity(read.app.pid, node.key, label, words)
        last = self._sightings.get(self._latest.get(identity[:2], -1))
        if last and last.node.record.is_repeated and not record.is_repeated:
            record = record._replace(is_repeated=True)
        if identity in self._numbers:
            number = self._numbers[identity]
        elif last and self._continues(last, label, record, has_lookalike=has_lookalike):
            number = last.node.id
            self._forget(last.identity, number)
            # What is only out of view for now is still part of it.
            if record.is_repeated and len(record.texts) < len(last.node.record.texts):
                record, words = last.node.record._replace(is_repeated=True), last.identity.record
            identity = identity._replace(label=label or last.identity.label, record=words)
        else:
            number = next(self._counter)
        self._numbers[identity] = self._latest[identity[:2]] = number
        # An object that is read while it is being removed has lost its name already.
        name = node.name or (last.node.name if last and last.node.id == number else "")
        seen = Node(node.key, node.role, name, bounds=node.bounds, record=record, id=number)
        self._sightings[number] = Sighting(identity, read.app.name, seen, has_lookalike)
        children = tuple(self._numbered(read, child, row) for child in node.children)
        return node._replace(id=number, record=record, children=children)

    def _continues(
        self, last: Sighting, label: str, record: Record, *, has_lookalike: bool
    ) -> bool:
        """Whether an object that has changed since it was last read is still what it was then."""
        # A field's label may be scrolled out of view.
        if label != last.identity.label and label and last.identity.label:
            return False
        has_lookalike |= last.has_lookalike
        return not record.is_repeated or records.is_same(
            last.node.record, record, self._edited, has_lookalike=has_lookalike
        )


def follow(node: Node, before: Tree, now: Tree) -> Node | None:
    """An element after an action on it, which may have relabelled it, moved it or rebuilt it."""
    if found := now.by_id.get(node.id):
        return found
    others = (n for n in now.nodes if node.record.is_repeated or n.key not in before.by_key)
    return lookalike(node, others) or now.by_key.get(node.key)


def lookalike(old: Node, nodes: Iterable[Node]) -> Node | None:
    """The nearest node of the same role, name and record."""

    def is_alike(node: Node) -> bool:
        is_repeated = old.record.is_repeated or node.record.is_repeated
        has_record = node.record.words == old.record.words or not is_repeated
        return (node.role, node.name) == (old.role, old.name) and node.id >= 0 and has_record

    return min(filter(is_alike, nodes), key=lambda node: _distance(node, old), default=None)


def _unknown(number: int) -> UnknownElement:
    return UnknownElement(
        f"unknown element_index '{number}': read the state first, and use a number from it."
    )


def _distance(one: Node, other: Node) -> int:
    if not (one.bounds and other.bounds):
        return 0
    return abs(one.bounds.x - other.bounds.x) + abs(one.bounds.y - other.bounds.y)
