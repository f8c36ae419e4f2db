"""Finds the element at a position of the pointer."""

from deskhand.drivers.input_listener import EventPosition
from deskhand.record.timeline import TimedSnapshot
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CONTROLS, ROWS, WINDOWS, Role

TARGETS = CONTROLS | ROWS | {Role.TABLE_CELL}
_WIDEST_PADDING = (18, 8)
_LAYERS = WINDOWS | {Role.MENU}


def element_at(snapshot: TimedSnapshot, position: EventPosition) -> Node | None:
    """The control at the position, or failing that the innermost element."""
    tree = snapshot.tree
    under = [node for node in _reachable(snapshot, position) if _holds(node, position)]
    if not under:
        return None

    def rank(node: Node) -> tuple[int, bool, int, int]:
        lineage = [holder for holder in tree.lineage(node) if _holds(holder, position)]
        layers = sum(h.role in _LAYERS or State.MODAL in h.states for h in lineage)
        return layers, node.role in TARGETS, -(node.bounds.area if node.bounds else 0), len(lineage)

    return max(under, key=rank)


def control_near(snapshot: TimedSnapshot, position: EventPosition) -> Node | None:
    """The nearest control whose padding, which its bounds may leave out, can hold the position."""
    across, down = _WIDEST_PADDING

    def distance(node: Node) -> int:
        assert node.bounds
        box, (x, y) = node.bounds, position.point
        return max(box.x - x, x - box.right, 0) + 2 * max(box.y - y, y - box.bottom, 0)

    near = (
        node
        for node in _reachable(snapshot, position)
        if node.role in TARGETS and node.bounds
        if node.bounds.grown(across, across, down, down).holds(position.point)
    )
    return min(near, key=distance, default=None)


def is_on_popup(snapshot: TimedSnapshot, position: EventPosition) -> bool:
    """Whether the position lies in a popup's window."""
    return any(window.popup and window.bounds.holds(position.point) for window in snapshot.windows)


def is_cell(node: Node) -> bool:
    """Whether the node is a spreadsheet's cell."""
    return node.role is Role.TABLE_CELL and State.SHEET in node.states


def holder(tree: Tree, node: Node, *roles: Role) -> Node | None:
    """The node or its nearest ancestor that has one of the roles."""
    return next((outer for outer in tree.lineage(node) if outer.role in roles), None)


def _reachable(snapshot: TimedSnapshot, position: EventPosition) -> list[Node]:
    """The nodes of the window or popups that took the event."""
    tree = snapshot.tree
    if is_on_popup(snapshot, position):
        return [node for popup in tree.having(State.POPUP) for node in popup.walk()]
    # While a menu holds the pointer, a click anywhere goes to the menu's window.
    tops = [top for top in tree.root.children if top.window and _holds(top, position)]
    top = snapshot.top(position.window) or next(iter(tops), None)
    return list(top.walk()) if top else []


def _holds(node: Node, position: EventPosition) -> bool:
    return bool(node.bounds and node.bounds.holds(position.point)) and node.role is not Role.TOOLTIP
