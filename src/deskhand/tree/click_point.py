"""The point at which an element is clicked."""

from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import FIELDS, ROWS, TOGGLES, Role

_INSET = 6


def click_point(node: Node) -> Point | None:
    """Its middle, unless another control may lie there. None if it has no place on the screen."""
    if node.role is Role.TABLE_ROW:
        # The middle of a row may be a check box or a button in it.
        texts = (c for c in node.children if c.name and c.bounds and c.can <= {Verb.SELECT})
        node = next(texts, node)
    if not node.bounds or not node.bounds.area:
        return None
    inner = (n for child in node.children for n in child.walk() if n.role in ROWS)
    if (
        State.EXPANDED in node.states
        and node.role in ROWS
        and (top := min((n.bounds.y for n in inner if n.bounds), default=0))
    ):
        # In a page, the box of an open branch holds those of its items too.
        if node.bounds.y < top < node.bounds.bottom:
            return node.bounds._replace(height=top - node.bounds.y).centre
    if State.SEEN in node.states and node.role is not Role.SPIN_BUTTON:
        box = node.bounds
        if node.role in TOGGLES:
            return Point(box.x + min(_INSET, box.width // 2), box.centre.y)
        # A click after its text leaves the caret at the end, and a drop-down's arrow is there.
        if node.role in FIELDS and State.TERMINAL not in node.states:
            return Point(box.right - _INSET, max(box.bottom - _INSET * 2, box.centre.y))
    if node.role is Role.SPIN_BUTTON:
        return node.bounds._replace(width=node.bounds.width // 3).centre
    return node.bounds.centre
