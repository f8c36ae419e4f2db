"""Finds a table's cells by asking what is drawn at points along its edge."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import SCREEN_COORDINATES, Ref, as_ref
from deskhand.tree.geometry import Point, Rect

# Less than any row is high, or any column wide.
_STEP = 8
_INSET = 3


def edge_points(view: Rect, *, across: bool) -> list[Point]:
    """Points along a view's top edge, or down its left one, from end to end."""
    x, y = view.x + _INSET, view.y + _INSET
    if across:
        return [Point(n, y) for n in (*range(x, view.right, _STEP), view.right - _INSET)]
    return [Point(x, n) for n in (*range(y, view.bottom, _STEP), view.bottom - _INSET)]


async def hit(connection: AppConnection, table: AtspiElement, points: list[Point]) -> list[Ref]:
    """The distinct objects that are drawn at the points."""
    raw = ((x - table.shift.x, y - table.shift.y, SCREEN_COORDINATES) for x, y in points)
    calls = [table.ref.call("Component", "GetAccessibleAtPoint", "iiu", *point) for point in raw]
    return [ref for ref in dict.fromkeys(map(as_ref, await connection.ask(calls))) if ref]
