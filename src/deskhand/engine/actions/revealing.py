"""Scrolls until an element is in view, and waits for any scroll to end."""

import math
from functools import partial

from deskhand.drivers.base import Direction
from deskhand.engine.actions import aiming
from deskhand.engine.context import Context
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NotReady
from deskhand.tree.diff import has_scrolled
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

# A first guess: toolkits move between 3 and 120 pixels for a notch of the wheel.
_NOTCH_PIXELS = 70
_MOST_NOTCHES = 500
_MOST_TRIES = 12


def notches(pixels: float, notch_pixels: float = _NOTCH_PIXELS) -> int:
    """How far to turn the wheel for a distance."""
    return min(max(round(pixels / notch_pixels), 1), _MOST_NOTCHES)


async def wait_for_rest(context: Context, start: Tree) -> bool:
    """Wait for a scroll, which glides and sends no events, to end. Says whether anything moved."""
    last = start

    def is_at_rest(now: Snapshot) -> bool:
        nonlocal last
        previous, last = last, now.tree
        is_still = not has_scrolled(previous, last)
        return is_still and context.observer.has_caught_up and has_scrolled(start, last)

    await context.wait_for(is_at_rest, context.quirks.lag_seconds * 2)
    return has_scrolled(start, last)


async def reveal(context: Context, beyond: Tree, node: Node) -> None:
    """Scroll until a node of the tree that reaches beyond the view is in view."""
    notch_pixels: float = _NOTCH_PIXELS
    is_mirrored = False
    for attempt in range(_MOST_TRIES):
        start, turned, sideways = context.latest.tree, 0, 0
        if attempt or not await context.lease.write(partial(context.controls.reveal, node)):
            in_view = (start.by_id.get(holder.id) for holder in beyond.lineage(node))
            view = next((holder for holder in in_view if holder and holder.bounds), None)
            # Over a toolkit's strip of tabs, the wheel opens one after another.
            if not (view and view.bounds and node.bounds) or view.role is Role.TAB_GROUP:
                break
            box = (State.HEADER not in node.states and _box_of_rows(view)) or view.bounds
            direction, pixels = _way(box, node.bounds, is_mirrored=is_mirrored)
            offset = _into_line(aiming.point_of(context, view), box, node.bounds)
            sideways = 0 if direction.is_vertical else direction.sign
            gestures, point = await aiming.reach(context, view, context.routes.wheel, offset)
            await gestures.wheel(point, direction, turned := notches(pixels, notch_pixels))
        moved = await wait_for_rest(context, start)
        if node.id in context.latest.tree.by_id:
            return
        beyond = await context.observer.tree_beyond_view()
        if node.id not in beyond.by_id:
            break
        was, node = node.bounds, beyond.by_id[node.id]
        if sideways and not is_mirrored and not _came_nearer(was, node.bounds, sideways):
            # In a layout that goes from right to left, Qt's wheel works the other way round.
            is_mirrored = True
        elif attempt and not moved:
            break
        if turned and was and node.bounds and (way := math.dist(was[:2], node.bounds[:2])):
            notch_pixels = way / turned
    raise NotReady(f"{mention(node)} is out of view, and would not scroll in. Scroll to it first.")


def _came_nearer(was: Rect | None, now: Rect | None, sideways: int) -> bool:
    """Whether a box has moved as a scroll to the right (1) or to the left (-1) should move it."""
    return not (was and now) or (was.x - now.x) * sideways > 0


def _box_of_rows(table: Node) -> Rect | None:
    """The box of the rows that a table has in view, which is clear of its titles and its bars."""
    rows = (row for row in table.children if row.role is Role.TABLE_ROW and row.children)
    boxes = [r.bounds for r in rows if r.bounds and State.HEADER not in r.children[-1].states]
    return boxes[0].union(*boxes) if boxes else None


def _way(view: Rect, target: Rect, *, is_mirrored: bool) -> tuple[Direction, int]:
    dx, dy = target.centre.x - view.centre.x, target.centre.y - view.centre.y
    if view.y <= target.centre.y < view.bottom:
        return Direction.RIGHT if (dx > 0) != is_mirrored else Direction.LEFT, abs(dx)
    return Direction.DOWN if dy > 0 else Direction.UP, abs(dy)


def _into_line(start: Point, view: Rect, target: Rect) -> Point:
    """The way from a place in a view to the row or the column of a target outside it.

    What scrolls may be only a part of the view, as a carousel or a sidebar is.
    """
    x, y = target.centre
    return Point(
        x - start.x if view.x <= x < view.right else 0,
        y - start.y if view.y <= y < view.bottom else 0,
    )
