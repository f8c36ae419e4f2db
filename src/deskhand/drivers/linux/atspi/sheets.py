"""Reads the part of a spreadsheet that is in view, or that is used."""

from collections.abc import Sequence

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.hit_test import edge_points, hit
from deskhand.drivers.linux.atspi.protocol import Ref, as_ref, state_names
from deskhand.tree.addresses import CellRange, address, parse_address
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Span, State

_CELLS_AT_ONCE = 100
_EMPTY_ROWS, _EMPTY_COLUMNS = 50, 20


async def sheet_cells(
    connection: AppConnection, sheet: AtspiElement, view: Rect
) -> list[AtspiElement]:
    """The filled cells in view, and the one with the cursor."""
    sheet.marks.add(State.SHEET)
    rows, columns = [
        await _lines_in_view(connection, sheet, view, across=way) for way in (False, True)
    ]
    if not (rows and columns):
        return []
    sheet.cells = CellRange((rows[0], columns[0]), (rows[-1], columns[-1]))
    sheet.rows = Span(
        rows[0], rows[-1] + 1, await connection.one(sheet.ref.get("Table", "NRows")) or 0
    )
    found = await _cells_at(connection, sheet, rows, columns)
    cursor = await _first_focused(connection, [ref for _, ref, _ in found])
    return [_cell(sheet, place, ref) for place, ref, length in found if length or ref == cursor]


async def used_cells(
    connection: AppConnection, sheet: AtspiElement, most: int
) -> list[AtspiElement]:
    """The filled cells from A1 as far as a wide gap. No call tells how much of a sheet is used."""
    sheet.marks.add(State.SHEET)
    cells: list[AtspiElement] = []
    top = width = 0
    while True:
        rows, before, left = range(top, top + _EMPTY_ROWS), len(cells), 0
        # Only the first rows are searched far to the right. The rest are when they grow.
        while left < (right := width + (1 if top else _EMPTY_COLUMNS)):
            for place, ref, length in await _cells_at(connection, sheet, rows, range(left, right)):
                if length:
                    cells.append(_cell(sheet, place, ref))
                    width = max(width, place[1] + 1)
            left = right
        top = rows.stop
        if len(cells) == before:
            break
        if top * width > most:
            sheet.marks.add(State.TRUNCATED)
            break
    sheet.cells = CellRange((0, 0), (top - 1, width))
    return sorted(cells, key=lambda cell: cell.cell or (0, 0))


async def _cells_at(
    connection: AppConnection, sheet: AtspiElement, rows: Sequence[int], columns: Sequence[int]
) -> list[tuple[tuple[int, int], Ref, int]]:
    """The place, the object and the length of the text of each cell of a block."""
    places = [(row, column) for row in rows for column in columns]
    answers = await connection.ask(
        [sheet.ref.call("Table", "GetAccessibleAt", "ii", *p) for p in places]
    )
    found = [(place, ref) for place, a in zip(places, answers, strict=True) if (ref := as_ref(a))]
    lengths = await connection.ask([ref.get("Text", "CharacterCount") for _, ref in found])
    return [(*cell, length or 0) for cell, length in zip(found, lengths, strict=True)]


def _cell(sheet: AtspiElement, place: tuple[int, int], ref: Ref) -> AtspiElement:
    cell = sheet.child(ref)
    # The app makes a new object each time that it is asked for a cell.
    cell.key, cell.cell = f"{sheet.key} {address(*place)}", place
    cell.marks.add(State.SHEET)
    return cell


async def _lines_in_view(
    connection: AppConnection, sheet: AtspiElement, view: Rect, *, across: bool
) -> list[int]:
    """The sheet's rows or columns in view. Cells go by name, as an index cannot count them all."""

    async def lines_at(points: list[Point]) -> list[int]:
        cells = await hit(connection, sheet, points)
        names = await connection.ask([cell.get("Accessible", "Name") for cell in cells])
        places = (parse_address(word) for name in names for word in (name or "").split())
        return sorted({place[across] for place in places if place})

    points = edge_points(view, across=across)
    ends = await lines_at([points[0], points[-1]])
    if ends and ends[-1] - ends[0] < len(points):
        return list(range(ends[0], ends[-1] + 1))
    # More lie between the ends than could be drawn there: some are hidden or filtered out.
    return await lines_at(points)


async def _first_focused(connection: AppConnection, cells: list[Ref]) -> Ref | None:
    for start in range(0, len(cells), _CELLS_AT_ONCE):
        some = cells[start : start + _CELLS_AT_ONCE]
        states = await connection.ask([cell.call("Accessible", "GetState") for cell in some])
        for cell, state in zip(some, states, strict=True):
            if "focused" in state_names(state):
                return cell
    return None
