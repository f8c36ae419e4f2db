"""Renders a tree as an indented outline, the format of the step tools."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.tree.addresses import address
from deskhand.tree.nodes import Node, State
from deskhand.tree.prose import cell_texts, sheet_rows
from deskhand.tree.roles import Role
from deskhand.tree.text import checked_word, missing_parts, one_line, sighting

LONGEST_VALUE = 2000
_PLAIN = {Role.TABLE_CELL, Role.STATIC_TEXT, Role.IMAGE}
_NOT_PLAIN = {State.CHECKABLE, State.EXPANDABLE, State.SHEET, State.SELECTED}
_FLAGS = (State.SELECTED, State.EXPANDED, State.MODAL, State.OFFSCREEN, State.FOCUSED)


class OutlineLine(NamedTuple):
    """One node's line in an outline."""

    node: Node
    depth: int
    text: str
    """The whole line, with its indent."""


def outline(root: Node, limit: int = LONGEST_VALUE) -> Iterator[OutlineLine]:
    """A line for the root and for each node below it. `limit` is the length of a text in it."""
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        number = f" #{node.id}" if node.id >= 0 else ""
        notes = "".join(f" ({one_line(note)})" for note in missing_parts(node))
        yield OutlineLine(node, depth, "  " * depth + describe(node, limit) + notes + number)
        stack.extend((child, depth + 1) for child in reversed(node.children))


def in_rows(root: Node) -> Node:
    """The tree with each row of plain cells as one node, whose name is `Bolt | 3 | $2.00`.

    So is a menu bar whose menus are closed. Empty rows that were seen are left out.
    """

    def fold(node: Node) -> Node:
        if node.role is Role.MENU_BAR and all(map(_is_closed_menu, node.children)):
            titles = (
                f"{title.name} (disabled)" if State.DISABLED in title.states else title.name
                for title in node.children
            )
            return node._replace(name=" | ".join(titles), children=())
        if node.role is Role.TABLE and State.SHEET in node.states:
            cursor = (n for n in node.walk() if n is not node and State.FOCUSED in n.states)
            rows = (_sheet_row(node, *row) for row in sheet_rows(node).items())
            return node._replace(children=(*rows, *cursor))
        has_titles = any(
            State.HEADER in c.states for row in node.children[:1] for c in row.children
        )
        kept = (_row(child, has_titles) for child in node.children if not _is_ruled_space(child))
        return node._replace(children=tuple(kept))

    return root.mapped(fold)


def _is_closed_menu(title: Node) -> bool:
    is_idle = not title.states & {State.EXPANDED, State.SEEN}
    return title.role is Role.MENU_ITEM and is_idle and not (title.children or title.toolkit_id)


def _is_ruled_space(row: Node) -> bool:
    is_seen_row = row.role is Role.TABLE_ROW and State.SEEN in row.states
    return is_seen_row and not any(part.text or part.role not in _PLAIN for part in row.children)


def _row(node: Node, has_titles: bool) -> Node:
    parts = list(node.walk())[1:] if node.role is Role.TABLE_ROW else []
    if not parts or any(part.role not in _PLAIN or part.states & _NOT_PLAIN for part in parts):
        return node
    # With no titles, cells that are selected one by one are icons in a grid, and each a target.
    if not has_titles and any(State.SELECTABLE in part.states for part in parts):
        return node
    focus = (State.FOCUSED for part in parts if State.FOCUSED in part.states)
    name = " | ".join(cell_texts(node))
    name = name.rstrip(" |") if State.SEEN in node.states else name
    return node._replace(name=name, children=()).adding(*focus)


def _sheet_row(sheet: Node, number: int, texts: dict[int, str]) -> Node:
    joined = " | ".join(texts.get(column, "") for column in range(min(texts), max(texts) + 1))
    name = f"{address(number, min(texts))}: {joined}"
    return Node(f"{sheet.key} row {number}", Role.TABLE_ROW, name)


def describe(node: Node, limit: int = LONGEST_VALUE) -> str:
    """A node's line without its id: `check_box "Urgent" [disabled checked=off]`."""
    text = str(node.role) + (f" {literal(node.name[:limit])}" if node.name else "")
    if node.toolkit_id:
        text += f" id={literal(node.toolkit_id[:limit])}"
    if node.value is not None:
        start = min(node.first_shown, max(len(node.value) - limit, 0))
        cut = node.value[start : start + limit]
        head, tail = "…" if start else "", "…" if start + limit < len(node.value) else ""
        text += f" value={literal(head + cut + tail)}"
    if node.placeholder not in {"", node.name} and not node.value:
        text += f" placeholder={literal(node.placeholder[:limit])}"
    if node.shortcut and node.shortcut not in node.name:
        text += f" shortcut={literal(node.shortcut[:limit])}"
    if node.description not in {"", node.name} and len(node.name) < 3:
        text += f" description={literal(node.description[:limit])}"
    flags = ["disabled"] if State.DISABLED in node.states else []
    flags += [f"checked={word}"] if (word := checked_word(node)) else []
    flags += [state for state in _FLAGS if state in node.states]
    flags += sighting(node)
    return text + (f" [{' '.join(flags)}]" if flags else "")


def literal(text: str) -> str:
    """A JSON string that stays on one line, and is safe in a terminal."""
    quoted = json.dumps(text, ensure_ascii=False)
    return (
        "".join(c if c == one_line(c) else f"\\u{ord(c):04x}" for c in quoted)
        if not quoted.isprintable()
        else quoted
    )
