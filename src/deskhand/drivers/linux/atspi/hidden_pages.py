"""Drops a GTK 4 stack's hidden pages, which keep their bounds once they have been shown."""

import itertools

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.connection import MethodCall
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import WINDOW_COORDINATES, as_ref
from deskhand.tree.geometry import Point


async def without_hidden_pages(
    connection: AppConnection, level: list[AtspiElement]
) -> list[AtspiElement]:
    """A level of the tree without its hidden pages.

    In GTK 4.8 a page names a parent other than the stack that lists it, and holds no point if it
    is hidden. In 4.18, whose `Contains` is wrong, it names that stack, and keeps only its title.
    """
    placed = [(e, e.extents) for e in level if e.extents and e.extents.area]
    stacked: dict[AtspiElement, Point] = {}
    emptied: set[AtspiElement] = set()
    for (one, box), (other, other_box) in itertools.pairwise(placed):
        if one.parent is other.parent and box.overlap(other_box):
            stacked |= {one: box.centre, other: other_box.centre}
            if box == other_box:
                emptied |= {e for e in (one, other) if e.role == "panel" and not e.child_count}
    calls: list[MethodCall] = []
    for element, point in stacked.items():
        hit = ("Contains", "iiu", *point, WINDOW_COORDINATES)
        calls += (element.ref.get("Accessible", "Parent"), element.ref.call("Component", *hit))
    answers = await connection.ask(calls)
    hidden = {
        element
        for element, parent, found in zip(stacked, answers[::2], answers[1::2], strict=True)
        if element.parent and as_ref(parent) != element.parent.ref and found is False
    }
    titles = await connection.ask([page.ref.get("Accessible", "Name") for page in emptied])
    hidden |= {page for page, title in zip(emptied, titles, strict=True) if title}
    return [element for element in level if element not in hidden]
