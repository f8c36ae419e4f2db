"""Finds the rows that a GTK 4 list leaves out of its children, as libadwaita's spin rows are.

Such a row still answers for the points in it, and names the list as its parent.
"""

import itertools
from collections.abc import Awaitable, Callable

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import WINDOW_COORDINATES, as_ref

_LOWEST_ROW = 24
_DEEPEST = 8
LookUp = Callable[[list[AtspiElement]], Awaitable[object]]


async def with_unlisted_rows(
    connection: AppConnection,
    parents: list[AtspiElement],
    found: list[AtspiElement],
    look_up: LookUp,
) -> list[AtspiElement]:
    """The children that were found, and the rows that fill the gaps between those of a list."""
    for parent in parents:
        if parent.role != "list" or not parent.extents:
            continue
        rows = [child for child in found if child.parent is parent]
        listed = len(rows)
        for top, bottom in _gaps(parent, rows):
            while bottom - top >= _LOWEST_ROW and (row := await _row_at(connection, parent, top)):
                await look_up([row])
                is_new = all(row.ref != other.ref for other in rows)
                if not (is_new and row.role == "invalid" and row.extents):
                    break
                # It repeats the text of the field in it.
                row.role, row.interfaces = "panel", row.interfaces - {"Text", "EditableText"}
                rows.append(row)
                top = max(row.extents.bottom, top + _LOWEST_ROW)
        if len(rows) > listed:
            rows.sort(key=lambda row: row.extents.y if row.extents else 0)
            found = [child for child in found if child.parent is not parent] + rows
    return found


def _gaps(parent: AtspiElement, rows: list[AtspiElement]) -> list[tuple[int, int]]:
    """The top and bottom of each stretch of a list that no row takes up."""
    assert parent.extents
    boxes = sorted((row.extents for row in rows if row.extents), key=lambda box: box.y)
    edges = [parent.extents.y, *(y for box in boxes for y in (box.y, box.bottom))]
    pairs = itertools.pairwise([*edges, parent.extents.bottom])
    return list(itertools.islice(pairs, 0, None, 2))


async def _row_at(connection: AppConnection, parent: AtspiElement, top: int) -> AtspiElement | None:
    assert parent.extents
    x, y = parent.extents.centre.x - parent.shift.x, top + _LOWEST_ROW // 2 - parent.shift.y
    asked = parent.ref.call("Component", "GetAccessibleAtPoint", "iiu", x, y, WINDOW_COORDINATES)
    ref = as_ref(await connection.one(asked))
    for _ in range(_DEEPEST):
        if not ref or ref == parent.ref:
            break
        holder = as_ref(await connection.one(ref.get("Accessible", "Parent")))
        if holder == parent.ref:
            return parent.child(ref)
        ref = holder
    return None
