"""Picks the children that are in view from a table or list too large to list."""

import itertools
import re
from collections.abc import Callable, Iterable

from deskhand.drivers.linux.atspi.connection import Call
from deskhand.drivers.linux.atspi.element import Element
from deskhand.drivers.linux.atspi.link import Link
from deskhand.drivers.linux.atspi.protocol import SCREEN_COORDINATES, Ref, as_ref, state_names
from deskhand.tree.addresses import address, parse_address
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Span, State

_ROW_HOLDERS = {"list", "list box", "table", "tree", "tree table", "layered pane"}
# Longer runs of children are searched, on the assumption that they go down the screen in order.
_MOST_ROWS_LISTED = 64
_MOST_LISTED = 500
MOST_CHILDREN = 3000
_PROBES = 8
_HIT_STEP_DOWN, _HIT_STEP_ACROSS = 8, 12
_SHEET_CELL = re.compile(r"[A-Z]+\d+")


async def children_in_view(link: Link, parent: Element, offscreen: bool) -> list[Element] | None:
    """The children worth a closer look, or None if the parent can simply be asked for all."""
    view = _view(parent)
    if "Table" in parent.interfaces and "manages descendants" in parent.states:
        return await _cells(link, parent, view, offscreen) if view else []
    count = parent.child_count
    most = _MOST_ROWS_LISTED if parent.role in _ROW_HOLDERS else _MOST_LISTED
    if count <= (MOST_CHILDREN if offscreen else most):
        return None

    def child_at(index: int) -> Call:
        return parent.ref.call("Accessible", "GetChildAtIndex", "i", index)

    found = view and not offscreen and await _search(link, parent, child_at, count, view)
    if found:
        parent.rows = Span(found.start, found.stop, count)
        # A header or a footer may stay put while the rest scrolls.
        indexes = sorted({0, 1, *found[:MOST_CHILDREN], count - 1})
    elif count <= MOST_CHILDREN:
        return None
    else:
        parent.marks.add(State.TRUNCATED)
        indexes = list(range(MOST_CHILDREN))
    refs = map(as_ref, await link.ask([child_at(index) for index in indexes]))
    return [parent.child(ref) for ref in refs if ref]


def _view(parent: Element) -> Rect | None:
    if not parent.extents or not parent.extents.area:
        return None
    return parent.extents.overlap(parent.clip) if parent.clip else parent.extents


async def _search(
    link: Link,
    parent: Element,
    ask_for: Callable[[int], Call],
    count: int,
    view: Rect,
    *,
    across: bool = False,
) -> range | None:
    """The indexes that lie within the view, by probing; None if they are not in screen order."""
    low, high = (view.x, view.right) if across else (view.y, view.bottom)
    spans: dict[int, tuple[int, int] | None] = {}
    gaps = [range(count)] if count else []
    while gaps:
        indexes = sorted({index for gap in gaps for index in _spread(gap)})
        refs = [as_ref(answer) for answer in await link.ask([ask_for(i) for i in indexes])]
        answers = iter(await link.ask([link.extents(ref) for ref in refs if ref]))
        for index, ref in zip(indexes, refs, strict=True):
            rect = Rect(*((ref and next(answers)) or (0, 0, 0, 0))).moved(*parent.shift)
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


