"""Turns xa11y's raw elements into nodes, window by window, and keeps what is in view."""

import itertools
from collections.abc import Callable, Sequence

from deskhand.drivers.base import Quirks, Window
from deskhand.drivers.shaping import in_screen_order, row_of_cells
from deskhand.drivers.xa11y import platform_quirks, roles
from deskhand.drivers.xa11y.raw_element import RawElement
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, Span, State
from deskhand.tree.roles import COLLECTIONS, FIELDS, ROWS, TEXT_ENTRIES, WINDOWS, Role

_OPENERS = {Role.COMBO_BOX, Role.MENU_ITEM}
_OPTIONS = {"menu_item", "list_item"}
_ORDERED = COLLECTIONS | {Role.MENU, Role.MENU_ITEM, Role.MENU_BAR, Role.TAB_GROUP}
_BULLETS = set("\N{BULLET}\N{BLACK CIRCLE}")
# Two rectangles are one window's if they share this much of the larger.
_SAME_WINDOW = 0.6
# Less than this of an element may lie under its view's border.
_SLIVER = 6


class TreeBuilder:
    """Builds the nodes of one read."""

    def __init__(
        self,
        windows: Sequence[Window],
        quirks: Quirks,
        is_secret: Callable[[RawElement], bool],
        *,
        offscreen: bool,
    ) -> None:
        self._windows = windows
        self._quirks = quirks
        self._is_secret = is_secret
        self._offscreen = offscreen
        self._popups = [window for window in windows if window.popup]
        self._claimed: set[Window] = set()

    def tops(self, found: Sequence[RawElement]) -> list[Node]:
        """A node for each window. The one that takes the keys comes first."""
        for top in found:
            # On X11, xa11y gives a GTK 3 menu's window the bounds of the app's main window.
            if top.native_role == "window" and [c.native_role for c in top.children] == ["menu"]:
                top.bounds = top.children[0].bounds
        bars = [top for top in found if top.native_role == "AXMenuBar"]
        pairs = _pair_with_owned([top for top in found if top not in bars], self._windows)
        ranked = sorted(pairs, key=lambda top: self._rank(top, pairs[top]))
        nodes: list[Node] = []
        for top in ranked:
            # An open menu may be listed both under its opener and as a window.
            if pairs[top] not in self._claimed:
                is_blocked = bool(nodes) and State.MODAL in nodes[0].states
                node = self._top(top, pairs[top], is_blocked=is_blocked)
                if bars and not nodes and node.window is not None:
                    node = node._replace(children=(*node.children, self._menu_bar(bars[0])))
                nodes.append(node)
        return nodes

    def _rank(self, top: RawElement, window: Window) -> tuple[bool, bool, bool, bool, int]:
        is_modal = window.modal or "modal" in top.flags
        # Palettes float above the window that takes the keys. AT-SPI's "active" is often stale.
        is_active = "active" in top.flags and "atspi_role" not in top.raw
        place = self._windows.index(window)
        return window.popup, not is_modal, window.minimized, not is_active, place

    def _menu_bar(self, bar: RawElement) -> Node:
        """A Mac's menu bar, which is at the top of the screen, as a part of the front window."""
        items = (self._node(item, Rect(0, 0, 0, 0), in_page=False) for item in bar.children)
        return Node(bar.path, Role.MENU_BAR, bounds=bar.bounds, children=tuple(items))

    def _top(self, top: RawElement, window: Window, *, is_blocked: bool) -> Node:
        node = self._node(top, window.bounds, in_page=False)
        holds = {
            State.POPUP: window.popup,
            State.MODAL: window.modal,
            State.MINIMIZED: window.minimized,
            State.ACTIVE: "active" in top.flags,
            State.BLOCKED: is_blocked and not window.popup,
        }
        node = node.adding(*(state for state, is_so in holds.items() if is_so))
        if window.popup:
            wrapper = Node(f"{top.path} popup", Role.WINDOW, children=(node,), stands_for=top.path)
            return node if node.role in WINDOWS else wrapper.adding(State.POPUP)
        return node._replace(
            role=node.role if node.role in WINDOWS else Role.WINDOW,
            name=node.name or window.title,
            bounds=window.bounds,
            window=window.handle,
            children=() if is_blocked or window.minimized else node.children,
        )

    def _node(self, element: RawElement, clip: Rect, *, in_page: bool) -> Node:
        role = roles.role_of(element)
        if element.bounds and platform_quirks.floats(element):
            clip = element.bounds
        actions = roles.named_actions(element, role)
        node = Node(
            element.path,
            role,
            roles.name_of(element, role),
            roles.value_of(element, role),
            " ".join(element.description.split()) if role is not Role.SLIDER else "",
            states=roles.states_of(element, role),
            limits=element.limits,
            bounds=(element.bounds.overlap(clip) or element.bounds) if element.bounds else None,
            can=roles.verbs(element, role, self._quirks),
            actions=actions,
            notable_actions=tuple(name for name in actions if name in roles.NOTABLE_ACTIONS),
        )
        if role in TEXT_ENTRIES:
            is_masked = bool(element.value) and set(element.value) <= _BULLETS
            is_hidden = (
                element.native_role == "password text" or is_masked or self._is_secret(element)
            )
            return node.adding(State.SECRET) if is_hidden else node
        if role is Role.STATIC_TEXT and [child.name for child in element.children] == [node.name]:
            return node
        if role in _OPENERS:
            return self._opener(node, element, clip, in_page=in_page)
        if role in COLLECTIONS | {Role.WEB_AREA} or State.SCROLLABLE in node.states:
            clip = node.bounds or clip
        return self._filled(node, element, clip, in_page=in_page or role is Role.WEB_AREA)

    def _filled(self, node: Node, element: RawElement, clip: Rect, *, in_page: bool) -> Node:
        bars = (child.number or 0 for child in element.children if child.role == "scroll_bar")
        members = [child for child in element.children if child.role != "scroll_bar"]
        is_list = node.role in COLLECTIONS
        if is_list:
            members = [c for c in members if c.bounds or "visible" in c.flags or _shows(c, clip)]
            _place_far_rows(members)
        children, outside = [], []
        for index, child in enumerate(members):
            if _shows(child, clip):
                children.append(self._node(child, clip, in_page=in_page))
            elif child.bounds and child.bounds.area and (is_list or "visible" in child.flags):
                outside.append(index)
                if self._offscreen:
                    far = self._node(child, child.bounds, in_page=in_page)
                    children.append(far.mapped(lambda inner: inner.adding(State.OFFSCREEN)))
        children[1:] = itertools.starmap(_captioned, itertools.pairwise(children))
        ordered = children if in_page or node.role in _ORDERED else in_screen_order(children)
        node = node._replace(children=tuple(ordered), scrolled=sum(bars))
        if not is_list:
            return node._replace(outside=0 if self._offscreen else len(outside))
        return _with_rows(node, [] if self._offscreen else outside)

    def _opener(self, node: Node, element: RawElement, clip: Rect, *, in_page: bool) -> Node:
        """A menu item or a drop-down, with its menu or list only while that is open."""
        parts = []
        for child in element.children:
            if popup := self._popup_of(child):
                self._claimed.add(popup)
                inner = self._node(_placed_in(child, popup), popup.bounds, in_page=in_page)
                parts.append(inner.mapped(lambda part: part.adding(State.POPUP)))
            elif _shows(child, clip) and (
                child.role == "text_field" or (element.expanded and not self._popups)
            ):
                parts.append(self._node(child, clip, in_page=in_page))
        node = node._replace(children=tuple(parts))
        if any(part.role is not Role.TEXT_FIELD for part in parts):
            node = node.adding(State.EXPANDED)
        if node.role is not Role.COMBO_BOX:
            return node
        value = _choice(element)
        return node._replace(name="" if node.name == value else node.name, value=value)

    def _popup_of(self, element: RawElement) -> Window | None:
        options = (option for option in _options(element) if "visible" in option.flags)
        box = next((option.bounds for option in options if option.bounds), None)
        if element.native_role == "AXMenu":
            # The first items of a long one may be scrolled out of its window.
            box = element.bounds
        if not (box and "visible" in element.flags):
            return None
        # An option may be wider than the window that shows it.
        start = box._replace(width=min(box.width, box.height)).centre
        return next((window for window in self._popups if window.bounds.holds(start)), None)


