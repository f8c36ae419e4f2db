"""Reads one app's windows into a tree."""

import asyncio
from collections.abc import Sequence

from deskhand.drivers.base import Extent, Window
from deskhand.drivers.linux.atspi import gtk4
from deskhand.drivers.linux.atspi.app_connection import AppConnection
from deskhand.drivers.linux.atspi.cell_editors import CellEditors
from deskhand.drivers.linux.atspi.drawn_order import count_what_is_above, order_page, order_table
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.embedded_dialogs import EmbeddedDialogs
from deskhand.drivers.linux.atspi.flows import add_rest_of_document
from deskhand.drivers.linux.atspi.java_boxes import mend_menu_entries
from deskhand.drivers.linux.atspi.normalise import (
    normalise,
    with_one_focus,
    without_idle_row_focus,
    without_lent_focus,
)
from deskhand.drivers.linux.atspi.placement import Placement, pair, place
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.atspi.properties import PropertyReader
from deskhand.drivers.linux.atspi.protocol import Ref
from deskhand.drivers.linux.atspi.reach import mark_out_of_reach
from deskhand.drivers.linux.atspi.reused_paths import PathGenerations
from deskhand.drivers.linux.atspi.stray_menus import StrayMenus
from deskhand.drivers.linux.atspi.tables import mend_expander_column, settle_far_columns
from deskhand.drivers.linux.atspi.text_runs import add_text_runs
from deskhand.drivers.linux.atspi.toolbar_widgets import ToolbarWidgets
from deskhand.drivers.linux.atspi.toolkit_ids import read_toolkit_ids
from deskhand.drivers.linux.atspi.virtual_lists import mark_virtual_lists
from deskhand.drivers.linux.atspi.walk import Walker
from deskhand.drivers.linux.atspi.wayland_placement import WaylandWindow, mark_tops
from deskhand.drivers.shaping import application, shaped
from deskhand.tree.nodes import Node, State

_CACHING_SECONDS = 0.1
RESTLESS_ROLES = {"progress bar", "level bar", "animation"}


