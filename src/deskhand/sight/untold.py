"""Finds the words that an element shows and does not tell, such as an image, a row or a page."""

import itertools
from collections.abc import Sequence

from PIL.Image import Image

from deskhand.drivers.base import Window
from deskhand.sight import marks
from deskhand.sight.grafting import not_told, texts_moved
from deskhand.sight.reader import Reader
from deskhand.sight.regions import own
from deskhand.sight.request import Request, Subject
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES, Role

_PAINTED_ON = {Role.LIST_ITEM, Role.TREE_ITEM, Role.TABLE_CELL}
_MOST_LINES = 8
_LETTER, _LINE, _WORD_GAP, _FRAME = 10, 16, 32, 3


async def texts_in(top: Node, window: Window, image: Image, reader: Reader) -> list[Node]:
    """The texts in a window that its tree lacks. Where nothing can read one, it has no name."""
    found = []
    for box in _places(top, window, image):
        place = box.moved(*window.bounds.origin)
        if reader.missing:
            found.append(Node("", Role.STATIC_TEXT, states=frozenset({State.SEEN}), bounds=place))
            continue
        rgb = marks.crop(image, box).convert("RGB").tobytes()
        read = await reader.read(Request(Subject.IMAGE, box[2:], rgb, is_second=True))
        found += texts_moved(not_told(top, read).children, place.origin)
    return found


def _places(top: Node, window: Window, image: Image) -> list[Rect]:
    """The boxes, from the window's corner, in which more seems to be written than is told."""
    told = [
        (n, own(n.bounds, window)) for n in top.walk() if n.bounds and State.SEEN not in n.states
    ]
    wordless = [own(box, window) for box in top.images]
    wordless += (box for node, box in told if node.role is Role.PROGRESS_BAR)
    found = [box for box in wordless if marks.corners(image, box) >= marks.CORNERS_OF_A_WORD * 2]
    inside = own(window.bounds, window)
    if rows := [(node, box) for node, box in told if node.role in _PAINTED_ON]:
        lines = sorted(marks.lines_of_words(image, inside))
        for row, box in rows:
            on_it = (line.overlap(box) for line in lines if box.holds(line.centre))
            if _has_more(list(filter(None, on_it)), row):
                found.append(box)
    pages = [(node, box) for node, box in told if node.role is Role.WEB_AREA]
    for page, box in pages:
        parts = (own(b, window) for c in page.children for n in c.walk() for b in _written_in(n))
        found += _lines_between(image, box, [*wordless, *parts])
    if not pages:
        found += (box for node, box in told if _has_untold_placeholder(node, box, image))
    return [shown for box in found if (shown := box.overlap(inside))]


def _written_in(part: Node) -> list[Rect]:
    """The boxes in which a part of a page, and its label, are drawn."""
    boxes = [*part.label_boxes, part.label and part.label.bounds]
    if part.bounds and State.CHECKABLE in part.states:
        # Chromium gives a toggle its label's text, and does not tell where that is. It may wrap.
        room = len(part.name) * _LETTER + _LINE
        boxes.append(part.bounds.grown(room, room, _LINE // 2, _LINE * 3 // 2))
    elif part.name or not part.children:
        boxes.append(part.bounds)
    return list(filter(None, boxes))


def _lines_between(image: Image, page: Rect, parts: Sequence[Rect]) -> list[Rect]:
    """The places of the words that a page hides from its tree, as with `aria-hidden`."""
    lines = marks.lines_of_words(image, page, parts)
    lines = [lines[0].union(*lines)] if len(lines) > _MOST_LINES else lines
    return [line.grown(*[_LINE // 2] * 4) for line in lines]


def _has_untold_placeholder(node: Node, box: Rect, image: Image) -> bool:
    """Qt tells of a placeholder only as the name of a field that has no other."""
    if node.role not in TEXT_ENTRIES or node.value or node.placeholder or node.children:
        return False
    lines = sorted(marks.lines_of_words(image, box.grown(*[-_FRAME] * 4)))
    return bool(lines) if node.label or node.labelled_by else _has_more(lines, node)


def _has_more(lines: Sequence[Rect], row: Node) -> bool:
    """Whether some drawn lines, from the left, are more or longer than the texts of a row."""
    texts = [text for part in row.walk() for text in (part.name, part.value) if text]
    length = sum(line.width * max(line.height // _LINE, 1) for line in lines)
    pieces = 1 + sum(b.x - a.right > _WORD_GAP for a, b in itertools.pairwise(lines))
    return bool(lines) and (pieces > len(texts) or length > len("".join(texts)) * _LETTER + _LINE)