def _placed_in(element: RawElement, popup: Window) -> RawElement:
    """A menu or list with its popup's bounds. Chromium gives it those of its drop-down."""
    if roles.role_of(element) in {Role.MENU, Role.LIST}:
        element.bounds = popup.bounds
    return element


def _captioned(before: Node, node: Node) -> Node:
    """A field, labelled by the text before it if that is its name. xa11y gives no relations."""
    said = [(part.role, part.name.rstrip(": ")) for part in before.walk() if part.name]
    is_caption = said == [(Role.STATIC_TEXT, node.name)]
    is_field = node.role in FIELDS | COLLECTIONS
    return node._replace(labelled_by=(before.key,)) if is_caption and is_field else node


def _shows(element: RawElement, clip: Rect) -> bool:
    if platform_quirks.holds_rows(element) and any(
        _shows(child, clip) for child in element.children
    ):
        return True
    if "visible" not in element.flags:
        return False
    if element.bounds and element.bounds.area:
        part = element.bounds.overlap(clip)
        sides = zip(part[2:], element.bounds[2:], strict=True) if part else ()
        return bool(part) and all(shown >= min(whole, _SLIVER) for shown, whole in sides)
    return any(_shows(child, clip) for child in element.children)


def _options(holder: RawElement) -> list[RawElement]:
    return [element for element in holder.walk() if element.role in _OPTIONS and element.name]


