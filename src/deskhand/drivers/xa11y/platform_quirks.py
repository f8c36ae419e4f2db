"""Mends what xa11y says on macOS and Windows. Written from its source, and run on neither."""

import re
from collections.abc import Sequence

from deskhand.drivers.xa11y.raw_element import RawElement

# UI Automation's control types.
_DOCUMENT, _HEADER_ITEM, _TITLE_BAR = 50030, 50035, 50037
_EDITOR_CLASSES = re.compile(r"(windowsforms\d+\.)?(edit|richedit|richtextbox|scintilla)", re.I)
_MENU_OPENERS = {"AXMenuBarItem", "AXMenuItem", "AXPopUpButton", "AXMenuButton"}


def mended(siblings: list[RawElement], above: Sequence[RawElement]) -> list[RawElement]:
    """The siblings, corrected and less the surplus. `above` holds them, from the outside in."""
    for element in siblings:
        if "ax_role" in element.raw:
            _mend_macos(element)
        elif is_windows(element):
            _mend_windows(element)
    _mend_current_tab(siblings)
    holder = above[-1].native_role if above else ""
    if holder in {"AXRow", "AXCell"} and all(element.role != "web_area" for element in above):
        _mend_caption(siblings)
    return [element for element in siblings if not _is_surplus(element, holder)]


def needs_its_value(element: RawElement) -> bool:
    """Whether xa11y may have dropped a Mac's boolean value, or called a text editable unasked."""
    is_two_way = element.role in {"switch", "tab"} or _is_triangle(element)
    is_macs = "ax_role" in element.raw
    return is_macs and ((is_two_way and not element.value) or element.role == "text_area")


def complete(element: RawElement, value: object, *, is_settable: bool) -> None:
    if element.role == "text_area":
        element.flags -= set() if is_settable else {"editable"}
    elif isinstance(value, int):
        element.value = str(int(value))


def is_windows(element: RawElement) -> bool:
    return "control_type_id" in element.raw


def may_hide_text(field: RawElement) -> bool:
    """Whether it may have only Windows' TextPattern, which xa11y does not read."""
    is_blank = not field.value and field.number is None
    return is_windows(field) and is_blank and "set_value" not in field.actions


def is_header(element: RawElement) -> bool:
    return (
        element.native_role.endswith("header") or element.raw.get("control_type_id") == _HEADER_ITEM
    )


def floats(element: RawElement) -> bool:
    """Whether it is a child of its window that may yet reach beyond it."""
    return element.native_role in {"AXSheet", "AXPopover", "AXDrawer"}


def may_be_owned_window(element: RawElement) -> bool:
    """Whether it may be a dialog or a menu, which Windows makes a child of its owner."""
    return is_windows(element) and element.role in {"window", "dialog", "alert", "menu"}


def holds_rows(element: RawElement) -> bool:
    """Whether it is a branch on Windows, whose rows may be in view when it is not."""
    return is_windows(element) and element.role == "tree_item" and bool(element.expanded)


def _is_surplus(element: RawElement, holder: str) -> bool:
    # A column repeats its rows' cells, and a context menu is also read as a window.
    is_stray_menu = element.native_role == "AXMenu" and holder not in {"", *_MENU_OPENERS}
    is_title_bar = element.raw.get("control_type_id") == _TITLE_BAR
    return element.native_role == "AXColumn" or is_stray_menu or is_title_bar


def _mend_current_tab(siblings: list[RawElement]) -> None:
    """Select the current tab in Qt 5 on Linux, which marks it as focused alone."""
    tabs = [element for element in siblings if element.native_role == "page tab"]
    if not any("selected" in tab.flags for tab in tabs):
        for tab in tabs:
            if "focused" in tab.flags:
                tab.flags = tab.flags - {"focused"} | {"selected"}


def _mend_macos(element: RawElement) -> None:
    # xa11y takes an empty title for a name, and then looks no further.
    if not element.name and (described := element.raw.get("AXDescription")):
        element.name = str(described)
        element.description = "" if element.description == described else element.description
    is_on = element.value == "1"
    if element.role == "switch" and not element.value:
        # To call it off would be a guess.
        element.role, element.checked = "button", None
    elif element.role == "switch":
        element.checked, element.value = "on" if is_on else "off", ""
    elif element.role == "tab":
        element.flags, element.value = element.flags | ({"selected"} if is_on else set()), ""
    elif _is_triangle(element):
        element.expanded = is_on if element.value else None
        element.role, element.value = "button", ""
    elif element.native_role == "AXSheet":
        element.flags |= {"modal"}
    elif element.native_role == "AXComboBox":
        # It is a field with suggestions. Its "press" is Return.
        element.role, element.flags = "text_field", element.flags | {"editable"}
    elif element.native_role == "AXRow" and "AXSelected" in element.raw:
        element.actions += ("select",)
    elif element.native_role == "AXMenuBarItem":
        element.expanded = False


def _is_triangle(element: RawElement) -> bool:
    return "AXDisclosureTriangle" in (element.native_role, element.raw.get("ax_subrole"))


def _mend_caption(siblings: list[RawElement]) -> None:
    """Make a name of the field with which AppKit draws a row's text: a row is known by that."""
    first = next(
        (element for element in siblings if element.role in {"static_text", "text_field"}), None
    )
    is_plain = first and first.native_role == "AXTextField" and "ax_subrole" not in first.raw
    if first and is_plain and first.value and not first.name and "focused" not in first.flags:
        first.role, first.name, first.flags = "static_text", first.value, first.flags - {"editable"}


def _mend_windows(element: RawElement) -> None:
    # Notepad's text, like that of any box of several lines, is called a document.
    is_document = element.raw["control_type_id"] == _DOCUMENT
    if is_document and _EDITOR_CLASSES.match(str(element.raw.get("class_name", ""))):
        element.role, element.flags = "text_area", element.flags | {"editable"}
