"""The text around a page's links and controls, where only their parent's text has it."""

from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement, shows_in
from deskhand.drivers.linux.atspi.properties import ENTRIES
from deskhand.drivers.linux.atspi.protocol import EMBEDDED_OBJECT, SCREEN_COORDINATES, unpadded
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State

_DRAWN = frozenset({"visible", "showing", "enabled", "sensitive"})


async def add_text_runs(
    connection: AppConnection, elements: list[AtspiElement], *, offscreen: bool
) -> list[AtspiElement]:
    """Make each run of text a child, as Chromium does, and return these."""
    found = [(parent, *run) for parent in elements if parent.mixed_text for run in _runs(parent)]
    if not found:
        return []
    boxes = await connection.ask(
        [
            parent.ref.call(
                "Text", "GetRangeExtents", "iiu", at, at + len(text), SCREEN_COORDINATES
            )
            for parent, _, at, text in found
        ]
    )
    added = []
    for (parent, index, _, text), box in zip(found, boxes, strict=True):
        run = parent.child(parent.ref)
        run.key, run.role, run.name = f"{parent.key} text {index}", "static", unpadded(text)
        run.extents = Rect(*box).moved(*parent.shift) if box else None
        run.clip = parent.extents if parent.role == "document web" else parent.clip
        run.index, run.states = index, _DRAWN
        if not (run.extents and run.extents.area):
            continue
        if State.OFFSCREEN in parent.marks or (run.clip and not shows_in(run.extents, run.clip)):
            if not offscreen:
                continue
            run.marks.add(State.OFFSCREEN)
        parent.children.append(run)
        added.append(run)
    for parent in {run.parent for run in added if run.parent}:
        parent.children.sort(key=lambda child: (child.index, " text " not in child.key))
    return added


def _runs(parent: AtspiElement) -> list[tuple[int, int, str]]:
    """Each run that nothing else says: the child that it comes before, its offset and its text."""
    if parent.text is not None or parent.role in ENTRIES | {"combo box"}:
        return []
    runs, offset = [], 0
    for index, piece in enumerate(parent.mixed_text.split(EMBEDDED_OBJECT)):
        if piece.strip() and (parent.role == "document web" or piece.strip() not in parent.name):
            runs.append((index, offset, piece))
        offset += len(piece) + 1
    return runs
