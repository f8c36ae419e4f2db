"""Asks the pixels about the tree: what it lists that nobody can see, and what alarms."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from deskhand.drivers.base import Screen, Window
from deskhand.engine.observer import Observer
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import UnknownElement
from deskhand.sight import marks
from deskhand.sight.regions import own
from deskhand.sight.signs import signs_in
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, FIELDS, Role
from deskhand.waiting import poll_until

if TYPE_CHECKING:
    from PIL.Image import Image

# A text may be in the tree before it is painted, or be fading in.
_PAINT_SECONDS = 0.8
# A window or a page that is all one colour has its tree, and may wait long for its first paint.
_FIRST_PAINT_SECONDS = 10.0
_POLL_SECONDS = 0.05
_THINNEST = 3
_LEAST_REDNESS, _FEWEST_RED_PIXELS = 90, 12
_PADDING, _CELL_CURSOR = 7, 4
_CORNERS_PER_CHARACTER, _MOST_CORNERS_ASKED = 3, 24
_WRITTEN = {Role.STATIC_TEXT, Role.HEADING, Role.STATUS, Role.ALERT, Role.TOOLTIP}
_WITH_ICONS = {Role.BUTTON, Role.MENU_ITEM, Role.CHECK_BOX, Role.RADIO_BUTTON}
_MAY_BE_BLANK = FIELDS | COLLECTIONS | {Role.PROGRESS_BAR, Role.IMAGE}


class Hidden(NamedTuple):
    """Why a person cannot see an element."""

    reason: str
    is_sure: bool = True


async def hidden(
    observer: Observer, screen: Screen, snapshot: Snapshot, nodes: Sequence[Node]
) -> dict[str, Hidden]:
    """The reason why each of some elements cannot be seen, by key. The rest are left out."""
    found = {node.key: await _why_hidden(observer, screen, snapshot, node) for node in nodes}
    return {key: why for key, why in found.items() if why}


def must_be_drawn(node: Node) -> bool:
    """Whether an element is of a kind that shows nothing only if it is hidden."""
    if node.role is Role.TABLE_CELL:
        return bool(node.value if State.SHEET in node.states else node.name)
    return node.role not in _MAY_BE_BLANK or State.SPINNER in node.states


def drawn_on(snapshot: Snapshot, nodes: Sequence[Node]) -> set[str]:
    """The keys of those cells that tell of nothing, and in which something is drawn."""
    found = set()
    for node in nodes:
        is_blank = node.role is Role.TABLE_CELL and not (node.name or node.value or node.children)
        window = _window_of(snapshot, node) if is_blank and node.bounds else None
        if window and window.placed and (picture := snapshot.pictures[window]) and node.bounds:
            inside = node.bounds.grown(*[-_CELL_CURSOR] * 4)
            if _corners(picture.image(), window, inside):
                found.add(node.key)
    return found


def in_red(snapshot: Snapshot) -> set[str]:
    """The keys of the texts and the fields that are drawn in red or on red."""
    found = set()
    for top in snapshot.tree.root.children:
        window = snapshot.window_of(top)
        if window and window.placed and (picture := snapshot.pictures[window]):
            image = picture.image()
            for node in top.walk():
                box = node.bounds and node.bounds.overlap(window.bounds)
                is_worded = node.role in _WRITTEN and sum(map(str.isalpha, node.name)) > 1
                # Some themes have a red ring for the focus.
                is_idle_field = node.role is Role.TEXT_FIELD and State.FOCUSED not in node.states
                if box and (is_worded or is_idle_field) and _is_red(_cropped(image, window, box)):
                    found.add(node.key)
    return found


def signs(snapshot: Snapshot) -> set[tuple[str, State]]:
    """The key of the innermost element around each sign that warns, with the state for its kind."""
    found = set()
    for top in snapshot.tree.root.children:
        window = snapshot.window_of(top)
        if window and window.placed and (picture := snapshot.pictures[window]):
            for sign in signs_in(picture.image()):
                middle = sign.box.moved(*window.bounds.origin).centre
                around = [top, *(n for n in top.walk() if n.bounds and n.bounds.holds(middle))]
                # On a button it says what that does, and a red disc with a number is a badge.
                if not any(n.role in _WITH_ICONS or n.name.isdigit() for n in around):
                    state = State.ERROR_SIGN if sign.is_red else State.WARNING_SIGN
                    found.add((around[-1].key, state))
    return found


def _is_red(image: "Image") -> bool:
    """Whether it has strong red, and no blue: smoothed black letters have fringes of both."""
    from PIL import ImageChops

    red, green, blue = image.convert("RGB").split()
    reds, blues = (
        sum(ImageChops.subtract(one, other).histogram()[_LEAST_REDNESS:])
        for one, other in ((red, ImageChops.lighter(green, blue)), (blue, red))
    )
    return reds >= _FEWEST_RED_PIXELS and reds > blues * 4


async def _why_hidden(
    observer: Observer, screen: Screen, snapshot: Snapshot, node: Node
) -> Hidden | None:
    if State.SEEN in node.states:
        return None
    if State.OUT_OF_REACH in node.states:
        return Hidden("lies where no scrolling reaches")
    if State.OUT_OF_FLOW in node.states:
        return Hidden("may lie where no scrolling reaches", is_sure=False)
    box, window = node.bounds, _window_of(snapshot, node)
    if State.OFFSCREEN in node.states or node.window is not None or not (box and window):
        return None
    if node.label:
        label = Node(node.label.key, Role.STATIC_TEXT, node.name, bounds=node.label.bounds)
        if await _stays_blank(screen, snapshot, window, label):
            return Hidden("is named after a text that is not drawn", is_sure=False)
    if min(box.width, box.height) < _THINNEST:
        # A page may draw its own picture of a control, and leave the control a single pixel.
        return Hidden("is too small to see") if node.role in _WRITTEN else None
    if must_be_drawn(node) and await _stays_blank(screen, snapshot, window, node):
        # A cell's name may be that of a colour that fills it, and Calc is slow to forget a text.
        # GTK 4 misplaces a spinner that turns.
        is_sure = node.role is not Role.TABLE_CELL and State.SPINNER not in node.states
        return Hidden("has nothing drawn at its place", is_sure)
    # A menu lies over all else, and a browser's hit test does not find its entries.
    is_in_menu = any(holder.role is Role.MENU for holder in snapshot.tree.lineage(node))
    if not is_in_menu and has_rival(snapshot.tree, node, box):
        try:
            cover = await observer.access.controls.cover(node, box.centre)
        except UnknownElement:
            return None
        worded = (n for n in snapshot.tree.nodes if cover and n.key in cover.keys and n.text)
        if cover and (cover.is_sure or any(worded)):
            return Hidden("is under something else", is_sure=False)
        if node.role in _WRITTEN and _may_show_another(snapshot, window, node, box):
            return Hidden("may be transparent, over another text", is_sure=False)
    return None


async def _stays_blank(screen: Screen, snapshot: Snapshot, window: Window, node: Node) -> bool:
    box, picture = node.bounds and node.bounds.overlap(window.bounds), snapshot.pictures[window]
    if not (box and picture and window.placed):
        return False
    text = "".join(node.text.split())
    least = min(len(text) * _CORNERS_PER_CHARACTER, _MOST_CORNERS_ASKED)

    def is_drawn(image: "Image") -> bool:
        if node.role in _WRITTEN:
            return _corners(image, window, box) >= least
        if node.role is Role.TABLE_CELL and min(box.width, box.height) > _PADDING * 2:
            inset = _CELL_CURSOR if State.SHEET in node.states else 1
            return _corners(image, window, box.grown(*[-inset] * 4)) > 0
        return not _cropped(image, window, box.grown(2, 2, 2, 2)).getcolors(1)

    def is_painted(image: "Image") -> bool:
        pages = (n for n in snapshot.tree.nodes if n.role is Role.WEB_AREA)
        around = (n.bounds for n in pages if n.bounds and n.bounds.holds(box.centre))
        return not _cropped(image, window, next(around, window.bounds)).getcolors(1)

    async def now(test: Callable[["Image"], bool]) -> bool:
        later = await screen.capture(window)
        return not later or test(later.image())

    if is_drawn(picture.image()):
        return False
    await poll_until(partial(now, is_painted), _FIRST_PAINT_SECONDS, _POLL_SECONDS)
    if await poll_until(partial(now, is_drawn), _PAINT_SECONDS, _POLL_SECONDS):
        return False
    # Some desktops give no pixels for what another window covers.
    stack = await screen.everything()
    place = next((n for n, other in enumerate(stack) if other.handle == window.handle), 0)
    is_covered = any(other.frame.overlap(box) and not other.minimized for other in stack[:place])
    return not is_covered or _cropped(picture.image(), window, box).getpixel((0, 0)) != (0, 0, 0)


def _may_show_another(snapshot: Snapshot, window: Window, node: Node, box: Rect) -> bool:
    """Whether all that is drawn at a text's place could be that of the texts under it."""
    tree, picture = snapshot.tree, snapshot.pictures[window]
    related = {other.key for other in (*tree.lineage(node), *node.walk())}
    leaves = [
        (other, other.bounds)
        for other in list(tree.lineage(node))[-2:][0].walk()
        if other.bounds and other.text and not other.children and other.key not in related
    ]
    under = [b for _, b in leaves if (both := b.overlap(box)) and both.height * 2 > box.height]
    if not (under and picture and window.placed):
        return False
    image = picture.image()
    if _corners(image, window, box, under) >= _MOST_CORNERS_ASKED:
        return False
    # A text with a background of its own has blotted out what would go on to its left and right.
    beside = [b for _, b in leaves if b not in under]
    sides = [Rect(x, box.y, _PADDING, box.height) for x in (box.x - _PADDING, box.right)]
    strips = [strip for side in sides for other in under if (strip := other.overlap(side))]
    begins_before = any(other.x <= sides[0].x for other in under)
    return not begins_before or any(_corners(image, window, strip, beside) for strip in strips)


def has_rival(tree: Tree, node: Node, box: Rect) -> bool:
    """Whether another element is at the same place, over this one or under it."""
    related = {other.key for other in (*tree.lineage(node), *node.walk())}
    top = list(tree.lineage(node))[-2:][0]
    others = (other for other in top.walk() if other.key not in related and other.bounds)
    return any(other.bounds and other.bounds.holds(box.centre) for other in others)


def _window_of(snapshot: Snapshot, node: Node) -> Window | None:
    if not snapshot.tree.within(node, State.POPUP):
        return snapshot.window_of(node)
    popups = (w for w in snapshot.popups if node.bounds and w.bounds.holds(node.bounds.centre))
    return next(popups, None)


def _corners(image: "Image", window: Window, box: Rect, left_out: Sequence[Rect] = ()) -> int:
    return marks.corners(image, own(box, window), [own(other, window) for other in left_out])


def _cropped(image: "Image", window: Window, box: Rect) -> "Image":
    x, y, width, height = (box.overlap(window.bounds) or box).moved(
        -window.bounds.x, -window.bounds.y
    )
    return image.crop((x, y, x + width, y + height))
