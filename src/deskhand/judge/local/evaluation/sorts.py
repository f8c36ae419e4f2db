"""Tells the kinds of element that people have a word for, such as a sidebar or a column."""

import re

from deskhand.judge.local.evaluation import quantities
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.texts import LONGEST_TEXT
from deskhand.judge.local.lexicon import FAILURE, WARNING
from deskhand.judge.local.nouns import Sort
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, ROWS, WINDOWS, Role
from deskhand.tree.shapes import is_document

_OPENS_A_MENU = re.compile(r"(?i)\b(?:menu|options|selection|selector|choose)\b")
ANNOUNCERS = {Role.STATIC_TEXT, Role.ALERT, Role.STATUS, Role.HEADING, Role.DIALOG}
_ITEMS = {Role.MENU_ITEM, Role.LIST_ITEM}
_PANES = COLLECTIONS | {Role.GROUP, Role.NAVIGATION}
_MARKED = {State.POPUP, State.CHECKABLE, State.EXPANDED}
_TALLEST_BOX = 26


def mark_sorts(previous: Entry, entry: Entry) -> None:
    node, parent, sorts = entry.node, entry.parent, entry.sorts
    role, states = node.role, node.states
    sorts.add(role)
    sorts.update(states & _MARKED)
    if State.HEADER in states and role is Role.TABLE_CELL:
        is_row_title = parent and parent.node.role in ROWS and not is_header_row(parent.node)
        entry.sorts = sorts if is_row_title else {Sort.HEADER}
    elif role is Role.TABLE_ROW and is_header_row(node):
        entry.sorts = {Sort.HEADER_ROW}
    elif State.DRAWN_AS_BUTTON in states:
        sorts.update((Role.BUTTON, Sort.TOGGLE_BUTTON))
    elif role is Role.CHECK_BOX and node.bounds and node.bounds.height > _TALLEST_BOX:
        sorts.add(Sort.TOGGLE_BUTTON)  # Qt calls any button that stays down a check box.
    elif role is Role.BUTTON:
        if State.CHECKABLE in states:
            sorts.add(Sort.TOGGLE_BUTTON)
        if State.EXPANDABLE in states or _OPENS_A_MENU.search(f"{node.name} {node.description}"):
            sorts.add(Sort.MENU_BUTTON)
    elif role in _ITEMS and parent:
        if State.EXPANDABLE in states or parent.node.role is Role.MENU_BAR:
            sorts.update([Sort.MENU_TITLE] if role is Role.MENU_ITEM else [])
        elif parent.node.role is Role.MENU:
            sorts.add(Sort.POPUP_ENTRY)
        if any(holder.node.role is Role.COMBO_BOX for holder in parent.lineage()):
            sorts.add(Sort.OPTION)
    elif role is Role.TEXT_FIELD and quantities.amounts(node.value or "0"):
        sorts.add(Sort.NUMERIC_FIELD)
    elif role in _PANES:
        if State.SHEET in states:
            sorts.add(Sort.SHEET)
        elif _is_at_the_side(node.bounds, entry.window.node.bounds):
            sorts.add(Sort.SIDEBAR)
    if role in WINDOWS and parent and parent.node.role is Role.APPLICATION:
        is_small = any(is_much_smaller(node, other) for other in parent.node.children)
        is_secondary = role is not Role.WINDOW or State.MODAL in states or is_small
        sorts.add(Sort.SECONDARY_WINDOW if is_secondary else Sort.MAIN_WINDOW)
    if role in ANNOUNCERS and not entry.row:
        is_under_invalid = State.INVALID in previous.node.states
        if is_under_invalid or FAILURE.search(node.name[:LONGEST_TEXT]):
            sorts.add(Sort.PROBLEM)
        if WARNING.search(node.name[:LONGEST_TEXT]):
            sorts.add(Sort.WARNING)


