"""Where elements lie: beside one another, at an edge, in a section."""

from collections.abc import Callable

from deskhand.judge.facts import gap, lies
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.screen import Entry, TreeIndex
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State
from deskhand.tree.roles import CONTROLS, Role
from deskhand.tree.shapes import page_of

OPPOSITE = {"left of": "right of", "right of": "left of", "above": "below", "below": "above"}
# Two distances that differ by no more than this many pixels are the same to the eye.
_SAME = 4
_TITLES = {Role.HEADING, Role.STATIC_TEXT}


def in_line(box: Rect, side: str, anchor: Rect) -> bool:
    if side in {"left of", "right of"}:
        return box.level_with(anchor)
    return min(box.right, anchor.right) - max(box.x, anchor.x) > _SAME


def outwards(entries: list[Entry], side: str, anchor: Entry) -> list[list[Entry]]:
    """Those on that side of the anchor, from the nearest. Equally near ones share a place."""
    window = anchor.window
    others = [e for e in entries if window.holds(e) and not e.holds(anchor) and not anchor.holds(e)]
    if side in {"after", "before"}:
        later = side == "after"
        return [[e] for e in others[:: 1 if later else -1] if (e.index > anchor.index) == later]
    origin = anchor.node.bounds
    if not origin:
        return []
    boxes = [(e, box) for e in others if (box := e.node.bounds) and e.layer == anchor.layer]
    if side == "beside":
        return _beside(boxes, origin)
    beyond = [(e, box) for e, box in boxes if lies(box, side, origin)]
    aligned = [(e, box) for e, box in beyond if in_line(box, side, origin)]
    if not aligned and side in {"above", "below"}:
        aligned = beyond
    places = _ranked([(e, gap(box, side, origin)) for e, box in aligned], _SAME)
    return [_best_aligned(place, origin) for place in places]


def _beside(boxes: list[tuple[Entry, Rect]], origin: Rect) -> list[list[Entry]]:
    level = [(e, box) for e, box in boxes if box.level_with(origin)]
    if level:
        return _ranked([(e, _distance(box, origin)) for e, box in level], 3 * _SAME)
    near = [(e, _distance(box, origin)) for e, box in boxes]
    return _ranked([pair for pair in near if pair[1] < 2 * origin.height], 3 * _SAME)


def _distance(box: Rect, other: Rect) -> int:
    across = max(gap(box, "left of", other), gap(box, "right of", other), 0)
    return across + max(gap(box, "above", other), gap(box, "below", other), 0)


def _ranked(distances: list[tuple[Entry, int]], slack: int) -> list[list[Entry]]:
    places: list[list[Entry]] = []
    start = 0
    for entry, distance in sorted(distances, key=lambda pair: pair[1]):
        if not places or distance - start > slack:
            places.append([])
            start = distance
        places[-1].append(entry)
    return places


def _best_aligned(place: list[Entry], origin: Rect) -> list[Entry]:
    centred = [
        entry
        for entry in place
        if (box := entry.node.bounds) and box.x <= origin.centre.x < box.right
        if box.width * 2 > origin.width
    ]
    return centred or place


def furthest(entries: list[Entry], edges: list[str]) -> list[Entry]:
    """Those nearest to an edge (top, bottom, left, right), or to the corner between two."""

    def distance(box: Rect) -> int:
        depth = {"top": box.y, "bottom": -box.bottom, "left": box.x, "right": -box.right}
        return sum(depth[edge] for edge in edges)

    places = _ranked([(e, distance(e.node.bounds)) for e in entries if e.node.bounds], _SAME)
    return places[0] if places else []


def is_towards(entry: Entry, edges: list[str]) -> bool:
    """Whether it reaches into that half of its window."""
    box, window = entry.node.bounds, entry.window.node.bounds
    if not (box and window):
        return False
    x, y = window.centre
    halves = {"top": box.y < y, "bottom": box.bottom > y, "left": box.x < x, "right": box.right > x}
    return all(halves[edge] for edge in edges)


def region_of(scope: Entry, screen: TreeIndex) -> Callable[[Entry], bool]:
    """The test of what is "in" or "for" an element, which need not contain it in the tree."""
    node, parent = scope.node, scope.parent
    if Sort.HEADER in scope.sorts:
        return lambda entry: any(holder.header is scope for holder in entry.lineage())
    if (row := scope.row) and row is not scope and not _holds_controls(scope, screen):
        return row.holds
    if node.role is Role.TAB:
        page = {inner.key for inner in page_of(screen.tree, node)}
        if not page and State.SELECTED in node.states:
            return _around_the_strip(scope)
        return lambda entry: entry.node.key in page or (entry is not scope and scope.holds(entry))
    if scope.children or scope.row or not parent:
        return lambda entry: entry is not scope and scope.holds(entry)
    if node.role is Role.HEADING:
        return _section_under(scope, screen)
    level = {
        entry
        for entry in screen.inside(parent)
        if node.bounds and entry.node.bounds and entry.node.bounds.level_with(node.bounds)
        if entry is not scope and not entry.children
    }
    if node.role in _TITLES and not any(entry.node.role in CONTROLS for entry in level):
        return _section_under(scope, screen)
    return level.__contains__ if node.role in _TITLES | {Role.LINK, Role.IMAGE} else _nothing


def _around_the_strip(tab: Entry) -> Callable[[Entry], bool]:
    """All that can be the page of a selected tab, where the driver could not tell which part is."""
    strip = next((h for h in tab.lineage() if h.node.role is Role.TAB_GROUP), tab)
    holder = strip.parent or strip
    return lambda entry: holder.holds(entry) and entry.node.role is not Role.TAB


def _nothing(_: Entry) -> bool:
    return False


def _holds_controls(scope: Entry, screen: TreeIndex) -> bool:
    is_container = scope.node.role is not Role.TABLE_CELL
    return is_container and any(e.node.role in CONTROLS for e in screen.inside(scope)[1:])


def _section_under(title: Entry, screen: TreeIndex) -> Callable[[Entry], bool]:
    """What follows a title, up to the next one of its kind."""
    stop = title.parent.stop if title.parent else title.stop
    for entry in screen.entries[title.stop : stop]:
        if entry.node.role is title.node.role and entry.parent is title.parent:
            stop = entry.index
            break
    return lambda entry: title.stop <= entry.index < stop
