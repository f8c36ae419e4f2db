"""AT-SPI's roles and states in the tree's vocabulary."""

from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.toolkits import Toolkit
from deskhand.tree.nodes import SPARE_TERMINAL_ROWS, State
from deskhand.tree.prune import is_canvas_sized
from deskhand.tree.roles import TEXT_ENTRIES, TOGGLES, Role

_NAMES = {
    Role.APPLICATION: "application",
    Role.WINDOW: "frame, window",
    Role.DIALOG: "dialog, file chooser, color chooser, font chooser",
    Role.ALERT: "alert, notification, info bar",
    Role.WEB_AREA: "document web, document text, document frame, document email,"
    " document presentation",
    Role.TOOLBAR: "tool bar",
    Role.STATUS: "status bar, log, timer",
    Role.TOOLTIP: "tool tip",
    Role.MENU_BAR: "menu bar",
    Role.MENU: "menu, popup menu",
    Role.MENU_ITEM: "menu item, check menu item, radio menu item, tearoff menu item",
    Role.TAB_GROUP: "page tab list",
    Role.TAB: "page tab",
    Role.LIST: "list, list box, tree, description list",
    Role.LIST_ITEM: "list item",
    Role.TREE_ITEM: "tree item",
    Role.TABLE: "table, tree table",
    Role.TABLE_ROW: "table row",
    Role.TABLE_CELL: "table cell, column header, row header, table column header, table row header",
    Role.BUTTON: "push button, toggle button, push button menu",
    Role.CHECK_BOX: "check box",
    Role.RADIO_BUTTON: "radio button",
    Role.SWITCH: "switch",
    Role.LINK: "link",
    Role.TEXT_FIELD: "text, entry, password text, editbar, autocomplete, date editor",
    Role.TEXT_AREA: "terminal",
    Role.COMBO_BOX: "combo box",
    Role.SPIN_BUTTON: "spin button",
    Role.SLIDER: "slider, dial, rating",
    Role.PROGRESS_BAR: "progress bar, level bar",
    Role.SCROLL_BAR: "scroll bar",
    Role.STATIC_TEXT: "label, static, accelerator label, caption",
    Role.HEADING: "heading",
    Role.IMAGE: "image, icon, animation, arrow, chart, canvas, drawing area, video, image map",
    Role.SEPARATOR: "separator",
    Role.UNKNOWN: "unknown, invalid, extended",
}
_ROLES = {name: role for role, names in _NAMES.items() for name in names.split(", ")}
_STATES = {
    "focusable": State.FOCUSABLE,
    "focused": State.FOCUSED,
    "selectable": State.SELECTABLE,
    "selected": State.SELECTED,
    "expandable": State.EXPANDABLE,
    "expanded": State.EXPANDED,
    "modal": State.MODAL,
    "invalid entry": State.INVALID,
    "is default": State.DEFAULT,
}
_CHECKABLE = {"toggle button", "check menu item", "radio menu item"}
_BLANKS = {"panel", "filler", "unknown"}
_SCROLLERS = {"scroll pane", "directory pane"}
_MENUS = {"menu", "menu bar", "popup menu"}


def role_of(element: AtspiElement, toolkit: Toolkit) -> Role:
    """The element's role in the tree."""
    name, parent = element.role, element.parent
    role = _ROLES.get(name, Role.GROUP)
    if role is Role.TEXT_FIELD and "multi line" in element.states and name != "date editor":
        return Role.TEXT_AREA
    if name == "document web" and "editable" in element.states:
        return Role.TEXT_AREA  # It is edited as a whole, as the body of a mail is.
    if role is Role.GROUP and element.text is not None and not element.children:
        # A paragraph that is being edited holds one line, however it wraps.
        return Role.TEXT_FIELD if "editable" in element.states else Role.STATIC_TEXT
    if parent is None:
        return Role.WINDOW if role in {Role.GROUP, Role.UNKNOWN} else role
    if toolkit.menu_is_its_entry and is_named_submenu(element):
        return Role.MENU_ITEM
    if is_canvas(element, toolkit):
        return Role.IMAGE
    if role is Role.TAB and element.extents and not element.extents.area:
        return Role.GROUP
    is_listed = name == "icon" or (name == "label" and parent.role == "list")
    if is_listed and "selectable" in element.states:
        return Role.LIST_ITEM
    if name == "layered pane" and "Selection" in element.interfaces:
        return Role.LIST
    # A chooser inside a dialog is a panel of it.
    if role in {Role.WINDOW, Role.DIALOG} and name != "dialog":
        return Role.GROUP
    return Role.SWITCH if name == "toggle button" and element.actions == ("toggle",) else role


def is_named_submenu(element: AtspiElement) -> bool:
    """Whether it is a menu with a name, directly in another menu or in a menu bar."""
    parent = element.parent
    return bool(element.role == "menu" and element.name and parent and parent.role in _MENUS)