def mark_lists(lists: list[Entry], *, has_tabs: bool) -> None:
    for entry in lists:
        _link_columns(entry)
    _mark_side_lists(lists)
    if not has_tabs:
        _mark_page_choices(lists)


def mark_main_areas(inside: list[Entry]) -> None:
    painted = [entry for entry in inside if State.CANVAS in entry.node.states]
    for entry in painted:
        if _area(entry.node) * 2 > max(_area(other.node) for other in painted):
            entry.sorts.add(Sort.CANVAS)
    areas = [e for e in inside if e.node.role is Role.TEXT_AREA or is_document(e.node)]
    if not areas:
        fields = [e for e in inside if e.node.role is Role.TEXT_FIELD]
        areas = fields if len(fields) == 1 and not fields[0].node.name else []
    largest = max((_area(entry.node) for entry in areas), default=0)
    areas = [entry for entry in areas if _area(entry.node) * 2 >= largest]
    for entry in [e for e in areas if e.node.value] or areas:
        entry.sorts.add(Sort.MAIN_TEXT)
        if is_document(entry.node) and len(entry.children) == 1:
            entry.children[0].sorts.add(Sort.MAIN_TEXT)


def is_header_row(node: Node) -> bool:
    """Whether the node is a table's row of column titles."""
    cells = node.children
    if node.role is not Role.TABLE_ROW or not cells or State.HEADER not in cells[-1].states:
        return False
    return all(State.HEADER in cell.states or not cell.name for cell in cells)


def is_much_smaller(window: Node, other: Node) -> bool:
    return other.role is Role.WINDOW and 0 < _area(window) < _area(other) * 0.7


def _area(node: Node) -> int:
    return node.bounds.area if node.bounds else 0


def _is_at_the_side(bounds: Rect | None, window: Rect | None) -> bool:
    if not (bounds and window):
        return False
    margin = min(bounds.x - window.x, window.right - bounds.right)
    is_narrow = bounds.width < window.width * 0.36 and bounds.height > bounds.width * 0.8
    return is_narrow and margin < 40


def _mark_side_lists(lists: list[Entry]) -> None:
    """Mark as a sidebar's each list that lies beside one that is far wider."""
    boxes = [(entry, box) for entry in lists if (box := entry.node.bounds)]
    widest, main = max(boxes, key=lambda pair: pair[1].area, default=(None, None))
    for entry, box in boxes if widest and main else ():
        is_beside = main and (box.right <= main.x or main.right <= box.x)
        if (
            widest
            and main
            and is_beside
            and box.width * 2 < main.width
            and entry.window is widest.window
        ):
            entry.sorts.add(Sort.SIDEBAR)


def _mark_page_choices(lists: list[Entry]) -> None:
    for entry in (e for e in lists if Sort.SIDEBAR in e.sorts):
        if not any(is_header_row(item.node) for item in entry.children):
            for item in entry.children:
                item.sorts.add(Sort.PAGE_CHOICE)


def _link_columns(table: Entry) -> None:
    rows = [row for row in table.children if row.node.role is Role.TABLE_ROW]
    titles = next((row for row in rows if is_header_row(row.node)), None)
    # GTK 4 has a row of plain texts for the titles, and then the other rows in a list of their own.
    if [child.node.role for child in table.children] == [Role.TABLE_ROW, Role.LIST]:
        titles, body = table.children
        rows, titles.sorts, body.sorts = body.children, {Sort.HEADER_ROW}, set()
        for title in titles.children:
            title.sorts = {Sort.HEADER}
    if not titles:
        return
    for row in rows:
        if row is titles:
            continue
        if len(row.children) == len(titles.children):
            for cell, header in zip(row.children, titles.children, strict=True):
                cell.header = header
            continue
        for cell in row.children:
            cell.header = next((h for h in titles.children if _is_over(h.node, cell.node)), None)


def _is_over(header: Node, cell: Node) -> bool:
    top, box = header.bounds, cell.bounds
    return bool(top and box and top.x <= box.centre.x < top.right)
