"""The commands that move the real pointer: hover and drag."""

import itertools
from collections.abc import AsyncIterator
from functools import partial

from deskhand.engine import approval
from deskhand.engine.actions import aiming, hit_test, points
from deskhand.engine.commands import Drag, Hover, ScreenPoint
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.pipeline import Action, Prepared
from deskhand.errors import NotReady
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node
from deskhand.tree.text import mention

_DRAG_STEPS, _FEWEST_STEPS = 12, 3
_LINGERINGS = 4


async def prepare_hover(context: Context, command: Hover) -> Prepared:
    target = await points.ready_target(context, command.target, enabled=False)
    offset = await _uncovered_offset(context, target)

    async def actions() -> AsyncIterator[Action]:
        gestures, point = await aiming.reach(context, target, context.routes.move, offset)

        async def hover() -> None:
            await gestures.move(point)
            context.lease.keep_pointer()

        yield Action(hover)

    return Prepared(actions())


async def prepare_drag(context: Context, command: Drag) -> Prepared:
    # The source comes last, so that it is the one in view if not all can be.
    stops = []
    for target in reversed((command.source, *command.via, command.target)):
        stops.append(await points.ready_target(context, target))
        offset = await _uncovered_offset(context, stops[-1])
    source, *others = reversed(stops)

    async def actions() -> AsyncIterator[Action]:
        gestures, start = await aiming.reach(context, source, context.routes.move, offset)
        for stop in others:
            if isinstance(stop, Node) and stop.id not in context.latest.tree.by_id:
                raise NotReady(
                    f"{mention(stop)} is not in view together with the source, so nothing was "
                    "dragged. Make the window larger, or drag in stages."
                )
        corners = [start, *(aiming.point_of(context, stop) for stop in others)]
        context.show_cursor(corners[-1])
        await aiming.keep_clicks_apart(context, start)

        async def drag() -> None:
            async with gestures.holding(command.modifiers):
                await gestures.drag(_drag_path(corners))

        yield Action(drag, partial(EffectCheck.conclude, path=corners))

    # A drag that ends where it began is a click.
    presses = partial(approval.clicked, aiming.place_of(source))
    return Prepared(actions(), presses, source.text if isinstance(source, Node) else "")


async def _uncovered_offset(context: Context, target: Node | ScreenPoint) -> Point | None:
    return (await hit_test.reach(context, target)).offset if isinstance(target, Node) else None


def _drag_path(corners: list[Point]) -> list[Point]:
    """Lines that linger at their end, since a drop target answers only the move after arrival."""
    path, steps = corners[:1], max(_DRAG_STEPS // (len(corners) - 1), _FEWEST_STEPS)
    for start, end in itertools.pairwise(corners):
        dx, dy = end.x - start.x, end.y - start.y
        shares = (step / steps for step in range(1, steps + 1))
        path += (Point(start.x + round(dx * s), start.y + round(dy * s)) for s in shares)
    short = Point(end.x - (dx > 0) + (dx < 0), end.y - (dy > 0) + (dy < 0))
    return path + [short, end] * _LINGERINGS
