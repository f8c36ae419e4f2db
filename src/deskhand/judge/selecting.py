"""Finds the elements of a selector, with no judge, and checks words that hold one."""

import re

from deskhand.errors import BadArgument
from deskhand.judge.local.evaluation.naming import by_selector
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.parsing.selectors import check_syntax
from deskhand.judge.local.parsing.targets import parse_target
from deskhand.judge.local.tokens import Shape, tokenise
from deskhand.judge.queries import Selector
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.outline import describe
from deskhand.tree.text import quoted

_MOST_LISTED = 10
_LONGEST_LINE = 100


def selector_of(target: str) -> Selector | None:
    """The selector that a target is, if it is one and no more."""
    parsed = parse_target(target) if has_selector(target) else None
    return parsed if isinstance(parsed, Selector) else None


def has_selector(words: str) -> bool:
    may_have = "[" in words or "_" in words
    return may_have and any(token.shape is Shape.SELECTOR for token in tokenise(words))


def needs_toolkit_ids(words: str) -> bool:
    return bool(re.search(r"(?i)\[\s*id\s*=", words))


def check_words(words: str) -> None:
    """Raise `BadArgument` if a target or a claim holds a selector or a pattern that is none."""
    if "[" in words or "/" in words:
        check_syntax(tokenise(words))


def matches_of(tree: Tree, selector: Selector) -> list[Node]:
    return [entry.node for entry in by_selector(Screen(tree), selector)]


def not_one(tree: Tree, target: str, selector: Selector) -> BadArgument:
    """The error for a selector with no match, or with several."""
    found = matches_of(tree, selector)
    if found:
        return BadArgument(f"{len(found)} elements match {quoted(target, 200)}: {_listed(found)}.")
    asks_for_id = any(attribute.name == "id" for attribute in selector.attributes)
    others = matches_of(tree, Selector(selector.role)) if selector.role or asks_for_id else []
    others = [node for node in others if node.toolkit_id or not asks_for_id]
    there = f" There are: {_listed(others)}." if others else ""
    none = " The app exports no such ids." if asks_for_id and not others else ""
    return BadArgument(f"Nothing matches {quoted(target, 200)}.{there}{none}")


def _listed(nodes: list[Node]) -> str:
    lines = [describe(n, _LONGEST_LINE) + (f" #{n.id}" if n.id >= 0 else "") for n in nodes]
    more = f", and {len(lines) - _MOST_LISTED} more" if len(lines) > _MOST_LISTED else ""
    return " | ".join(lines[:_MOST_LISTED]) + more
