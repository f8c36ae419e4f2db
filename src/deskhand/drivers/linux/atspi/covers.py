"""Finds what an app has drawn over one of its own elements."""

import asyncio
import time
from collections.abc import Iterator

from deskhand.drivers.base import Cover
from deskhand.drivers.linux import cpu
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement, key_of
from deskhand.drivers.linux.atspi.protocol import SCREEN_COORDINATES, Ref, as_ref, role_name
from deskhand.drivers.linux.atspi.walk import DEEPEST, MENUS
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import State
from deskhand.waiting import poll_until

# The children of these lie side by side, whatever boxes they claim.
_TILED = {"table", "tree", "tree table", "table cell", "list", "list box", "page tab list"}
_TILED |= MENUS | {"menu bar", "scroll pane", "split pane", "combo box", "tool bar"}
_HARMLESS = MENUS | {"scroll bar", "separator", "tool tip"}
_LISTS = MENUS | {"list box"}
_DRAWN_BY_BROWSER = {"entry", "password text", "spin button", "slider", "push button", "image"}
_TABLE_PARTS = {"table row", "table cell", "column header", "row header"}
_SHEET_SHARE, _BAR = 0.9, 16
# What a page draws in a control's place, such as a styled check box, is no larger than this.
_DECORATION_AREAS = 4
# Nothing tells a late answer from a guess that it bears out, so the browser is watched go idle.
_POLL_SECONDS, _IDLE_LOOKS, _SUSPECT_SECONDS, _LONGEST_ANSWER_SECONDS = 0.008, 3, 0.15, 1.0


async def cover_at(connection: AppConnection, element: AtspiElement, point: Point) -> Cover | None:
    """What lies over an element at a point of the screen, if anything does."""
    if any(State.POPUP in holder.marks for holder in element.lineage()):
        return None
    pages = [holder for holder in element.lineage() if holder.role == "document web"]
    if pages:
        return await _in_page(connection, pages[-1], element, point)
    if connection.toolkit.stacks_top_first:
        # Its menus are drawn in the window, and each is listed in two places.
        is_in_menu = any(holder.role in MENUS for holder in element.lineage())
        return None if is_in_menu else _by_order(element, point, is_top_first=True)
    # A browser's own frame is full of boxes that overlap and draw nothing.
    return None if connection.toolkit.overflows else _by_order(element, point)


def _by_order(element: AtspiElement, point: Point, *, is_top_first: bool = False) -> Cover | None:
    """GTK 3 and Qt answer a hit test with the first child that fits, and draw the last on top."""
    found = []
    for holder in element.lineage():
        if (parent := holder.parent) and parent.role not in _TILED:
            order = parent.children[:: -1 if is_top_first else 1]
            later = order[order.index(holder) + 1 :]
            found += [other for other in later if _lies_on(other, point)]
    if not found:
        return None
    # A blank one may be a layer that lets everything through.
    worded = [other for other in found if any(_is_content(part) for part in other.walk())]
    return Cover(_keys((worded or found)[-1]), is_sure=bool(worded))


def _lies_on(other: AtspiElement, point: Point) -> bool:
    is_passing = other.role in _HARMLESS or State.POPUP in other.marks
    return bool(other.bounds and other.bounds.holds(point) and not is_passing)


def _is_content(part: AtspiElement) -> bool:
    return not part.children and bool(part.actions or part.text or part.role == "label")


