"""Where the pointer goes for a target, and the gestures that take it there."""

import asyncio
import time

from deskhand.drivers.base import Window
from deskhand.drivers.capabilities import Capability
from deskhand.drivers.gestures import Gestures
from deskhand.engine.actions.row_points import on_words
from deskhand.engine.commands import ScreenPoint
from deskhand.engine.context import Context
from deskhand.engine.routes import Route
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NotReady
from deskhand.tree.click_point import click_point
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CELLS, ROWS
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_DOUBLE_CLICK_SECONDS = 0.5
_DOUBLE_CLICK_PIXELS = 8
_RAISING_SECONDS = 1.0


async def reach(
    context: Context, target: Node | ScreenPoint, route: Route, offset: Point | None = None
) -> tuple[Gestures, Point]:
    """The pointer for a target's window, and where the target is once that is in hand."""
    window = _window_for(context.latest, target)
    # The title bar is the window manager's, which takes only the real pointer.
    if isinstance(target, ScreenPoint) and not (window and window.bounds.holds(target.point)):
        route = Route.FOREGROUND
    if window and window.is_tray_icon:
        route = Route.FOREGROUND
    if route is Route.FOREGROUND:
        context.engine.require(Capability.POINTER)
        if window and not window.placed:
            context.engine.require(Capability.POSITIONS)
    gestures = await context.lease.gestures(window, route, "This needs the real pointer")
    if isinstance(target, ScreenPoint):
        window, point = target.window, target.point
    else:
        # Waiting for the person, or coming to the front, may have moved things.
        now = await context.current_at(target)
        node = context.node_in(now, target.id)
        window, (x, y) = _locate(now, node)
        if offset and any(offset):
            point = Point(x + offset.x, y + offset.y)
        else:
            point = _on_words(now, window, node, Point(x, y))
    if route is Route.FOREGROUND and window and not (window.popup or window.is_tray_icon):
        await _check_not_under_own_window(context, window, point)
    return gestures, point


async def _check_not_under_own_window(context: Context, window: Window, point: Point) -> None:
    """Raise if a dialog or a palette of the same app stays over the point, and would be hit."""
    over: list[Window] = []

    async def is_clear() -> bool:
        stacked = await context.engine.driver.screen.windows(window.pid)
        handles = [other.handle for other in stacked]
        above = stacked[: handles.index(window.handle)] if window.handle in handles else []
        shown = (w for w in above if w.placed and not (w.popup or w.minimized))
        over[:] = (other for other in shown if other.frame.holds(point))
        return not over

    if not await poll_until(is_clear, _RAISING_SECONDS, context.observer.pause):
        raise NotReady(
            f"That place is covered by the window {quoted(over[0].title)}, so nothing was sent. "
            "Close or move that first."
        )


def place_of(target: Node | ScreenPoint) -> Node | Point:
    return target.point if isinstance(target, ScreenPoint) else target


def point_of(context: Context, target: Node | ScreenPoint) -> Point:
    """Where a target is now, whether or not that is inside its window."""
    if isinstance(target, ScreenPoint):
        return target.point
    node = context.latest.tree.by_id.get(target.id, target)
    return _click_point(node)


async def keep_clicks_apart(context: Context, point: Point) -> None:
    """Wait until a press here would not make a double click with the last one."""
    if seconds := seconds_until_apart(context, point):
        await asyncio.sleep(seconds)
        context.observer.is_current = False


def seconds_until_apart(context: Context, point: Point) -> float:
    last = context.engine.last_click
    if max(abs(point.x - last.point.x), abs(point.y - last.point.y)) > _DOUBLE_CLICK_PIXELS:
        return 0
    return max(last.at + _DOUBLE_CLICK_SECONDS - time.monotonic(), 0)


def _window_for(now: Snapshot, target: Node | ScreenPoint) -> Window | None:
    if isinstance(target, Node):
        return _locate(now, target)[0] if now.window else None
    if target.window:
        return next((w for w in now.windows if w.handle == target.window.handle), None)
    return next((w for w in now.popups if w.bounds.holds(target.point)), now.window)


def _locate(now: Snapshot, node: Node) -> tuple[Window, Point]:
    candidates = now.popups if now.tree.within(node, State.POPUP) else [now.window_of(node)]
    for window in filter(None, candidates):
        if node.bounds and (visible := node.bounds.overlap(window.bounds)):
            point = _click_point(node)
            return window, point if visible.holds(point) else visible.centre
    raise NotReady(f"{mention(node)} has no place in its window. Use a named action or keys.")


def _on_words(now: Snapshot, window: Window, node: Node, point: Point) -> Point:
    cells = (n for n in node.walk() if n.role in CELLS and n.name and not n.children)
    box = next((n.bounds for n in cells if n.bounds and n.bounds.centre == point), None)
    if node.role not in CELLS | ROWS or not (box and (picture := now.pictures[window])):
        return point
    x, y = window.bounds.origin
    found = on_words(picture.image(), box.moved(-x, -y), Point(point.x - x, point.y - y))
    return Point(found.x + x, found.y + y)


def _click_point(node: Node) -> Point:
    if point := click_point(node):
        return point
    raise NotReady(f"{mention(node)} has no place on the screen. Use a named action or keys.")