def states_of(element: AtspiElement, role: Role, toolkit: Toolkit) -> frozenset[State]:
    """The element's states in the tree."""
    raw = element.states
    states = {state for name, state in _STATES.items() if name in raw} | element.marks
    if role not in {Role.STATIC_TEXT, Role.IMAGE, Role.GROUP} and _is_disabled(element, toolkit):
        states.add(State.DISABLED)
    # Qt calls a leaf expanded, and lets every column of a branch be expandable.
    is_later_column = toolkit.renews_tree_cells and element.cell and element.cell[1] > 0
    if role is Role.TABLE_CELL and ("expandable" not in raw or is_later_column):
        states -= {State.EXPANDABLE, State.EXPANDED}
    # GTK 4.18 goes on calling a submenu's entry expanded once it has been.
    if role is Role.MENU_ITEM and toolkit.window_relative:
        states -= set() if any(c.role in _MENUS for c in element.children) else {State.EXPANDED}
    if role is Role.TAB and toolkit.lends_focus_to_tabs and "selected" not in raw:
        states.discard(State.FOCUSED)
    is_cell = State.SHEET in states and role is Role.TABLE_CELL
    writable = "editable" in raw or (
        role is Role.SPIN_BUTTON and "EditableText" in element.interfaces
    )
    if (
        (role in TEXT_ENTRIES or role is Role.COMBO_BOX or is_cell)
        and writable
        and "read only" not in raw
    ):
        states.add(State.EDITABLE)
    if role in TEXT_ENTRIES and element.role not in _ROLES:
        states.add(State.PARAGRAPH)
    is_toggle_cell = role is Role.TABLE_CELL and "toggle" in element.actions
    latches = element.role == "toggle button" or (role is Role.BUTTON and toolkit.pressed_means_on)
    is_on = "checked" in raw or (latches and bool(raw & {"pressed", "expanded"}))
    # Swing calls the title of an open menu checked.
    is_on &= element.role != "menu"
    if (
        role in TOGGLES
        or element.role in _CHECKABLE
        or is_toggle_cell
        or is_on
        or "checkable" in raw
    ):
        states.add(State.CHECKABLE)
        states |= {State.CHECKED} if is_on else set()
        states |= {State.MIXED} if "indeterminate" in raw else set()
    if element.role.endswith("header") and role is Role.TABLE_CELL:
        states.add(State.HEADER)
    if element.role == "document text" and not element.is_whole:
        states.add(State.CLIPPED)
    if element.placeholder and toolkit.hides_placeholders and not element.is_in_page:
        states.add(State.HIDES_PLACEHOLDER)
    if element.role == "terminal":
        states.add(State.TERMINAL)
        # Each blank row is a line break, and so is the end of the last line.
        if not (element.text or "").endswith("\n" * (SPARE_TERMINAL_ROWS + 1)):
            states.add(State.MAY_SCROLL)
    if element.role == "file chooser":
        states.add(State.FILE_DIALOG)
    if _is_loading(element, toolkit):
        states.add(State.LOADING)
    if element.role in {"canvas", "drawing area"} or is_canvas(element, toolkit):
        states.add(State.CANVAS)
    if _is_opaque(element):
        states.add(State.OPAQUE)
    if element.role == "password text":
        states.add(State.SECRET)
    if element.parent is None:
        states |= {State.ACTIVE} if "active" in raw else set()
    if element.role == "menu" and role is Role.MENU_ITEM:
        states |= {State.EXPANDABLE, State.EXPANDED} if element.children else {State.EXPANDABLE}
    elif role is Role.MENU_ITEM and _has_submenu(element):
        opened = any(child.role in _MENUS for child in element.children)
        states |= {State.EXPANDABLE, State.EXPANDED} if opened else {State.EXPANDABLE}
    if role is Role.TAB and "focused" in raw and "selectable" not in raw:
        states.add(State.SELECTED)  # Qt 5 marks the current tab as focused alone.
        states.discard(State.FOCUSED)
    if role is Role.TAB and toolkit.hides_disabled_tabs:
        states |= set() if states & {State.SELECTED, State.DISABLED} else {State.MAY_BE_DISABLED}
    if element.role == "scroll pane" and any(c.role == "scroll bar" for c in element.children):
        states.add(State.SCROLLABLE)
    return frozenset(states)


def _is_disabled(element: AtspiElement, toolkit: Toolkit) -> bool:
    """Whether it is out of use. GTK 4 says only "sensitive", and LibreOffice only "enabled"."""
    holders = element.lineage() if toolkit.disables_holders_alone else ()
    asked = (element, *(holder for holder in holders if "visible" in holder.states))
    return any(not part.states & {"enabled", "sensitive"} for part in asked)


def is_canvas(element: AtspiElement, toolkit: Toolkit) -> bool:
    """Whether it is a large widget that takes the focus, holds nothing and does not scroll."""
    is_large = element.extents and is_canvas_sized(element.extents)
    is_used = "focusable" in element.states and not toolkit.overflows
    return bool(_is_blank(element) and is_large and is_used and not _is_opaque(element))


def _is_blank(element: AtspiElement) -> bool:
    return element.role in _BLANKS and not element.child_count and element.text is None


def _is_opaque(element: AtspiElement) -> bool:
    """Whether the app draws the widget itself: it scrolls and takes keys, yet holds nothing."""
    scrolls = element.parent and element.parent.role in _SCROLLERS
    return bool(_is_blank(element) and scrolls and "focusable" in element.states)


def _has_submenu(item: AtspiElement) -> bool:
    in_bar = item.parent is not None and item.parent.role == "menu bar"
    return in_bar or "ShowMenu" in item.actions or "has popup" in item.states


def _is_loading(element: AtspiElement, toolkit: Toolkit) -> bool:
    """Whether it is a page that loads. Chromium tells that only in its Reload button's tooltip."""
    if element.parent or not toolkit.quirks.is_browser:
        return element.role == "document web" and "busy" in element.states
    return any(part.description == "Stop loading this page" for part in element.walk())
