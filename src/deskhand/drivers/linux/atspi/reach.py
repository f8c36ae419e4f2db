"""Tells what is scrolled out of a page's view from what is parked where no scrolling reaches.

A browser calls both "not showing", and does not tell how far a page is scrolled. What can be
scrolled to lies in the page's flow: in reading order, next to its neighbours.
"""

from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

_WIDEST_GAP = 150


def mark_out_of_reach(page: AtspiElement) -> None:
    """Mark the elements of a page that are out of view and cannot, or may not, be scrolled to."""
    for parent in page.walk():
        if State.OFFSCREEN in parent.marks:
            continue
        boxes = [child.extents for child in parent.children]
        for place, child in enumerate(parent.children):
            if State.OFFSCREEN in child.marks and (mark := _mark_for(child, place, boxes)):
                for inner in child.walk():
                    inner.marks.add(mark)


def _mark_for(element: AtspiElement, place: int, boxes: list[Rect | None]) -> State | None:
    box, parent = element.extents, element.parent
    if not (box and box.area and parent and parent.extents):
        return None
    holders = [holder.extents for holder in parent.lineage() if holder.extents]
    view = next((holder for holder in holders if holder.area and not holder.overlap(box)), None)
    if not view:
        # It is inside all that holds it, and still not showing: folded away, or not yet told of.
        return State.OUT_OF_FLOW
    if view is not parent.extents and parent.extents.area:
        return None  # Its parent is in view, and reaches as far.
    before, after = (boxes[n] if 0 <= n < len(boxes) else None for n in (place - 1, place + 1))
    if box.right <= view.x or box.x >= view.right:
        if view.x - box.right > view.width:
            return State.OUT_OF_REACH
        is_in_line = any(
            other and other.level_with(box) and _is_near(other, box) for other in (before, after)
        )
        return None if is_in_line and len(boxes) > 2 else State.OUT_OF_FLOW
    if box.bottom <= view.y:
        if any(other and other.bottom <= view.y for other in (before, after)):
            return None
        return State.OUT_OF_REACH if before and before.y >= view.y else State.OUT_OF_FLOW
    if before and before.y >= box.bottom and before.x < box.right and box.x < before.right:
        return State.OUT_OF_FLOW
    # A toast that has slid under the edge is alone there, and far from what comes before it.
    is_alone = not (after and after.y >= view.bottom) and not (before and _is_near(before, box))
    return State.OUT_OF_FLOW if is_alone and box.y - view.bottom < _WIDEST_GAP else None


def _is_near(one: Rect, other: Rect) -> bool:
    return bool(one.grown(*[_WIDEST_GAP] * 4).overlap(other))
