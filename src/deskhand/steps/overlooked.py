"""Puts the texts that are drawn, and that a tree lacks, into a copy of that tree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from deskhand.judge.wording import texts_bearing_on
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import ROWS, TEXT_ENTRIES, Role


def with_texts(tree: Tree, texts: Sequence[Node], claim: str, subjects: Iterable[Node]) -> Tree:
    """The tree with each text in the innermost holder at its place.

    On a text area that was read from pixels, and on one of the claim's subjects, it is more of
    that element's own text too. A text with no name was not read, so it may be any of the claim's.
    """
    areas = (node for node in tree.having(State.SEEN) if node.role is Role.TEXT_AREA)
    written_on = {node.key for node in (*areas, *subjects) if not node.children}
    holders = [
        node
        for node in reversed(tree.nodes)
        if node.children or node.role in ROWS or node.key in written_on or _is_empty_field(node)
    ]
    claimed = texts_bearing_on(claim)
    added: defaultdict[str, list[Node]] = defaultdict(list)
    for text in texts:
        assert text.bounds
        around = (node for node in holders if node.bounds and node.bounds.holds(text.bounds.centre))
        if holder := next(around, None):
            added[holder.key] += _readings(text, claimed)

    def fuller(node: Node) -> Node:
        if not (more := added.get(node.key)):
            return node
        lines = [line for text in more for line in _lines(text, claimed)]
        if _is_empty_field(node):
            return node._replace(placeholder="\n".join(lines))
        node = _with_lines(node, lines) if node.key in written_on else node
        keyed = (text._replace(key=f"{node.key} overlooked {n}") for n, text in enumerate(more))
        return node._replace(children=(*node.children, *keyed))

    return Tree(tree.root.mapped(fuller))


def _is_empty_field(node: Node) -> bool:
    """Whether it is a field that says it is empty, so that any words in it are a placeholder."""
    return node.role in TEXT_ENTRIES and not node.value and State.SEEN not in node.states


def _lines(text: Node, claimed: list[str]) -> list[str]:
    return [text.name] if text.name else claimed


def _readings(text: Node, claimed: list[str]) -> Iterator[Node]:
    """A text as it was read, or as each that it may be. A mark that is no text stays as it is."""
    if text.role is Role.STATIC_TEXT:
        yield from (text._replace(name=line) for line in _lines(text, claimed))
    else:
        yield text


def _with_lines(node: Node, lines: list[str]) -> Node:
    if node.value is None:
        return node._replace(name="\n".join((node.name, *lines)))
    return node._replace(value="\n".join((node.value, *lines)))
