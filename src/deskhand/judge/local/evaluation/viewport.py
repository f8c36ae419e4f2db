"""What is in view: the part of a screen that a person sees without scrolling."""

import re

from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.findings import Finding, unproven
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.queries import AtEdge, Extreme, InView, Nth, parts_of, wordings_of
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CELLS, COLLECTIONS, ROWS, Role
from deskhand.tree.text import mention

_GOES_ON = {State.CLIPPED, State.MAY_SCROLL}
_ONLY_THE_VIEW = {State.SEEN, State.TERMINAL}
# The pixels that a character of a large font takes.
_WIDEST, _HIGHEST = 14, 32


def finder_for(claim: InView, whole: Finder) -> Finder:
    """The finder of what is in view. "The last row" is the last of all, so it needs the whole."""
    if any(isinstance(part, Nth | AtEdge | Extreme) for part in parts_of(claim)):
        return whole
    root = whole.screen.tree.root
    view = Node(root.key, Role.GROUP) if State.OFFSCREEN in root.states else root.mapped(_narrowed)
    return whole if view == root else Finder(Screen(Tree(view)), strict=True)


def of_the_view(found: Finding, whole: Screen) -> Finding:
    """The finding on "… is in view", given the one that its finder gave."""
    for table in whole.tree.having(State.MAY_BE_FROZEN):
        if all(node.role in CELLS | ROWS | COLLECTIONS for node in found.subjects):
            why = f"{mention(table)} is scrolled sideways, and a frozen column would not be told of"
            return unproven(why, table)._replace(fit=found.fit)
    if away := next((node for node in found.subjects if State.OFFSCREEN in node.states), None):
        return unproven(f"{mention(away)} is scrolled away", away)._replace(fit=found.fit)
    said = wordings_of(found.query)
    for node in found.subjects:
        if any(_may_be_out_of_view(words, node) for words in said):
            why = f'{mention(node)} does not tell which of its text is in view; say "is shown"'
            return unproven(why, node)._replace(fit=found.fit)
    return found._replace(query=found.query and InView(found.query))


def _narrowed(node: Node) -> Node:
    """A node without what is scrolled away in it, and without the signs that anything is."""
    children = tuple(child for child in node.children if State.OFFSCREEN not in child.states)
    return node._replace(children=children, states=node.states - _GOES_ON, rows=None, outside=0)


def _may_be_out_of_view(words: str, node: Node) -> bool:
    """Whether some words are only a part of a node's text, which may not all fit in its box."""
    if node.states & _ONLY_THE_VIEW or not (words := _bare(words)):
        return False
    texts = (text for text in (node.name, node.value or "") if words != _bare(text))
    return any(words in _bare(text) and not _fits(text, node) for text in texts)


def _bare(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.casefold()))


def _fits(text: str, node: Node) -> bool:
    lines, (*_, width, height) = text.split("\n"), node.bounds or (0, 0)
    is_high_enough = len(lines) == 1 or len(lines) * _HIGHEST <= height
    return is_high_enough and max(map(len, lines)) * _WIDEST <= width and not node.first_shown
