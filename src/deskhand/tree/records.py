"""Records: what tells one of several controls of the same name from the rest.

In a list of people, each with a Remove button, a button's record is the text of its person. Apps
re-sort such lists in place, so that the same button then removes somebody else.
"""

import functools
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from deskhand.tree.nodes import Node, Record, State, Tree
from deskhand.tree.roles import CONTROLS, ROWS, TEXT_ENTRIES, Role

_LARGEST = 12
"""The most elements that a record with no row of its own is taken to have."""
_TEXTS = {Role.STATIC_TEXT, Role.HEADING, Role.LINK, Role.TABLE_CELL, Role.IMAGE}
_APART = ROWS | {Role.MENU, Role.MENU_BAR}
_FIGURES = re.compile(r"[\d.,:]+")


def with_records(window: Node, unpruned: Node) -> Node:
    """The window with a record on each control that is in no row. Only wrappers show the groups."""
    groups = _Groups(window, Tree(unpruned))
    records = {node.key: groups.record_of(node) for node in groups.controls}
    return window.mapped(lambda n: n._replace(record=r) if (r := records.get(n.key)) else n)


def row_record(row: Node) -> Record:
    """The record of a row, and of all that is in it."""
    parts = [row, *_members(row)]
    if any(State.SHEET in part.states for part in parts):
        return Record()
    return Record(_texts(parts), is_repeated=True)


def outline(record: Record) -> tuple[str, ...]:
    """Its texts, less the figures after its first words, which may be a progress or an age."""
    words = record.words
    first = next((n for n, text in enumerate(words) if any(map(str.isalpha, text))), len(words))
    return (*words[: first + 1], *(_FIGURES.sub("0", text) for text in words[first + 1 :]))


def is_same(old: Record, new: Record, edited: Collection[str], *, has_lookalike: bool) -> bool:
    """Whether two sightings are of one record.

    Parts may have scrolled out of view, and those with a key in `edited` were written to. Figures
    may have moved, unless it `has_lookalike`: another record that differs only in its figures.
    """
    one, other = (Record(tuple(t for t in r.texts if t[0] not in edited)) for r in (old, new))
    if len(one.texts) == len(other.texts):
        return one.words == other.words or (not has_lookalike and outline(one) == outline(other))
    texts = dict(one.texts)
    if any(texts.get(key, text) != text for key, text in other.texts):
        return False
    fewer, more = sorted((one.words, other.words), key=len)
    rest = iter(more)
    return all(text in rest for text in fewer)


class _Groups:
    """The controls and texts of a window, by each of the containers that hold them."""

    def __init__(self, window: Node, unpruned: Tree) -> None:
        parts = [n for n in _members(window) if n.role in CONTROLS or n.role in _TEXTS]
        self.controls = [node for node in parts if node.role in CONTROLS]
        self._counts = Counter(map(_kind, self.controls))
        self._holders = {n.key: [h.key for h in unpruned.lineage(n)][1:] for n in parts}
        self._parts: dict[str, list[Node]] = defaultdict(list)
        self._places: dict[tuple[str, str], int] = {}
        for node in parts:
            for holder in self._holders[node.key]:
                self._places[holder, node.key] = len(self._parts[holder])
                self._parts[holder].append(node)
        self._kinds = functools.cache(lambda holder: Counter(map(_kind, self._parts[holder])))
        self._has_text = functools.cache(lambda h: any(n.role in _TEXTS for n in self._parts[h]))

    def record_of(self, control: Node) -> Record | None:
        holders = self._holders[control.key]
        if self._counts[_kind(control)] == 1:
            # It may gain a twin later, or have just lost its last one.
            nearest = next(filter(self._has_text, holders), None)
            return Record(self._around(control, nearest)) if nearest else None
        own = [holder for holder in holders if self._kinds(holder)[_kind(control)] == 1]
        for holder in (*own[-1:], *holders[len(own) :][:1]):
            if texts := self._around(control, holder):
                return Record(texts, is_repeated=True)
        return None

    def _around(self, control: Node, holder: str) -> tuple[tuple[str, str], ...]:
        """The texts that go with a control in one of its containers."""
        parts, place = self._parts[holder], self._places[holder, control.key]
        before, after = parts[max(place - _LARGEST, 0) : place], parts[place + 1 : place + _LARGEST]
        is_shared = self._kinds(holder)[_kind(control)] > 1
        if len(parts) <= _LARGEST and not is_shared:
            return _texts([*before, *after])
        box = control.bounds
        level = _texts(
            [n for n in (*before, *after) if box and n.bounds and n.bounds.level_with(box)]
        )
        if level or not (is_shared and control.name):
            return level
        twins = [n for n, part in enumerate(before) if _kind(part) == _kind(control)]
        return _texts(before[twins[-1] + 1 :] if twins else before[-2:])


def _members(holder: Node) -> Iterator[Node]:
    """The nodes below one, without other rows and menus."""
    for child in holder.children:
        if child.role not in _APART and State.POPUP not in child.states:
            yield child
            yield from _members(child)


def _texts(parts: Iterable[Node]) -> tuple[tuple[str, str], ...]:
    """Their names, plain texts first. A record with none is known by its fields' values too."""
    parts = sorted(parts, key=lambda part: part.role not in _TEXTS and part.role not in ROWS)
    has_text = any(part.name and (part.role in _TEXTS or part.role in ROWS) for part in parts)
    return tuple(
        (part.key, text)
        for part in parts
        if (text := part.name if has_text or part.role not in TEXT_ENTRIES else part.value)
    )


def _kind(node: Node) -> tuple[Role, str]:
    return node.role, node.name
