"""Turns a target that may be a point into an element that is ready, or a point of the screen."""

from typing import TYPE_CHECKING

from deskhand.engine.actions import hit_test, readiness
from deskhand.engine.commands import ElementPoint, ScreenPoint, ScreenshotPoint, Target
from deskhand.engine.context import Context
from deskhand.engine.screenshot import to_screen
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NotReady
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CELLS, PRESSABLE, ROWS, Role
from deskhand.tree.text import mention

if TYPE_CHECKING:
    from PIL.Image import Image

_PATCH_PIXELS = 24
_STRONG_CHANGE = 64
_KNOWN_BY_ID = PRESSABLE | ROWS | CELLS


async def ready_target(
    context: Context, target: Target, *, enabled: bool = True
) -> Node | ScreenPoint:
    if isinstance(target, ScreenshotPoint):
        now = await context.current() if target.must_be_unchanged else context.latest
        point = to_screen(target.x, target.y, context.screenshot, now)
        if target.must_be_unchanged and (change := _change_under(context, point, now)):
            raise NotReady(
                f"The window has changed at {target.x:g},{target.y:g} since the screenshot: "
                f"{change}. Nothing was sent. Take another screenshot."
            )
        return ScreenPoint(point)
    if isinstance(target, ElementPoint):
        return await _inside(context, target, enabled=enabled)
    if not isinstance(target, ScreenPoint):
        return await readiness.ready(context, target, enabled=enabled)
    if not (target.window or any(w.bounds.holds(target.point) for w in context.latest.windows)):
        raise BadArgument(f"({target.point.x}, {target.point.y}) is outside the app's windows.")
    return target


async def _inside(context: Context, target: ElementPoint, *, enabled: bool) -> ScreenPoint:
    node = await readiness.ready(context, target.element, enabled=enabled)
    node, point = await hit_test.reach_point(context, node, target.across, target.down)
    now = context.latest
    in_popup = now.tree.within(node, State.POPUP)
    return ScreenPoint(point, None if in_popup else now.window_of(node))


def _change_under(context: Context, point: Point, now: Snapshot) -> str:
    """How what is at a point differs from what the screenshot showed. Empty if it does not."""
    then = context.screenshot and context.screenshot.snapshot
    if not (then and then.window and now.window):
        return ""
    old, new = then.window.bounds, now.window.bounds
    earlier = Point(point.x + old.x - new.x, point.y + old.y - new.y)
    was, is_now = _node_at(then, earlier), _node_at(now, point)
    if was and is_now and was.key != is_now.key and Role.STATIC_TEXT not in {was.role, is_now.role}:
        return f"{mention(is_now)} is now where {mention(was)} was"
    if was and is_now and was.role in _KNOWN_BY_ID:
        is_same = was.id == is_now.id
        return "" if is_same else f"{mention(is_now)} is now where {mention(was)} was"
    before, after = _patch(then, earlier), _patch(now, point)
    if before and after and (before.size != after.size or _is_replaced(before, after)):
        return "something else is drawn there"
    return ""


def _node_at(snapshot: Snapshot, point: Point) -> Node | None:
    """The innermost element there, in an open menu or else in the window that takes the keys."""
    tree = snapshot.tree
    under = [n for n in tree.nodes if n.bounds and n.bounds.holds(point)]
    front = {node.key for top in tree.root.children[:1] for node in top.walk()}
    in_menus = [node for node in under if tree.within(node, State.POPUP)]
    return next(reversed(in_menus or [node for node in under if node.key in front]), None)


def _patch(snapshot: Snapshot, point: Point) -> "Image | None":
    windows = (*snapshot.popups, snapshot.window)
    window = next((w for w in windows if w and w.bounds.holds(point)), None)
    around = Rect(*point, 1, 1).grown(*[_PATCH_PIXELS] * 4)
    if not (window and (picture := snapshot.pictures[window])):
        return None
    box = (around.overlap(window.bounds) or around).moved(-window.bounds.x, -window.bounds.y)
    return picture.image().crop((box.x, box.y, box.right, box.bottom)).convert("L")


def _is_replaced(before: "Image", after: "Image") -> bool:
    """Whether what was drawn has gone. A stroke across it, or a highlight under it, leaves it."""
    old, new = before.tobytes(), after.tobytes()
    ground = max(set(old), key=old.count)
    changed = [abs(a - b) > _STRONG_CHANGE for a, b in zip(old, new, strict=True)]
    ink = [gone for a, gone in zip(old, changed, strict=True) if abs(a - ground) > _STRONG_CHANGE]
    return sum(changed) > len(old) * 0.9 or (len(ink) > _PATCH_PIXELS and sum(ink) > len(ink) / 2)
