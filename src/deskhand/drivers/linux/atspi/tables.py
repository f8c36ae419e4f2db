"""Picks the children that are in view from a table or list too large to list."""

import itertools
from collections.abc import Callable, Iterable

from deskhand.drivers.base import Extent
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.connection import MethodCall
from deskhand.drivers.linux.atspi.element import SLIVER, AtspiElement
from deskhand.drivers.linux.atspi.hit_test import edge_points, hit
from deskhand.drivers.linux.atspi.protocol import NOWHERE, Ref, as_ref
from deskhand.drivers.linux.atspi.sheets import sheet_cells, used_cells
from deskhand.drivers.linux.atspi.table_body import body_of
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Span, State

_ROW_HOLDERS = {"list", "list box", "table", "tree", "tree table", "layered pane"}
# Longer runs of children are searched, on the assumption that they go down the screen in order.
_MOST_ROWS_LISTED = 64
_MOST_LISTED = 500
MOST_CHILDREN = 3000
MOST_IN_ALL = 200_000
"""The most objects in a read of the whole."""
_ROWS_AROUND = 200
_PROBES = 8
# 18 or 20 pixels, by the theme.
_EXPANDER = 18


async def children_in_view(
    connection: AppConnection, parent: AtspiElement, extent: Extent
) -> list[AtspiElement] | None:
    """The children worth a closer look, or None if the parent can simply be asked for all."""
    view, offscreen = _view(parent), extent.offscreen
    if "Table" in parent.interfaces and "manages descendants" in parent.states:
        return await _cells(connection, parent, view, extent) if view else []
    count = parent.child_count
    most = _MOST_ROWS_LISTED if parent.role in _ROW_HOLDERS else _MOST_LISTED
    if count <= (MOST_IN_ALL if extent.whole else MOST_CHILDREN if offscreen else most):
        return None

    def child_at(index: int) -> MethodCall:
        return parent.ref.call("Accessible", "GetChildAtIndex", "i", index)

    found = (
        await _search(connection, parent, child_at, count, view) if view and not offscreen else None
    )
    if found:
        parent.rows = Span(found.start, found.stop, count)
        parent.marks |= {State.TRUNCATED} if len(found) > MOST_CHILDREN else set()
        # A header or a footer may stay put while the rest scrolls.
        indexes = sorted({0, 1, *found[:MOST_CHILDREN], count - 1})
    elif count <= MOST_CHILDREN:
        return None
    elif extent.around:
        near = _rows_around(extent.around, count, _ROWS_AROUND)
        parent.rows, indexes = Span(near.start, near.stop, count), list(near)
    else:
        parent.marks.add(State.TRUNCATED)
        indexes = list(range(MOST_CHILDREN))
    refs = map(as_ref, await connection.ask([child_at(index) for index in indexes]))
    return [parent.child(ref, index) for index, ref in zip(indexes, refs, strict=True) if ref]