async def _in_page(
    connection: AppConnection, page: AtspiElement, element: AtspiElement, point: Point
) -> Cover | None:
    box, shown = element.extents, element.bounds
    if not (box and shown and page.extents and page.bounds) or element is page:
        return None
    scale = page.extents.width / page.bounds.width
    x = page.extents.x + round((point.x - page.bounds.x) * scale)
    y = page.extents.y + round((point.y - page.bounds.y) * scale)
    holders = {holder.ref for holder in element.lineage()}
    seconds = _SUSPECT_SECONDS if _has_rival(page, element, point) else 0
    chain = await _up_to(connection, await _hit(connection, page, Point(x, y), seconds), holders)
    if not chain or chain[-1] == element.ref or shown.is_too_small_to_aim_at:
        return None
    keys = frozenset(map(key_of, chain[:-1]))
    if keys.intersection(element.labelled_by):
        return None
    views = (view.bounds for view in _views_of(element) if view.bounds)
    is_clipped = any(not view.grown(0, -_BAR, 0, -_BAR).holds(point) for view in views)
    if not keys:
        # The element takes no pointer events there.
        return Cover(keys, is_sure=False, is_at_edge=is_clipped)
    outermost = chain[-2]
    asked = [connection.extents(outermost), outermost.call("Accessible", "GetRole")]
    place, role = await connection.ask(asked)
    known = next((other for other in page.walk() if other.ref == outermost), None)
    area = Rect(*(place or (0, 0, 0, 0))).area
    is_control = bool(known and any("focusable" in part.states for part in known.walk()))
    is_sure = is_control or area > box.area * _DECORATION_AREAS
    if connection.toolkit.hit_tests_late and _hides_its_text(element):
        # A hit on such a text is never answered, and the guess is whatever comes last in the page.
        is_listed = any(holder.role in _LISTS for holder in element.lineage())
        is_sure = area >= page.extents.area * _SHEET_SHARE and not is_listed
    elif role_name(role) in _TABLE_PARTS:
        # A row or a column that sticks to the edge of its table.
        is_sure = is_clipped = True
    return Cover(keys | _keys(known) if known else keys, is_sure, is_clipped)


def _views_of(element: AtspiElement) -> Iterator[AtspiElement]:
    """The nearest holder that has some of its contents out of view, and all around that."""
    is_cut = False
    for holder in element.lineage():
        is_cut = is_cut or (holder is not element and bool(holder.outside or holder.rows))
        if is_cut:
            yield holder


def _hides_its_text(element: AtspiElement) -> bool:
    """Whether it has a text of its own that is no child of it, as a menu item or an option has."""
    return not element.child_count and bool(element.name) and element.role not in _DRAWN_BY_BROWSER


def _has_rival(page: AtspiElement, element: AtspiElement, point: Point) -> bool:
    """Whether some other part of a page is at the point too, over the element or under it."""
    related = {*element.lineage(), *element.walk()}
    return any(_lies_on(other, point) for other in page.walk() if other not in related)


async def _hit(
    connection: AppConnection, page: AtspiElement, point: Point, seconds: float
) -> Ref | None:
    """The innermost object at a point of a page. A late answer is given `seconds` more to come."""

    async def ask(holder: Ref) -> Ref | None:
        call = holder.call("Component", "GetAccessibleAtPoint", "iiu", *point, SCREEN_COORDINATES)
        return as_ref(await connection.one(call))

    found = await ask(page.ref)
    if connection.toolkit.hit_tests_late:
        guess, began, idle_looks = found, time.monotonic(), 0

        async def is_answered() -> bool:
            nonlocal found, idle_looks
            await asyncio.sleep(_POLL_SECONDS)
            found = await ask(page.ref)
            idle_looks = 0 if cpu.is_working(connection.app.pid) else idle_looks + 1
            is_late = idle_looks >= _IDLE_LOOKS and time.monotonic() - began > seconds
            return is_late or (found != guess and not seconds)

        await poll_until(is_answered, _LONGEST_ANSWER_SECONDS, 0)
        return found
    for _ in range(DEEPEST):
        if not found or (inner := await ask(found)) in {None, found}:
            break
        found = inner
    return found


async def _up_to(connection: AppConnection, ref: Ref | None, holders: set[Ref]) -> list[Ref]:
    """An object and its ancestors, as far as the first of `holders`. Empty if none is reached."""
    chain: list[Ref] = []
    while ref and len(chain) < DEEPEST:
        chain.append(ref)
        if ref in holders:
            return chain
        ref = as_ref(await connection.one(ref.get("Accessible", "Parent")))
    return []


def _keys(element: AtspiElement) -> frozenset[str]:
    return frozenset(part.key for part in element.walk())
