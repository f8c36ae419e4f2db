"""The point at which an element is clicked."""

from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role


def click_point(node: Node) -> Point | None:
    """Its middle, unless another control may lie there. None if it has no place on the screen."""
    if node.role is Role.TABLE_ROW:
        # The middle of a row may be a check box or a button in it.
        texts = (cell for cell in node.children if cell.name and cell.bounds and not cell.can)
        node = next(texts, node)
    if not node.bounds or not node.bounds.area:
        return None
    if node.role is Role.SPIN_BUTTON:
        return node.bounds._replace(width=node.bounds.width // 3).centre
    return node.bounds.centre
