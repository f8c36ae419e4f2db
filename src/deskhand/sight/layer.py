"""One app's sight: it adds what is drawn in the blind regions to the tree that a driver gave."""

import functools
import itertools
import re
import time
from collections.abc import Iterable, Mapping

from PIL.Image import Image

from deskhand.drivers.base import HasSubwindows, Picture, Screen, Subwindow, Window
from deskhand.drivers.shaping import shaped
from deskhand.sight import marks, regions, untold
from deskhand.sight.grafting import grafted, marker, not_told, texts_moved
from deskhand.sight.openers import with_menus
from deskhand.sight.reader import Reader, ReadingFailed
from deskhand.sight.regions import Kind, Region
from deskhand.sight.request import Subject
from deskhand.sight.secrets import (
    beside_secret_labels,
    without_near_secrets,
    without_wrapped_secrets,
)
from deskhand.sight.view import View
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.redact import Secrets
from deskhand.tree.roles import FIELDS, Role

Pictures = Mapping[Window, Picture | None]

_TERMINALS = re.compile(
    r"(?i)u?xterm|u?rxvt.*|st(-256color)?|alacritty|kitty|foot|.*wezterm|mlterm|putty"
)
_SUBJECTS = {Kind.WINDOW: Subject.WINDOW, Kind.POPUP: Subject.POPUP, Kind.CAPTION: Subject.CAPTION}
_NOTHING = Node("", Role.GROUP)
BLINK_SECONDS = 1.3
"""A caret that blinks is drawn again within this time."""
_SMALLEST = 8
_MOST_PIXELS = 8192 * 4320
_MOST_WATCHED = 200


