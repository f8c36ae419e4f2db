"""Finds a box of a known size in a picture, by the lines around it."""

import re
from collections.abc import Callable, Iterator

from PIL import Image, ImageChops, ImageFilter

from deskhand.tree.geometry import Rect

PADDING = 14
"""The most that lies between what a popup holds and its edge."""
_CONTRAST = 8
_CORNER = 8
_SHADOW = 2
# The pointer, or a popover's arrow, breaks a side.
_LEAST_OF_A_SIDE = 0.65
_MOST_GAPS = 0.12
_MOST_STALE = 0.5
_CLEAR_LEAD = 12
_SAME_PLACE = 7
_MOST_PLACES = 20_000


def find_outline(
    image: Image.Image,
    width: int,
    height: int,
    fits: Callable[[Rect], bool],
    before: Image.Image | None = None,
) -> Rect | None:
    """The one outline around that size which `fits`. None if there is none, or a rival.

    Lines that were there `before` it opened count against it, though it may lie along some.
    """
    search = _Search(image.convert("L"), before.convert("L") if before else None, width, height)
    faults = {
        box: search.faults(box) for box in search.boxes() if fits(box) and search.is_whole(box)
    }
    if not (best := min(faults, key=lambda box: (faults[box], box), default=None)):
        return None
    rivals = (box for box in faults if faults[box] < faults[best] + _CLEAR_LEAD)
    apart = (abs(a - b) for box in rivals for a, b in zip(box.centre, best.centre, strict=True))
    return best if max(apart) <= _SAME_PLACE else None


class _Search:
    def __init__(
        self, grey: Image.Image, before: Image.Image | None, width: int, height: int
    ) -> None:
        self._width, self._height = width, height
        self._across, self._down = _Lines(grey, width), _Lines(_turned(grey), height)
        self._fresh = Image.new("L", grey.size, 255)
        if before:
            changed = _above(ImageChops.difference(grey, before), 0)
            self._fresh = _above(changed.filter(ImageFilter.BoxBlur(_SHADOW)), 0)

    def boxes(self) -> set[Rect]:
        middles = ImageChops.darker(
            self._across.around(self._height), _turned(self._down.around(self._width))
        )
        if middles.histogram()[255] > _MOST_PLACES:
            return set()
        boxes = set()
        for found in re.finditer(b"\xff", middles.tobytes()):
            y, x = divmod(found.start(), middles.width)
            top, bottom = self._across.nearest(x, y, self._height)
            left, right = self._down.nearest(y, x, self._width)
            boxes.add(Rect(left, top, right - left, bottom - top))
        return boxes

    def is_whole(self, box: Rect) -> bool:
        length = 2 * (box.width + box.height)
        return self._gaps(box) <= _MOST_GAPS * length and self._stale(box) <= _MOST_STALE * length

    def faults(self, box: Rect) -> float:
        """How far a box is from being the outline, in pixels."""
        slack = abs(box.width - self._width) + abs(box.height - self._height)
        return self._gaps(box) + self._overshoot(box) + self._stale(box) / 4 + slack

    def _gaps(self, box: Rect) -> int:
        level = sum(self._across.gaps(y, box.x, box.right) for y in (box.y, box.bottom))
        return level + sum(self._down.gaps(x, box.y, box.bottom) for x in (box.x, box.right))

    def _stale(self, box: Rect) -> int:
        sides = box.without(box.grown(-1, -1, -1, -1))
        return sum(self._fresh.crop((s.x, s.y, s.right, s.bottom)).histogram()[0] for s in sides)

    def _overshoot(self, box: Rect) -> int:
        """How far both sides run on past the box, as they do if it ends at a menu's separator."""
        ends = ((box.y - PADDING, box.y), (box.bottom, box.bottom + PADDING))
        return sum(2 * min(self._down.count(x, *end) for x in (box.x, box.right)) for end in ends)


class _Lines:
    """The level edges in a picture, and the middles of those that are `length` long."""

    def __init__(self, grey: Image.Image, length: int) -> None:
        self._width = grey.width
        edges = _above(ImageChops.difference(grey, ImageChops.offset(grey, 0, 1)), _CONTRAST)
        spread = edges.filter(ImageFilter.BoxBlur((max(length // 2 - _CORNER, 1), 0)))
        self._middles = _above(spread, 255 * _LEAST_OF_A_SIDE)
        self._edge_bytes, self._middle_bytes = edges.tobytes(), self._middles.tobytes()

    def around(self, gap: int) -> Image.Image:
        """The points that have a line above and one below, with `gap` and padding in between."""
        reach = PADDING // 2
        near = _above(self._middles.filter(ImageFilter.BoxBlur((0, reach))), 0)
        before, after = (
            near.crop((0, shift, near.width, near.height + shift))
            for shift in (-(gap // 2) + 1 - reach, gap - gap // 2 - 1 + reach)
        )
        return ImageChops.darker(before, after)

    def nearest(self, x: int, y: int, gap: int) -> tuple[int, int]:
        def lines(start: int, step: int) -> Iterator[int]:
            rows = range(start, start + step * (PADDING + 1), step)
            size = len(self._middle_bytes)
            return (
                r for r in rows if 0 <= (i := r * self._width + x) < size and self._middle_bytes[i]
            )

        return next(lines(y - gap // 2 + 1, -1), 0), next(lines(y + gap - gap // 2 - 1, 1), 0)

    def count(self, y: int, start: int, end: int) -> int:
        row = y * self._width
        return self._edge_bytes.count(255, row + max(start, 0), row + min(end, self._width))

    def gaps(self, y: int, start: int, end: int) -> int:
        """How many pixels of a side are no edge, leaving out its corners, which may be round."""
        inset = min(_CORNER, (end - start) // 3)
        return end - start - 2 * inset - self.count(y, start + inset, end - inset)


def _turned(image: Image.Image) -> Image.Image:
    return image.transpose(Image.Transpose.TRANSPOSE)


def _above(image: Image.Image, level: float) -> Image.Image:
    return image.point([255 if value > level else 0 for value in range(256)])
