"""What is in view: the part of a screen that a person sees without scrolling."""

from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.findings import Finding, unproven
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.queries import AtEdge, Extreme, HasValue, InView, Nth, ShowsText, parts_of
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import Role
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
    root = Node(root.key, Role.GROUP) if State.OFFSCREEN in root.states else root
    return Finder(Screen(Tree(root.mapped(_narrowed))), strict=True)


def of_the_view(found: Finding) -> Finding:
    """The finding on "… is in view", given the one that its finder gave."""
    if away := next((node for node in found.subjects if State.OFFSCREEN in node.states), None):
        return unproven(f"{mention(away)} is scrolled away", away)._replace(fit=found.fit)
    if any(isinstance(part, ShowsText | HasValue) for part in parts_of(found.query)):
        if area := next(filter(_may_hide_text, found.subjects), None):
            why = f"{mention(area)} does not tell which of its text is in view"
            return unproven(why, area)._replace(fit=found.fit)
    return found._replace(query=found.query and InView(found.query))


def _narrowed(node: Node) -> Node:
    """A node without what is scrolled away in it, and without the signs that anything is."""
    children = tuple(child for child in node.children if State.OFFSCREEN not in child.states)
    return node._replace(children=children, states=node.states - _GOES_ON, rows=None, outside=0)


def _may_hide_text(node: Node) -> bool:
    if node.role is not Role.TEXT_AREA or node.states & _ONLY_THE_VIEW or not node.value:
        return False
    lines, (*_, width, height) = node.value.split("\n"), node.bounds or (0, 0)
    fits = len(lines) * _HIGHEST <= height and max(map(len, lines)) * _WIDEST <= width
    return bool(node.first_shown or not fits)
