"""The hit test: whether a person could reach an element, or the app has drawn something over it."""

import itertools
from functools import partial
from typing import NamedTuple

from deskhand.drivers.base import Cover
from deskhand.engine import settling
from deskhand.engine.actions import revealing
from deskhand.engine.context import Context
from deskhand.engine.routes import Route
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NotReady
from deskhand.tree.click_point import click_point
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CONTROLS, Role
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_SHORTEST_WAIT_SECONDS = 1.0
_POLL_SECONDS = 0.1
_MOST_LOOKS = 2


class Reach(NamedTuple):
    """An element that a person could reach."""

    node: Node
    offset: Point = Point(0, 0)
    """How far from its usual click point it is uncovered."""
    needs_pointer: bool = False
    """Whether something lies over it that may let a click through, which only a click can tell."""


async def reach(context: Context, node: Node) -> Reach:
    """Wait until some part of an element is uncovered. Raises, naming the cover, if none is."""
    cover: Cover | None = None

    async def look() -> Reach | None:
        nonlocal cover
        for _ in range(_MOST_LOOKS):
            # A page answers a hit test itself, so its tree need only be read afterwards.
            is_asked = context.quirks.lag_seconds and not context.observer.has_unsettled_input
            before = context.latest if is_asked else await context.current_at(node)
            found, cover = await _uncovered(context, context.node_in(before, node.id))
            now = before
            if context.quirks.lag_seconds:
                # A hit test makes a page tell of the changes that it was holding back.
                context.observer.is_current = False
                now = await context.current()
            if now is before or _boxes(now.tree) <= _boxes(before.tree):
                break
        current = context.node_in(now, node.id)
        return found and found._replace(node=current)

    async def pause() -> None:
        await context.observer.access.next_event(_POLL_SECONDS)
        await settling.settled_snapshot(context.observer)

    if node.window is not None or State.SHEET in node.states:
        return Reach(node)
    found = await look()
    if cover and cover.is_at_edge:
        start = context.latest.tree
        if await context.lease.write(partial(context.controls.reveal, node)):
            await revealing.wait_for_rest(context, start)
    elif found:
        return found
    seconds = max(context.enable_seconds, _SHORTEST_WAIT_SECONDS)
    if found := await poll_until(look, seconds, pause):
        return found
    assert cover
    raise _covered(context.latest.tree, node, cover)


async def reach_point(
    context: Context, node: Node, across: float, down: float
) -> tuple[Node, Point]:
    """The point at some shares of an element's sides. Raises, naming the cover, if it has one."""
    now = await context.current()
    node = context.node_in(now, node.id)
    if not (box := node.bounds):
        raise NotReady(f"{mention(node)} has no place on the screen, so it has no points.")
    point = Point(box.x + round((box.width - 1) * across), box.y + round((box.height - 1) * down))
    if node.window is None and State.SHEET not in node.states:
        if (cover := await context.controls.cover(node, point)) and cover.is_sure:
            raise _covered(now.tree, node, cover)
    return node, point


async def look_again(context: Context, node: Node, point: Point) -> None:
    """Raise unless an element that was seen is still drawn at a point, and in no window's shade."""
    now = await context.observer.snapshot()
    current = context.node_in(now, node.id)
    if not (current.bounds and current.bounds.holds(point)):
        raise NotReady(f"{mention(node)} moved as it was pointed at, so nothing was sent.")
    if now.tree.within(current, State.POPUP) or context.lease.route is not Route.FOREGROUND:
        return
    own = now.window_of(current)
    for above in itertools.takewhile(lambda window: window != own, now.windows):
        if above.frame.holds(point) and not above.minimized:
            raise NotReady(
                f"{mention(node)} is covered by the window {quoted(above.title)}, so nothing was "
                "sent. Answer or close that first."
            )


async def refresh(context: Context, node: Node) -> None:
    """Have a page tell of the changes that it is holding back, lest they be taken for effects."""
    if not context.observer.has_caught_up and (point := click_point(node)):
        await context.controls.cover(node, point)
        context.observer.is_current = False


def _boxes(tree: Tree) -> set[tuple[str, Rect | None]]:
    return {(node.key, node.bounds) for node in tree.nodes}


async def _uncovered(context: Context, node: Node) -> tuple[Reach | None, Cover | None]:
    if not (node.bounds and (middle := click_point(node))):
        return Reach(node), None
    first = await context.controls.cover(node, middle)
    if not first:
        return Reach(node), None
    x, y, width, height = node.bounds
    # The edges of a row or a cell may be other controls.
    shares = ((1, 3), (5, 3), (3, 1), (3, 5)) if node.role in CONTROLS else ()
    for point in (Point(x + width * a // 6, y + height * b // 6) for a, b in shares):
        if not await context.controls.cover(node, point):
            return Reach(node, Point(point.x - middle.x, point.y - middle.y)), None
    if first.is_sure or _is_blank(context.latest, node):
        return None, first
    return Reach(node, needs_pointer=True), first


def _is_blank(now: Snapshot, node: Node) -> bool:
    """Whether one plain colour is drawn where a control should be."""
    window = now.window_of(node)
    if not (node.role in CONTROLS and node.bounds and window and (shot := now.pictures[window])):
        return False
    box = node.bounds.moved(-window.bounds.x, -window.bounds.y)
    return bool(shot.part(box).getcolors(1))


def _covered(tree: Tree, node: Node, cover: Cover) -> NotReady:
    return NotReady(
        f"{mention(node)} is covered by {_named(tree, cover)}, so nothing was sent. Answer or "
        "close that first."
    )


def _named(tree: Tree, cover: Cover) -> str:
    parts = [part for node in tree.nodes if node.key in cover.keys for part in node.walk()]
    if not (named := [part for part in parts if part.name]):
        return "something that has no name"
    first = named[0]
    what = f"a layer that reads {quoted(first.name)}"
    what = what if first.role in {Role.STATIC_TEXT, Role.HEADING} else mention(first)
    button = next((part for part in named[1:] if part.role is Role.BUTTON), None)
    return f"{what}, with {mention(button)}" if button else what
