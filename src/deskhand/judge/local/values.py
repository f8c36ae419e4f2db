"""Compares what an element shows with what a claim says that it shows."""

import operator
import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from deskhand.judge.base import Fact, Property
from deskhand.judge.facts import is_cut, plain, texts_of
from deskhand.judge.local.screen import Entry, TreeIndex
from deskhand.judge.local.states import Conclusion, named
from deskhand.judge.local.texts import bare_name
from deskhand.judge.local.words import NUMBERS, Tokens
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import FIELDS, WINDOWS, Role
from deskhand.tree.shapes import is_document
from deskhand.tree.text import mention, quoted

_AMOUNT = re.compile(r"([$€£¥]?) ?(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?) ?([^\d\s]{0,10})")
_LOOKALIKES = str.maketrans("−–’“”", '--\'""', "\u200e\u200f\u202a\u202c\u2066\u2068\u2069")
COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "(?:more|greater|larger|bigger|higher) than|over|above": operator.gt,
    "(?:less|fewer|smaller|lower) than|under|below": operator.lt,
    "at least": operator.ge,
    "at most|up to": operator.le,
}


class Manner(Enum):
    EQUALS = auto()
    SHOWS = auto()  # all of a one-line value, or whole words of a longer text
    CONTAINS = auto()
    STARTS = auto()
    ENDS = auto()


class Said(NamedTuple):
    """A value in a claim."""

    text: str
    is_quoted: bool
    is_literal: bool
    """Whether it is surely a value. "Wrong", in "the name is wrong", is not."""


def said(claim: str, tokens: Tokens) -> Said:
    """The value that the tokens stand for, with the signs and units that cling to them."""
    if len(tokens) == 1 and tokens[0].is_quoted:
        return Said(tokens[0].text, is_quoted=True, is_literal=True)
    start, stop = tokens[0].start, tokens[-1].stop
    while start and not claim[start - 1].isspace():
        start -= 1
    while stop < len(claim) and not claim[stop].isspace():
        stop += 1
    text = claim[start:stop].rstrip(",")
    is_literal = tokens[0].is_literal or bool(re.search(r"^\S*[\d@/_]|^\S*\w\.\w", text))
    is_mixed = any(token.is_quoted for token in tokens)
    return Said(text, False, (is_literal or text in NUMBERS or not text.isascii()) and not is_mixed)


def amount(text: str) -> tuple[float, str] | None:
    """A number and its unit."""
    text = str(NUMBERS.get(text, text)).translate(_LOOKALIKES).strip()
    if len(text) > 40 or not (found := _AMOUNT.fullmatch(text)):
        return None
    unit = (found[1] + found[3]).lower()
    return float(found[2].replace(",", "")), {"percent": "%", "pixels": "px"}.get(unit, unit)


def has_value(entry: Entry) -> bool:
    node = entry.node
    return node.role in FIELDS or node.value is not None or bool(entry.header) or is_document(node)


def shown_by(node: Node) -> tuple[str, Fact]:
    if node.value is None and node.role not in FIELDS:
        return node.name, named(node)
    return node.value or "", Fact(node, Property.VALUE, node.value or "")


def compare(entry: Entry, value: Said, manner: Manner) -> Conclusion:
    """What one element's own value, or else its name, says to the claim."""
    node = entry.node
    if node.role is Role.TABLE_CELL and not node.name and len(node.children) == 1:
        node = node.children[0]
    if State.SECRET in node.states and node.value:
        if value.text:
            return Conclusion(None, f"the text of {mention(node)} is secret")
        return Conclusion(
            False, f"{mention(node)} is not empty", (Fact(node, Property.DIFFERS, ""),)
        )
    if node.role is Role.COMBO_BOX and node.value is None:
        return Conclusion(None, f"{mention(node)} does not tell its value")
    text, fact = shown_by(node)
    reason = f"{mention(node)} shows {quoted(text)}"
    truth = agrees(
        text if fact.property is Property.VALUE else bare_name(text), value, manner, node
    )
    if truth is False and manner is Manner.SHOWS and not text:
        truth = None if _clean(value.text) in _clean(node.placeholder) else truth
    if node.excerpt and not (truth and manner in {Manner.CONTAINS, Manner.SHOWS}):
        return Conclusion(None, f"only part of the text of {mention(node)} was read")
    if manner in {Manner.CONTAINS, Manner.SHOWS} and _clean(text) != _clean(value.text):
        is_there = any(plain(value.text) in plain(shown) for shown in texts_of(node))
        if truth == is_there and (manner is Manner.CONTAINS or "\n" in text or node.excerpt):
            fact = Fact(node, Property.CONTAINS if truth else Property.LACKS, value.text)
    elif truth is False and fact.property is Property.VALUE and value.is_quoted:
        fact = Fact(node, Property.DIFFERS, value.text) if manner is Manner.EQUALS else fact
    return Conclusion(truth, reason, (fact,))


