"""Finds the objects that are in view, a whole level of the tree in each batch of calls."""

import itertools
from typing import Any

from deskhand.drivers.base import Extent
from deskhand.drivers.linux.atspi import gtk4, tables, unplaced, web_views
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.element import AtspiElement, shows_in
from deskhand.drivers.linux.atspi.hidden_pages import without_hidden_pages
from deskhand.drivers.linux.atspi.java_boxes import on_its_page
from deskhand.drivers.linux.atspi.protocol import (
    EMBEDDED_OBJECT,
    NOWHERE,
    Ref,
    as_ref,
    interface_names,
    role_name,
    state_names,
    unpadded,
)
from deskhand.drivers.linux.atspi.qt_headers import place_headers
from deskhand.drivers.linux.atspi.sticky_rows import show_sticky_rows
from deskhand.drivers.linux.atspi.toolkits import Toolkit
from deskhand.drivers.linux.atspi.unlisted_rows import with_unlisted_rows
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.nodes import State

MOST_ELEMENTS = 10_000
DEEPEST = 128
MENUS = frozenset({"menu", "popup menu"})
VIEWS = frozenset({"scroll pane", "viewport", "list", "list box", "table", "tree", "tree table"})
# What is inside these is their own machinery.
_LEAVES = {"separator", "slider", "progress bar", "spin button", "password text"}
_BAR_AND_FRAME = 32
_FOREIGN_PANES = {"root pane", "panel"}
# What Firefox says of a part of a page that has no box of its own.
_NO_BOX, _SECTIONS = Rect(-1, -1, -1, -1), {"section", "landmark", "form"}
_MOST_TEXT_RUNS = 8
_MOST_REMEMBERED = 20_000


