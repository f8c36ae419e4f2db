"""Amends a tree by what the pixels show, so that a verdict rests on both witnesses."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from deskhand.engine import Hidden
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import WINDOWS, Role


class Survey(NamedTuple):
    """What the pixels and the past add to a tree from which something is to be called absent."""

    in_red: Collection[str] = ()
    answers: Collection[str] = ()


def amended(tree: Tree, hidden: Mapping[str, Hidden], survey: Survey) -> Tree:
    """The tree without what nobody can see, and with a mark wherever it is not known what is."""
    if not (hidden or any(survey)):
        return tree

    def amend(node: Node) -> Node:
        kept = (_unknown(child) if child.key in hidden else child for child in node.children)
        seen = (child for child in kept if child.key not in hidden or not hidden[child.key].is_sure)
        node = node.adding(State.IN_RED) if node.key in survey.in_red else node
        node = node.adding(State.ANSWER) if node.key in survey.answers else node
        return node._replace(children=tuple(seen))

    unmasked = tree.unmasked and Tree(tree.unmasked.root.mapped(amend))
    return Tree(tree.root.mapped(amend), unmasked)


def _unknown(node: Node) -> Node:
    is_popup = node.role in WINDOWS | {Role.MENU}
    states = {State.OPAQUE, State.POPUP} if is_popup else {State.OPAQUE}
    return Node(node.key, Role.GROUP, states=frozenset(states), bounds=node.bounds)