async def _cells(link: Link, table: Element, view: Rect, offscreen: bool) -> list[Element]:
    """A table that manages its descendants may claim 2^31 children, so it is never listed."""
    sizes = await link.ask([table.ref.get("Table", name) for name in ("NRows", "NColumns")])
    height, width = (size or 0 for size in sizes)
    if width < 1:
        return []
    if table.parent and table.parent.role == "document spreadsheet":
        return await _sheet_cells(link, table, view, width)

    def cell_at(row: int, column: int) -> Call:
        return table.ref.call("Table", "GetAccessibleAt", "ii", row, column)

    columns: Iterable[int] = range(min(width, _MOST_ROWS_LISTED))
    if width > _MOST_ROWS_LISTED and height and not link.toolkit.hides_far_cells:
        found = await _search(link, table, lambda c: cell_at(0, c), width, view, across=True)
        columns = found or columns
    columns = list(columns)
    if len(columns) < width:
        table.outside = width - len(columns)
    rows: list[int]
    if offscreen:
        rows = list(range(min(height, MOST_CHILDREN // max(len(columns), 1))))
    elif link.toolkit.hides_far_cells:
        hits = await _hit(link, table, view, across=False)
        rows = sorted({row for row, _ in await _positions(link, table, hits, width)})
    else:
        found = await _search(link, table, lambda r: cell_at(r, columns[0]), height, view)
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
    for place, answer in zip(places, await link.ask(calls), strict=True):
        if ref := as_ref(answer):
            cells.append(table.child(ref))
            cells[-1].cell = place
    return cells


async def _sheet_cells(link: Link, sheet: Element, view: Rect, width: int) -> list[Element]:
    """The filled cells in view, and the one with the cursor. A hit test skips hidden rows."""
    sheet.marks.add(State.SHEET)
    down, across = [
        await _positions(link, sheet, await _hit(link, sheet, view, across=way), width)
        for way in (False, True)
    ]
    rows, columns = sorted({row for row, _ in down}), sorted({column for _, column in across})
    if not (rows and columns):
        return []
    sheet.description = f"showing {address(rows[0], columns[0])}:{address(rows[-1], columns[-1])}"
    sheet.rows = Span(rows[0], rows[-1] + 1, await link.one(sheet.ref.get("Table", "NRows")) or 0)
    places = [(row, column) for row in rows for column in columns]
    answers = await link.ask([sheet.ref.call("Table", "GetAccessibleAt", "ii", *p) for p in places])
    found = [(place, ref) for place, a in zip(places, answers, strict=True) if (ref := as_ref(a))]
    lengths = await link.ask([ref.get("Text", "CharacterCount") for _, ref in found])
    states = await link.ask([ref.call("Accessible", "GetState") for _, ref in found])
    cells = []
    for (place, ref), length, state in zip(found, lengths, states, strict=True):
        if length or "focused" in state_names(state):
            cell = sheet.child(ref)
            # The app makes a new object each time that it is asked for a cell.
            cell.key, cell.cell = f"{sheet.key} {address(*place)}", place
            cell.marks.add(State.SHEET)
            cells.append(cell)
    return cells


async def _hit(link: Link, table: Element, view: Rect, *, across: bool) -> list[Ref]:
    """The cells along the view's left or top edge."""
    view = view.moved(-table.shift.x, -table.shift.y)
    if across:
        points = [(x, view.y + 3) for x in range(view.x + 3, view.right, _HIT_STEP_ACROSS)]
    else:
        points = [(view.x + 3, y) for y in range(view.y + 3, view.bottom, _HIT_STEP_DOWN)]
    calls = [
        table.ref.call("Component", "GetAccessibleAtPoint", "iiu", *point, SCREEN_COORDINATES)
        for point in points
    ]
    return [ref for ref in dict.fromkeys(map(as_ref, await link.ask(calls))) if ref]


async def _positions(
    link: Link, table: Element, cells: list[Ref], width: int
) -> set[tuple[int, int]]:
    if State.SHEET in table.marks:
        # A sheet has more cells than an index can count.
        names = await link.ask([cell.get("Accessible", "Name") for cell in cells])
        found = (_SHEET_CELL.search(name or "") for name in names)
        return {place for match in found if match and (place := parse_address(match[0]))}
    indexes = await link.ask([cell.call("Accessible", "GetIndexInParent") for cell in cells])
    valid = [index for index in indexes if isinstance(index, int) and index >= 0]
    rows = await link.ask([table.ref.call("Table", "GetRowAtIndex", "i", i) for i in valid])
    pairs = zip(rows, valid, strict=True)
    return {(row, i % max(width, 1)) for row, i in pairs if isinstance(row, int) and row >= 0}
