"""Scrolls without the pointer: by a named action, or by a scroll bar's value."""

import itertools

from deskhand.drivers.base import Direction
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import NOWHERE, Ref, as_ref, role_name
from deskhand.drivers.linux.atspi.scroll_bars import bar_of, values_of
from deskhand.drivers.linux.atspi.walk import VIEWS
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

_BOTTOM_RIGHT, _TOP_EDGE, _BOTTOM_EDGE, _ANYWHERE = 1, 2, 3, 6
_FOOTER_ROWS = 2
# A page keeps a little of the last one in view, as a person's Page Down does.
_PAGE = 0.9
_MOST_ACTIONS = 12
_MOST_PAGES = 1000


async def scroll(
    connection: AppConnection, element: AtspiElement, direction: Direction, pages: float
) -> bool:
    """Scroll the nearest thing that holds the element and can; False if there is no way."""
    for holder in element.lineage():
        if connection.toolkit.scrolls_by_action:
            if (index := await _action(connection, holder.ref, f"scroll{direction}")) is not None:
                return await _repeat(connection, holder.ref, index, pages)
        elif holder.role == "scroll pane" and holder.extents:
            if bar := await bar_of(connection, holder.ref, vertical=direction.is_vertical):
                block = "incrementblock" if direction.sign > 0 else "decrementblock"
                if (index := await _action(connection, bar, block)) is not None:
                    return await _repeat(connection, bar, index, pages)
                page = holder.extents.height if direction.is_vertical else holder.extents.width
                pixels = direction.sign * pages * page * _PAGE
                return connection.toolkit.scrolls_by_pixels and await _slide(
                    connection, bar, by=pixels
                )
    return False


async def reveal(connection: AppConnection, element: AtspiElement) -> bool:
    """Bring an element that is out of view into it; False if there is no way but the wheel."""
    if connection.toolkit.scrolls_by_action:
        if State.OFFSCREEN in element.marks:
            return await scroll_to(connection, element.ref)
        return await _clear_of_edges(connection, element)
    if row := next((e for e in list(element.lineage())[::-1] if e.is_unplaced), None):
        return await _reveal_unplaced(connection, row)
    if connection.toolkit.hides_far_widgets and not element.extents:
        return bool(await sweep(connection, element))
    # The bars of Qt's lists count in rows.
    if connection.toolkit.boxes_scroll_bars and not any(e.role in VIEWS for e in element.lineage()):
        return bool(await move_bars(connection, element))
    pane = next((e for e in element.lineage() if e.role == "scroll pane" and e.extents), None)
    if not (pane and pane.extents and element.extents and connection.toolkit.scrolls_by_pixels):
        return False
    cell = next((e for e in element.lineage() if e.cell), None)
    if cell and connection.toolkit.hides_far_cells:
        return await _reveal_cell(connection, pane, cell)
    moved = False
    for vertical in (True, False):
        distance = distance_into(pane.extents, element.extents, vertical=vertical)
        if distance and (bar := await bar_of(connection, pane.ref, vertical=vertical)):
            moved |= await _slide(connection, bar, by=distance)
    return moved


async def _clear_of_edges(connection: AppConnection, element: AtspiElement) -> bool:
    """Scroll a part of a page away from the top and the left, and a row also off its footer."""
    moved = await scroll_to(connection, element.ref, _BOTTOM_RIGHT)
    row = next((holder for holder in element.lineage() if holder.role == "table row"), None)
    if row and (table := row.parent):
        index = row.index + _FOOTER_ROWS
        later = table.ref.call("Accessible", "GetChildAtIndex", "i", index)
        if index < table.child_count - 1 and (ref := as_ref(await connection.one(later))):
            await scroll_to(connection, ref, _BOTTOM_EDGE)
        else:
            # The footer itself is always in view. This goes to the table's end, and no further.
            await scroll_to(connection, row.ref, _TOP_EDGE)
    return moved


async def _reveal_unplaced(connection: AppConnection, row: AtspiElement) -> bool:
    """Scroll to a row or an icon by its place in its list, if the whole list is known."""
    view = row.parent
    if not view or row.role == "page tab" or State.CLIPPED in view.marks:
        return False
    pane = next((e for e in row.lineage() if e.role == "scroll pane"), None)
    bar = pane and await bar_of(connection, pane.ref, vertical=True)
    return bool(bar and await _slide(connection, bar, to=row.index / max(view.child_count - 1, 1)))


async def _reveal_cell(connection: AppConnection, pane: AtspiElement, cell: AtspiElement) -> bool:
    """Scroll to a cell that has no place: by its numbers, or by its column's title, which has."""
    if not (cell.cell and cell.parent and pane.extents):
        return False
    (row, column), table, moved = cell.cell, cell.parent, False
    sizes = await connection.ask([table.ref.get("Table", name) for name in ("NRows", "NColumns")])
    last_row, last_column = (max((size or 1) - 1, 1) for size in sizes)
    if row >= 0 and (bar := await bar_of(connection, pane.ref, vertical=True)):
        moved = await _slide(connection, bar, to=row / last_row)
    if bar := await bar_of(connection, pane.ref, vertical=False):
        title = next((c.extents for c in table.children if c.cell == (-1, column)), None)
        if title and title.x > NOWHERE:
            distance = distance_into(pane.extents, title, vertical=False)
            return await _slide(connection, bar, by=distance)
        return await _slide(connection, bar, to=column / last_column)
    return moved


