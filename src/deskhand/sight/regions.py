"""Finds the blind regions: where an app draws something, and no element covers it."""

from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from PIL.Image import Image

from deskhand.drivers.base import Window
from deskhand.sight import marks
from deskhand.tree.coverage import is_pane
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CELLS, PRESSABLE, WINDOWS

_MARGIN = 12
_MOST_GAPS = 12
_TITLE_BAR = 32


class Kind(Enum):
    WINDOW = auto()
    POPUP = auto()
    BLANK = auto()
    """An element that tells of nothing inside it, such as a canvas."""
    GAP = auto()
    """A place between the elements."""
    CAPTION = auto()
    """A control that has no name."""


class Region(NamedTuple):
    """A blind region of a window."""

    kind: Kind
    window: int
    box: Rect
    """The place of the region, counted from the window's corner."""


def is_bare(top: Node) -> bool:
    """Whether a top-level node is a window of whose contents the app tells nothing."""
    if top.role not in WINDOWS or top.window is None or top.is_partial:
        return False
    return State.SET_ASIDE not in top.states and (State.READ in top.states or not top.children)


def own(box: Rect, window: Window) -> Rect:
    """A box of the screen, counted from a window's corner."""
    return box.moved(-window.bounds.x, -window.bounds.y)


def whole(kind: Kind, window: Window) -> Region:
    return Region(kind, window.handle, own(window.bounds, window))


def unlisted_popups(root: Node, windows: Iterable[Window]) -> list[Window]:
    """The popups that the tree lacks."""
    popups = [window for window in windows if window.popup]
    listed = (n for n in root.walk() if State.POPUP in n.states and State.SEEN not in n.states)
    boxes = [node.bounds for node in listed if node.bounds] if popups else []
    return [popup for popup in popups if not any(box.overlap(popup.bounds) for box in boxes)]


def blanks(top: Node, window: Window) -> list[Region]:
    """The elements that the app may be drawing in."""
    boxes = dict.fromkeys(box.overlap(window.bounds) for box in top.blanks)
    return [Region(Kind.BLANK, window.handle, own(box, window)) for box in boxes if box]


def joined(blanks: Iterable[Region]) -> list[tuple[Region, Rect]]:
    """Blanks that fill a rectangle together as one, with the largest of them.

    A wxWidgets grid is three: its cells, and the titles of its columns and of its rows.
    """
    groups: list[list[Region]] = []
    for blank in blanks:
        reach = blank.box.grown(2, 2, 2, 2)
        touched = [group for group in groups if any(reach.overlap(r.box) for r in group)]
        groups = [group for group in groups if group not in touched]
        groups.append([blank, *(region for group in touched for region in group)])
    found = []
    for group in groups:
        main, *others = sorted(group, key=lambda region: -region.box.area)
        box = main.box.union(*(other.box for other in others))
        # Two panes side by side are no one thing.
        is_one = all(other.box.area < main.box.area / 3 for other in others)
        if is_one and box.area <= sum(region.box.area for region in group) * 1.1:
            found.append((main._replace(box=box), main.box))
        else:
            found += ((region, region.box) for region in group)
    return found


def captions(top: Node, window: Window) -> Iterator[tuple[Node, Region]]:
    """The controls that have no name, and room for one."""
    for node in top.walk():
        if node.role in PRESSABLE | CELLS and not node.children and not node.value:
            box = node.bounds and node.bounds.overlap(window.bounds)
            is_unnamed = not node.name or State.NAME_SEEN in node.states
            # A narrower cell holds an icon or a check box.
            least = 2.5 if node.role in CELLS else 1.3
            if (
                is_unnamed
                and not is_pane(node)
                and box
                and box.width > box.height * least
                and State.SEEN not in node.states
            ):
                yield node, Region(Kind.CAPTION, window.handle, own(box, window))


def told_in(region: Region, top: Node, window: Window) -> tuple[Rect, ...]:
    """The parts of a region that other elements account for."""
    if region.kind in {Kind.WINDOW, Kind.POPUP, Kind.CAPTION}:
        return ()
    boxes = (own(box, window).overlap(region.box) for box in top.told)
    # A canvas lies in a page, which accounts for all else.
    return tuple(box for box in boxes if box and (region.kind is Kind.GAP or box != region.box))


def is_drawn_in(region: Region, image: Image, told: Iterable[Rect]) -> bool:
    if region.kind is Kind.BLANK:
        return marks.corners(image, region.box, told) >= marks.CORNERS_OF_A_WORD
    return bool(marks.lines_of_words(image, region.box, told))


def drawn(top: Node, window: Window, image: Image) -> list[Region]:
    """The blind regions of a window that has a tree."""
    candidates = [*blanks(top, window), *(region for _, region in captions(top, window))]
    found = [r for r in candidates if is_drawn_in(r, image, told_in(r, top, window))]
    inside = own(window.bounds, window)
    told = [*(own(box, window) for box in top.told), *(region.box for region in found)]
    if window.frame.y >= window.bounds.y:
        told.append(inside._replace(height=_TITLE_BAR))
    gaps: list[Rect] = []
    for line in marks.lines_of_words(image, inside, told):
        box = line.grown(_MARGIN * 2, _MARGIN * 2, _MARGIN, _MARGIN).overlap(inside) or line
        while near := [gap for gap in gaps if gap.overlap(box)]:
            gaps, box = [gap for gap in gaps if gap not in near], box.union(*near)
        gaps.append(box)
    if len(gaps) > _MOST_GAPS:
        gaps = [gaps[0].union(*gaps)]
    return found + [Region(Kind.GAP, window.handle, gap) for gap in gaps]
