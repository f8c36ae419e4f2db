"""Tells whether a target goes by position, and whether an element is still in that position."""

from deskhand.judge.base import Kind
from deskhand.judge.local import layout
from deskhand.judge.local.finding import Finder, numbered
from deskhand.judge.local.picking import pick
from deskhand.judge.local.screen import TreeIndex
from deskhand.judge.local.words import Tokens, splits, tokenise, words_of
from deskhand.judge.position_words import ANY_POSITION, FROM_THE_END, SIDES
from deskhand.tree.nodes import Node, Tree


def goes_by_position(target: str, name: str) -> bool:
    """Whether a target chooses by position, leaving aside quotations and its element's name."""
    tokens = _without_name(tokenise(target), name)
    is_numbered = any(numbered(tokens[start:]) for start in range(len(tokens)))
    return is_numbered or bool(splits(ANY_POSITION, tokens))


def is_in_position(tree: Tree, node: Node, target: str, kind: Kind) -> bool | None:
    """Whether the node is where the target says. None if the local judge cannot tell.

    A node that is last only among those in view does not count as the last.
    """
    finder = Finder(TreeIndex(tree))
    if meant := pick(finder, target, kind).node:
        return meant.key == node.key
    tokens = _without_name(tokenise(target), node.name)
    is_cut = any(holder.rows or holder.outside for holder in tree.lineage(node))
    if (is_cut and splits(FROM_THE_END, tokens)) or _is_on_the_wrong_side(finder, node, tokens):
        return False
    return None


def _is_on_the_wrong_side(finder: Finder, node: Node, tokens: Tokens) -> bool:
    """Whether the target names a neighbour that is there, and the node is not on that side."""
    own = [entry for entry in finder.screen.entries if entry.node.key == node.key]
    for side, pattern in SIDES.items():
        for _, _, neighbour in splits(pattern, tokens):
            if neighbour and (anchor := finder.one(neighbour)):
                return not layout.outwards(own, side, anchor.entry)
    return False


def _without_name(tokens: Tokens, name: str) -> Tokens:
    wanted = words_of(name)
    if any(token.is_quoted and words_of(token.text) == wanted for token in tokens):
        return tokens
    for start in range(len(tokens)):
        if tuple(token.word for token in tokens[start : start + len(wanted)]) == wanted:
            return tokens[:start] + tokens[start + len(wanted) :]
    return tokens
