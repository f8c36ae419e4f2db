"""Asks pixels whether anything is drawn at a place, and whether it looks like words."""

import re
from collections.abc import Iterable

from PIL import ImageFilter
from PIL.Image import Image

from deskhand.tree.geometry import Rect

CORNERS_OF_A_WORD = 60
"""A letter has about twenty corners, and a dash has four."""
_LEAST_CONTRAST, _CONTRAST_OF_TEXT = 12, 40
_THINNEST = 3
_CELL = 8
# Three cells side by side, with no gap wider than one, in each of which an eighth is corners.
_WORD = re.compile(rb"\x01{3}(?:\x00?\x01)*")
_BUSY = 30
_TALLEST_LINE = 4


def crop(image: Image, box: Rect) -> Image:
    return image.crop((box.x, box.y, box.right, box.bottom))


def corners(image: Image, box: Rect, left_out: Iterable[Rect] = ()) -> int:
    """How many pixels of a box are at a corner. Plain colours, gradients and rules have none."""
    shown = box.overlap(Rect(0, 0, *image.size))
    if not shown or min(shown.width, shown.height) < _THINNEST:
        return 0
    return _corner_map(image, shown, left_out, _LEAST_CONTRAST).histogram()[255]


def lines_of_words(image: Image, box: Rect, left_out: Iterable[Rect] = ()) -> list[Rect]:
    """The boxes in which corners lie as a text's do: thickly, and far more across than down."""
    if not (shown := box.overlap(Rect(0, 0, *image.size))) or min(shown[2:]) < _CELL:
        return []
    cells = _corner_map(image, shown, left_out, _CONTRAST_OF_TEXT).reduce(_CELL)
    busy = cells.point([int(share >= _BUSY) for share in range(256)]).tobytes()
    found: list[Rect] = []
    for row in range(cells.height):
        for run in _WORD.finditer(busy[row * cells.width : (row + 1) * cells.width]):
            new = Rect(run.start(), row, len(run[0]), 1)
            touched = [old for old in found if old.grown(0, 0, 0, 1).overlap(new)]
            found = [old for old in found if old not in touched] + [new.union(*touched)]
    return [
        Rect(*(n * _CELL for n in cells)).moved(shown.x, shown.y)
        for cells in found
        if cells.width > cells.height or cells.height > _TALLEST_LINE * 2
    ]


def _corner_map(image: Image, box: Rect, left_out: Iterable[Rect], contrast: int) -> Image:
    kernel = ImageFilter.Kernel((3, 3), (1, -1, 0, -1, 1, 0, 0, 0, 0), scale=1, offset=128)
    marks = crop(image, box).convert("L").filter(kernel)
    rim = box.without(box.grown(-1, -1, -1, -1))
    for other in (*rim, *(other.grown(2, 2, 2, 2) for other in left_out if other.overlap(box))):
        hole = other.moved(-box.x, -box.y)
        marks.paste(128, (hole.x, hole.y, hole.right, hole.bottom))
    return marks.point([255 * (abs(value - 127.5) > contrast) for value in range(256)])
