"""What is known of each toolkit, as data. docs/contributing/toolkit-faults.md has the causes."""

import re
from dataclasses import dataclass, field, replace

from deskhand.drivers.base import Quirks


@dataclass(frozen=True)
class Toolkit:
    """One toolkit's quirks. Those in `quirks` are for the engine, and the rest for this driver."""

    quirks: Quirks = field(default_factory=Quirks)
    reports_showing: bool = True
    """GTK 4 leaves `showing` off its widgets, and gives hidden ones no area instead."""
    window_relative: bool = False
    """GTK 4 knows no screen coordinates, and places a popover as if it covered its parent."""
    misplaces_popups: bool = False
    """On Wayland, GTK reports a popup's size but not its place."""
    hides_modality: bool = False
    """Qt 5 tells only an X11 window manager that a dialog is modal."""
    hides_disabled_tabs: bool = False
    """Qt calls a tab enabled whenever its strip is."""
    disables_holders_alone: bool = False
    """GTK 4 calls a widget sensitive though it is in a container that is not."""
    hides_active_dialogs: bool = False
    """GTK 4.8 never calls a dialog active. Its widgets are focused only while it is."""
    names_are_classes: bool = False
    """GTK 4.8 names an unnamed widget after its class, and doubles some names."""
    pressed_means_on: bool = False
    """A GTK 4 toggle button is a plain button that stays `pressed`."""
    tells_hidden_text: bool = False
    """A hidden-text entry in GTK 4.8 is a plain one that gives out its text."""
    finds_text_at_point: bool = True
    """GTK 4.8 never answers GetOffsetAtPoint."""
    menu_is_its_entry: bool = True
    """In GTK 3 and Firefox a submenu and its entry are one object. In Chromium they are two."""
    nests_cells: bool = True
    """GTK 3 has a cell within the cell for each thing drawn in it. A page's cells hold anything."""
    selects_children: bool = True
    """A list's Selection interface chooses an item as a click would. A browser's does not."""
    overflows: bool = False
    """In a browser a child may lie outside its parent, so only `showing` says what is in view."""
    hides_boxless: bool = False
    """Firefox does not call an element showing if only its children are drawn."""
    hides_frame_boxes: bool = False
    """Java gives a window no box."""
    hides_open_entries: bool = False
    """GTK 2 never calls a menu's entry showing. Only those of an open menu have a place."""
    stacks_top_first: bool = False
    """Swing draws the first of a container's children on top."""
    renews_rows: bool = False
    """Swing makes a new object for a row or a cell each time, and gives one out of view no box."""
    nests_spin_text: bool = False
    """In Swing the focus and the text of a spin button are those of a field inside it."""
    hides_menus: bool = False
    """Qt and GTK 3 list no parent for some menus, and tell of them only by an event."""
    lends_focus: bool = False
    """In Qt a widget that passes its focus on to a field says that it has the focus too."""
    in_reading_order: bool = False
    """A browser lists children in their document's order, and that is mostly how they are read."""
    text_embeds_children: bool = False
    """In a browser a node's text holds that of its plain children, and a mark for each other."""
    lacks_text_runs: bool = False
    """Firefox has no child for plain text, even where that stands between other children."""
    caches_on_demand: bool = False
    """Firefox answers with nothing when it is first asked for a kind of fact about a page."""
    counts_from_parent: bool = False
    """Java adds an object's place in its container to the place of its parent in the tree."""
    press_leaves_menu_open: bool = False
    """In Swing an entry's action does its work, and its menu stays."""
    lends_focus_to_tabs: bool = False
    """Swing says of every tab that it has its group's focus."""
    ignores_show_menu: bool = False
    """A Qt tool button that only opens a menu has an action for that, which does nothing."""
    has_stock_actions: bool = False
    """A browser gives every node the same actions. Only the first is the node's own."""
    scrolls_by_action: bool = False
    """A browser has no scroll bars in its tree. It has named actions, and ScrollTo."""
    aims_within_pane: bool = False
    """Chromium's ScrollToPoint counts from the corner of a pane as if that were the page's."""
    keeps_row_focused: bool = False
    """Whether a list's current row claims the focus even when the list does not have it."""
    keeps_page_focused: bool = False
    """A page goes on claiming the focus while the browser's own field has it."""
    has_stale_sliders: bool = False
    """Chromium notices that a slider was dragged only when something hit-tests it."""
    hit_tests_late: bool = False
    """Chromium answers a hit test with a guess or its last result, and asks the page meanwhile."""
    selects_in_hidden_list: bool = False
    """A browser's closed drop-down has no Selection interface, but its hidden list has."""
    press_leaves_popup_open: bool = False
    """Chromium's action chooses an option and leaves its popup open."""
    press_adds_to_selection: bool = False
    """In a list that takes several, Chromium's action toggles an option, as Ctrl and a click do."""
    writes_past_locks: bool = False
    """GTK sets a text view's text even where a tag forbids editing."""
    draws_own_popups: bool = False
    """A browser's menus are nameless frames or parts of a page, and open with no real click."""
    opens_real_menus: bool = False
    """The menus of Mozilla's own windows are always popups, unlike those of its pages."""
    hosts_gtk_dialogs: bool = False
    """A browser announces GTK's file dialogs, but leaves them out of its windows."""
    hides_far_cells: bool = False
    """GTK 3 gives no position for a cell that is out of view, so rows are found by hit test."""
    hides_far_widgets: bool = False
    """GTK 3 gives none for a widget that is scrolled away either, so its pane is paged through."""
    keeps_stale_rows: bool = False
    """GTK 4.8 gives a row that is scrolled away or filtered out its last box, or an empty one."""
    lists_near_rows: bool = False
    """A list view of GTK 4 has 200 rows at most, and in 4.18 only those in view."""
    hides_placeholders: bool = False
    """GTK 3 draws no placeholder in the field that has the focus, and still tells of it."""
    shifts_tree_cells: bool = False
    """GTK 3 puts the cells of a tree's expander column an expander's width too far right."""
    embeds_foreign_panes: bool = False
    """LibreOffice's own widgets leave out the height of the GTK menu bar above them."""
    blocks_on_dialogs: bool = False
    """A call that runs a modal dialog blocks the connection it came by until the dialog closes."""
    focus_raises: bool = True
    """GTK 3 presents the window on GrabFocus, which takes the person's keyboard."""
    scrolls_by_pixels: bool = False
    """A scroll bar's value counts pixels."""
    ignores_numbers: bool = False
    """Java accepts a new value for a slider or a scroll bar, and does nothing."""
    boxes_scroll_bars: bool = False
    """Qt's scroll area has no role of its own, and has each bar in a container by itself."""
    counts_utf16: bool = False
    """Qt counts offsets in UTF-16 units, and GTK the length of inserted text in bytes."""
    reuses_paths: bool = False
    """Qt 5 gives the path of its newest object, once that is deleted, to the next one."""
    renews_tree_cells: bool = False
    """Qt 5 may make a new object for a header or a tree's cell each time that it is asked for."""
    lists_by_model: bool = False
    """Qt lists a table's cells in its model's order, wherever they are drawn."""
    misplaces_headers: bool = False
    """Qt places a table's titles as if it were never scrolled, and always read from the left."""
    hides_table_bars: bool = False
    """Qt has a table's scroll bars, and the titles of its rows, within its box."""
    ids_are_paths: bool = False
    """Qt's id for an object is its name after those of all that hold it, with dots between."""
    pointer_roles: frozenset[str] = frozenset()
    """Roles whose own action does less than a click, or something else."""
    keyed_roles: frozenset[str] = frozenset()
    """Roles in which inserted text would not reach the app as the user's edit."""


