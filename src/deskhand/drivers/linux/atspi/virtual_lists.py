"""Tells the lists of a page that hold only the rows near the view, and leave room for the rest."""

import statistics

from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

_FEWEST_ROWS, _LEAST_ROOM, _FILLED = 3, 100, 0.8
_COLLECTIONS = {"table", "tree", "tree table", "list", "list box"}


def mark_virtual_lists(page: AtspiElement) -> None:
    """Mark each such list in a page as one that tells only of a part."""
    for holder in page.walk():
        if holder.parent and holder is not page and len(holder.children) >= _FEWEST_ROWS:
            above, below = _rows_left_out(holder)
            if above or below:
                # The rows of a table may lie in a plain box inside it.
                owner = holder.parent if holder.parent.role in _COLLECTIONS else holder
                outside = holder.rows.total - len(holder.children) if holder.rows else 0
                outside, holder.outside, holder.rows = outside + holder.outside, 0, None
                owner.outside += outside
                owner.scrolled = owner.scrolled or holder.scrolled or above
                owner.marks.add(State.CLIPPED)


def _rows_left_out(holder: AtspiElement) -> tuple[bool, bool]:
    """Whether its rows fill its view, and have blank room beyond them above, and below."""
    box, roles = holder.extents, {child.role for child in holder.children}
    if not box or len(roles) > 2 or not (view := _view_of(holder, box)):
        return False, False
    worded = (c for c in holder.children if any(part.name or part.text for part in c.walk()))
    rows = [c.extents for c in worded if c.extents and c.extents.area] + holder.outside_boxes
    if len(rows) < _FEWEST_ROWS or (filled := rows[0].union(*rows)).height < view.height * _FILLED:
        return False, False
    room = max(statistics.median(row.height for row in rows) * _FEWEST_ROWS, _LEAST_ROOM)
    return filled.y - box.y > room, box.bottom - filled.bottom > room


def _view_of(holder: AtspiElement, box: Rect) -> Rect | None:
    """The nearest box around a list that is too low for it."""
    around = (outer.extents for outer in holder.lineage() if outer.extents)
    return next((view for view in around if 0 < view.height < box.height - _LEAST_ROOM), None)