def _choice(combo: RawElement) -> str:
    """A drop-down's value: its own text, its entry's, its name, or its selected option."""
    options = _options(combo)
    texts = (
        combo.value.replace(roles.EMBEDDED_OBJECT, ""),
        *(element.value for element in combo.walk() if element.role == "text_field"),
        *(option.name for option in options if option.name == combo.name),
        *(option.name for option in options if "selected" in option.flags),
    )
    return next(filter(None, texts), "")


def _place_far_rows(rows: Sequence[RawElement]) -> None:
    """Estimate a box to scroll to for each row that is out of view, where GTK 3 gives none."""
    placed = [(index, row.bounds) for index, row in enumerate(rows) if row.bounds]
    if placed:
        start, first = placed[0]
        per_line = sum(box.y == first.y for _, box in placed)
        for index, row in enumerate(rows):
            if not row.bounds:
                pitch = (placed[-1][1].y - first.y) * per_line // max(len(placed) - per_line, 1)
                row.bounds = first.moved(0, (index - start) // per_line * (pitch or first.height))
                row.flags -= {"visible"}


def _with_rows(table: Node, outside: Sequence[int]) -> Node:
    """The table with its cells put in rows. Some toolkits list them with no rows between."""
    rows, per_line = list(table.children), 1
    if rows and all(cell.role is Role.TABLE_CELL for cell in rows):
        grouped = itertools.groupby(rows, lambda cell: cell.bounds.y if cell.bounds else None)
        lines = [list(line) for _, line in grouped]
        per_line = max(map(len, lines))
        rows = [
            row_of_cells(line) if per_line > 1 else line[0]._replace(role=Role.LIST_ITEM)
            for line in lines
        ]
    table = table._replace(children=tuple(rows))
    if not outside or any(row.role not in ROWS for row in rows):
        return table._replace(outside=len(outside))
    before = sum(index == place for place, index in enumerate(outside)) // per_line
    total = len(rows) + len(outside) // per_line
    return table._replace(rows=Span(before, before + len(rows), total))


def _pair_with_owned(tops: list[RawElement], windows: Sequence[Window]) -> dict[RawElement, Window]:
    """Each top-level element's window. A child that is a window of its own leaves its owner."""
    pairs, owners = _pair(tops, windows), list(tops)
    while owners:
        owner = owners.pop()
        free = [window for window in windows if window not in pairs.values()]
        owned = _pair(list(filter(platform_quirks.may_be_owned_window, owner.children)), free)
        owner.children = [child for child in owner.children if child not in owned]
        pairs |= owned
        owners += owned
    return pairs


def _pair(tops: Sequence[RawElement], windows: Sequence[Window]) -> dict[RawElement, Window]:
    """Each element's window, by position and title. One with no window is not on the screen."""

    def likeness(pair: tuple[RawElement, Window]) -> float:
        top, window = pair
        same_title = bool(top.name) and top.name == window.title
        if window.minimized or not top.bounds:
            return float(same_title)
        shares = (
            shared.area / max(box.area, top.bounds.area)
            for box in (window.frame, window.surface, window.bounds)
            if (shared := box.overlap(top.bounds))
        )
        return max(shares, default=0) + same_title * _SAME_WINDOW

    pairs: dict[RawElement, Window] = {}
    for top, window in sorted(itertools.product(tops, windows), key=likeness, reverse=True):
        is_free = top not in pairs and window not in pairs.values()
        if is_free and likeness((top, window)) >= _SAME_WINDOW:
            pairs[top] = window
    return pairs
