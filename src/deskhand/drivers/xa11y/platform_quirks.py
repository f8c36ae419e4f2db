"""Mends what xa11y says on macOS and Windows. Written from its source, and run on neither."""

import re
from collections.abc import Sequence

from deskhand.drivers.xa11y.raw_element import RawElement

# UI Automation's control types.
_DOCUMENT, _HEADER_ITEM, _TITLE_BAR = 50030, 50035, 50037
_EDITOR_CLASSES = re.compile(r"(windowsforms\d+\.)?(edit|richedit|richtextbox|scintilla)", re.I)
_MENU_OPENERS = {"AXMenuBarItem", "AXMenuItem", "AXPopUpButton", "AXMenuButton"}


def mended(siblings: list[RawElement], above: Sequence[RawElement]) -> list[RawElement]:
    """Those that are worth keeping. `above` is what holds them, from the outside in."""
    for facts in siblings:
        if "ax_role" in facts.raw:
            _mend_macos(facts)
        elif is_windows(facts):
            _mend_windows(facts)
    holder = above[-1].native_role if above else ""
    if holder in {"AXRow", "AXCell"} and all(facts.role != "web_area" for facts in above):
        _mend_caption(siblings)
    return [facts for facts in siblings if not _is_surplus(facts, holder)]


def is_windows(facts: RawElement) -> bool:
    return "control_type_id" in facts.raw


def is_header(facts: RawElement) -> bool:
    return facts.native_role.endswith("header") or facts.raw.get("control_type_id") == _HEADER_ITEM


def floats(facts: RawElement) -> bool:
    """It is a child of its window, and yet may reach beyond it."""
    return facts.native_role in {"AXSheet", "AXPopover", "AXDrawer"}


def may_be_owned_window(facts: RawElement) -> bool:
    """On Windows, a dialog or a menu is a child of the window that owns it."""
    return is_windows(facts) and facts.role in {"window", "dialog", "alert", "menu"}


def holds_rows(facts: RawElement) -> bool:
    """On Windows, a branch holds its rows, which may be in view when it is not."""
    return is_windows(facts) and facts.role == "tree_item" and bool(facts.expanded)


def _is_surplus(facts: RawElement, holder: str) -> bool:
    # A column repeats its rows' cells, and a context menu is also read as a window.
    is_stray_menu = facts.native_role == "AXMenu" and holder not in {"", *_MENU_OPENERS}
    is_title_bar = facts.raw.get("control_type_id") == _TITLE_BAR
    return facts.native_role == "AXColumn" or is_stray_menu or is_title_bar


def _mend_macos(facts: RawElement) -> None:
    # xa11y takes an empty title for a name, and then looks no further.
    if not facts.name and (described := facts.raw.get("AXDescription")):
        facts.name = str(described)
        facts.description = "" if facts.description == described else facts.description
    is_on = facts.value == "1"
    if facts.role == "switch":
        facts.checked, facts.value = "on" if is_on else "off", ""
    elif facts.role == "tab":
        facts.flags, facts.value = facts.flags | ({"selected"} if is_on else set()), ""
    elif "AXDisclosureTriangle" in (facts.native_role, facts.raw.get("ax_subrole")):
        facts.role, facts.expanded, facts.value = "button", is_on, ""
    elif facts.native_role == "AXSheet":
        facts.flags |= {"modal"}
    elif facts.native_role == "AXComboBox":
        # It is a field with suggestions. Its "press" is Return.
        facts.role, facts.flags = "text_field", facts.flags | {"editable"}
    elif facts.native_role == "AXRow" and "AXSelected" in facts.raw:
        facts.actions += ("select",)
    elif facts.native_role == "AXMenuBarItem":
        facts.expanded = False


def _mend_caption(siblings: list[RawElement]) -> None:
    """AppKit draws a row's text with a field. It must be a name, for a row is known by that."""
    first = next((facts for facts in siblings if facts.role in {"static_text", "text_field"}), None)
    is_plain = first and first.native_role == "AXTextField" and "ax_subrole" not in first.raw
    if first and is_plain and first.value and not first.name and "focused" not in first.flags:
        first.role, first.name, first.flags = "static_text", first.value, first.flags - {"editable"}


def _mend_windows(facts: RawElement) -> None:
    # Notepad's text, like that of any box of several lines, is called a document.
    is_document = facts.raw["control_type_id"] == _DOCUMENT
    if is_document and _EDITOR_CLASSES.match(str(facts.raw.get("class_name", ""))):
        facts.role, facts.flags = "text_area", facts.flags | {"editable"}
