"""The point at which a row or a cell is clicked: on its words, where a person would click it.

Some lists, as Thunar's, take the blank part of a row for the background.
"""

from PIL.Image import Image

from deskhand.sight.marks import crop
from deskhand.tree.geometry import Point, Rect

_INSET, _STRONG, _LAST_LETTER = 4, 64, 4


def on_words(image: Image, cell: Rect, point: Point) -> Point:
    """The point, or the end of a cell's words if they end before it. All count from the image."""
    inside = cell.grown(*[-_INSET] * 4).overlap(Rect(0, 0, *image.size))
    if not (inside and inside.holds(point)):
        return point
    grey = crop(image, inside).convert("L")
    ground = grey.tobytes()[(point.y - inside.y) * inside.width + point.x - inside.x]
    ink = grey.point([abs(shade - ground) >= _STRONG for shade in range(256)])
    left, _, right, _ = ink.getbbox() or (0, 0, 0, 0)
    # Anything narrower may be a check box or an arrow.
    if right - left < inside.height * 2 or inside.x + right > point.x:
        return point
    return Point(inside.x + right - _LAST_LETTER, point.y)
