"""Tells a GTK 4 stack's hidden pages, which keep their bounds once they have been shown."""

import itertools

from deskhand.drivers.linux.atspi.connection import Call
from deskhand.drivers.linux.atspi.element import Element
from deskhand.drivers.linux.atspi.link import Link
from deskhand.drivers.linux.atspi.protocol import WINDOW_COORDINATES, as_ref


async def without_hidden_pages(link: Link, level: list[Element]) -> list[Element]:
    """A page names a parent other than the stack that lists it, and holds no point if hidden."""
    placed = [(e, e.extents) for e in level if e.extents and e.extents.area]
    stacked = {
        element: extents.centre
        for pair in itertools.pairwise(placed)
        if pair[0][0].parent is pair[1][0].parent and pair[0][1].overlap(pair[1][1])
        for element, extents in pair
    }
    calls: list[Call] = []
    for element, point in stacked.items():
        hit = ("Contains", "iiu", *point, WINDOW_COORDINATES)
        calls += (element.ref.get("Accessible", "Parent"), element.ref.call("Component", *hit))
    answers = await link.ask(calls)
    hidden = {
        element
        for element, parent, found in zip(stacked, answers[::2], answers[1::2], strict=True)
        if element.parent and as_ref(parent) != element.parent.ref and found is False
    }
    return [element for element in level if element not in hidden]
