"""What changes in an app's blind regions, and which of that it does by itself."""

import time
from collections.abc import Iterable, Iterator

from deskhand.drivers.base import Window
from deskhand.engine.snapshot import Snapshot
from deskhand.sight import regions
from deskhand.sight.changes import CELL, changed_cells, is_redrawn
from deskhand.tree.diff import Change
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.prune import is_canvas_sized
from deskhand.tree.roles import TOGGLES

_RESTLESS_SECONDS = 70.0
_FOCUS_RING = 6
_Square = tuple[int, Point]


class PixelNoise:
    """When each square of an app's blind regions has changed with no action to account for it."""

    def __init__(self) -> None:
        self._unprompted_at: dict[_Square, float] = {}
        self._uncredited_at: dict[_Square, list[float]] = {}
        self._first_seen: dict[int, float] = {}

    def note(self, before: Snapshot | None, after: Snapshot, *, is_acting: bool) -> None:
        """Learn from two snapshots that were taken one after the other."""
        now, seen = time.monotonic(), self._first_seen
        self._first_seen = {
            w.handle: seen.get(w.handle, now) for w in after.windows if after.pictures[w]
        }
        if self._first_seen.keys() != seen.keys():
            for known in (self._unprompted_at, self._uncredited_at):
                for square in [square for square in known if square[0] not in self._first_seen]:
                    del known[square]
        for window, cells in blind_changes(before, after) if before else ():
            # A line of text that changes is now longer and now shorter.
            for square in {(window.handle, near) for cell in cells for near in _around(cell)}:
                self._uncredited_at[square] = [*self._uncredited_at.get(square, [])[-3:], now]
                if not is_acting:
                    self._unprompted_at[square] = now

    def credit(self, window: Window, cells: Iterable[Point]) -> None:
        for near in {near for cell in cells for near in _around(cell)}:
            self._uncredited_at.pop((window.handle, near), None)

    def is_restless(self, window: Window, cell: Point) -> bool:
        at = self._unprompted_at.get((window.handle, cell))
        return at is not None and time.monotonic() - at < _RESTLESS_SECONDS

    def stillness(self, window: Window, cell: Point, until: float) -> float:
        """How long a square had been seen to keep still at some moment."""
        earlier = (at for at in self._uncredited_at.get((window.handle, cell), []) if at < until)
        return until - max([self._first_seen.get(window.handle, until), *earlier])


def _around(cell: Point) -> Iterator[Point]:
    return (Point(cell.x + x * CELL, cell.y + y * CELL) for x in range(-2, 3) for y in (-1, 0, 1))


def blind_changes(
    before: Snapshot, after: Snapshot, *, counts_lines: bool = False
) -> Iterator[tuple[Window, set[Point]]]:
    """The squares that differ where no node, told or seen, can tell of it, for each window."""
    old = {window.handle: (window, picture) for window, picture in before.pictures.items()}
    for top in after.tree.root.children:
        window = after.window_of(top)
        if top.window is None or not (window and (blind := _blind_boxes(top, window))):
            continue
        (was, one), other = old.get(window.handle, (window, None)), after.pictures[window]
        if not (one and other) or was.bounds[2:] != window.bounds[2:]:
            continue
        if cells := changed_cells(one, other, counts_lines=counts_lines):
            tops = ((top, window), (before.tree.by_key.get(top.key, top), was))
            covered = [regions.own(box, w) for t, w in tops for box in _covered(t, blind)]
            inside = [regions.own(box, window) for box in blind]
            kept = {
                cell
                for cell in cells
                if any(box.holds(Rect(*cell, CELL, CELL).centre) for box in inside)
                if not any(box.overlap(Rect(*cell, CELL, CELL)) for box in covered)
            }
            yield from [(window, kept)] if kept else []


def _blind_boxes(top: Node, window: Window) -> list[Rect]:
    return [window.bounds] if regions.is_bare(top) else list(filter(is_canvas_sized, top.blanks))


def _covered(top: Node, blind: list[Rect]) -> Iterator[Rect]:
    yield from (box for box in top.told if all(box.overlap(other) != other for other in blind))
    for node in top.walk():
        if State.SEEN in node.states and node.bounds and (node.name or node.value is not None):
            # In an empty box anything may be drawn.
            if node.name or node.value or not is_canvas_sized(node.bounds):
                yield node.bounds.grown(*[_FOCUS_RING] * 4)


def is_misreading(change: Change, before: Snapshot, after: Snapshot) -> bool:
    """Whether a seen node has changed though its pixels have not, but for a caret or a tint.

    So it is where a toggle's box is no longer made out, and its label is the same.
    """
    _, old, new = change
    if old and new and State.SEEN in new.states and old.role is not new.role:
        if (old.value or old.name) == (new.value or new.name) and old.role in TOGGLES:
            return True
    boxes = [n.bounds for n in change[1:] if n and n.bounds and State.SEEN in n.states]
    is_opened = any(n and State.EXPANDED in n.states for n in change[1:])
    holder = after if change.after else before
    if not boxes or is_opened or holder.tree.within(change.node, State.POPUP):
        return False
    window = holder.window_of(change.node)
    pictures = [snapshot.pictures.get(window) for snapshot in (before, after) if window]
    if not (window and pictures[0] and pictures[1]):
        return False
    box = regions.own(boxes[0].union(*boxes), window)
    return not is_redrawn(pictures[0].part(box), pictures[1].part(box))
