"""Where two pictures of one window differ by more than a tint, a caret or a focus rectangle."""

from collections import Counter
from collections.abc import Iterable

from PIL import Image, ImageChops

from deskhand.drivers.base import Picture
from deskhand.sight.marks import crop
from deskhand.tree.geometry import Point, Rect

CELL = 16
_STRONG, _TINT = 48, 24
_WIDEST_CARET, _SHORTEST_CARET = 3, 12
_LINE, _THICKEST, _FEWEST_PIXELS = 10, 3, 6
_PLAINLY_MANY = 300


def changed_cells(before: Picture, after: Picture, *, counts_lines: bool = False) -> set[Point]:
    """The corner of each square of `CELL` pixels in which something else is drawn."""
    if before == after or not (box := before.difference(after)):
        return set()
    box = box.grown(box.x % CELL, CELL, box.y % CELL, CELL)
    channels = ImageChops.difference(before.part(box), after.part(box)).split()
    apart = ImageChops.lighter(ImageChops.lighter(channels[0], channels[1]), channels[2])
    strong = apart.point([255 * (value >= _STRONG) for value in range(256)])
    cells = strong.reduce(CELL)
    least = 255 * _FEWEST_PIXELS // CELL**2
    found = [
        Point(number % cells.width * CELL, number // cells.width * CELL)
        for number, share in enumerate(cells.tobytes())
        if share >= least
    ]
    if not counts_lines and len(found) < _PLAINLY_MANY:
        wide = (Rect(*cell, CELL, CELL).grown(*[CELL] * 4) for cell in found)
        found = [
            c for c, near in zip(found, wide, strict=True) if not _is_lines(crop(strong, near))
        ]
    return {Point(cell.x + box.x, cell.y + box.y) for cell in found}


def is_tinted(before: Image.Image, after: Image.Image) -> bool:
    """Whether two pictures differ by no more than the tint of a control that is pointed at."""
    if before.size != after.size:
        return False
    apart = ImageChops.difference(before, after)
    box = apart.getbbox()
    return (
        not box or not apart.crop(box).point([value >= _TINT for value in range(256)] * 3).getbbox()
    )


def is_redrawn(before: Image.Image, after: Image.Image) -> bool:
    """Whether two pictures of one thing differ by more than a caret, and by more than a tint."""
    apart = ImageChops.difference(before.convert("RGB"), after.convert("RGB")).convert("L")
    box = apart.point([255 * (value >= _TINT) for value in range(256)]).getbbox()
    return bool(box and not (box[2] - box[0] <= _WIDEST_CARET < _SHORTEST_CARET <= box[3] - box[1]))


def around(cells: Iterable[Point]) -> Rect:
    first, *others = (Rect(*cell, CELL, CELL) for cell in cells)
    return first.union(*others)


def _is_lines(nine: Image.Image) -> bool:
    """Whether all that has changed in the middle of nine squares lies on a few straight lines."""
    pixels = [divmod(number, nine.width) for number, value in enumerate(nine.tobytes()) if value]
    for axis in (0, 1):
        counts = Counter(pixel[axis] for pixel in pixels)
        long = {line for line, count in counts.items() if count >= _LINE}
        # The rows of a text are as full as a line, and there are more of them together.
        thick = {
            n + d
            for n in long
            for d in range(_THICKEST + 1)
            if {*range(n, n + _THICKEST + 1)} <= long
        }
        pixels = [pixel for pixel in pixels if pixel[axis] not in long - thick]
    return sum(CELL <= y < 2 * CELL and CELL <= x < 2 * CELL for y, x in pixels) < _FEWEST_PIXELS