async def move_bars(connection: AppConnection, element: AtspiElement) -> list[tuple[Ref, float]]:
    """Scroll to an element, and give each bar with its old value. Here all count in pixels."""
    box, moved = element.extents, list[tuple[Ref, float]]()
    for holder in element.lineage():
        if not (box and (view := holder.extents)) or view.overlap(box) == box:
            continue
        for vertical in (True, False):
            is_out = distance_into(view, box, vertical=vertical)
            if is_out and (bar := await _bar_in(connection, holder, vertical=vertical)):
                low, value, high = await values_of(connection, bar)
                # The middle of the view is clear of its bars and of the shadows at its edges.
                distance = box.centre[vertical] - view.centre[vertical]
                shift = round(min(max(value + distance, low), high) - value)
                await connection.write(bar.set_number(value + shift))
                moved.append((bar, value))
                box = box.moved(0, -shift) if vertical else box.moved(-shift, 0)
    return moved


async def _bar_in(connection: AppConnection, holder: AtspiElement, *, vertical: bool) -> Ref | None:
    if holder.role == "scroll pane":
        return await bar_of(connection, holder.ref, vertical=vertical)
    if not connection.toolkit.boxes_scroll_bars:
        return None
    children = await connection.one(holder.ref.call("Accessible", "GetChildren")) or ()
    for child in map(Ref._make, children):
        inner = await connection.one(child.call("Accessible", "GetChildren")) or ()
        if len(inner) == 1:
            (bar,) = map(Ref._make, inner)
            calls = [bar.call("Accessible", "GetRole"), connection.extents(bar)]
            role, box = await connection.ask(calls)
            if role_name(role) == "scroll bar" and box and (box[3] > box[2]) == vertical:
                return bar
    return None


async def scroll_to(connection: AppConnection, ref: Ref, side: int = _ANYWHERE) -> bool:
    """Ask a page to bring one of its elements into view."""
    return await connection.write(ref.call("Component", "ScrollTo", "u", side))


async def sweep(connection: AppConnection, element: AtspiElement) -> list[tuple[Ref, float]]:
    """Page through its pane until an element has a place. Gives each bar with its old value."""
    pane = next((e for e in element.lineage() if e.role == "scroll pane" and e.extents), None)
    if not (pane and (view := pane.extents)):
        return []
    bars, stops, starts = [], [], []
    for vertical, page in ((True, view.height), (False, view.width)):
        if bar := await bar_of(connection, pane.ref, vertical=vertical):
            low, value, high = await values_of(connection, bar)
            bars.append((bar, vertical))
            stops.append([*range(int(low), int(high), int(page * _PAGE) or 1), high])
            starts.append((bar, value))
    for values in itertools.islice(itertools.product(*stops), _MOST_PAGES):
        for (bar, _), value in zip(bars, values, strict=True):
            await connection.write(bar.set_number(float(value)))
        box = await connection.one(connection.extents(element.ref))
        if box and box[0] > NOWHERE:
            for bar, vertical in bars:
                await _slide(connection, bar, by=distance_into(view, Rect(*box), vertical=vertical))
            return starts
    await set_bars(connection, starts)
    return []


async def set_bars(connection: AppConnection, values: list[tuple[Ref, float]]) -> None:
    for bar, value in values:
        await connection.write(bar.set_number(value))


def distance_into(view: Rect, box: Rect, *, vertical: bool) -> int:
    """How far a view must scroll to show a box, or at least its beginning."""
    near = box.y - view.y if vertical else box.x - view.x
    far = box.bottom - view.bottom if vertical else box.right - view.right
    return near if near < 0 else min(max(far, 0), near)


async def _slide(
    connection: AppConnection, bar: Ref, *, by: float = 0, to: float | None = None
) -> bool:
    """Move a bar by some pixels, or to a fraction of its way."""
    low, value, high = await values_of(connection, bar)
    value = value + by if to is None else low + (high - low) * to
    return await connection.write(bar.set_number(float(min(max(value, low), high))))


async def _action(connection: AppConnection, ref: Ref, wanted: str) -> int | None:
    count = min(await connection.one(ref.get("Action", "NActions")) or 0, _MOST_ACTIONS)
    names = await connection.ask([ref.call("Action", "GetName", "i", i) for i in range(count)])
    return next((i for i, name in enumerate(names) if name and name.lower() == wanted), None)


async def _repeat(connection: AppConnection, ref: Ref, index: int, pages: float) -> bool:
    if not pages.is_integer():
        return False
    results = [
        await connection.write(ref.call("Action", "DoAction", "i", index))
        for _ in range(int(pages))
    ]
    return any(results)
