"""Tells where elements lie: beside one another, at an edge, in a section."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from deskhand.judge.local.evaluation import quantities
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.nouns import Sort
from deskhand.judge.queries import Side
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State
from deskhand.tree.roles import CONTROLS, Role
from deskhand.tree.shapes import page_of

OPPOSITE = {
    Side.LEFT: Side.RIGHT,
    Side.RIGHT: Side.LEFT,
    Side.ABOVE: Side.BELOW,
    Side.BELOW: Side.ABOVE,
}
# Two distances that differ by no more than this many pixels are the same to the eye.
_SAME = 4
_TITLES = {Role.HEADING, Role.STATIC_TEXT}
_TEXTS = _TITLES | {Role.LINK, Role.STATUS}
_TALLEST_CARD = 240
_MOST_NEIGHBOURS = 40


def lies(box: Rect, side: Side, other: Rect) -> bool:
    """Whether the box is wholly to that side of the other. They may overlap by a border."""
    return gap(box, side, other) >= -_SAME


def gap(box: Rect, side: Side, other: Rect) -> int:
    """How many pixels the box lies to that side of the other."""
    if side is Side.LEFT:
        return other.x - box.right
    if side is Side.RIGHT:
        return box.x - other.right
    return other.y - box.bottom if side is Side.ABOVE else box.y - other.bottom


def in_line(box: Rect, side: Side, anchor: Rect) -> bool:
    if side in {Side.LEFT, Side.RIGHT}:
        return box.level_with(anchor)
    return min(box.right, anchor.right) - max(box.x, anchor.x) > _SAME


def outwards(entries: list[Entry], side: Side, anchor: Entry) -> list[list[Entry]]:
    """The peers on one side of an anchor, from the nearest. Equally near ones share a place."""
    window = anchor.window
    others = [e for e in entries if window.holds(e) and not e.holds(anchor) and not anchor.holds(e)]
    if side in {Side.AFTER, Side.BEFORE}:
        later = side == Side.AFTER
        return [[e] for e in others[:: 1 if later else -1] if (e.index > anchor.index) == later]
    origin = anchor.node.bounds
    if not origin:
        return []
    boxes = [(e, box) for e in others if (box := e.node.bounds) and e.layer == anchor.layer]
    if side == Side.BESIDE:
        return _beside(boxes, origin)
    beyond = [(e, box) for e, box in boxes if lies(box, side, origin)]
    aligned = [(e, box) for e, box in beyond if in_line(box, side, origin)]
    if not aligned and side in {Side.ABOVE, Side.BELOW}:
        aligned = [(e, box) for e, box in beyond if gap(box, side, origin) < 3 * origin.height]
    places = _ranked([(e, gap(box, side, origin)) for e, box in aligned], _SAME)
    return [_best_aligned(place, origin) for place in places]


def between(entries: list[Entry], one: Entry, other: Entry) -> set[Entry]:
    def towards(side: Side, anchor: Entry) -> set[Entry]:
        return {entry for place in outwards(entries, side, anchor) for entry in place}

    return {e for side, back in OPPOSITE.items() for e in towards(side, one) & towards(back, other)}


def value_beside(caption: Entry, screen: Screen) -> Entry | None:
    """The text that a caption introduces: beside it, or on a card, under it or over it."""
    value = _nearest_value(caption, screen)
    return None if value and runs_into_a_figure(value, screen) else value


def _nearest_value(caption: Entry, screen: Screen) -> Entry | None:
    origin, parent = caption.node.bounds, caption.parent
    if not (origin and parent):
        return None
    around = screen.entries[
        max(caption.index - _MOST_NEIGHBOURS, 0) : caption.stop + _MOST_NEIGHBOURS
    ]
    peers = [e for e in around if parent.holds(e) and not e.children and e.node.bounds]

    def nearest(side: Side) -> tuple[int, Entry] | None:
        boxes = ((e, box) for e in peers if e is not caption and (box := e.node.bounds))
        placed = ((e, b) for e, b in boxes if lies(b, side, origin) and in_line(b, side, origin))
        found = min(
            ((gap(b, side, origin), e) for e, b in placed), key=lambda p: p[0], default=None
        )
        return found if found and found[1].node.role in _TEXTS else None

    line = [e for e in peers if e.node.bounds and e.node.bounds.level_with(origin)]
    if line and _is_a_figure(line[0]) and not _is_a_figure(line[-1]):
        left = nearest(Side.LEFT)  # "12 Followers   7 Following"
        if left and _is_a_figure(left[1]) and not caption.node.name.endswith(":"):
            return left[1]
    right, below, above = map(nearest, (Side.RIGHT, Side.BELOW, Side.ABOVE))
    stacked = [pair for pair in (below, above) if pair and pair[0] < origin.height * 1.5]
    figures = sorted((p for p in stacked if _is_a_figure(p[1])), key=lambda pair: pair[0])
    # On a row of cards, what is to the right of a caption is the next caption.
    is_next = right and right[1].index == caption.stop and not right[1].node.name.endswith(":")
    if (
        right
        and is_next
        and (_is_a_figure(right[1]) or not figures or caption.node.name.endswith(":"))
    ):
        return right[1]
    # In a list of terms, each value follows its own.
    if below and below in stacked and parent.node.role is Role.LIST:
        is_term = (caption.index - parent.index) % 2 == 1 and below[1].index == caption.stop
        return below[1] if is_term else None
    if figures:
        return figures[0][1] if len(figures) == 1 or figures[1][0] - figures[0][0] > _SAME else None
    return below[1] if below and below in stacked and below[1].index == caption.stop else None


def runs_into_a_figure(first: Entry, screen: Screen) -> bool:
    """Whether a figure has another just after it, as an old price that is struck out has."""
    second = next((entry.node for entry in screen.entries[first.stop : first.stop + 1]), None)
    words = second.name.split() if second else []
    if not (second and words and (box := second.bounds) and (origin := first.node.bounds)):
        return False
    is_close = box.level_with(origin) and gap(box, Side.RIGHT, origin) < origin.height / 2
    return is_close and _is_a_figure(first) and quantities.is_a_figure(words[0])


def _is_a_figure(entry: Entry) -> bool:
    return quantities.is_a_figure(entry.node.name)


def _beside(boxes: list[tuple[Entry, Rect]], origin: Rect) -> list[list[Entry]]:
    level = [(e, box) for e, box in boxes if box.level_with(origin)]
    if level:
        return _ranked([(e, _distance(box, origin)) for e, box in level], 3 * _SAME)
    near = [(e, _distance(box, origin)) for e, box in boxes]
    return _ranked([pair for pair in near if pair[1] < 2 * origin.height], 3 * _SAME)


def _distance(box: Rect, other: Rect) -> int:
    across = max(gap(box, Side.LEFT, other), gap(box, Side.RIGHT, other), 0)
    return across + max(gap(box, Side.ABOVE, other), gap(box, Side.BELOW, other), 0)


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


def furthest(entries: list[Entry], edges: Sequence[str]) -> list[Entry]:
    """The entries nearest to an edge (top, bottom, left, right), or to the corner between two."""

    def distance(box: Rect) -> int:
        depth = {"top": box.y, "bottom": -box.bottom, "left": box.x, "right": -box.right}
        return sum(depth[edge] for edge in edges)

    places = _ranked([(e, distance(e.node.bounds)) for e in entries if e.node.bounds], _SAME)
    return places[0] if places else []


def is_towards(entry: Entry, edges: Sequence[str]) -> bool:
    """Whether it reaches into that half of its window."""
    box, window = entry.node.bounds, entry.window.node.bounds
    if not (box and window):
        return False
    x, y = window.centre
    halves = {"top": box.y < y, "bottom": box.bottom > y, "left": box.x < x, "right": box.right > x}
    return all(halves[edge] for edge in edges)


def is_in_zone(entry: Entry, zone: str) -> bool:
    """Whether it lies at the top, the bottom or a side of its page or window."""
    page = next((e for e in entry.lineage() if e.node.role is Role.WEB_AREA), entry.window)
    box, window = entry.node.bounds, page.node.bounds
    if not (box and window):
        return False
    if zone == "side":
        return min(box.right - window.x, window.right - box.x) * 3 < window.width
    return (box.y - window.y if zone == "top" else window.bottom - box.bottom) * 5 < window.height


def region_of(scope: Entry, screen: Screen) -> Callable[[Entry], bool]:
    """The test of what is "in" or "for" an element, which need not contain it in the tree."""
    node, parent = scope.node, scope.parent
    if Sort.HEADER in scope.sorts:
        return lambda entry: any(holder.header is scope for holder in entry.lineage())
    if State.EXPANDED in node.states and scope.row and (branch := _branch_under(scope.row)):
        return lambda entry: entry is not branch[0] and any(row.holds(entry) for row in branch)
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
    if node.role in _TITLES and (card := _card_under(scope, level, screen)):
        return card.__contains__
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


def _holds_controls(scope: Entry, screen: Screen) -> bool:
    is_container = scope.node.role is not Role.TABLE_CELL
    return is_container and any(e.node.role in CONTROLS for e in screen.inside(scope)[1:])


def _branch_under(row: Entry) -> list[Entry]:
    """An expanded row, and those after it that are indented further. Empty if none is."""

    def indent(entry: Entry) -> int:
        boxes = (node.bounds for node in entry.node.walk() if node.name)
        return next((box.x for box in boxes if box), 0)

    later = (
        other for other in (row.parent.children if row.parent else []) if other.index > row.index
    )
    inner = list(takewhile(lambda other: indent(other) > indent(row), later))
    return [row, *inner] if inner else []


def _card_under(title: Entry, level: set[Entry], screen: Screen) -> set[Entry]:
    """What is under a title that stands in a line with others, each over its own column."""
    origin = title.node.bounds
    boxes = [box for e in level if (box := e.node.bounds) and e.node.role is title.node.role]
    twins = [box for box in boxes if origin and (box.y, box.height) == (origin.y, origin.height)]
    is_captioned = any(e.index == title.stop and _is_a_figure(e) for e in level)
    if not (origin and twins and title.parent) or is_captioned or title.node.name.endswith(":"):
        return set()
    pitch = min(abs(box.x - origin.x) for box in twins)
    card = Rect(origin.x - _SAME, origin.bottom, pitch, _TALLEST_CARD)
    placed = [(e, box) for e in screen.inside(title.parent) if (box := e.node.bounds)]
    inside, bottom = set(), origin.bottom
    for entry, box in sorted(placed, key=lambda pair: pair[1].y):
        if card.holds(box.centre) and box.width <= pitch:
            if box.y - bottom > origin.height:
                break
            inside.add(entry)
            bottom = max(bottom, box.bottom)
    return inside


def _section_under(title: Entry, screen: Screen) -> Callable[[Entry], bool]:
    """What follows a title, up to the next one of its kind."""
    stop = title.parent.stop if title.parent else title.stop
    for entry in screen.entries[title.stop : stop]:
        if entry.node.role is title.node.role and entry.parent is title.parent:
            stop = entry.index
            break
    return lambda entry: title.stop <= entry.index < stop