def agrees(text: str, value: Said, manner: Manner, node: Node) -> bool | None:
    shown, wanted = _clean(text), _clean(value.text)
    if shown == wanted:
        is_typed = State.EDITABLE in node.states and value.is_quoted
        return None if is_typed and text.split() != value.text.split() else True
    if manner in {Manner.STARTS, Manner.ENDS}:
        return shown.startswith(wanted) if manner is Manner.STARTS else shown.endswith(wanted)
    actual, claimed = amount(shown), amount(wanted)
    for pattern, test in COMPARISONS.items() if actual and not value.is_quoted else ():
        limit = (found := re.fullmatch(f"(?:{pattern}) (.+)", wanted)) and amount(found[1])
        if actual and limit:
            return test(actual[0], limit[0]) if limit[1] in {"", actual[1]} else None
    if actual and claimed:
        return _same_amount(actual, claimed, node, value, manner)
    if not wanted:
        return False
    if _has_words(shown, wanted):
        is_typed = node.role is Role.TEXT_FIELD or node.role is Role.SPIN_BUTTON
        if manner is Manner.EQUALS:
            is_title = node.role in WINDOWS and wanted in re.split(" [-—] ", shown)
            is_gloss = node.role is Role.COMBO_BOX and re.search(
                rf"(^|\(){re.escape(wanted)}( \(|\))", shown
            )
            return True if is_title or is_gloss else False if is_typed else None
        return None if is_typed and manner is Manner.SHOWS else True
    if wanted in shown and manner is Manner.CONTAINS and not claimed:
        return True
    if re.sub(r"[\s.…:]", "", shown) == re.sub(r"[\s.…:]", "", wanted) and not claimed:
        return None if State.EDITABLE in node.states else True
    is_word = " " not in wanted and node.role is Role.COMBO_BOX and manner is not Manner.EQUALS
    return False if value.is_literal or is_word else None


def _same_amount(
    actual: tuple[float, str], claimed: tuple[float, str], node: Node, value: Said, manner: Manner
) -> bool | None:
    (number, unit), (wanted, wanted_unit) = actual, claimed
    if node.role in {Role.PROGRESS_BAR, Role.SLIDER} and wanted_unit == "%" and not unit:
        # The range is not in the tree. Toolkits count to 1 or to 100.
        if abs(number * (100 if number <= 1 else 1) - wanted) < 0.5:
            return True
        return False if node.role is Role.PROGRESS_BAR else None
    if unit and wanted_unit and unit != wanted_unit:
        return False if number == wanted else None if len(unit) > 1 and number == 0 else False
    if number == wanted:
        # "007" in quotes is a text, which "7" is not.
        return None if value.is_quoted and node.role is Role.TEXT_FIELD else True
    is_part = manner is Manner.CONTAINS and value.is_quoted and value.text in (node.value or "")
    return bool(is_part)


def search(entries: list[Entry], scope: Node, value: Said) -> Conclusion:
    """Whether the value is written anywhere in a region."""
    wanted = _clean(value.text)
    resembling = []
    for entry in entries:
        node = entry.node
        for text in texts_of(node):
            if wanted and wanted in _clean(text):
                if _has_words(_clean(text), wanted):
                    is_verbatim = plain(value.text) in plain(text)
                    fact = Fact(node, Property.CONTAINS, value.text if is_verbatim else text)
                    return Conclusion(True, f"{mention(node)} has {quoted(value.text)}", (fact,))
                resembling.append(named(node) if text == node.name else shown_by(node)[1])
    run = _clean(" ".join(text for entry in entries for text in texts_of(entry.node) if text))
    if wanted and _has_words(run, wanted):
        parts = [e.node for e in entries if e.node.name and _clean(e.node.name) in wanted]
        facts = tuple(map(named, parts))
        return Conclusion(True if facts else None, f"{quoted(value.text)} is there", facts)
    if is_cut(scope):
        return Conclusion(None, f"{quoted(value.text)} is not in view, but part of the tree is cut")
    loosely = re.sub(r"\W", "", wanted)
    is_close = loosely.isalpha() and loosely in re.sub(r"\W", "", run)
    truth = False if value.is_literal and wanted and not is_close else None
    lacks = [Fact(scope, Property.LACKS, value.text)]
    if not resembling and any(
        plain(value.text) in plain(t) for n in scope.walk() for t in texts_of(n)
    ):
        lacks = [Fact(e.node, Property.LACKS, value.text) for e in entries if not e.children]
    reason = f"{mention(scope)} does not show {quoted(value.text)}"
    return Conclusion(truth, reason, tuple(resembling or lacks))


def stated_value(text: str, caption: str) -> str | None:
    """What follows the caption in a text such as "Lines: 5   Words: 12"."""
    pattern = rf"(?i)\b{re.escape(caption)}\w?\s*[:=]\s*(\S.*?)(?=\s\s|\s*[,|]\s|\s\(|$)"
    return found[1] if (found := re.search(pattern, text[:1000])) else None


def captioned_value(entry: Entry, screen: TreeIndex, caption: str) -> tuple[Node, str] | None:
    """The value that a caption introduces, in its own text or in the next."""
    node = entry.node
    if (stated := stated_value(node.name, caption)) is not None:
        return node, stated
    following = screen.entries[entry.stop].node if entry.stop < len(screen.entries) else None
    if following and following.role is Role.STATIC_TEXT and node.bounds and following.bounds:
        if following.bounds.level_with(node.bounds) and len(node.name.split()) <= 4:
            return following, following.name
    return None


def _clean(text: str) -> str:
    return plain(text.translate(_LOOKALIKES))


def _has_words(text: str, part: str) -> bool:
    """On word boundaries, and not inside a number: 4 is in neither 42, -4 nor 4.5."""
    start = (
        r"(?<!\w)(?<!\d[.,])(?<!(?<!\w)-)"
        if part[0].isdigit()
        else r"(?<![a-z])" * part[0].isalpha()
    )
    end = r"(?!\d|[.,]\d)" if part[-1].isdigit() else r"(?![a-z])" * part[-1].isalpha()
    return bool(re.search(start + re.escape(part) + end, text))
