"""Points and rectangles in screen pixels."""

from typing import NamedTuple

_SMALLEST_AIMED_AT = 8


class Point(NamedTuple):
    x: int
    y: int


class Rect(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def origin(self) -> Point:
        return Point(self.x, self.y)

    @property
    def centre(self) -> Point:
        return Point(self.x + self.width // 2, self.y + self.height // 2)

    @property
    def area(self) -> int:
        return max(self.width, 0) * max(self.height, 0)

    @property
    def is_too_small_to_aim_at(self) -> bool:
        """A page may draw its own picture of a control, and leave the control a single pixel."""
        return min(self.width, self.height) < _SMALLEST_AIMED_AT

    def holds(self, point: Point) -> bool:
        return self.x <= point.x < self.right and self.y <= point.y < self.bottom

    def overlap(self, other: "Rect") -> "Rect | None":
        """The part that the two share, or None."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        width, height = min(self.right, other.right) - x, min(self.bottom, other.bottom) - y
        return Rect(x, y, width, height) if width > 0 and height > 0 else None

    def without(self, other: "Rect") -> list["Rect"]:
        """What is left once `other` is cut out, in up to four pieces."""
        if not (hole := self.overlap(other)):
            return [self]
        pieces = (
            self._replace(height=hole.y - self.y),
            self._replace(y=hole.bottom, height=self.bottom - hole.bottom),
            hole._replace(x=self.x, width=hole.x - self.x),
            hole._replace(x=hole.right, width=self.right - hole.right),
        )
        return [piece for piece in pieces if piece.area]

    def union(self, *others: "Rect") -> "Rect":
        rects = (self, *others)
        x, y = min(r.x for r in rects), min(r.y for r in rects)
        return Rect(x, y, max(r.right for r in rects) - x, max(r.bottom for r in rects) - y)

    def moved(self, dx: int, dy: int) -> "Rect":
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def grown(self, left: int, right: int, top: int, bottom: int) -> "Rect":
        width, height = self.width + left + right, self.height + top + bottom
        return Rect(self.x - left, self.y - top, width, height)

    def level_with(self, other: "Rect") -> bool:
        """Whether the two share a line: half of the shorter one's height is beside the other."""
        shared = min(self.bottom, other.bottom) - max(self.y, other.y)
        return shared * 2 > min(self.height, other.height)
