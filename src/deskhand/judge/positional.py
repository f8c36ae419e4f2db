"""Tells whether a target goes by position or state, and whether an element still answers to it.

`names` are the element's, then its holders'. Words that spell one of those say nothing more.
"""

from collections.abc import Iterable

from deskhand.judge.base import Kind
from deskhand.judge.local import layout
from deskhand.judge.local.finding import Finder, numbered
from deskhand.judge.local.picking import pick
from deskhand.judge.local.screen import TreeIndex
from deskhand.judge.local.states import STATE, Check, check_for
from deskhand.judge.local.words import Tokens, splits, tokenise, words_of
from deskhand.judge.position_words import ANY_POSITION, FROM_THE_END, SIDES
from deskhand.tree.nodes import Node, Tree

_BEFORE_ADJECTIVE = {"the", "a", "an", "currently", "is", "'s", "are"}


def goes_by_position(target: str, names: Iterable[str]) -> bool:
    """Whether a target chooses by position, as "the last row" does."""
    tokens = _without_names(tokenise(target), names)
    is_numbered = any(numbered(tokens[start:]) for start in range(len(tokens)))
    return is_numbered or bool(splits(ANY_POSITION, tokens))


def goes_by_state(target: str, names: Iterable[str]) -> bool:
    """Whether a target chooses by state, as "the checked box" does."""
    return bool(_state_checks(_without_names(tokenise(target), names)))


def still_answers(
    tree: Tree, node: Node, target: str, kind: Kind, names: Iterable[str]
) -> bool | None:
    """Whether the node is where, and as, the target says. None if the local judge cannot tell.

    A node that is last only among those in view does not count as the last.
    """
    finder = Finder(TreeIndex(tree))
    if meant := pick(finder, target, kind).node:
        return meant.key == node.key
    tokens = _without_names(tokenise(target), names)
    is_cut = any(holder.rows or holder.outside for holder in tree.lineage(node))
    if (is_cut and splits(FROM_THE_END, tokens)) or _is_on_the_wrong_side(finder, node, tokens):
        return False
    own = [entry for entry in finder.screen.entries if entry.node.key == node.key]
    findings = (check(entry) for check in _state_checks(tokens) for entry in own)
    return False if any(finding and finding.truth is False for finding in findings) else None


def _state_checks(tokens: Tokens) -> list[Check]:
    """The tests of the states that the words name as adjectives."""
    cuts = splits(STATE, tokens)
    states = (words for lead, words, _ in cuts if not lead or lead[-1].word in _BEFORE_ADJECTIVE)
    return [check for words in states if (check := check_for(words))]


def _is_on_the_wrong_side(finder: Finder, node: Node, tokens: Tokens) -> bool:
    """Whether the target names a neighbour that is there, and the node is not on that side."""
    own = [entry for entry in finder.screen.entries if entry.node.key == node.key]
    for side, pattern in SIDES.items():
        for _, _, neighbour in splits(pattern, tokens):
            if neighbour and (anchor := finder.one(neighbour)):
                return not layout.outwards(own, side, anchor.entry)
    return False


def _without_names(tokens: Tokens, names: Iterable[str]) -> Tokens:
    own, *holders = map(words_of, names)
    # A holder called "Last" must not hide the position in "the last row".
    for wanted in (own, *(words for words in holders if len(words) > 1)):
        tokens = _without(wanted, tokens)
    return tokens


def _without(wanted: tuple[str, ...], tokens: Tokens) -> Tokens:
    if any(token.is_quoted and words_of(token.text) == wanted for token in tokens):
        return tokens
    for start in range(len(tokens)):
        if tuple(token.word for token in tokens[start : start + len(wanted)]) == wanted:
            return tokens[:start] + tokens[start + len(wanted) :]
    return tokens
