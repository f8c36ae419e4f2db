"""One xa11y element in the tree's vocabulary, and what can be done to it."""

from deskhand.drivers.base import Quirks
from deskhand.drivers.xa11y import platform_quirks
from deskhand.drivers.xa11y.raw_element import RawElement
from deskhand.tree.nodes import State, Verb
from deskhand.tree.roles import PRESSABLE, ROWS, TEXT_ENTRIES, TOGGLES, Role

EMBEDDED_OBJECT = "\ufffc"
_ROLES = {role.value: role for role in Role} | {"scroll_thumb": Role.SCROLL_BAR}
# Where xa11y's own choice loses something.
_BY_NATIVE_ROLE = {
    "check menu item": Role.MENU_ITEM,
    "radio menu item": Role.MENU_ITEM,
    "tree": Role.LIST,
    "landmark": Role.GROUP,
}
_STATES = {
    "focusable": State.FOCUSABLE,
    "focused": State.FOCUSED,
    "selected": State.SELECTED,
    "modal": State.MODAL,
}
_SCROLLERS = {"scroll pane", "AXScrollArea"}
_PRESSES = ("press", "toggle", "expand", "select")
NAMED_ACTIONS = {
    "Expand": "expand",
    "Collapse": "collapse",
    "increment": "increment",
    "decrement": "decrement",
}
NOTABLE_ACTIONS = {"Expand", "Collapse"}


def role_of(element: RawElement) -> Role:
    role = _BY_NATIVE_ROLE.get(element.native_role) or _ROLES.get(element.role, Role.GROUP)
    # AT-SPI has one role for a menu and for the entry that opens it.
    return Role.MENU if element.native_role == "menu" and not element.name else role


def states_of(element: RawElement, role: Role) -> frozenset[State]:
    is_toggle = role in TOGGLES or element.native_role in {"check menu item", "radio menu item"}
    opens = role is Role.MENU_ITEM and (
        element.native_role == "menu"
        or any(c.role in {"menu", "menu_item"} for c in element.children)
    )
    holds = {
        State.DISABLED: "enabled" not in element.flags
        and role not in {Role.STATIC_TEXT, Role.IMAGE, Role.GROUP},
        State.EDITABLE: "editable" in element.flags and role in TEXT_ENTRIES | {Role.COMBO_BOX},
        State.CHECKABLE: is_toggle or element.checked == "on",
        State.CHECKED: element.checked == "on",
        State.MIXED: element.checked == "mixed",
        State.SELECTABLE: role in ROWS | {Role.TAB, Role.TABLE_CELL},
        State.EXPANDABLE: opens or role is Role.COMBO_BOX or element.expanded is not None,
        State.EXPANDED: bool(element.expanded) and role is not Role.COMBO_BOX,
        State.HEADER: role is Role.TABLE_CELL and platform_quirks.is_header(element),
        State.SCROLLABLE: element.native_role in _SCROLLERS,
        State.TRUNCATED: element.is_cut,
        State.OPAQUE: role in TEXT_ENTRIES and platform_quirks.may_hide_text(element),
    }
    flagged = (state for flag, state in _STATES.items() if flag in element.flags)
    return frozenset((*flagged, *(state for state, is_so in holds.items() if is_so)))


def press_action(element: RawElement, role: Role, quirks: Quirks) -> str | None:
    """xa11y's name for the action that does what a click would."""
    # A field's press submits its dialog. Through AT-SPI, a menu item's may leave the menu open.
    is_atspi_item = role is Role.MENU_ITEM and "atspi_role" in element.raw
    may_block = quirks.presses_block and role in {Role.BUTTON, Role.MENU_ITEM}
    if role not in PRESSABLE | {Role.COMBO_BOX} or is_atspi_item or may_block:
        return None
    return next((action for action in _PRESSES if action in element.actions), None)


def verbs(element: RawElement, role: Role, quirks: Quirks) -> frozenset[Verb]:
    holds = {
        Verb.PRESS: press_action(element, role, quirks) is not None,
        Verb.FOCUS: role in TEXT_ENTRIES and "focusable" in element.flags,
        Verb.SELECT: role in ROWS | {Role.TAB} and "select" in element.actions,
        Verb.SET_TEXT: role in TEXT_ENTRIES and "editable" in element.flags,
        Verb.SET_NUMBER: role in {Role.SLIDER, Role.SPIN_BUTTON} and element.number is not None,
    }
    return frozenset(verb for verb, is_so in holds.items() if is_so)


def named_actions(element: RawElement, role: Role) -> tuple[str, ...]:
    unfitting = "Expand" if element.expanded else "Collapse"
    if role in PRESSABLE or role is Role.COMBO_BOX:
        return ()
    return tuple(n for n, own in NAMED_ACTIONS.items() if own in element.actions and n != unfitting)


def name_of(element: RawElement, role: Role) -> str:
    has_value = role in TEXT_ENTRIES | {Role.COMBO_BOX, Role.SLIDER, Role.PROGRESS_BAR}
    text = "" if has_value or element.children or element.number is not None else element.value
    return (element.name or text).replace(EMBEDDED_OBJECT, "").strip()


def value_of(element: RawElement, role: Role) -> str | None:
    if role in TEXT_ENTRIES and (element.value or element.number is None):
        return element.value
    is_gauge = role in {Role.SLIDER, Role.SPIN_BUTTON, Role.PROGRESS_BAR}
    return f"{element.number:.10g}" if is_gauge and element.number is not None else None
