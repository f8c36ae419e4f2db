"""The words that choose an element by where it is."""

import re

from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.parsing.cutting import ARTICLE, after, leading_noun, spoken, without
from deskhand.judge.local.tokens import Tokens
from deskhand.judge.queries import Side
from deskhand.tree.roles import ROWS, Role

_SPELLED = (
    *("first", "second", "third", "fourth", "fifth", "sixth"),
    *("seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"),
)
_NTH = rf"(?:{'|'.join(_SPELLED)}|\d{{1,6}}(?:st|nd|rd|th))"
ORDINAL = rf"(?:{_NTH}|next) (?:to |from )?(?:the )?last|penultimate|last|final|{_NTH}"
_EDGE = r"(?:far )?(?:top|bottom|upper|lower|left|right)(?: ?most| hand)?"
EDGES = f"{_EDGE}(?: {_EDGE})?"
AT_EDGE = f"(?:at|in|on|near) (?:the )?(?:very )?{EDGES}(?: corner| side| edge)?"
_JUST = r"(?:(?:just|directly|immediately|right|straight|located|positioned|placed|listed) )*"
SIDES = {
    Side.LEFT: _JUST + r"(?:(?:to|on|at) the )?left(?: hand)?(?: side)? (?:of|from)",
    Side.RIGHT: _JUST + r"(?:(?:to|on|at) the )?right(?: hand)?(?: side)? (?:of|from)",
    Side.ABOVE: _JUST + "(?:above|over|on top of|higher than)",
    Side.BELOW: _JUST + "(?:below|under|beneath|underneath|lower than)",
    Side.BESIDE: _JUST + "(?:next to|beside|near|adjacent to|alongside|closest to|nearest(?: to)?)",
    Side.AFTER: _JUST + "(?:after|following)",
    Side.BEFORE: _JUST + "(?:before|preceding)",
}
BETWEEN = "(?:in )?between"
UNCOUNTED = r"\w+(?:teenth|tieth)|hundredth|middle|lowest|highest|farthest|furthest"
"""Places that the local judge passes on, and a hosted one may know."""
_NUMBERED = frozenset({*ROWS, Role.TAB, Sort.HEADER})
_LAST_SPELLED_OUT = 9


def ordinal_word(number: int) -> str:
    """The ordinal for a number from 1: "ninth", then "10th"."""
    if number <= _LAST_SPELLED_OUT:
        return _SPELLED[number - 1]
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number}{'th' if 10 < number % 100 < 14 else ending}"


def ordinal_of(tokens: Tokens) -> tuple[int, Tokens] | None:
    """The index that the words begin with, negative from the end, and the rest."""
    tokens = without(ARTICLE, tokens)
    rest = after(f"(?:very )?(?:{ORDINAL})", tokens)
    if not rest or tokens[0].is_literal or rest[0].word in {"name", "modified", "page"}:
        return None
    words = [token.word for token in tokens[: -len(rest)] if token.word != "very"]
    if words[0] in {"last", "final"}:
        return -1, rest
    if words[0] in {"next", "penultimate"}:
        return -2, rest
    place = _SPELLED.index(words[0]) + 1 if words[0] in _SPELLED else int(words[0][:-2])
    return ((-place if words[-1] == "last" else place - 1), rest) if place else None


def numbered(tokens: Tokens) -> tuple[int, Tokens] | None:
    """The index and the rest of words such as "row 3 of the table"."""
    tokens = without(ARTICLE, tokens)
    lead = leading_noun(tokens)
    rest = lead and (after("number|#", lead[1]) or lead[1])
    if not (lead and rest and lead[0].means & _NUMBERED) or tokens[0].is_literal:
        return None
    number = rest[0].number
    return (number - 1, tokens[: -len(lead[1])] + rest[1:]) if number else None


def edges_in(tokens: Tokens) -> tuple[str, ...]:
    said = spoken(tokens).replace("upper", "top").replace("lower", "bottom")
    return tuple(re.findall("top|bottom|left|right", said))


def is_direct(side: Tokens) -> bool:
    """Whether the words for a side leave no room for anything between, as "right after" does."""
    pattern = r"\b(?:just|directly|immediately|straight|right(?! (?:of|from|hand|side)\b))\b"
    return bool(re.search(pattern, spoken(side)))
