"""The commands that scroll: a view by pages, or the wheel at a point."""

from collections.abc import AsyncIterator
from functools import partial

from deskhand.drivers.base import Direction
from deskhand.engine.actions import aiming, hit_test, points, readiness
from deskhand.engine.actions.revealing import notches, wait_for_rest
from deskhand.engine.commands import Scroll, Wheel
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import Action, Prepared
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, ROWS, Role


async def prepare_scroll(context: Context, command: Scroll) -> Prepared:
    node = await readiness.ready(context, command.target, enabled=False)
    node = (await hit_test.reach(context, node)).node
    view, direction, page = _view_of(context.latest.tree, node), command.direction, 1
    if view.bounds:
        page = view.bounds.height if direction.is_vertical else view.bounds.width
    pages = command.pages or command.pixels / max(page, 1)

    async def actions() -> AsyncIterator[Action]:
        verify = partial(_verify, direction)
        if view.window is None:
            yield Action(lambda: context.write(lambda c: c.scroll(view, direction, pages)), verify)
        gestures, point = await aiming.reach(context, view, context.routes.wheel)
        yield Action(partial(gestures.wheel, point, direction, notches(pages * page)), verify)

    return Prepared(actions())


async def prepare_wheel(context: Context, command: Wheel) -> Prepared:
    target = await points.ready_target(context, command.target)
    ways = (
        (Direction.DOWN if command.down > 0 else Direction.UP, abs(command.down)),
        (Direction.RIGHT if command.right > 0 else Direction.LEFT, abs(command.right)),
    )
    turns = [(direction, notches(pixels)) for direction, pixels in ways if pixels]

    async def actions() -> AsyncIterator[Action]:
        gestures, point = await aiming.reach(context, target, context.routes.wheel)

        async def turn() -> None:
            for direction, count in turns:
                await gestures.wheel(point, direction, count)

        yield Action(turn, partial(_verify, turns[0][0]))

    return Prepared(actions())


async def _verify(direction: Direction, check: EffectCheck) -> Conclusion:
    if await wait_for_rest(check.context, check.baseline.tree):
        return confirmed(f"the view moved {direction}")
    if moved := await check.in_pixels():
        return moved
    return unconfirmed(f"nothing moved; the view may be as far {direction} as it goes")


def _view_of(tree: Tree, node: Node) -> Node:
    """What scrolls under a node: a wheel over a row moves its list, and a page is as high."""
    if node.role not in ROWS | {Role.TABLE_CELL, Role.STATIC_TEXT}:
        return node
    holders = tree.lineage(node)
    return next((h for h in holders if h.role in COLLECTIONS or State.SCROLLABLE in h.states), node)
