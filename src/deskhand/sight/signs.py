"""Finds the wordless signs that warn: an amber or red triangle, or a marked red disc or tile."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from PIL import ImageChops
from PIL.Image import Image

from deskhand.sight.marks import crop
from deskhand.tree.geometry import Rect

_SMALLEST, _LARGEST = 11, 96
_LEAST_WARMTH = 70
"""By how much a pixel's red exceeds its blue."""
_RUN = re.compile(rb"\xff+")
_TRIANGLE, _DISC = (0.34, 0.59, 0.84), (0.87, 1, 0.87)
"""The width of each shape, as a share of its widest, at each quarter of its height."""
_LEEWAY = 0.17  # It lets a square pass for a disc. KDE's sign of an error is one.


class Sign(NamedTuple):
    """A sign in a picture."""

    box: Rect
    is_red: bool


def signs_in(image: Image) -> list[Sign]:
    """The signs in a picture of a window."""
    red, green, blue = image.convert("RGB").split()
    warm = ImageChops.subtract(red, blue).point([255 * (n >= _LEAST_WARMTH) for n in range(256)])
    found = []
    for runs in _blots(warm):
        box = runs[0].union(*runs)
        if _SMALLEST <= min(box[2:]) <= max(box[2:]) <= min(_LARGEST, min(box[2:]) * 1.4):
            longest = max(runs, key=lambda run: run.width)
            is_red = sum(crop(green, longest).tobytes()) * 2 < sum(crop(red, longest).tobytes())
            has_a_mark = len(runs) > box.height + 1
            if _has_shape(runs, box, _TRIANGLE) or (
                is_red and has_a_mark and _has_shape(runs, box, _DISC)
            ):
                found.append(Sign(box, is_red))
    return found


def _blots(mask: Image) -> Iterable[list[Rect]]:
    """The connected stretches of a mask, each as its runs of pixels."""
    data, width = mask.tobytes(), mask.width
    joined: dict[Rect, Rect] = {}

    def first(run: Rect) -> Rect:
        while (parent := joined[run]) != run:
            joined[run] = run = joined[parent]
        return run

    line: list[Rect] = []
    for y in range(mask.height):
        matches = _RUN.finditer(data, y * width, (y + 1) * width)
        above, line = line, [Rect(m.start() - y * width, y, len(m[0]), 1) for m in matches]
        starts, ends = [run.x for run in above], [run.right for run in above]
        for run in line:
            joined[run] = run
            for other in above[bisect_left(ends, run.x) : bisect_right(starts, run.right)]:
                joined[first(run)] = first(other)
    blots = defaultdict(list)
    for run in joined:
        blots[first(run)].append(run)
    return blots.values()


def _has_shape(runs: list[Rect], box: Rect, widths: tuple[float, ...]) -> bool:
    """Whether a blot is as wide as a shape at each quarter of its height, and evenly so."""
    for quarter, share in enumerate(widths, 1):
        line = [run for run in runs if run.y == box.y + box.height * quarter // 4]
        span = line[0].union(*line)
        if abs(span.width / box.width - share) > _LEEWAY or abs(span.centre.x - box.centre.x) > 2:
            return False
    return True
