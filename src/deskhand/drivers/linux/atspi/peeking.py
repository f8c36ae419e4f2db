"""Scrolls an element into view for a moment, and back to where the view was."""

from functools import partial
from itertools import pairwise

from deskhand.drivers.base import ScrollBack
from deskhand.drivers.linux.atspi import scrolling
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import SCREEN_COORDINATES, Ref
from deskhand.tree.geometry import Point, Rect
from deskhand.waiting import poll_until

_MOST_AIMS = 4
# A page may scroll smoothly, and Chromium tells of new places up to half a second late.
_GLIDE_SECONDS, _POLL_SECONDS = 1.5, 0.02


async def peek(connection: AppConnection, element: AtspiElement) -> ScrollBack | None:
    if element.is_in_page:
        return await _peek_in_page(connection, element)
    if connection.toolkit.ignores_numbers:
        return None
    find = scrolling.move_bars if element.extents else scrolling.sweep
    moved = await find(connection, element)
    return partial(scrolling.set_bars, connection, moved) if moved else None


async def _peek_in_page(connection: AppConnection, element: AtspiElement) -> ScrollBack | None:
    """A page tells no scroll positions, so each element's place in its parent is noted."""
    lineage = list(element.lineage())
    pages = [number for number, holder in enumerate(lineage) if holder.role == "document web"]
    # WebKit's page, which is in a process of its own, moves with its content.
    fixed = next(e for e in lineage[pages[-1] :] if e.ref.bus == connection.root.bus)
    lineage = [*lineage[: pages[-1]], fixed]
    beside = [_plain_sibling(holder) for holder in lineage]
    refs = [holder.ref for holder in (*lineage, *beside)]
    places = dict(zip(refs, await _places(connection, refs), strict=False))
    if not (places and await scrolling.scroll_to(connection, element.ref)):
        return None

    async def scroll_back() -> None:
        is_pane, within_pane = False, connection.toolkit.aims_within_pane
        for (inner, outer), sibling in zip(pairwise(lineage), beside, strict=False):
            # To aim at a pane would scroll that pane again.
            ref = sibling.ref if is_pane else inner.ref
            at, origin = places[ref], places[outer.ref]
            base = places[lineage[-1].ref] if within_pane else origin
            offset = Point(at.x - origin.x, at.y - origin.y)
            is_pane = await _put_back(connection, ref, outer.ref, offset, base)

    return scroll_back


def _plain_sibling(element: AtspiElement) -> AtspiElement:
    """The nearest sibling that has nothing to scroll, or else the element itself."""

    def is_plain(other: AtspiElement) -> bool:
        box, inner = other.extents, (child.extents for child in other.children if child.extents)
        return bool(box and box.area and all(box.overlap(part) == part for part in inner))

    others = (e for e in element.parent.children if e is not element) if element.parent else ()
    plain = filter(is_plain, others)
    return min(plain, key=lambda other: abs(other.index - element.index), default=element)


async def _put_back(
    connection: AppConnection, inner: Ref, outer: Ref, offset: Point, base: Point
) -> bool:
    """Scroll until an element has its old offset in its parent. Says whether it had moved."""

    async def error() -> Point:
        if not (now := await _places(connection, [inner, outer])):
            return Point(0, 0)
        return Point(*(now[0][n] - now[1][n] - offset[n] for n in (0, 1)))

    async def is_back() -> bool:
        return not any(await error())

    aim_at = partial(inner.call, "Component", "ScrollToPoint", "uii", SCREEN_COORDINATES)
    if await is_back():
        return False
    x, y = base.x + offset.x, base.y + offset.y
    for _ in range(_MOST_AIMS):
        await connection.write(aim_at(x, y))
        if await poll_until(is_back, _GLIDE_SECONDS, _POLL_SECONDS):
            break
        off = await error()
        x, y = x - off.x, y - off.y
    return True


async def _places(connection: AppConnection, refs: list[Ref]) -> list[Point]:
    """The top left corner of each object, or nothing if one has gone."""
    calls = [ref.call("Component", "GetExtents", "u", SCREEN_COORDINATES) for ref in refs]
    boxes = await connection.ask(calls)
    return [Point(*Rect(*box)[:2]) for box in boxes] if all(boxes) else []
