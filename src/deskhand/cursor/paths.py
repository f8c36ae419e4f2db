"""The ways from one point to another, scored by how natural an arrow would look on each."""

import cmath
import math
from typing import NamedTuple

from deskhand.cursor.curve import Curve, turn
from deskhand.cursor.parameters import Parameters
from deskhand.tree.geometry import Rect

RESTING_HEADING = -3 * math.pi / 4
"""Up and to the left, as a pointer's arrow is."""
_MARGIN = 20


class _Shape(NamedTuple):
    name: str
    bow: float
    """In units of the arc's height; positive is to the right of the way."""
    steering: float
    """How far the ends turn from the straight line towards the arrow's own headings."""
    cost: float = 0


_SHAPES = (
    # It cannot leave the screen, but looks mechanical: the way of last resort.
    _Shape("straight", bow=0, steering=0, cost=120),
    _Shape("arc left", bow=-1, steering=0.15),
    _Shape("arc right", bow=1, steering=0.15),
    _Shape("sweep left", bow=-1.6, steering=0.45),
    _Shape("sweep right", bow=1.6, steering=0.45),
    _Shape("hook left", bow=-2.2, steering=0.8),
    _Shape("hook right", bow=2.2, steering=0.8),
)


class Candidate(NamedTuple):
    name: str
    curve: Curve
    score: float
    """Lower is better."""
    in_bounds: bool


def candidates(
    start: complex, end: complex, heading: float, bounds: Rect, parameters: Parameters
) -> list[Candidate]:
    """The best first: those that stay in `bounds`, by score. `heading` is the arrow's now."""
    found = []
    for shape in _SHAPES:
        curve = _curve(shape, start, end, heading, parameters)
        score = shape.cost + _awkwardness(curve, heading)
        found.append(Candidate(shape.name, curve, score, _stays_in(bounds, curve)))
    return sorted(found, key=lambda it: (not it.in_bounds, it.score, it.name))


def _curve(
    shape: _Shape, start: complex, end: complex, heading: float, parameters: Parameters
) -> Curve:
    way = end - start

    def handle(setting: float, towards: float) -> complex:
        angle = shape.steering * turn(cmath.phase(way), towards)
        return way * cmath.rect(0.12 + 0.6 * setting, angle)

    bow = way * 1j * shape.bow * (0.2 + 0.9 * parameters.arc_height)
    leaving = start + handle(parameters.start_handle, heading) + bow * (1 - parameters.arc_flow)
    arriving = end - handle(parameters.end_handle, RESTING_HEADING) + bow * parameters.arc_flow
    return Curve(start, leaving, arriving, end)


def _awkwardness(curve: Curve, heading: float) -> float:
    """Detours, sharp bends, and the arrow's having to spin on the spot at either end."""
    measures = curve.measure()
    detour = max(measures.length / max(abs(curve.end - curve.start), 1) - 1, 0)
    spin = abs(turn(heading, measures.first_heading))
    spin += abs(turn(measures.last_heading, RESTING_HEADING))
    return 200 * detour + 60 * measures.energy + 40 * measures.peak + 40 * spin


def _stays_in(bounds: Rect, curve: Curve) -> bool:
    room = bounds.grown(_MARGIN, _MARGIN, _MARGIN, _MARGIN)
    return all(
        room.x <= point.real <= room.right and room.y <= point.imag <= room.bottom
        for point in curve.points()
    )
