"""Measures what GTK 4 and Qt draw around the window that they report: a shadow, a title bar.

The sizes give the sum of two opposite margins, and left and right are always alike. Qt's bottom is
as its sides. How far a GTK 4 shadow falls shows only in the pixels.
"""

import statistics
import time
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from PIL import Image

from deskhand.drivers.linux.atspi.toolkits import QT, Toolkit
from deskhand.tree.geometry import Point, Rect

_WIDEST_SHADOW, _LONGEST_FALL = 80, 12
_WIDEST_BORDER, _TITLE_BARS = 20, range(16, 65)
_COLUMNS, _FEWEST_COLUMNS = 16, 3
_FAINTEST_EDGE, _LEAD = 6, 1.5
_RETRY_SECONDS = 0.25

Look = Callable[[Rect], Awaitable[Image.Image | None]]
"""Gives an area of the screen, if the person has shared that."""


class Spare(NamedTuple):
    """By how much a surface is wider and higher than the window in it, in the app's units."""

    across: int
    down: int

    def suits(self, toolkit: Toolkit) -> bool:
        """Whether that toolkit's margins could add up to this."""
        if self.across <= 0 or self.across % 2:
            return False
        if toolkit is QT:
            return self.across <= 2 * _WIDEST_BORDER and self.down - self.across in _TITLE_BARS
        is_even = self.down > 0 and abs(self.down - self.across) <= _LONGEST_FALL
        return toolkit.window_relative and is_even and self.across <= 2 * _WIDEST_SHADOW

    def top(self, toolkit: Toolkit) -> int:
        """The top margin. For GTK 4 it is an estimate."""
        return self.down - self.across // 2 if toolkit is QT else self.down // 2


class Shadows:
    """The top margins of the GTK 4 shadows that have been seen, each known by its size."""

    def __init__(self, look: Look | None) -> None:
        self.tops: dict[Spare, int] = {}
        self._look = look
        self._tried: dict[Rect, float] = {}

    async def measure(
        self, spare: Spare, scale: int, surface: Rect, covers: Callable[[], Awaitable[list[Rect]]]
    ) -> None:
        now = time.monotonic()
        self._tried = {box: at for box, at in self._tried.items() if now - at < _RETRY_SECONDS}
        if not self._look or surface in self._tried:
            return
        if image := await self._look(surface):
            self._tried[surface] = now
            hidden = [cover.moved(-surface.x, -surface.y) for cover in await covers()]
            if (top := top_margin(image, spare, scale, hidden)) is not None:
                self.tops[spare] = top


def top_margin(image: Image.Image, spare: Spare, scale: int, covers: Sequence[Rect]) -> int | None:
    """A window's top margin, from the edges in its surface. None if they do not stand out."""
    grey, left = image.convert("L"), spare.across // 2 * scale
    width, height = image.width - 2 * left, image.height - spare.down * scale
    columns = [left + width * (n + 1) // (_COLUMNS + 1) for n in range(_COLUMNS)]

    def edge(y: int) -> float | None:
        shown = [x for x in columns if not any(c.holds(Point(x, y)) for c in covers)]
        if len(shown) < _FEWEST_COLUMNS or not 0 < y < image.height:
            return None
        above, below = (grey.crop((0, n, image.width, n + 1)).tobytes() for n in (y - 1, y))
        return statistics.median(abs(above[x] - below[x]) for x in shown)

    middle, strengths = spare.down // 2, dict[int, float]()
    for top in range(max(middle - _LONGEST_FALL, 1), min(middle + 3, spare.down)):
        edges = [e for y in (top * scale, top * scale + height) if (e := edge(y)) is not None]
        strengths[top] = min(edges, default=0)
    best = max(strengths, key=strengths.__getitem__, default=0)
    rival = max((strength for top, strength in strengths.items() if abs(top - best) > 1), default=0)
    return best if strengths.get(best, 0) >= max(_FAINTEST_EDGE, rival * _LEAD) else None
