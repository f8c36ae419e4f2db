"""The commands that move the real pointer: hover and drag."""

from collections.abc import AsyncIterator
from functools import partial

from deskhand.engine import approval
from deskhand.engine.actions import aiming, hit_test, readiness
from deskhand.engine.commands import Drag, Hover, ScreenPoint
from deskhand.engine.context import Context
from deskhand.engine.pipeline import Action, Prepared
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node

_DRAG_STEPS = 12
_LINGERINGS = 4


async def prepare_hover(context: Context, command: Hover) -> Prepared:
    target = await readiness.ready_target(context, command.target, enabled=False)
    offset = await _uncovered_offset(context, target)

    async def actions() -> AsyncIterator[Action]:
        gestures, point = await aiming.reach(context, target, context.routes.move, offset)

        async def hover() -> None:
            await gestures.move(point)
            context.lease.keep_pointer()

        yield Action(hover)

    return Prepared(actions())


async def prepare_drag(context: Context, command: Drag) -> Prepared:
    # The source comes last, so that it is the one in view if both cannot be.
    target = await readiness.ready_target(context, command.target)
    await _uncovered_offset(context, target)
    source = await readiness.ready_target(context, command.source)
    offset = await _uncovered_offset(context, source)

    async def actions() -> AsyncIterator[Action]:
        gestures, start = await aiming.reach(context, source, context.routes.move, offset)
        end = aiming.point_of(context, target)
        context.show_cursor(end)
        await aiming.keep_clicks_apart(context, start)
        yield Action(partial(gestures.drag, _drag_path(start, end)))

    # A drag that ends where it began is a click.
    return Prepared(actions(), partial(approval.clicked, aiming.place_of(source)))


async def _uncovered_offset(context: Context, target: Node | ScreenPoint) -> Point | None:
    return (await hit_test.reach(context, target)).offset if isinstance(target, Node) else None


def _drag_path(start: Point, end: Point) -> list[Point]:
    """A line that lingers at its end, since a drop target answers only the move after arrival."""
    dx, dy = end.x - start.x, end.y - start.y
    shares = (step / _DRAG_STEPS for step in range(_DRAG_STEPS + 1))
    line = [Point(start.x + round(dx * share), start.y + round(dy * share)) for share in shares]
    short = Point(end.x - (dx > 0) + (dx < 0), end.y - (dy > 0) + (dy < 0))
    return line + [short, end] * _LINGERINGS