_ROWS = frozenset({"table cell", "list item", "tree item"})

GTK3 = Toolkit(
    Quirks(window_keys=True, window_clicks=True, window_wheel=True, spins_commit_late=True),
    misplaces_popups=True,
    writes_past_locks=True,
    hides_far_cells=True,
    hides_far_widgets=True,
    hides_menus=True,
    hides_placeholders=True,
    shifts_tree_cells=True,
    embeds_foreign_panes=True,
    blocks_on_dialogs=True,
    scrolls_by_pixels=True,
    pointer_roles=_ROWS - {"table cell"},
)
GTK2 = replace(GTK3, hides_open_entries=True)
GTK4 = Toolkit(
    Quirks(
        press_seconds=0.25, chooses_highlighted=True, spins_commit_late=True, unselects_offers=True
    ),
    reports_showing=False,
    window_relative=True,
    misplaces_popups=True,
    disables_holders_alone=True,
    hides_active_dialogs=True,
    lists_near_rows=True,
    names_are_classes=True,
    pressed_means_on=True,
    writes_past_locks=True,
    tells_hidden_text=True,
    finds_text_at_point=False,
    scrolls_by_pixels=True,
)
GTK4_8 = replace(GTK4, keeps_stale_rows=True)
QT = Toolkit(
    Quirks(
        window_keys=True,
        window_clicks=True,
        press_seconds=0.1,
        hides_row_boxes=True,
        toggles_quietly=True,
    ),
    focus_raises=False,
    hides_modality=True,
    hides_menus=True,
    lends_focus=True,
    ignores_show_menu=True,
    hides_disabled_tabs=True,
    boxes_scroll_bars=True,
    counts_utf16=True,
    reuses_paths=True,
    keeps_row_focused=True,
    renews_tree_cells=True,
    lists_by_model=True,
    misplaces_headers=True,
    hides_table_bars=True,
    ids_are_paths=True,
    # An item's Toggle deselects it and never makes it current; Press leaves a menu open.
    pointer_roles=_ROWS | {"menu item", "check menu item", "radio menu item"},
    keyed_roles=frozenset({"text", "password text", "spin button"}),
)
# Firefox is taken to be as Chromium is, but for its menus and for how that takes input.
GECKO = Toolkit(
    Quirks(reports_focus_late=True, lists_need_front=True, is_browser=True),
    nests_cells=False,
    selects_children=False,
    overflows=True,
    in_reading_order=True,
    text_embeds_children=True,
    lacks_text_runs=True,
    caches_on_demand=True,
    opens_real_menus=True,
    counts_utf16=True,
    has_stock_actions=True,
    scrolls_by_action=True,
    keeps_page_focused=True,
    has_stale_sliders=True,
    selects_in_hidden_list=True,
    press_leaves_popup_open=True,
    draws_own_popups=True,
    hosts_gtk_dialogs=True,
    hides_boxless=True,
)
CHROMIUM = replace(
    GECKO,
    quirks=Quirks(
        window_keys=True,
        window_clicks=True,
        window_wheel=True,
        shortcuts_by_position=True,
        dialog_deaf_seconds=0.5,
        lag_seconds=0.6,
        press_focuses=True,
        is_browser=True,
    ),
    hit_tests_late=True,
    press_adds_to_selection=True,
    aims_within_pane=True,
    hides_boxless=False,
    lacks_text_runs=False,
    caches_on_demand=False,
    opens_real_menus=False,
    counts_utf16=False,
    focus_raises=False,
    menu_is_its_entry=False,
)
JAVA = Toolkit(
    Quirks(garbles_emoji=True),
    hides_frame_boxes=True,
    ignores_numbers=True,
    counts_from_parent=True,
    press_leaves_menu_open=True,
    lends_focus_to_tabs=True,
    nests_spin_text=True,
    renews_rows=True,
    draws_own_popups=True,
    stacks_top_first=True,
    focus_raises=False,
    counts_utf16=True,
)
OTHER = Toolkit()


def identify(name: str, version: str) -> Toolkit:
    """The toolkit that an app's ToolkitName and Version mean."""
    name = name.lower()
    if name == "gail" and version.startswith("2."):
        return GTK2
    if name == "gtk" and re.match(r"4\.\d\.", version):
        return GTK4_8
    if name in {"gtk", "gail", "vcl"}:
        return GTK3 if name != "gtk" or version.startswith(("2.", "3.")) else GTK4
    return {"j2se-access-bridge": JAVA, "qt": QT, "chromium": CHROMIUM, "gecko": GECKO}.get(
        name, OTHER
    )
