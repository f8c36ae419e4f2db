"""What differs between two trees of one app."""

import itertools
from typing import NamedTuple

from deskhand.tree.lookalikes import may_be
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import ROWS, Role

# These follow from where the focus or the pointer is, and say nothing of what the app did.
_PASSING = {State.FOCUSED, State.ACTIVE, State.FOCUSABLE, State.SELECTABLE, State.SCROLLABLE}
_PASSING |= {State.EXPANDABLE, State.IN_CLEAR, State.DEFAULT, State.INVALID}
_PASSING |= {State.READ, State.NO_TREE, State.OPAQUE, State.MAY_SCROLL, State.ONE_PIECE}
_PASSING |= {State.LAYERED, State.HAS_ICONS, State.ROUGH_COUNT, State.MAY_BE_FROZEN}
_SEEN_SURELY = {State.CHECKED, State.MIXED, State.SELECTED, State.EXPANDED, State.DISABLED}
_SCROLLING = {Role.LIST, Role.TABLE, Role.MENU, Role.TEXT_AREA}
_NUDGE = 6


class Change(NamedTuple):
    """A node that came (no `before`), went (no `after`) or changed."""

    place: str
    """A name for the node's position. Unlike a key, it lasts when a toolkit rebuilds a text."""
    before: Node | None
    after: Node | None

    @property
    def node(self) -> Node:
        """The node as it is now, or as it was if it has gone."""
        node = self.after or self.before
        assert node
        return node


def changes(before: Tree, after: Tree) -> list[Change]:
    """The nodes that came, went, or now say something else. Moving is no change."""
    old, new = _by_place(before), _by_place(after)
    found = [
        Change(place, old.get(place), node)
        for place, node in new.items()
        if place not in old or _differ(old[place], node)
    ]
    return found + [Change(place, node, None) for place, node in old.items() if place not in new]


def is_plain_text(node: Node) -> bool:
    """Whether it is a text that its toolkit may rebuild, under another key, to change it."""
    return node.role is Role.STATIC_TEXT and not node.children and State.SEEN not in node.states


def has_scrolled(before: Tree, after: Tree) -> bool:
    """Whether some view has moved. A ticking label, a moved window or a nudge of layout is not."""
    old, new = _positions(before), _positions(after)
    return any(
        old[key][1] != view
        or max(abs(a - b) for a, b in zip(old[key][0], corner, strict=True)) > _NUDGE
        for key, (corner, view) in new.items()
        if key in old
    )


def _positions(tree: Tree) -> dict[str, tuple[tuple[int, int], object]]:
    found: dict[str, tuple[tuple[int, int], object]] = {}
    for window in tree.root.children:
        x, y = window.bounds[:2] if window.bounds else (0, 0)
        for node in window.walk():
            corner = (node.bounds.x - x, node.bounds.y - y) if node.bounds else (0, 0)
            rows = tuple(child.name or child.key for child in node.children if child.role in ROWS)
            if State.SEEN in node.states:
                rows = (
                    (*(child.text for child in node.children), node.value or "")
                    if node.role in _SCROLLING
                    else ()
                )
            view = node.rows, node.outside, node.scrolled, node.first_shown, node.excerpt, rows
            found[node.key] = corner, view
    return found


def _by_place(tree: Tree) -> dict[str, Node]:
    """The nodes by a name for their place. A plain text goes by its rank in its parent."""
    places = {}
    stack = [tree.root]
    while stack:
        parent = stack.pop()
        texts = 0
        for node in parent.children:
            if {State.SEEN, State.OPAQUE} <= node.states:
                continue
            if is_plain_text(node):
                texts += 1
                places[f"{parent.key} text {texts}"] = node
            elif node.role is not Role.TOOLTIP:
                places[node.key] = node
                stack.append(node)
    return places


def _differ(old: Node, new: Node) -> bool:
    if State.LOADING in old.states:
        # An action may start a load, but it ends by itself.
        new = new.adding(State.LOADING)
    one, other = _content(old), _content(new)
    if one == other or not (old.doubts or new.doubts) or one[2:] != other[2:]:
        return one != other
    # The same text may have been misread in another way, as when a caret blinks in it.
    words = [f"{node.name} {node.value or ''}".split() for node in (old, new)]
    doubts = {*old.doubts, *new.doubts}
    pairs = itertools.zip_longest(*words, fillvalue="")
    return any(a != b and not (doubts & {a, b} and may_be(a, b, is_doubted=True)) for a, b in pairs)


def _content(node: Node) -> tuple[object, ...]:
    states = node.states - _PASSING
    if State.SEEN in node.states:
        # A highlight or a caret may make the same thing look like one of another kind.
        return node.name, node.value or "", states & _SEEN_SURELY
    if node.role is Role.MENU_ITEM:
        states -= {State.SELECTED}
    return node.role, node.name, node.value, states, node.rows and node.rows.total
