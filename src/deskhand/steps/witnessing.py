"""Amends a tree by what the pixels show, so that a verdict rests on both witnesses."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from deskhand.engine import Hidden
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import WINDOWS, Role

Marks = frozenset[tuple[str, State]]
"""The states that the pixels, the hit test and the past add to some nodes, by their keys."""


def marks(keys: Iterable[str], state: State) -> Marks:
    return frozenset((key, state) for key in keys)


def amended(tree: Tree, hidden: Mapping[str, Hidden], marked: Marks) -> Tree:
    """The tree without what nobody can see, and with a mark wherever it is not known what is."""
    if not (hidden or marked):
        return tree
    states = defaultdict(list)
    for key, state in marked:
        states[key].append(state)

    def amend(node: Node) -> Node:
        kept = (_unknown(child) if child.key in hidden else child for child in node.children)
        seen = (child for child in kept if child.key not in hidden or not hidden[child.key].is_sure)
        return node._replace(children=tuple(seen)).adding(*states.get(node.key, ()))

    unmasked = tree.unmasked and Tree(tree.unmasked.root.mapped(amend))
    return Tree(tree.root.mapped(amend), unmasked)


def _unknown(node: Node) -> Node:
    is_popup = node.role in WINDOWS | {Role.MENU}
    states = {State.OPAQUE, State.POPUP} if is_popup else {State.OPAQUE}
    return Node(node.key, Role.GROUP, states=frozenset(states), bounds=node.bounds)
