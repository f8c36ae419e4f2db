"""Renders a tree as an indented outline, the format of the step tools."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.tree.nodes import Node, State
from deskhand.tree.text import checked_word, missing_parts, one_line

LONGEST_VALUE = 2000
_FLAGS = (State.SELECTED, State.EXPANDED, State.MODAL, State.OFFSCREEN, State.FOCUSED)


class OutlineLine(NamedTuple):
    """One node's line in an outline."""

    node: Node
    depth: int
    text: str
    """The whole line, with its indent."""


def outline(root: Node) -> Iterator[OutlineLine]:
    """A line for the root and for each node below it."""
    stack = [(root, 0)]
    while stack:
        node, depth = stack.pop()
        number = f" #{node.id}" if node.id >= 0 else ""
        notes = "".join(f" ({one_line(note)})" for note in missing_parts(node))
        yield OutlineLine(node, depth, "  " * depth + describe(node) + notes + number)
        stack.extend((child, depth + 1) for child in reversed(node.children))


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
    if node.description not in {"", node.name} and len(node.name) < 3:
        text += f" description={literal(node.description[:limit])}"
    flags = ["disabled"] if State.DISABLED in node.states else []
    flags += [f"checked={word}"] if (word := checked_word(node)) else []
    flags += [state for state in _FLAGS if state in node.states]
    return text + (f" [{' '.join(flags)}]" if flags else "")


def literal(text: str) -> str:
    """A JSON string that stays on one line, and is safe in a terminal."""
    quoted = json.dumps(text, ensure_ascii=False)
    return (
        "".join(c if c == one_line(c) else f"\\u{ord(c):04x}" for c in quoted)
        if not quoted.isprintable()
        else quoted
    )
