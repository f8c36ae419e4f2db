"""Finds the rows of a page's table whose cells stick to its edge. The row itself scrolls away."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import as_ref, state_names
from deskhand.tree.geometry import Rect


async def show_sticky_rows(connection: AppConnection, level: list[AtspiElement]) -> None:
    """Give a table's first and last row the place of its cells, if only those are showing."""
    rows = [row for row in level if row.role == "table row" and _is_an_end_out_of_view(row)]
    if not rows:
        return
    calls = [row.ref.call("Accessible", "GetChildAtIndex", "i", 0) for row in rows]
    cells = map(as_ref, await connection.ask(calls))
    for row, cell in zip(rows, cells, strict=True):
        if cell and row.extents:
            asked = [cell.call("Accessible", "GetState"), connection.extents(cell)]
            states, box = await connection.ask(asked)
            if box and "showing" in state_names(states):
                row.states |= {"showing"}
                row.extents = row.extents._replace(y=Rect(*box).moved(*row.shift).y)


def _is_an_end_out_of_view(row: AtspiElement) -> bool:
    table = row.parent
    if not table or "showing" in row.states or "showing" not in table.states:
        return False
    return row.index in {0, table.child_count - 1}
