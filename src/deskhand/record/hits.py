"""Which element lay under the pointer."""

from deskhand.drivers.witness import Spot
from deskhand.record.sights import Sight
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CONTROLS, ROWS, WINDOWS, Role

TARGETS = CONTROLS | ROWS | {Role.TABLE_CELL}
_LAYERS = WINDOWS | {Role.MENU}


def element_at(sight: Sight, spot: Spot) -> Node | None:
    """The control there, or failing that the innermost element."""
    tree = sight.tree
    under = [node for node in _reachable(sight, spot) if _holds(node, spot)]
    if not under:
        return None

    def rank(node: Node) -> tuple[int, bool, int, int]:
        lineage = [holder for holder in tree.lineage(node) if _holds(holder, spot)]
        layers = sum(h.role in _LAYERS or State.MODAL in h.states for h in lineage)
        return layers, node.role in TARGETS, -(node.bounds.area if node.bounds else 0), len(lineage)

    return max(under, key=rank)


def control_near(sight: Sight, spot: Spot, margin: tuple[int, int]) -> Node | None:
    """The nearest control that is within the margin of the position, across and down."""
    across, down = margin

    def distance(node: Node) -> int:
        assert node.bounds
        box, (x, y) = node.bounds, spot.point
        return max(box.x - x, x - box.right, 0) + 2 * max(box.y - y, y - box.bottom, 0)

    near = (
        node
        for node in _reachable(sight, spot)
        if node.role in TARGETS and node.bounds
        if node.bounds.grown(across, across, down, down).holds(spot.point)
    )
    return min(near, key=distance, default=None)


def is_on_popup(sight: Sight, spot: Spot) -> bool:
    return any(window.popup and window.bounds.holds(spot.point) for window in sight.windows)


def is_cell(node: Node) -> bool:
    return node.role is Role.TABLE_CELL and State.SHEET in node.states


def holder(tree: Tree, node: Node, *roles: Role) -> Node | None:
    return next((outer for outer in tree.lineage(node) if outer.role in roles), None)


def _reachable(sight: Sight, spot: Spot) -> list[Node]:
    tree = sight.tree
    if is_on_popup(sight, spot):
        return [node for popup in tree.having(State.POPUP) for node in popup.walk()]
    # While a menu holds the pointer, a click anywhere goes to the menu's window.
    tops = [top for top in tree.root.children if top.window and _holds(top, spot)]
    top = sight.top(spot.window) or next(iter(tops), None)
    return list(top.walk()) if top else []


def _holds(node: Node, spot: Spot) -> bool:
    return bool(node.bounds and node.bounds.holds(spot.point)) and node.role is not Role.TOOLTIP
