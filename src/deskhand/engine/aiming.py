"""Where the pointer goes for an element, and the hands that take it there."""

from deskhand.drivers.base import Window
from deskhand.drivers.capabilities import Capability
from deskhand.drivers.gestures import Gestures
from deskhand.engine.action import Action
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NotReady
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

NEEDS_POINTER = "This needs the real pointer"
_DRAG_STEPS = 12
_LINGERINGS = 4


async def reach(action: Action, target: Node | Point, *, addressed: bool) -> tuple[Gestures, Point]:
    window, _ = _locate(action.now, target)
    if isinstance(target, Point) and (aimed := action.aimed_at):
        window = next((w for w in action.now.windows if w.handle == aimed.handle), None)
        # The title bar is the window manager's, which takes only the real pointer.
        addressed &= bool(window and window.bounds.holds(target))
    if not addressed:
        action.engine.require(Capability.POINTER)
        if window and not window.placed:
            action.engine.require(Capability.POSITIONS)
    hands = await action.hands(window, addressed=addressed, need=NEEDS_POINTER)
    if isinstance(target, Point):
        return hands, target
    # Waiting for the person, or coming to the front, may have moved things.
    if not (current := (await action.look()).tree.by_id.get(target.id)):
        raise action.engine.ids.gone(action.now.app, target.id, action.now.tree)
    return hands, _locate(action.now, current)[1]


def aim(node: Node) -> Point:
    if node.role is Role.TABLE_ROW:
        # The middle of a row may be a check box or a button in it.
        texts = (cell for cell in node.children if cell.name and cell.bounds and not cell.can)
        node = next(texts, node)
    if not node.bounds or not node.bounds.area:
        raise NotReady(f"{mention(node)} has no place on the screen. Use a named action or keys.")
    if node.role is Role.SPIN_BUTTON:
        return node.bounds._replace(width=node.bounds.width // 3).centre
    return node.bounds.centre


def drag_path(start: Point, end: Point) -> list[Point]:
    """It lingers at the end: a drop target hears one move as arrival, and answers only the next."""
    dx, dy = end.x - start.x, end.y - start.y
    shares = (step / _DRAG_STEPS for step in range(_DRAG_STEPS + 1))
    line = [Point(start.x + round(dx * share), start.y + round(dy * share)) for share in shares]
    short = Point(end.x - (dx > 0) + (dx < 0), end.y - (dy > 0) + (dy < 0))
    return line + [short, end] * _LINGERINGS


def _locate(now: Snapshot, target: Node | Point) -> tuple[Window | None, Point]:
    if isinstance(target, Point):
        return next((w for w in now.popups if w.bounds.holds(target)), now.window), target
    candidates = now.popups if now.tree.within(target, State.POPUP) else [now.window_of(target)]
    for window in filter(None, candidates):
        if target.bounds and (visible := target.bounds.overlap(window.bounds)):
            point = aim(target)
            return window, point if visible.holds(point) else visible.centre
    if not now.window:
        return None, Point(0, 0)
    raise NotReady(f"{mention(target)} has no place in its window. Use a named action or keys.")
