"""Reads the paragraphs of a Writer document that are out of view. It lists only the others."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.walk import Walker

_FLOWS_TO, _FLOWS_FROM = 10, 11
_MOST_PARAGRAPHS = 20_000


async def add_rest_of_document(
    connection: AppConnection, walker: Walker, document: AtspiElement
) -> None:
    """Put the paragraphs that flow into and out of those in view around them."""
    flowing = [
        element
        for child in document.children
        if child.role in {"paragraph", "heading", "table"}
        for element in child.walk()
        if element.role in {"paragraph", "heading"}
    ]
    if not flowing:
        return
    seen = {element.ref for element in flowing}
    before = await _chain(connection, flowing[0].ref, _FLOWS_FROM, seen)
    after = await _chain(connection, flowing[-1].ref, _FLOWS_TO, seen)
    above, below = [await walker.look_up(list(map(document.child, r))) for r in (before, after)]
    for element in (*above, *below):
        element.extents = None
    document.children = [*reversed(above), *document.children, *below]
    document.is_whole = len(seen) < _MOST_PARAGRAPHS


async def _chain(connection: AppConnection, ref: Ref, relation: int, seen: set[Ref]) -> list[Ref]:
    chain = []
    while len(seen) < _MOST_PARAGRAPHS:
        relations = dict(await connection.one(ref.call("Accessible", "GetRelationSet")) or ())
        if not relations.get(relation) or (ref := Ref(*relations[relation][0])) in seen:
            break
        seen.add(ref)
        chain.append(ref)
    return chain
