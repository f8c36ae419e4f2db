"""Words for a point where the app names nothing, and the corners of a stroke."""

import bisect
import itertools
import math
from collections.abc import Sequence

from deskhand.judge.base import Kind
from deskhand.record.click_target import Hit
from deskhand.record.phrases import target
from deskhand.steps.points import Aim
from deskhand.tree.geometry import Point

_TOLERANCE_PIXELS = 2.0
_MOST_CORNERS = 60


def spots(found: Hit, points: Sequence[Point]) -> tuple[str, ...] | None:
    """Targets for points, within the innermost element that has them all and that words pick."""
    tree = found.snapshot.tree
    for holder in tree.lineage(found.node):
        box = holder.bounds
        if not (box and min(box.width, box.height) > 1 and all(map(box.holds, points))):
            continue
        if holder.window is not None:
            is_front = holder is tree.root.children[0]
            pixels = (Aim("", pixel=(x - box.x, y - box.y)) for x, y in points)
            return tuple(map(str, pixels)) if is_front else None
        if words := target(tree, holder, Kind.REGION):
            shares = (
                ((x - box.x) / (box.width - 1), (y - box.y) / (box.height - 1)) for x, y in points
            )
            return tuple(str(Aim(words, shares=(round(a, 3), round(b, 3)))) for a, b in shares)
    return None


def corners(path: Sequence[Point]) -> list[Point]:
    """The fewest points of a path whose straight lines stay close to it."""
    kept = [0, len(path) - 1]
    while len(kept) < _MOST_CORNERS:
        strays = (
            (_distance(path[index], path[start], path[end]), index)
            for start, end in itertools.pairwise(kept)
            for index in range(start + 1, end)
        )
        distance, index = max(strays, default=(0, 0))
        if distance <= _TOLERANCE_PIXELS:
            break
        bisect.insort(kept, index)
    return [path[index] for index in kept]


def _distance(point: Point, start: Point, end: Point) -> float:
    """How far a point is from the line between two others."""
    dx, dy = end.x - start.x, end.y - start.y
    along = ((point.x - start.x) * dx + (point.y - start.y) * dy) / (dx * dx + dy * dy or 1)
    along = min(max(along, 0), 1)
    return math.dist(point, (start.x + dx * along, start.y + dy * along))
