"""Scrolls a view, by pages or until an element shows."""

from deskhand.drivers.base import Direction
from deskhand.engine import aiming
from deskhand.engine.action import Action
from deskhand.engine.effects import Outcome
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NotReady
from deskhand.tree.diff import has_scrolled
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, ROWS, Role
from deskhand.tree.text import mention

# Toolkits move between 20 and 120 pixels for a notch of the wheel.
_NOTCH_PIXELS = 70
_MOST_NOTCHES = 500
_MOST_TRIES = 12


async def scroll(
    action: Action, node: Node, direction: Direction, pages: float = 0, *, pixels: int = 0
) -> Outcome:
    view = _view_of(action.now.tree, node)
    page = (
        (view.bounds.height if direction.is_vertical else view.bounds.width) if view.bounds else 1
    )
    pages = pages or pixels / max(page, 1)
    if not (
        view.window is None and await action.sent(action.controls.scroll(view, direction, pages))
    ):
        await wheel(action, view, direction, pages * page)
    return await conclude(action, direction)


async def wheel(action: Action, view: Node | Point, direction: Direction, pixels: float) -> None:
    hands, point = await aiming.reach(action, view, addressed=action.quirks.window_wheel)
    await hands.wheel(point, direction, min(max(round(pixels / _NOTCH_PIXELS), 1), _MOST_NOTCHES))


async def conclude(action: Action, direction: Direction) -> Outcome:
    if await _moved(action):
        return action.confirmed(f"the view moved {direction}")
    return action.unconfirmed(f"nothing moved; the view may be as far {direction} as it goes")


async def reveal(action: Action, beyond: Tree, node: Node) -> None:
    """Scroll until a node of the tree that reaches beyond the view is in view."""
    for attempt in range(_MOST_TRIES):
        if attempt or not await action.sent(action.controls.reveal(node)):
            in_view = (action.now.tree.by_id.get(holder.id) for holder in beyond.lineage(node))
            view = next((holder for holder in in_view if holder and holder.bounds), None)
            if not (view and view.bounds and node.bounds):
                break
            direction, pixels = _way(view.bounds, node.bounds)
            await wheel(action, view, direction, pixels)
        moved = await _moved(action)
        action.baseline = action.now
        if node.id in action.now.tree.by_id:
            return
        beyond = await action.observer.look_beyond_view()
        if (attempt and not moved) or node.id not in beyond.by_id:
            break
        node = beyond.by_id[node.id]
    raise NotReady(f"{mention(node)} is out of view, and would not scroll in. Scroll to it first.")


def _view_of(tree: Tree, node: Node) -> Node:
    """A wheel over a row scrolls its list, and a page is as high as that."""
    if node.role not in ROWS | {Role.TABLE_CELL, Role.STATIC_TEXT}:
        return node
    holders = tree.lineage(node)
    return next((h for h in holders if h.role in COLLECTIONS or State.SCROLLABLE in h.states), node)


def _way(view: Rect, target: Rect) -> tuple[Direction, int]:
    dx, dy = target.centre.x - view.centre.x, target.centre.y - view.centre.y
    if view.y <= target.centre.y < view.bottom:
        return Direction.RIGHT if dx > 0 else Direction.LEFT, abs(dx)
    return Direction.DOWN if dy > 0 else Direction.UP, abs(dy)


async def _moved(action: Action) -> bool:
    """Wait for the layout to change and come to rest. Scrolling glides, and sends no events."""
    start = last = action.baseline.tree

    async def at_rest(now: Snapshot) -> str | None:
        nonlocal last
        previous, last = last, now.tree
        is_still = not has_scrolled(previous, last)
        return (
            "at rest"
            if is_still and action.observer.is_trusted and has_scrolled(start, last)
            else None
        )

    await action.wait_for(at_rest, action.quirks.lag_seconds * 2)
    return has_scrolled(start, last)
