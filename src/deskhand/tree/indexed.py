"""Renders a tree as numbered lines, the format of the indexed tools."""

from dataclasses import dataclass

from deskhand.tree.nodes import RAISE, Node, State, Tree, Verb
from deskhand.tree.roles import TEXT_ENTRIES, Role
from deskhand.tree.text import checked_word, missing_parts, one_line, role_words, sighting

_TRAITS = (State.SELECTED, State.EXPANDED, State.DISABLED, State.MODAL, State.HEADER, State.SECRET)


@dataclass(frozen=True)
class Limits:
    """The most characters of a text, nodes and levels that are rendered."""

    text: int | None = 500
    nodes: int = 1200
    depth: int = 64


def render(tree: Tree, limits: Limits) -> str:
    """The windows' lines, then the selection or the focus."""
    lines: list[str] = []
    stack = [(window, 0) for window in reversed(tree.root.children)]
    while stack and len(lines) < limits.nodes:
        node, depth = stack.pop()
        notes = "".join(f" ({one_line(note)})" for note in missing_parts(node))
        text = line(node, limits.text) + _actions(node) + notes
        children = node.children
        if _is_plain_row(node):
            text += " " + " | ".join(_cut(cell.name, limits.text) for cell in children)
            children = tuple(inner for cell in children for inner in cell.children)
        if depth + 1 < limits.depth:
            stack.extend((child, depth + 1) for child in reversed(children))
        elif children:
            text += f" ({sum(map(_count, children))} more inside; raise max_tree_depth to see them)"
        lines.append("\t" * depth + text)
    if stack:
        left = sum(_count(node) for node, _ in stack)
        lines.append(f"({left} more elements; raise max_tree_nodes to see them)")
    if focus := tree.focus:
        lines += ["", _focus_line(focus, limits)]
    return "\n".join(lines)


def line(node: Node, limit: int | None) -> str:
    """One node's line, without its actions or its notes."""
    role = "standard window" if node.role is Role.WINDOW else role_words(node.role)
    traits = _traits(node)
    text = f"{node.id} {role}" + (f" ({', '.join(traits)})" if traits else "")
    if node.name:
        text += f" {_cut(node.name, limit)}"
    # A tooltip is worth its length only where the name is a bare symbol.
    described = node.description not in {"", node.name} and len(node.name) < 3
    if described:
        text += f" Description: {_cut(node.description, limit)}"
    if value := checked_word(node) or _value(node, limit):
        bare = node.role is Role.TEXT_AREA and not node.name and not described
        text += f" {value}" if bare else f"{',' if described else ''} Value: {value}"
    if node.placeholder not in {"", node.name}:
        text += f"{',' if node.name or value else ''} Placeholder: {_cut(node.placeholder, limit)}"
    return text


def _traits(node: Node) -> list[str]:
    traits: list[str] = [state for state in _TRAITS if state in node.states]
    traits += sighting(node)
    if node.role is not Role.MENU_ITEM and State.EXPANDABLE in node.states:
        traits += [] if State.EXPANDED in node.states else ["collapsed"]
    if State.DISABLED in node.states or State.SHEET in node.states:
        return traits
    if Verb.SET_NUMBER in node.can:
        traits += ["settable", "float"]
    elif State.EDITABLE in node.states:
        traits += ["settable", "string"]
    elif node.role in TEXT_ENTRIES:
        traits.append("read-only")
    return traits


def _actions(node: Node) -> str:
    names = (RAISE,) if node.window is not None else node.notable_actions
    return f", Secondary Actions: {', '.join(map(one_line, names))}" if names else ""


def _value(node: Node, limit: int | None) -> str:
    """The value, or of a long one the part that is in view."""
    value = node.value or ""
    start, stop = 0, len(value)
    if limit is not None and stop > limit:
        start = min(node.first_shown, stop - limit)
        stop = start + limit
    before = start + (node.excerpt.start if node.excerpt else 0)
    after = len(value) - stop + (node.excerpt.total - node.excerpt.stop if node.excerpt else 0)
    how = "scroll for them" if limit is None else "raise text_limit or scroll for them"
    head = f"({before} characters before) ..." if before else ""
    tail = f"... ({after} more characters; {how})" if after else ""
    return head + one_line(value[start:stop]) + tail


def _cut(text: str, limit: int | None) -> str:
    if limit is None or len(text) <= limit:
        return one_line(text)
    return f"{one_line(text[:limit])}... ({len(text) - limit} more characters; raise text_limit)"


def _is_plain_row(node: Node) -> bool:
    """Whether a row's cells are only there to be read, so that it fits on one line."""
    return (
        node.role is Role.TABLE_ROW
        and not node.name
        and bool(node.children)
        and all(
            cell.role is Role.TABLE_CELL
            and not (cell.value or cell.can or cell.states - {State.HEADER})
            for cell in node.children
        )
    )


def _focus_line(focus: Node, limits: Limits) -> str:
    if focus.selected_text:
        return f"Selected text: [{_cut(focus.selected_text, limits.text)}]"
    return f"The focused UI element is {line(focus, min(limits.text or 80, 80))}."


def _count(node: Node) -> int:
    return sum(1 for _ in node.walk())
