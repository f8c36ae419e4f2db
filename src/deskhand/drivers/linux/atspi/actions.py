"""What can be done to an element through AT-SPI, decided from what is known before trying."""

from typing import NamedTuple

from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.toolkits import Toolkit
from deskhand.tree.nodes import State, Verb
from deskhand.tree.roles import COLLECTIONS, PRESSABLE, ROWS, TEXT_ENTRIES, Role

# Chosen by name and never by position: a text view's first action may delete a line, and an
# entry's "activate" submits its dialog.
_PRESSES = ("click", "press", "toggle", "check", "uncheck", "jump", "open", "select", "showmenu")
_EVERYWHERE = {"dodefault", "showcontextmenu", "clickancestor", "setfocus", ""}
_WORDINGS = {"activate": "Open", "expand or contract": "Expand", "edit": "Edit"}
# Worth offering to a caller who asks, but not worth a mention on every line.
_UNREMARKABLE = {"open", "edit", "increase", "decrease", "increment", "decrement"}


def press_index(element: AtspiElement, role: Role, toolkit: Toolkit) -> int | None:
    """The index of the action that does what a click would, if there is one."""
    if element.role in toolkit.pointer_roles or role in TEXT_ENTRIES or role in COLLECTIONS:
        return None
    if toolkit.press_leaves_popup_open and State.POPUP in element.marks:
        return None
    is_entry = element.parent and element.parent.role in {"menu", "popup menu"}
    if toolkit.press_leaves_menu_open and is_entry and element.role != "menu":
        return None
    is_one_of_several = element.parent and "multiselectable" in element.parent.states
    if toolkit.press_adds_to_selection and is_one_of_several and role in ROWS:
        return None
    # GTK 3 accepts the action of a box that shares its cell with a text, and does nothing.
    if element.parent and element.parent.role == element.role == "table cell":
        return None
    names = [name.lower() for name in element.actions]
    if toolkit.ignores_show_menu and role is Role.BUTTON and "showmenu" in names:
        return None
    wanted = (*_PRESSES, "activate") if role in PRESSABLE else _PRESSES
    return next((names.index(name) for name in wanted if name in names), None)


def verbs(element: AtspiElement, role: Role, toolkit: Toolkit) -> frozenset[Verb]:
    """What the accessibility route can do to the element."""
    can = set()
    interfaces, parent = element.interfaces, element.parent
    if press_index(element, role, toolkit) is not None:
        can.add(Verb.PRESS)
    if "focusable" in element.states and not toolkit.focus_raises and role not in ROWS:
        can.add(Verb.FOCUS)
    is_item = role in ROWS or role in {Role.TAB, Role.TABLE_CELL}
    if is_item and parent and "Selection" in parent.interfaces and toolkit.selects_children:
        can.add(Verb.SELECT)
    if role is Role.COMBO_BOX and "Selection" in interfaces and toolkit.reports_showing:
        can.add(Verb.CHOOSE)
    if role in {Role.SLIDER, Role.SPIN_BUTTON} and "Value" in interfaces:
        can.add(Verb.SET_NUMBER)
    if role in TEXT_ENTRIES and "EditableText" in interfaces and State.SHEET not in element.marks:
        can.add(Verb.SET_TEXT)
        is_keyed = element.role in toolkit.keyed_roles and role is not Role.TEXT_AREA
        # A page's offsets do not count what it embeds, and a slide's count its bullets one way.
        is_on_slide = any(holder.role == "document presentation" for holder in element.lineage())
        if not (is_keyed or toolkit.text_embeds_children or is_on_slide):
            can.add(Verb.INSERT_TEXT)
    return frozenset(can)


class NamedAction(NamedTuple):
    """An action other than the plain press."""

    number: int
    """Its index among the object's actions."""
    is_notable: bool
    """Whether it is worth a mention on the node's line."""


def named_actions(element: AtspiElement, toolkit: Toolkit) -> dict[str, NamedAction]:
    """The actions other than the plain press, by the names that callers use."""
    offered = {}
    for index, raw in enumerate(element.actions):
        if raw.lower() in _EVERYWHERE or raw.lower() in _PRESSES or toolkit.has_stock_actions:
            continue
        name = _WORDINGS.get(raw, raw)
        if name == "Expand":
            if "expandable" not in element.states:
                continue
            name = "Collapse" if "expanded" in element.states else name
        is_minor = name.lower() in _UNREMARKABLE or "." in name or len(name.split()) > 2
        name = name.lower() if is_minor else name[:1].upper() + name[1:]
        offered[name] = NamedAction(index, is_notable=not is_minor and name[0].isalpha())
    return offered
