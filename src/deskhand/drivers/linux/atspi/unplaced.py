"""Tells GTK's rows, icons and tabs that are scrolled away. They have no place, or a stale one."""

import itertools

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import NOWHERE, WINDOW_COORDINATES
from deskhand.drivers.linux.atspi.scroll_bars import bar_of, positions_in, values_of
from deskhand.tree.nodes import State

_MOST_ROW_WIDGETS = 200
"""How many of a list's rows GTK 4 makes widgets for."""
_SHARED_EDGE = 2
_ROWS = {"list item", "table row", "table cell"}


def is_icon_view(element: AtspiElement) -> bool:
    is_scrolled = element.parent and element.parent.role == "scroll pane"
    return bool(is_scrolled and element.role == "layered pane")


def is_list_view(element: AtspiElement) -> bool:
    """Whether it is a GTK 4 list that scrolls by itself, and draws only the rows in view."""
    is_scrolled = element.parent and element.parent.role in {"scroll pane", "tree table", "table"}
    return bool(is_scrolled and element.role in {"list", "table"} and element.child_count)


async def place_icons(connection: AppConnection, level: list[AtspiElement]) -> None:
    """Correct the boxes of the icons in GTK 3's own view, which leave out its scrolling."""
    for view, group in itertools.groupby(level, lambda element: element.parent):
        if not (view and view.parent and is_icon_view(view) and (frame := view.extents)):
            continue
        icons = {e: e.extents for e in group if e.extents and "showing" in e.states}
        across, down = await positions_in(connection, view.parent.ref)
        moved = {icon: box.moved(-across, -down) for icon, box in icons.items()}
        # A file manager's own view has the same roles, and gives true boxes.
        is_true = any(box.x < frame.x or box.y < frame.y for box in icons.values())
        if not is_true and all(frame.grown(*[_SHARED_EDGE] * 4).overlap(b) for b in moved.values()):
            for icon, box in moved.items():
                icon.extents = box


def mark_far_icons_and_tabs(level: list[AtspiElement]) -> None:
    """Mark those of GTK 3. A notebook that draws none of its tabs has none out of view."""
    for parent, group in itertools.groupby(level, lambda element: element.parent):
        if parent and (parent.role == "page tab list" or is_icon_view(parent)):
            own = [element for element in group if element.role in {"page tab", "icon"}]
            far = [element for element in own if element.extents and element.extents.x < NOWHERE]
            for element in far if len(far) < len(own) else ():
                element.is_unplaced, element.child_count = True, 0


async def with_far_rows_marked(
    connection: AppConnection, level: list[AtspiElement]
) -> list[AtspiElement]:
    """A level of GTK 4's tree, less the rows that a list box has filtered out.

    A row that is no longer drawn keeps its last box. In a list view it is only scrolled away.
    """
    filtered = set()
    for view, group in itertools.groupby(level, lambda element: element.parent):
        rows = [row for row in group if row.role in _ROWS]
        if not (view and rows and view.role in {"list", "table"}):
            continue
        undrawn = set(rows) - await _drawn(connection, rows)
        if not is_list_view(view):
            filtered |= {row for row in undrawn if row.extents and row.extents.area}
            continue
        for row in undrawn:
            row.is_unplaced = True
        if view.child_count >= _MOST_ROW_WIDGETS or (
            not undrawn and await _goes_on(connection, view, rows)
        ):
            view.marks.add(State.CLIPPED)
    return [element for element in level if element not in filtered]


async def _goes_on(connection: AppConnection, view: AtspiElement, rows: list[AtspiElement]) -> bool:
    """Whether it scrolls further than its rows reach. GTK 4.18 lists only those in view."""
    pane = next((holder for holder in view.lineage() if holder.role == "scroll pane"), None)
    if not (pane and view.extents and (bar := await bar_of(connection, pane.ref, vertical=True))):
        return False
    *_, height = await values_of(connection, bar)
    boxes = [row.extents for row in rows if row.extents]
    return height - view.extents.union(*boxes).height > boxes[0].height / 2


async def _drawn(connection: AppConnection, rows: list[AtspiElement]) -> set[AtspiElement]:
    """The rows that have a box, and that hold its centre where a box may be stale."""
    placed = {r: r.extents.moved(-r.shift.x, -r.shift.y) for r in rows if r.extents}
    placed = {row: box for row, box in placed.items() if box.area}
    if not connection.toolkit.keeps_stale_rows:
        return set(placed)
    calls = [
        row.ref.call("Component", "Contains", "iiu", *box.centre, WINDOW_COORDINATES)
        for row, box in placed.items()
    ]
    answers = await connection.ask(calls)
    return {row for row, answer in zip(placed, answers, strict=True) if answer is not False}
