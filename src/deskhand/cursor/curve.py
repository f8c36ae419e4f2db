"""A cubic Bézier curve, and how smooth it is."""

import cmath
import math
from itertools import pairwise
from typing import NamedTuple

_SAMPLES = 24
# A shorter step has no heading to speak of.
_SHORTEST_STEP = 0.01


class Measures(NamedTuple):
    length: float
    energy: float
    """The sum of the squares of the changes of heading."""
    peak: float
    """The sharpest change of heading."""
    first_heading: float
    last_heading: float


class Curve(NamedTuple):
    start: complex
    leaving: complex
    arriving: complex
    end: complex

    def at(self, progress: float) -> complex:
        t = min(max(progress, 0), 1)
        s = 1 - t
        handles = 3 * s * t * (s * self.leaving + t * self.arriving)
        return s**3 * self.start + handles + t**3 * self.end

    def points(self, steps: int = _SAMPLES) -> list[complex]:
        return [self.at(step / steps) for step in range(steps + 1)]

    def measure(self) -> Measures:
        steps = [b - a for a, b in pairwise(self.points()) if abs(b - a) > _SHORTEST_STEP]
        headings = [cmath.phase(step) for step in steps] or [0.0]
        turns = [abs(turn(a, b)) for a, b in pairwise(headings)]
        return Measures(
            length=sum(map(abs, steps)),
            energy=sum(angle**2 for angle in turns),
            peak=max(turns, default=0),
            first_heading=headings[0],
            last_heading=headings[-1],
        )


def turn(heading: float, towards: float) -> float:
    """The shorter way from one heading to another, from -π to π."""
    return math.remainder(towards - heading, math.tau)
