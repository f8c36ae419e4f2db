"""Which pixels of a window its toolkit's tree accounts for. It takes the tree before pruning."""

from collections.abc import Iterator

from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import CELLS, COLLECTIONS, CONTROLS, ROWS, WINDOWS, Role

# A smaller box has no room for a word.
_NARROWEST, _LOWEST = 60, 14
_TALLEST_ROW, _WIDE_LETTER = 44, 9
_GROUP_TITLE = _SHEET_TITLES = 28
_FURNITURE = {Role.SEPARATOR, Role.SCROLL_BAR}
_CONTAINERS = {Role.GROUP, Role.UNKNOWN}
_HOLDERS = _CONTAINERS | COLLECTIONS | WINDOWS | {Role.TOOLBAR, Role.STATUS, Role.TAB_GROUP}
_WHOLE = CONTROLS - {Role.TAB} | ROWS | {Role.WEB_AREA, Role.STATIC_TEXT, Role.HEADING}


def is_pane(node: Node) -> bool:
    """Whether it is a row or a cell with no text and room for several lines, as for a widget."""
    is_tall = node.bounds and node.bounds.height > _TALLEST_ROW
    return bool(node.role in CELLS and is_tall and not (node.name or node.value))


def blanks_and_told(window: Node) -> tuple[tuple[Rect, ...], tuple[Rect, ...]]:
    """The boxes in which the app may be drawing for itself, and those that it accounts for.

    A sheet's titles say nothing, and the formula bar over it only repeats a cell.
    """
    tables = (n for n in window.walk() if n.role is Role.TABLE and State.SHEET in n.states)
    sheets = [_with_titles(table.bounds) for table in tables if table.bounds]
    bars = (
        [n.bounds for n in window.walk() if n.role is Role.TOOLBAR and n.bounds] if sheets else []
    )
    known = [*sheets, *bars]
    blanks = (box for box in _blanks(window) if not any(k.holds(box.centre) for k in known))
    return tuple(blanks), (*_told(window), *known)


def images(window: Node) -> tuple[Rect, ...]:
    """The boxes of the images in view that have room for a word. A canvas is a blank instead."""
    left_out = {State.CANVAS, State.OFFSCREEN}
    boxes = (n.bounds for n in window.walk() if n.role is Role.IMAGE and not n.states & left_out)
    return tuple(box for box in boxes if box and box.width >= _NARROWEST and box.height >= _LOWEST)


def _with_titles(sheet: Rect) -> Rect:
    """A sheet's box with the numbers of its rows and the letters of its columns."""
    return sheet.grown(_SHEET_TITLES * 2, 0, _SHEET_TITLES, _SHEET_TITLES)


def _blanks(node: Node, *, is_in_page: bool = False) -> Iterator[Rect]:
    """A page's empty box is decoration."""
    parts = [child for child in node.children if child.role not in _FURNITURE]
    is_container = node.role in _CONTAINERS and not (is_in_page or node.name)
    is_painted = node.states & {State.CANVAS, State.OPAQUE} or is_pane(node)
    is_empty = not (parts or node.value) and ((is_container and not node.can) or is_painted)
    if is_empty and (box := node.bounds) and box.width >= _NARROWEST and box.height >= _LOWEST:
        yield box
    for part in parts:
        if part.role not in CONTROLS - {Role.TAB}:
            yield from _blanks(part, is_in_page=is_in_page or node.role is Role.WEB_AREA)


def _told(node: Node) -> Iterator[Rect]:
    """The boxes of all that says what it shows, and of icons and scroll bars."""
    if node.states & {State.POPUP, State.CANVAS, State.OPAQUE, State.OFFSCREEN}:
        return
    if box := node.bounds:
        has_parts = any(child.role not in _FURNITURE for child in node.children)
        is_whole = node.role in _WHOLE if has_parts else node.role not in _HOLDERS
        is_whole |= State.SHEET in node.states
        is_caption = node.name and not has_parts and box.height < _GROUP_TITLE * 3
        if is_whole or node.role is Role.TAB or (is_caption and node.role in _CONTAINERS):
            yield box
        elif node.name and node.role in _CONTAINERS:
            yield box._replace(height=_GROUP_TITLE)
        elif node.name and node.role is Role.STATUS:
            # GTK 3 tells of its message, and not of the widgets after that.
            yield box._replace(width=(len(node.name) + 2) * max(box.height // 4, _WIDE_LETTER))
        if is_whole and node.role is not Role.TAB:
            return
    for child in node.children:
        yield from _told(child)
