"""The local judge's services to locks: whether what was recorded still answers to its words.

`names` are an element's, then its holders'. Words that spell one of those say nothing more.
"""

from collections.abc import Iterable

from deskhand.judge.base import Kind, Verdict
from deskhand.judge.local.evaluation import layout, scores, states
from deskhand.judge.local.evaluation.claims import verdict
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.picking import is_another_record, pick
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.parsing.targets import parse_target, target
from deskhand.judge.local.tokens import Shape, Token, Tokens, tokenise
from deskhand.judge.local.words import words_of
from deskhand.judge.queries import (
    AtEdge,
    Claim,
    Named,
    Near,
    Nth,
    Relative,
    Trait,
    WithState,
    parts_of,
)
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.roles import ROWS


def answer(tree: Tree, claim: Claim) -> Verdict:
    """The verdict on a claim that is a query already."""
    return verdict(Screen(tree), claim)


def goes_by_position(words: str, names: Iterable[str]) -> bool:
    """Whether a target chooses by position. A selection too passes from element to element."""
    parts = _relative_parts(words, names)
    return any(not isinstance(part, WithState) or part.trait is Trait.SELECTED for part in parts)


def is_relative(words: str, names: Iterable[str]) -> bool:
    """Whether a target chooses by position or by state, as "the checked box" does."""
    return bool(_relative_parts(words, names))


def is_stretched(tree: Tree, node: Node, words: str) -> bool:
    """Whether the node is a record that only resembles the one that the words name."""
    if not any(holder.role in ROWS for holder in tree.lineage(node)):
        return False
    finder, wanted = Finder(Screen(tree)), parse_target(words)
    row = {n.key for holder in tree.lineage(node) if holder.role in ROWS for n in holder.walk()}
    matches = finder.find(wanted)
    if any(m.entry.node.key in row and m.score >= scores.WEAK and not m.is_barred for m in matches):
        return False
    names = (part for part in parts_of(wanted) if isinstance(part, Named))
    near = (match for name in names for match in finder.find(name) if match.score >= scores.WEAK)
    return any(match.entry.node.key in row and is_another_record(match) for match in near)


def still_answers(
    tree: Tree, node: Node, words: str, kind: Kind, names: Iterable[str]
) -> bool | None:
    """Whether the node is where, and as, the target says. None if the local judge cannot tell.

    A node that is last only among those in view does not count as the last.
    """
    finder = Finder(Screen(tree))
    if meant := pick(finder, parse_target(words), kind).node:
        return meant.key == node.key
    own = [entry for entry in finder.screen.entries if entry.node.key == node.key]
    is_cut = any(holder.rows or holder.outside for holder in tree.lineage(node))
    for part in _relative_parts(words, names):
        match part:
            case Nth(index=int(index)) if is_cut and index < 0:
                return False
            case AtEdge() if is_cut and "bottom" in part.edges:
                return False
            case Near() if anchor := finder.one(part.anchor):
                if not layout.outwards(own, part.side, anchor.entry):
                    return False
            case WithState():
                findings = (states.check(entry, part.trait) for entry in own)
                if any(f and f.truth is (not part.wanted) for f in findings):
                    return False
    return None


def _relative_parts(words: str, names: Iterable[str]) -> list[Relative]:
    tokens = tokenise(words)
    own, *holders = map(words_of, names)
    # A holder called "Last" must not hide the position in "the last row".
    for name in (own, *(name for name in holders if len(name) > 1)):
        tokens = _with_quoted(name, tokens)
    return [part for part in parts_of(target(tokens)) if isinstance(part, Relative)]


def _with_quoted(name: tuple[str, ...], tokens: Tokens) -> Tokens:
    """The tokens with a name in them made a quotation, so that it is no grammar."""
    if not name or any(token.is_quoted and words_of(token.content) == name for token in tokens):
        return tokens
    for start in range(len(tokens)):
        if tuple(token.word for token in tokens[start : start + len(name)]) == name:
            quotation = Token("", f'"{" ".join(name)}"', Shape.QUOTED)
            return (*tokens[:start], quotation, *tokens[start + len(name) :])
    return tokens