def _rows_around(row: int, count: int, most: int) -> range:
    start = max(min((row if row >= 0 else count) - most // 2, count - most), 0)
    return range(start, min(start + most, count))


def _view(parent: AtspiElement) -> Rect | None:
    if not parent.extents or not parent.extents.area:
        return None
    return parent.extents.overlap(parent.clip) if parent.clip else parent.extents


async def _search(
    connection: AppConnection,
    parent: AtspiElement,
    ask_for: Callable[[int], MethodCall],
    count: int,
    view: Rect,
    *,
    across: bool = False,
) -> range | None:
    """The indexes that lie within the view, by probing; None if they are not in screen order."""
    low, high = (view.x, view.right) if across else (view.y, view.bottom)
    low, high = low + SLIVER - 1, high - SLIVER + 1
    spans: dict[int, tuple[int, int] | None] = {}
    start, stop, gaps = 0, count, [range(count)] if count else []
    while gaps:
        indexes = sorted({index for gap in gaps for index in _spread(gap)})
        refs = [as_ref(answer) for answer in await connection.ask([ask_for(i) for i in indexes])]
        answers = iter(await connection.ask([connection.extents(ref) for ref in refs if ref]))
        for index, ref in zip(indexes, refs, strict=True):
            extents = next(answers) if ref else None
            rect = Rect(*(extents or (0, 0, 0, 0))).moved(*parent.shift)
            span = (rect.x, rect.right) if across else (rect.y, rect.bottom)
            spans[index] = span if rect.area else None
        placed = {index: span for index, span in sorted(spans.items()) if span}
        start = max((i + 1 for i, span in placed.items() if span[1] <= low), default=0)
        stop = min((i for i, span in placed.items() if span[0] >= high), default=count)
        if start > stop or not placed or len(spans) > MOST_CHILDREN:
            return None
        inside = [index for index in placed if start <= index < stop]
        edges = (
            [range(start, inside[0]), range(inside[-1], stop)] if inside else [range(start, stop)]
        )
        gaps = [gap for edge in edges if (gap := _unprobed(edge, spans))]
    return range(start, stop)


def _unprobed(indexes: range, probed: Iterable[int]) -> range:
    """The longest stretch of `indexes` that has not been probed."""
    fences = sorted({indexes.start - 1, indexes.stop, *(i for i in probed if i in indexes)})
    return max((range(a + 1, b) for a, b in itertools.pairwise(fences)), key=len)


def _spread(gap: range) -> set[int]:
    return {gap[(len(gap) - 1) * step // _PROBES] for step in range(_PROBES + 1)}


async def _cells(
    connection: AppConnection, table: AtspiElement, view: Rect, extent: Extent
) -> list[AtspiElement]:
    """The cells in view of a table that may claim 2^31 children, and so is never listed."""
    sizes = await connection.ask([table.ref.get("Table", name) for name in ("NRows", "NColumns")])
    height, width = (size or 0 for size in sizes)
    if width < 1:
        return []
    if table.parent and table.parent.role == "document spreadsheet":
        if extent.whole:
            return await used_cells(connection, table, MOST_IN_ALL)
        return await sheet_cells(connection, table, view)
    view = table.body = await body_of(connection, table, view, height, width)

    def cell_at(row: int, column: int) -> MethodCall:
        return table.ref.call("Table", "GetAccessibleAt", "ii", row, column)

    columns: Iterable[int] = range(min(width, _MOST_ROWS_LISTED))
    if width > _MOST_ROWS_LISTED and height and not connection.toolkit.hides_far_cells:
        found = await _search(connection, table, lambda c: cell_at(0, c), width, view, across=True)
        columns = found or columns
    columns = list(columns)
    table.far_columns = dict.fromkeys(set(range(width)).difference(columns))
    rows: list[int]
    if extent.offscreen:
        most = (MOST_IN_ALL if extent.whole else MOST_CHILDREN) // max(len(columns), 1)
        is_sought = extent.around and height > most
        rows = list(_rows_around(extent.around, height, _ROWS_AROUND if is_sought else most))
    elif connection.toolkit.hides_far_cells:
        rows = await _rows_of(
            connection, table, await hit(connection, table, edge_points(view, across=False))
        )
    else:
        found = await _search(connection, table, lambda r: cell_at(r, columns[0]), height, view)
        rows = list(found or range(min(height, _MOST_ROWS_LISTED)))
    if rows and len(rows) < height:
        table.rows = Span(rows[0], rows[-1] + 1, height)
    places = [(-1, c) for c in columns if table.role != "list"]
    places += [(row, column) for row in rows for column in columns]
    calls = [
        cell_at(r, c) if r >= 0 else table.ref.call("Table", "GetColumnHeader", "i", c)
        for r, c in places
    ]
    cells = []
    for place, answer in zip(places, await connection.ask(calls), strict=True):
        if ref := as_ref(answer):
            cells.append(table.child(ref))
            cells[-1].cell = place
    return cells


async def _rows_of(connection: AppConnection, table: AtspiElement, cells: list[Ref]) -> list[int]:
    indexes = await connection.ask([cell.call("Accessible", "GetIndexInParent") for cell in cells])
    valid = [index for index in indexes if isinstance(index, int) and index >= 0]
    rows = await connection.ask([table.ref.call("Table", "GetRowAtIndex", "i", i) for i in valid])
    return sorted({row for row in rows if isinstance(row, int) and row >= 0})


def samples_of_columns(
    cells: list[AtspiElement], is_drawn: Callable[[AtspiElement], bool]
) -> set[AtspiElement]:
    """The first row that shows of each table, whole. Its boxes tell of the columns out of view."""
    tops: dict[AtspiElement | None, int] = {}
    for cell in cells:
        if cell.cell and cell.cell[0] >= 0 and is_drawn(cell):
            tops.setdefault(cell.parent, cell.cell[0])
    return {cell for cell in cells if cell.cell and cell.cell[0] == tops.get(cell.parent)}


def settle_far_columns(table: AtspiElement) -> None:
    """Keep only the columns of which no cell is in view, and find whether one comes first."""
    shown = {cell.cell[1]: cell.extents for cell in table.children if cell.cell and cell.extents}
    table.far_columns = {c: box for c, box in table.far_columns.items() if c not in shown}

    def comes_first(column: int, box: Rect | None) -> bool:
        if box and box.x > NOWHERE and table.drawn_columns:
            return (box.x < min(other.x for other in shown.values())) != table.is_mirrored
        return column < max(shown)

    table.is_scrolled_sideways = bool(shown) and any(
        itertools.starmap(comes_first, table.far_columns.items())
    )


def mend_expander_column(tree: AtspiElement) -> None:
    """Move back the cells of a GTK 3 tree's expander column. They leave room for it twice."""
    edge = tree.extents.x if tree.extents else 0
    for _, row in itertools.groupby(tree.children, lambda cell: cell.cell and cell.cell[0]):
        left = edge
        for cell in row:
            if box := cell.extents:
                if cell.role == "table cell" and box.x - left >= _EXPANDER:
                    cell.extents = box.grown(_EXPANDER, 0, 0, 0)
                    for part in cell.children:
                        part.extents = part.extents and part.extents.moved(-_EXPANDER, 0)
                left = box.right
