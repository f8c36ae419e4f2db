"""Finds the pages in which a box floats, as a dialog does. It takes the tree before pruning.

A page need not call its dialog one, and no browser tells how a box is positioned. What is in the
page's flow lines up with a neighbour.
"""

from collections import Counter
from collections.abc import Iterator

from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import COLLECTIONS, CONTROLS, WINDOWS, Role

_NEARLY_ALL = 0.9
_LOWEST, _WIDEST_MARGIN, _OFF_CENTRE = 40, 48, 4
_FEW, _MOST = 12, 60
"""How many elements a dialog has as a rule, and at the most."""
_KNOWN = WINDOWS | COLLECTIONS | CONTROLS | {Role.MENU, Role.STATUS, Role.TOOLBAR}


def pages_with_a_float(window: Node) -> set[str]:
    """The keys of the pages that have a box with a text and a button outside their flow."""
    pages = (node for node in window.walk() if node.role is Role.WEB_AREA)
    return {page.key for page in pages if page.bounds and any(_floats(page, page.bounds))}


def _floats(holder: Node, page: Rect) -> Iterator[Node]:
    placed = [(c, c.bounds) for c in holder.children if c.bounds]
    edges = Counter(edge for _, box in placed for edge in _edges(box))
    for child, box in placed if len(placed) > 1 else ():
        is_a_box = child.role is Role.GROUP and State.OFFSCREEN not in child.states
        is_lined_up = any(edges[edge] > 1 for edge in _edges(box))
        if is_a_box and box.height >= _LOWEST and (_fills(box, page) or not is_lined_up):
            others = [other for node, other in placed if node is not child]
            if _may_be_a_dialog(child, box, others, page):
                yield child
    for child in holder.children:
        if child.children and child.role not in _KNOWN:
            yield from _floats(child, page)


def _edges(box: Rect) -> tuple[tuple[int, int], ...]:
    """The lines by which a layout places a box. Its middle from left to right is a dialog's too."""
    return tuple(enumerate((box.x, box.right, box.y, box.bottom, box.centre.y)))


def _fills(box: Rect, page: Rect) -> bool:
    return box.area >= page.area * _NEARLY_ALL


def _may_be_a_dialog(node: Node, box: Rect, neighbours: list[Rect], page: Rect) -> bool:
    parts = [part for part in node.walk() if not part.children or part.role in CONTROLS]
    buttons = [p for p in node.walk() if p.role is Role.BUTTON or Verb.PRESS in p.can]
    captions = {inner.key for button in buttons if button is not node for inner in button.walk()}
    has_text = any(part.name and part.key not in captions for part in parts)
    if not (buttons and has_text) or len(parts) > _MOST:
        return False
    if _fills(box, page):
        # A clear sheet over the page, which holds its dialog in the middle.
        return any(box.holds(other.centre) for other in neighbours)
    if box.width >= page.width * _NEARLY_ALL or box.height >= page.height * _NEARLY_ALL:
        return False
    is_apart = not any(box.grown(*[_WIDEST_MARGIN] * 4).overlap(other) for other in neighbours)
    return len(parts) <= _FEW or is_apart or abs(box.centre.y - page.centre.y) <= _OFF_CENTRE
