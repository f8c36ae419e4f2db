"""Renders a tree as the text that a person would read, with a table as tab-separated rows."""

import itertools
from collections.abc import Iterator, Sequence

from deskhand.tree.addresses import parse_address
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import FIELDS, Role
from deskhand.tree.text import checked_word, safe_lines

_CHROME = {Role.MENU_BAR, Role.TOOLBAR, Role.SCROLL_BAR, Role.TOOLTIP}
_UNSEEN = {State.UNDRAWN, State.OUT_OF_REACH, State.SET_ASIDE}
_INLINE = {Role.STATIC_TEXT, Role.LINK}
_BOXES = {"on": "[x]", "off": "[ ]", "mixed": "[-]"}


def main_parts(root: Node) -> list[Node]:
    """What the front window is for: its pages or its spreadsheet, or else all of it."""
    front = list(root.children[:1])
    nodes = [node for top in front for node in top.walk()]
    pages = [n for n in nodes if n.role is Role.WEB_AREA and n.children]
    pages = pages or [n for n in nodes if n.role is Role.TABLE and State.SHEET in n.states]
    inner = {part.key for page in pages for child in page.children for part in child.walk()}
    return [page for page in pages if page.key not in inner] or front


def prose(nodes: Sequence[Node]) -> str:
    return safe_lines("\n".join(line for node in nodes for line in _lines(node)))


def cell_texts(row: Node) -> list[str]:
    """A row's texts, with an empty one for each cell that the tree leaves out."""
    texts: list[str] = []
    for cell in row.children:
        texts += [""] * (cell.column - len(texts))
        texts.append(" ".join(" ".join(_lines(cell)).split()))
    return texts or [row.name]


def sheet_rows(sheet: Node) -> dict[int, dict[int, str]]:
    """A spreadsheet's texts, by row and then by column."""
    rows: dict[int, dict[int, str]] = {}
    for cell in sheet.walk():
        if cell.role is Role.TABLE_CELL and cell.value and (place := parse_address(cell.name)):
            rows.setdefault(place[0], {})[place[1]] = " ".join(cell.value.split())
    return rows


def _lines(node: Node) -> Iterator[str]:
    if node.role is Role.TABLE and State.SHEET in node.states:
        rows = sheet_rows(node)
        for row in (rows.get(number, {}) for number in range(max(rows, default=-1) + 1)):
            yield "\t".join(row.get(column, "") for column in range(max(row, default=-1) + 1))
    elif node.role is Role.TABLE_ROW:
        yield "\t".join(cell_texts(node))
    elif node.role in FIELDS or node.role is Role.PROGRESS_BAR:
        is_labelled = node.name and node.role is not Role.TEXT_AREA
        is_labelled = is_labelled and State.PARAGRAPH not in node.states
        value = (node.value or "").removesuffix("\n")
        yield f"{node.name}: {value}" if is_labelled else value
    else:
        inner = list(_lines_of_children(node))
        box = _BOXES.get(checked_word(node) or "", "")
        is_repeated = "".join(node.name.split()) in "".join("".join(inner).split())
        is_holder = node.window is not None or node.role is Role.WEB_AREA or node.icon
        name = "" if is_repeated or is_holder else node.name
        if own := " ".join(filter(None, (box, name, node.value))):
            yield own
        yield from inner


def _lines_of_children(node: Node) -> Iterator[str]:
    """The pieces of one paragraph make one line."""
    shown = [c for c in node.children if c.role not in _CHROME and not c.states & _UNSEEN]
    line = ""
    for last, child in itertools.pairwise([node, *shown]):
        lines = list(_lines(child))
        is_inline = child.role in _INLINE and len(lines) == 1
        is_level = last.bounds and child.bounds and _share_a_line(last.bounds, child.bounds)
        if line and is_inline and is_level:
            line += lines[0] if lines[0][:1] in ".,:;!?)" else f" {lines[0]}"
            continue
        yield from [line] if line else []
        line = lines[0] if is_inline else ""
        yield from [] if is_inline else lines
    yield from [line] if line else []


def _share_a_line(one: Rect, other: Rect) -> bool:
    return (
        min(one.bottom, other.bottom) - max(one.y, other.y) > min(one.height, other.height, 16) / 2
    )
