"""Finds the part of a table in which its cells show: not under its titles or its scroll bars.

Qt and GTK 3 call a cell showing as long as it is within the whole table's box.
"""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import as_ref, state_names
from deskhand.tree.geometry import Rect

_SCROLL_BAR = 14


async def body_of(
    connection: AppConnection, table: AtspiElement, view: Rect, height: int, width: int
) -> Rect:
    """The box of a table's cells, within the part of it that is in view.

    It also notes how high a Qt table's rows are together.
    """
    frame = table.extents
    is_list = table.role == "list"
    if not (frame and height) or (is_list and not connection.toolkit.hides_table_bars):
        return view
    calls = [table.ref.call("Table", "GetColumnHeader", "i", 0)]
    if connection.toolkit.hides_table_bars:
        calls.append(table.ref.call("Table", "GetRowHeader", "i", 0))
        corners = ((0, 0), (0, width - 1), (height - 1, 0))
        calls += (table.ref.call("Table", "GetAccessibleAt", "ii", *place) for place in corners)
    refs = [as_ref(answer) for answer in await connection.ask(calls)]
    asked = [
        c for r in refs if r for c in (connection.extents(r), r.call("Accessible", "GetState"))
    ]
    answers = iter(await connection.ask(asked))
    boxes = []
    for number, ref in enumerate(refs):
        box, states = (next(answers), state_names(next(answers))) if ref else (None, frozenset())
        is_drawn = box and (number > 1 or "visible" in states)
        boxes.append(Rect(*box).moved(*table.shift) if box and is_drawn else None)
    if len(boxes) > 2 and (first := boxes[2]) and (last := boxes[-1]) and first.area * last.area:
        table.rows_height = last.bottom - first.y
    return view if is_list else _inside(frame, *boxes).overlap(view) or view


def _inside(
    frame: Rect, title: Rect | None, row_title: Rect | None = None, *corners: Rect | None
) -> Rect:
    """What is left of a table's box by its titles, and by the bars that far cells must bring."""
    body = frame
    if title and frame.y <= title.y < frame.bottom:
        body = body.grown(0, 0, frame.y - title.bottom, 0)
    cells = [cell for cell in corners if cell and cell.area]
    is_mirrored = bool(row_title and row_title.x > frame.centre.x)
    if row_title and frame.x <= row_title.x < frame.right:
        left, right = frame.x - row_title.right, row_title.x - frame.right
        body = body.grown(0, right, 0, 0) if is_mirrored else body.grown(left, 0, 0, 0)
    is_tall = any(cell.y < body.y - 1 or cell.bottom > body.bottom for cell in cells)
    if is_tall and not row_title and len(cells) > 1:
        is_mirrored = cells[1].x < cells[0].x
    if is_tall:
        body = body.grown(*((-_SCROLL_BAR, 0) if is_mirrored else (0, -_SCROLL_BAR)), 0, 0)
    is_wide = any(cell.x < body.x - 1 or cell.right > body.right for cell in cells)
    return body.grown(0, 0, 0, -_SCROLL_BAR) if is_wide else body