class Sight:
    """The reading of one app's blind regions: only those under `watch`, so most pay nothing."""

    def __init__(self, reader: Reader, screen: Screen, secrets: Secrets) -> None:
        self.failure = ""
        """Why the last reading failed, if it did."""
        self.texts: dict[str, str] = {}
        """What each seen field was last read to hold, by its key. No secret is masked in it."""
        self._whole: dict[str, str] = {}
        """What each text area held when it was last known not to be scrolled."""
        self._reader = reader
        self._screen = screen
        self._secrets = secrets
        self._numbers = itertools.count()
        self._watched: dict[Region, None] = {}
        self._views: dict[tuple[Kind, int, Point | None], View] = {}
        self._forms: dict[View, Point] = {}
        """The views of windows and regions that the last tree was made from, with their corners."""
        self._reads_every_window = False
        self._caret = ""
        self._bare_since = self._caret_at = 0.0

    @property
    def is_on(self) -> bool:
        return self._reads_every_window or bool(self._watched)

    @property
    def reads_whole_windows(self) -> bool:
        wholes = (region for region in self._watched if region.kind in {Kind.WINDOW, Kind.POPUP})
        return self._reads_every_window or any(wholes)

    def watched_in(self, windows: Iterable[Window]) -> dict[Window, list[Rect]]:
        """The boxes that are read in each of some windows that has any, from its corner."""
        boxes = {w: [r.box for r in self._watched if r.window == w.handle] for w in windows}
        return {window: some for window, some in boxes.items() if some}

    @property
    def seconds_bare(self) -> float:
        """How long some window has been known to have no tree."""
        return time.monotonic() - self._bare_since if self._bare_since else 0

    def note_input(self) -> None:
        """A caret that is not drawn may no longer be taken for one that has blinked."""
        self._caret = ""

    def note_typing(self, field: Node) -> None:
        """Note that a field takes keys, so that its lines are never taken for a list's."""
        for view in self._views.values():
            view.note_typing(field.key)

    def note_whole(self, area: Node) -> None:
        """Note that a text area shows all that it holds, unless it is seen to be cut."""
        if area.role is Role.TEXT_AREA and State.CLIPPED not in area.states:
            self._whole[area.key] = self.texts.get(area.key, "")
        else:
            self._whole.pop(area.key, None)

    def whole_areas(self) -> set[str]:
        """The keys of the text areas that are known to show all that they hold."""
        return {key for key, text in self._whole.items() if self.texts.get(key) == text}

    def unwatched(self, root: Node, pictures: Pictures, *, closely: bool) -> list[Region]:
        """The blind regions that are not read yet. Only `closely` are pixels asked for them."""
        found = []
        for top, window in _windows_of(root, pictures):
            if regions.is_bare(top):
                found += [regions.whole(Kind.WINDOW, window)] * (not self._reader.missing)
            elif closely and (picture := pictures[window]) and top.children:
                found += regions.drawn(top, window, picture.image())
            else:
                opaque = (
                    n.bounds
                    for n in top.walk()
                    if State.OPAQUE in n.states and State.SEEN not in n.states
                )
                found += regions.blanks(top._replace(blanks=tuple(filter(None, opaque))), window)
        if closely:
            found += (regions.whole(Kind.POPUP, w) for w in regions.unlisted_popups(root, pictures))
        return [region for region in found if not self._is_watched(region, root)]

    def watch(self, found: Iterable[Region], root: Node) -> None:
        for region in found:
            self._reads_every_window |= region.kind is Kind.WINDOW and _has_no_tree(root)
            gaps = (old for old in self._watched if old[:2] == region[:2] and old.kind is Kind.GAP)
            joined = [old for old in gaps if old.box.overlap(region.box)]
            self._watched = {old: None for old in self._watched if old not in joined}
            self._watched[region._replace(box=region.box.union(*(o.box for o in joined)))] = None
        self._watched = dict.fromkeys(list(self._watched)[-_MOST_WATCHED:])

    async def added_to(self, root: Node, pictures: Pictures) -> Node:
        """A driver's tree with the nodes that the pixels show, or marks where they are unread."""
        is_bare = any(map(regions.is_bare, root.children))
        self._bare_since = (self._bare_since or time.monotonic()) if is_bare else 0
        self._forms = {}
        if not self.is_on:
            return root
        handles = {window.handle for window in pictures}
        self._watched = {region: None for region in self._watched if region.window in handles}
        views = [(place, view) for place, view in self._views.items() if place[1] in handles]
        self._views = dict(views[-_MOST_WATCHED:])
        self.failure, self.texts, tops = "", {}, {}
        for top, window in _windows_of(root, pictures):
            if picture := pictures[window]:
                tops[top.key] = await self._with_seen(root, top, window, picture)
        menus: list[Node] = []
        for popup in reversed(regions.unlisted_popups(root, pictures)):
            region, picture = regions.whole(Kind.POPUP, popup), pictures[popup]
            if picture and self._is_watched(region, root):
                seen = await self._seen(region, popup, picture.image())
                menus += seen.children if seen else [marker(region, popup).adding(State.POPUP)]
        root = root._replace(children=tuple(tops.get(top.key, top) for top in root.children))
        unread = tuple(menu for menu in menus if State.OPAQUE in menu.states)
        root = with_menus(root, [menu for menu in menus if menu not in unread])
        return self._with_caret(root._replace(children=root.children + unread))

    async def overlooked(self, root: Node, pictures: Pictures) -> list[Node]:
        """The texts that are drawn and that the last tree may lack. No secret is masked in them."""
        found = []
        for view, corner in self._forms.items():
            found += texts_moved(await view.overlooked(), corner)
        for top, window in _windows_of(root, pictures):
            if picture := pictures[window]:
                found += await untold.texts_in(top, window, picture.image(), self._reader)
        return found

    def _is_watched(self, region: Region, root: Node) -> bool:
        if region.kind in {Kind.WINDOW, Kind.POPUP}:
            is_known = any(old[:2] == region[:2] for old in self._watched)
            is_in_front = bool(root.children) and State.NO_TREE in root.children[0].states
            is_expected = region.kind is Kind.POPUP and is_in_front and self.is_on
            return is_known or is_expected or (self._reads_every_window and _has_no_tree(root))
        shared = (old.box.overlap(region.box) for old in self._watched if old[:2] == region[:2])
        if region.kind is Kind.GAP:
            return region.box in shared
        return any(box and box.area * 2 > region.box.area for box in shared)

    async def _with_seen(self, root: Node, top: Node, window: Window, picture: Picture) -> Node:
        if not regions.is_bare(top):
            if not top.children or all(region.window != window.handle for region in self._watched):
                return top
            image = picture.image()
            return await self._with_names(
                root, await self._filled(root, top, window, image), window, image
            )
        if not self._is_watched(region := regions.whole(Kind.WINDOW, window), root):
            return top
        if top is not root.children[0] and State.MODAL in root.children[0].states:
            return top.adding(State.BLOCKED)
        if not (seen := await self._seen(region, window, picture.image())):
            return top
        return top._replace(children=seen.children).adding(State.READ, State.NO_TREE, *seen.states)

    async def _filled(self, root: Node, top: Node, window: Window, image: Image) -> Node:
        """A window that has a tree, with what is drawn in its blanks and gaps."""
        blanks = [r for r in regions.blanks(top, window) if self._is_watched(r, root)]
        filled = top
        for blank, main in regions.joined(blanks):
            told = regions.told_in(blank, top, window)
            seen = await self._seen(blank, window, image, told) or _NOTHING
            is_unknown = not seen.children and regions.is_drawn_in(blank, image, told)
            filled = grafted(filled, blank._replace(box=main), window, seen, is_unknown=is_unknown)
        for gap in [r for r in self._watched if r[:2] == (Kind.GAP, window.handle)]:
            told = (*regions.told_in(gap, top, window), *(blank.box for blank in blanks))
            if regions.is_drawn_in(gap, image, told):
                read = await self._seen(gap, window, image, told)
                new = not_told(top, read or _NOTHING)
                filled = grafted(filled, gap, window, new, is_unknown=not read)
        return filled

    async def _with_names(self, root: Node, top: Node, window: Window, image: Image) -> Node:
        """A window with each control that has no name named after what is drawn on it."""
        named = {}
        for node, region in regions.captions(top, window):
            if self._is_watched(region, root):
                for text in (await self._seen(region, window, image) or _NOTHING).children:
                    states = State.NAME_SEEN, *text.states & {State.IN_CLEAR}
                    named[node.key] = node._replace(name=text.name, doubts=text.doubts).adding(
                        *states
                    )
        return top.mapped(lambda node: named.get(node.key, node)) if named else top

    async def _seen(
        self, region: Region, window: Window, image: Image, told: Iterable[Rect] = ()
    ) -> Node | None:
        """A group of the nodes that are drawn in a region. None if it cannot be read."""
        box = region.box.overlap(Rect(0, 0, *image.size))
        if self._reader.missing or not box or min(box[2:]) < _SMALLEST or box.area > _MOST_PIXELS:
            return None
        is_terminal = region.kind is Kind.WINDOW and _TERMINALS.fullmatch(window.program)
        subject = Subject.TERMINAL if is_terminal else _SUBJECTS.get(region.kind, Subject.REGION)
        place = (*region[:2], None if region.kind in {Kind.WINDOW, Kind.POPUP} else box.origin)
        view = self._views.get(place) or self._views.setdefault(
            place, View(self._reader, self._numbers)
        )
        told = tuple(other.moved(-box.x, -box.y) for other in told)
        subwindows = functools.partial(self._subwindows, region.kind, window, box)
        try:
            group = await view.group(
                subject, marks.crop(image, box).convert("RGB"), told, subwindows
            )
        except ReadingFailed as error:
            self.failure = str(error)
            return None
        x, y = window.bounds.x + box.x, window.bounds.y + box.y
        if subject in {Subject.WINDOW, Subject.TERMINAL, Subject.REGION}:
            self._forms[view] = Point(x, y)

        def finished(node: Node) -> Node:
            if node.role in FIELDS:
                self.texts[node.key] = node.value or ""
            if node.states & {State.FOCUSED, State.CLIPPED}:
                self.note_whole(node)
            node = node._replace(bounds=node.bounds and node.bounds.moved(x, y))
            return without_near_secrets(node, self._secrets.texts)

        holder = Node("seen", Role.WINDOW, children=group.children)
        for text in beside_secret_labels(holder):
            self._secrets.add(text)
        holder = without_wrapped_secrets(holder, self._secrets.texts)
        return group._replace(children=shaped(holder.mapped(finished)).children)

    async def _subwindows(self, kind: Kind, window: Window, box: Rect) -> tuple[Subwindow, ...]:
        """The widgets in a region whose places are known, from its corner."""
        if kind is Kind.BLANK:
            return (Subwindow(Rect(0, 0, box.width, box.height)),)
        if kind is Kind.WINDOW and isinstance(self._screen, HasSubwindows):
            x, y = window.bounds.origin
            return tuple(found.moved(-x, -y) for found in await self._screen.subwindows(window))
        return ()

    def _with_caret(self, root: Node) -> Node:
        """The tree with the focus kept in the field whose caret has only blinked."""
        drawn = [n.key for n in root.walk() if {State.SEEN, State.FOCUSED} <= n.states]
        if drawn:
            self._caret, self._caret_at = drawn[0], time.monotonic()
        if drawn or not self._caret or time.monotonic() - self._caret_at > BLINK_SECONDS:
            return root
        return root.mapped(lambda n: n.adding(State.FOCUSED) if n.key == self._caret else n)


def _windows_of(root: Node, pictures: Pictures) -> list[tuple[Node, Window]]:
    windows = {window.handle: window for window in pictures if not window.popup}
    return [(top, windows[top.window]) for top in root.children if top.window in windows]


def _has_no_tree(root: Node) -> bool:
    tops = (top for top in root.children if top.window is not None)
    return all(regions.is_bare(top) or State.NO_TREE in top.states for top in tops)