class Walker:
    """Builds an app's tree of elements, with their roles, states and boxes."""

    def __init__(self, connection: AppConnection) -> None:
        self._connection = connection
        self.kinds: dict[Ref, tuple[str, frozenset[str]]] = {}
        """Each object's role and interfaces, which it keeps for life."""

    @property
    def _toolkit(self) -> Toolkit:
        return self._connection.toolkit

    async def listed_windows(self) -> list[Ref]:
        refs = (
            await self._connection.one(self._connection.root.call("Accessible", "GetChildren"))
            or ()
        )
        return [ref for ref in dict.fromkeys(map(as_ref, refs)) if ref]

    async def top_levels(self, refs: list[Ref]) -> list[AtspiElement]:
        """The elements for the windows that are showing."""
        if len(self.kinds) > _MOST_REMEMBERED or self._toolkit.reuses_paths:
            self.kinds.clear()
        found = list(map(AtspiElement(self._connection.root, "").child, refs))
        await self._read_states(found)
        found = [top for top in found if self._is_shown(top.states)]
        await self._read_shapes(found)
        if self._toolkit.hides_frame_boxes:
            await self._take_boxes_of_panes(found)
        names = await self._connection.ask([top.ref.get("Accessible", "Name") for top in found])
        for top, name in zip(found, names, strict=True):
            top.parent, top.name = None, name or ""
        return found

    async def _take_boxes_of_panes(self, tops: list[AtspiElement]) -> None:
        for top in tops:
            first = top.ref.call("Accessible", "GetChildAtIndex", "i", 0)
            if pane := as_ref(await self._connection.one(first)):
                box = await self._connection.one(self._connection.extents(pane))
                top.extents = Rect(*box) if box else None

    async def has_any_closed(self, tops: list[AtspiElement]) -> bool:
        answers = await self._connection.ask([t.ref.call("Accessible", "GetState") for t in tops])
        return not all(self._is_shown(state_names(answer)) for answer in answers)

    def _is_shown(self, states: frozenset[str]) -> bool:
        shown = {"showing", "iconified"} if self._toolkit.reports_showing else {"visible"}
        return bool(states & shown)

    async def look_up(self, elements: list[AtspiElement]) -> list[AtspiElement]:
        """Elements that no parent lists, with their states, roles and boxes filled in."""
        await self._read_states(elements)
        await self._read_shapes(elements)
        return elements

    async def descend(
        self, level: list[AtspiElement], seen: set[Ref], extent: Extent, *, popups: bool
    ) -> None:
        """Fill in the children of `level`, all the way down. `seen` guards against cycles."""
        offscreen, most = extent.offscreen, tables.MOST_IN_ALL if extent.whole else MOST_ELEMENTS
        seen.update(element.ref for element in level)
        layers: list[AtspiElement] = []
        while level or layers:
            if not level:
                level, layers = layers, []
            elif self._toolkit.stacks_top_first and any(map(_is_popup_layer, level)):
                # An open menu is listed under its opener too, where it belongs, so that goes first.
                layers += filter(_is_popup_layer, level)
                level = [element for element in level if not _is_popup_layer(element)]
            found = []
            for child in await self._children_of(level, extent, popups):
                if len(seen) >= most and child.parent:
                    child.parent.marks.add(State.TRUNCATED)
                elif child.ref not in seen:
                    seen.add(child.ref)
                    found.append(child)
            await self._read_states(found)
            far = _far_rows(found) if self._toolkit.renews_rows else {}
            for child in found if self._toolkit.hides_open_entries else ():
                if child.parent and child.parent.role in MENUS and "visible" in child.states:
                    child.states |= {"showing"}
            # Qt calls a cell invisible when it is only scrolled away.
            samples = tables.samples_of_columns(found, self._may_be_drawn)
            found = [
                c for c in found if self._may_be_drawn(c) or (offscreen and c.cell) or c in samples
            ]
            await self._read_shapes(found)
            for row, box in far.items():
                row.extents = box
            found = await self._mended(level, found, popups=popups)
            level = [child for child in found if self._admit(child, offscreen)]

    async def _mended(
        self, parents: list[AtspiElement], found: list[AtspiElement], *, popups: bool
    ) -> list[AtspiElement]:
        """The children of a level, with what their toolkit gets wrong put right."""
        if self._toolkit.hides_far_widgets:
            await unplaced.place_icons(self._connection, found)
            unplaced.mark_far_icons_and_tabs(found)
        if self._toolkit.lists_near_rows:
            found = await unplaced.with_far_rows_marked(self._connection, found)
        if self._toolkit.overflows:
            await show_sticky_rows(self._connection, found)
        if self._toolkit.misplaces_headers:
            place_headers(found)
        if self._toolkit.window_relative:
            found = await with_unlisted_rows(self._connection, parents, found, self.look_up)
            await gtk4.mark_popovers(self._connection, found if popups else [])
            gtk4.mark_sheets(found)
        if not self._toolkit.reports_showing:
            found = await without_hidden_pages(self._connection, found)
        return found

    async def _children_of(
        self, level: list[AtspiElement], extent: Extent, popups: bool
    ) -> list[AtspiElement]:
        leaves = _LEAVES - {"spin button"} if self._toolkit.nests_spin_text else _LEAVES
        parents = [e for e in level if e.child_count > 0 and e.role not in leaves]
        parents = await self._without_plain_text(parents)
        if not popups:
            # With no popup on the screen, every menu in a menu bar is closed or drawn within.
            titles = {p for p in parents if p.parent and p.parent.role == "menu bar"}
            parents = [p for p in parents if p not in titles or self._may_be_drawn_within(p)]
        found, listed = [], []
        for parent in parents:
            if parent.depth >= DEEPEST:
                parent.marks.add(State.TRUNCATED)
            elif parent.plug:
                found.append(parent.child(parent.plug))
            elif (self._toolkit.lists_near_rows and unplaced.is_list_view(parent)) or (
                sample := await tables.children_in_view(self._connection, parent, extent)
            ) is None:
                listed.append(parent)
            else:
                found += sample
        lists = await self._connection.ask(
            [p.ref.call("Accessible", "GetChildren") for p in listed]
        )
        for parent, refs in zip(listed, lists, strict=True):
            children = [parent.child(ref) for ref in map(as_ref, refs or ()) if ref]
            for index, child in enumerate(children):
                child.index = index
                if self._toolkit.renews_rows and parent.role in {"list", "table"}:
                    child.key = f"{parent.key} child {index}"
            found += children
        return found

    def _may_be_drawn_within(self, menu: AtspiElement) -> bool:
        """Whether a menu may be open with no popup."""
        toolkit = self._toolkit
        return toolkit.draws_own_popups and (menu.is_in_page or not toolkit.opens_real_menus)

    async def _without_plain_text(self, parents: list[AtspiElement]) -> list[AtspiElement]:
        """The parents whose children must be read. A text that embeds no object says it all."""
        few = _MOST_TEXT_RUNS if self._toolkit.text_embeds_children else 0
        asked = [
            parent
            for parent in parents
            if "Text" in parent.interfaces
            if parent.child_count <= few or self._lacks_text_runs(parent)
        ]
        if not asked:
            return parents
        texts = await self._connection.ask(
            [p.ref.call("Text", "GetText", "ii", 0, -1) for p in asked]
        )
        for parent, text in zip(asked, texts, strict=True):
            if text and EMBEDDED_OBJECT not in text:
                parent.text = unpadded(text)
            elif text and self._lacks_text_runs(parent):
                parent.mixed_text = text
        return [parent for parent in parents if parent.text is None]

    def _lacks_text_runs(self, element: AtspiElement) -> bool:
        """WebKit, whose page is in a process of its own, is as Firefox in this."""
        return self._toolkit.lacks_text_runs or element.ref.bus != self._connection.root.bus

    async def _read_states(self, elements: list[AtspiElement]) -> None:
        answers = await self._connection.ask(
            [e.ref.call("Accessible", "GetState") for e in elements]
        )
        for element, answer in zip(elements, answers, strict=True):
            element.states = state_names(answer)
        await web_views.let_through(self._connection, elements)

    async def _read_shapes(self, elements: list[AtspiElement]) -> None:
        # An event may take an object out of `kinds` while the answers are awaited.
        kinds = {e.ref: self.kinds[e.ref] for e in elements if e.ref in self.kinds}
        new = [element.ref for element in elements if element.ref not in kinds]
        calls = [ref.call("Accessible", m) for ref in new for m in ("GetRole", "GetInterfaces")]
        for element in elements:
            calls += (
                self._connection.extents(element.ref),
                element.ref.get("Accessible", "ChildCount"),
            )
        answers = iter(await self._connection.ask(calls))
        for ref in new:
            kinds[ref] = self.kinds[ref] = role_name(next(answers)), interface_names(next(answers))
        for element in elements:
            element.role, element.interfaces = kinds[element.ref]
            element.extents = self._corrected(element, next(answers))
            element.child_count = next(answers) or 0
        await web_views.hold_still(self._connection, elements)

    def _corrected(self, element: AtspiElement, answer: Any) -> Rect | None:
        if not answer:
            return None
        raw = Rect(*answer)
        if (
            self._toolkit.counts_from_parent
            and element.parent
            and element.parent.role == "page tab"
        ):
            return on_its_page(raw, element.parent)
        if self._toolkit.window_relative and element.parent:
            dx, dy = gtk4.lost_padding(raw.moved(*element.shift), element.parent)
            element.shift = Point(element.shift.x + dx, element.shift.y + dy)
        around = element.parent.extents if element.parent else None
        is_pane = self._toolkit.embeds_foreign_panes and element.role in _FOREIGN_PANES
        # A pane that is exactly as large as its parent can only lie exactly on it.
        if is_pane and around and raw[2:] == around[2:] and raw.x > NOWHERE:
            element.shift = Point(around.x - raw.x, around.y - raw.y)
        return raw.moved(*element.shift)

    def _may_be_drawn(self, element: AtspiElement) -> bool:
        if "defunct" in element.states or not element.states & {"visible", "showing"}:
            return False
        if "showing" in element.states or not self._toolkit.reports_showing:
            return True
        # Visible yet not showing is either scrolled away, or in a menu that is closed.
        return bool(element.parent and element.parent.role not in MENUS) or self._toolkit.overflows

    def _admit(self, element: AtspiElement, offscreen: bool) -> bool:
        """Hang the element in the tree if it is wanted, and say whether it was."""
        parent, extents = element.parent, element.extents
        assert parent
        if element.role == "viewport" and extents and extents.x < NOWHERE and parent.extents:
            # GTK 3 takes a viewport for its own content, and so for scrolled away after one page.
            extents = element.extents = parent.extents
            element.states |= parent.states & {"showing"}
        element.clip = self._view_inside(parent, element)
        showing = "showing" in element.states or not self._toolkit.reports_showing
        if element.is_unplaced or parent.is_unplaced:
            element.extents, element.is_unplaced = None, True
            wanted = self._out_of_view(element, offscreen)
        elif element.role == "page" and parent.role == "document frame":
            # Evince counts its scrolling twice in a page's box, and knows which pages show.
            element.extents = None
            wanted = showing or self._out_of_view(element, offscreen)
        elif State.SHEET in element.marks and not (showing and extents and extents.area):
            # Calc gives no box to a cell that is scrolled away.
            wanted = self._out_of_view(element, offscreen)
        # What has no area may hold what has: a page whose tab is hidden, a float's container.
        elif element.role == "document web" and not (showing or element.clip):
            wanted = False  # The page of another tab is not scrolled away.
        elif self._toolkit.hides_boxless and extents == _NO_BOX and element.role in _SECTIONS:
            element.extents, wanted = None, element.child_count > 0
        elif extents is None or (
            not extents.area and (self._toolkit.overflows or element.role == "page tab")
        ):
            is_beyond = extents and element.clip and extents.y >= element.clip.bottom
            wanted = element.child_count > 0 and (
                showing or bool(is_beyond and self._out_of_view(element, offscreen))
            )
        elif not showing and self._may_hold_what_shows(element):
            wanted = True
        elif self._toolkit.hides_far_widgets and _is_far_widget(element):
            element.extents = None
            wanted = self._out_of_view(element, offscreen)
        elif (extents.x < NOWHERE and not (element.cell or parent.cell)) or not extents.area:
            wanted = False
        elif element.clip and not shows_in(extents, element.clip) and not self._toolkit.overflows:
            wanted = self._out_of_view(element, offscreen)
        else:
            wanted = showing or (self._toolkit.overflows and self._out_of_view(element, offscreen))
        if wanted:
            if State.OFFSCREEN in parent.marks:
                element.marks.add(State.OFFSCREEN)
            parent.children.append(element)
        return wanted

    def _may_hold_what_shows(self, element: AtspiElement) -> bool:
        """Whether it may have no box of its own, as under `display: contents`.

        Firefox gives it the box around its children, and never calls it showing.
        """
        box, view = element.extents, element.clip
        is_in_view = bool(box and view and shows_in(box, view))
        is_wrapper = element.child_count > 0 and element.role not in MENUS | {"internal frame"}
        return self._toolkit.hides_boxless and is_wrapper and is_in_view

    def _out_of_view(self, element: AtspiElement, offscreen: bool) -> bool:
        parent = element.parent
        if offscreen:
            element.marks.add(State.OFFSCREEN)
        elif parent and element.cell:
            parent.far_columns[element.cell[1]] = element.extents
        elif parent and element.role not in {"scroll bar", "separator"}:
            if not parent.rows:
                parent.outside += 1
                parent.outside_before += not parent.children
            if element.extents and element.extents.x > NOWHERE:
                parent.outside_boxes.append(element.extents)
        return offscreen

    def _view_inside(self, parent: AtspiElement, child: AtspiElement) -> Rect | None:
        """The box that the parent lets its child show through. A popup is clipped by none."""
        if MENUS & {parent.role, child.role} or State.POPUP in child.marks:
            return None
        if parent.role == "combo box" and child.role == "list":
            return None
        if child.cell and (body := parent.body) and (frame := parent.extents):
            titles = body._replace(y=frame.y, height=body.y - frame.y)
            is_title = child.cell[0] < 0
            return (titles.overlap(parent.clip or frame) or body) if is_title else body
        is_view = parent.role in ({"document web"} if self._toolkit.overflows else VIEWS)
        is_view |= self._toolkit.boxes_scroll_bars and _is_a_bare_viewport(parent, child)
        if not (is_view and parent.extents and parent.extents.area):
            return parent.clip
        if not parent.clip:
            return parent.extents
        return parent.extents.overlap(parent.clip) or parent.clip