class TreeReader:
    """Reads an app's tree, and remembers the object behind each node."""

    def __init__(self, connection: AppConnection, popups: Popups) -> None:
        self._popups = popups
        self._connection = connection
        self.walker = Walker(connection)
        self.embedded_dialogs = EmbeddedDialogs(connection, self.walker)
        self.cell_editors = CellEditors(self.walker)
        self.stray_menus = StrayMenus(self.walker)
        self.toolbar_widgets = ToolbarWidgets(connection, self.walker)
        self._properties = PropertyReader(connection)
        self._generations = PathGenerations()
        self._asked: set[tuple[str, bool, bool]] = set()
        self._has_asked_anew = False
        self._tops: list[AtspiElement] = []
        self._in_view: dict[str, AtspiElement] = {}
        self._beyond: dict[str, AtspiElement] = {}

    def element(self, node: Node) -> AtspiElement | None:
        """The object that the latest read found behind a node."""
        key = node.stands_for or node.key
        return self._in_view.get(key) or self._beyond.get(key)

    async def read(
        self, windows: Sequence[Window], extent: Extent, *, toolkit_ids: bool = False
    ) -> Node:
        tops = await self.embedded_dialogs.top_levels()
        root = await self._read(tops, windows, extent, toolkit_ids)
        # A window that closes during a read is left in it, with its texts gone.
        if await self.walker.has_any_closed(tops):
            root = await self._read(
                await self.embedded_dialogs.top_levels(), windows, extent, toolkit_ids
            )
        while self._has_asked_anew:
            await asyncio.sleep(_CACHING_SECONDS)
            tops = await self.embedded_dialogs.top_levels()
            root = await self._read(tops, windows, extent, toolkit_ids)
        return root

    def animated(self) -> list[AtspiElement]:
        """The progress bars and spinners that the latest read found in view."""
        return [e for top in self._tops for e in top.walk() if e.role in RESTLESS_ROLES]

    async def reread_animations(self, windows: Sequence[Window]) -> Node:
        await self._properties.fill_in(self.animated())
        return self._application(self._tops, windows)

    async def _read(
        self,
        tops: list[AtspiElement],
        windows: Sequence[Window],
        extent: Extent,
        toolkit_ids: bool,
    ) -> Node:
        toolkit, offscreen = self._connection.toolkit, extent.offscreen
        self._has_asked_anew = False
        pairs = pair(tops, windows, toolkit)
        paired = {top: window for top, (window, _) in pairs.items()}
        for top, window in paired.items():
            _copy_window_state(top, window)
        native = next((w for w in windows if isinstance(w, WaylandWindow) and not w.popup), None)
        if native:
            mark_tops(tops, paired, native, toolkit)
        order = {window.handle: index for index, window in enumerate(windows)}
        tops.sort(key=lambda top: _rank(top, order))
        _block_behind_modal(tops)
        popups = [window for window in windows if window.popup]
        await self._descend(tops, extent, popups=bool(native or popups))
        if toolkit.embeds_foreign_panes:
            await self.toolbar_widgets.adopt(tops, extent)
        await self.cell_editors.adopt(tops)
        if toolkit.hides_menus and (popups or native):
            await self.stray_menus.adopt(tops)
        if extent.whole:
            for document in [e for top in tops for e in top.walk() if e.role == "document text"]:
                await add_rest_of_document(self._connection, self.walker, document)
        elements = [element for top in tops for element in top.walk()]
        for element in elements if toolkit.shifts_tree_cells else ():
            if element.role == "tree table":
                mend_expander_column(element)
        if toolkit.counts_from_parent:
            mend_menu_entries(elements, popups)
        await self._properties.fill_in(elements, whole=extent.whole)
        if toolkit.window_relative:
            gtk4.unwrap(elements)
            gtk4.name_spinners(elements)
        if toolkit_ids:
            await read_toolkit_ids(self._connection, elements)
        if toolkit.caches_on_demand:
            pages = (element for element in elements if element.role == "document web")
            asked = {(e.role, bool(e.mixed_text), toolkit_ids) for p in pages for e in p.walk()}
            self._has_asked_anew = not asked <= self._asked
            self._asked |= asked
        elements += await add_text_runs(self._connection, elements, offscreen=offscreen)
        await self._arrange(elements, offscreen=offscreen)
        if native:
            await self._popups.place(tops, paired, native, toolkit)
        for top in () if native else tops:
            place(top, pairs[top][1] if top in pairs else Placement(), popups, toolkit)
        for top, window in paired.items():
            top.bounds = window.bounds
        if toolkit.reuses_paths:
            self._generations.tell_apart(elements)
        for element in elements if toolkit.renews_tree_cells else ():
            table, cell = element.parent, element.cell
            if table and cell and (table.role == "tree" or cell[0] < 0):
                element.key = "{} cell {} {}".format(table.key, *cell)
        found = {element.key: element for element in elements}
        if not offscreen:
            self._in_view, self._tops = found, [] if toolkit_ids else tops
        elif not extent.whole:
            self._beyond = found
        return self._application(tops, windows)

    async def _arrange(self, elements: list[AtspiElement], *, offscreen: bool) -> None:
        """Put tables and pages in the order in which they are drawn, and tell what is far off."""
        toolkit = self._connection.toolkit
        for element in elements:
            if element.outside:
                count_what_is_above(element)
            if toolkit.lists_by_model and "Table" in element.interfaces:
                order_table(element)
            if element.far_columns:
                settle_far_columns(element)
            if toolkit.overflows and element.role == "document web":
                await order_page(self._connection, element)
                mark_virtual_lists(element)
                if offscreen:
                    mark_out_of_reach(element)

    def _application(self, tops: list[AtspiElement], windows: Sequence[Window]) -> Node:
        toolkit = self._connection.toolkit
        nodes = [shaped(normalise(top, toolkit)) for top in tops]
        nodes = list(map(with_one_focus, nodes)) if toolkit.keeps_page_focused else nodes
        nodes = list(map(without_idle_row_focus, nodes)) if toolkit.keeps_row_focused else nodes
        nodes = list(map(without_lent_focus, nodes)) if toolkit.lends_focus else nodes
        return application(self._connection.app.name, nodes, windows)

    async def _descend(self, tops: list[AtspiElement], extent: Extent, *, popups: bool) -> None:
        open_ = [top for top in tops if not top.marks & {State.BLOCKED, State.MINIMIZED}]
        seen: set[Ref] = set()
        # GTK 3 lists a drop-down's menu twice. It belongs under the drop-down, so that goes first.
        for in_popup in (False, True):
            level = [top for top in open_ if (State.POPUP in top.marks) == in_popup]
            await self.walker.descend(level, seen, extent, popups=popups)


def _copy_window_state(top: AtspiElement, window: Window) -> None:
    top.window = window.handle
    top.name = top.name or ("" if window.popup else window.title)
    facts = {
        State.POPUP: window.popup,
        State.MODAL: window.modal,
        State.MINIMIZED: window.minimized,
        State.FILE_DIALOG: window.chooses_file,
    }
    top.marks.update(state for state, holds in facts.items() if holds)


def _is_modal(top: AtspiElement) -> bool:
    return State.POPUP not in top.marks and (State.MODAL in top.marks or "modal" in top.states)


def _rank(top: AtspiElement, order: dict[int, int]) -> tuple[bool, bool, bool, bool, int]:
    """A sort key that puts first the window that takes the keys. One still opening is on top."""
    passing = State.POPUP in top.marks or top.role == "tool tip" or not (top.window or top.name)
    height = order.get(top.window or 0, -1)
    active = "active" in top.states or _is_modal(top)
    return passing, not _is_modal(top), State.MINIMIZED in top.marks, not active, height


def _block_behind_modal(tops: list[AtspiElement]) -> None:
    if tops and _is_modal(tops[0]):
        for top in tops[1:]:
            if State.POPUP not in top.marks and top.role != "tool tip":
                top.marks.add(State.BLOCKED)
