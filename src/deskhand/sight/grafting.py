"""Puts the nodes that were seen, or a mark for an unread region, into a window's own tree."""

from collections.abc import Iterable

from deskhand.drivers.base import Window
from deskhand.sight.regions import Region
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.lookalikes import shape
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role


def not_told(top: Node, seen: Node) -> Node:
    """A group of seen nodes, less those that a window's tree has already."""
    return seen._replace(children=tuple(node for node in seen.children if _adds_to(top, node)))


def _adds_to(top: Node, seen: Node) -> bool:
    """Whether a node says something that the tree has not, if only at the wrong place."""
    text = shape(seen.name or seen.value or "")
    is_told = any(text in {shape(told.name), shape(told.value or "")} for told in top.walk())
    return bool(seen.children or (text and not is_told))


def texts_moved(texts: Iterable[Node], corner: Point) -> list[Node]:
    """Some texts whose boxes counted from a corner, with their boxes on the screen."""
    return [text._replace(bounds=text.bounds and text.bounds.moved(*corner)) for text in texts]


def marker(region: Region, window: Window) -> Node:
    """The node of a region in which something is drawn that has not been read."""
    box, states = region.box.moved(*window.bounds.origin), frozenset({State.OPAQUE, State.SEEN})
    return Node(f"blind {window.handle} {region.box.origin}", Role.GROUP, states=states, bounds=box)


def grafted(top: Node, region: Region, window: Window, group: Node, *, is_unknown: bool) -> Node:
    """The window with a group's nodes in the innermost element that holds their region."""
    box, holder = region.box.moved(*window.bounds.origin), top
    while inner := next((c for c in holder.children if _can_hold(c, box)), None):
        holder = inner
    is_own = bool(holder.states & {State.OPAQUE, State.CANVAS})
    seen = (marker(region, window),) if is_unknown and not is_own else group.children
    states = holder.states | {State.OPAQUE} if is_unknown and is_own else holder.states
    if seen and is_own:
        states -= {State.OPAQUE}
    if seen:
        states |= group.states
    grown = holder._replace(children=holder.children + seen, states=states)
    return top.mapped(lambda node: grown if node.key == holder.key else node)


def _can_hold(node: Node, box: Rect) -> bool:
    is_holder = node.children or node.states & {State.OPAQUE, State.CANVAS}
    is_told = not node.states & {State.SEEN, State.POPUP}
    return bool(is_holder and is_told and node.bounds and node.bounds.overlap(box) == box)