def _is_a_bare_viewport(element: AtspiElement, content: AtspiElement) -> bool:
    """Whether it fills a scroll area but for the bars, and its one child does not fit in it."""
    area, box = element.parent and element.parent.extents, element.extents
    is_a_wrapper = element.role == "filler" and element.child_count == 1
    if not (is_a_wrapper and area and box and content.extents):
        return False
    fills_area = max(area.width - box.width, area.height - box.height) <= _BAR_AND_FRAME
    return element.index == 0 and fills_area and box.union(content.extents) != box


def _is_far_widget(element: AtspiElement) -> bool:
    """Whether a widget has no place for being scrolled away, and not for being on a closed page."""
    parent, box, view = element.parent, element.extents, element.clip
    if not (parent and box and view) or box.x > NOWHERE or min(box.width, box.height) <= 1:
        return False
    if element.cell or parent.cell or element.role in MENUS | {"scroll bar"}:
        return False
    can_close = parent.role == "page tab" or "expandable" in parent.states
    if can_close and not parent.states & {"selected", "expanded"}:
        return False
    if parent.extents:
        is_scrolled = any(holder.role == "viewport" for holder in parent.lineage())
        return is_scrolled and view.overlap(parent.extents) != parent.extents
    return State.OFFSCREEN in parent.marks


def _far_rows(elements: list[AtspiElement]) -> dict[AtspiElement, Rect]:
    """Call Swing's rows that are scrolled away visible, and work their boxes out."""
    found = {}
    for parent, rows in itertools.groupby(elements, lambda element: element.parent):
        if parent and parent.role == "list" and (box := parent.extents) and box.area:
            height = box.height // max(parent.child_count, 1)
            for number, row in enumerate(rows):
                if "showing" not in row.states:
                    row.states |= {"visible"}
                    found[row] = Rect(box.x, box.y + number * height, box.width, height)
    return found


def _is_popup_layer(element: AtspiElement) -> bool:
    """Whether it is a panel that Swing has laid over a window's content, to hold a popup."""
    parent = element.parent
    is_layer = parent and parent.role == "layered pane" and element.role == "panel"
    panels = [child for child in parent.children if child.role == "panel"] if parent else []
    return bool(is_layer) and element is not panels[-1]
