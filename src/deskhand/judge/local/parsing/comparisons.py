"""Parses claims that compare values, or say that some are in order."""

import re
from collections.abc import Iterator

from deskhand.judge.local.nouns import NOUNS
from deskhand.judge.local.parsing import cells
from deskhand.judge.local.parsing.cutting import (
    ARTICLE,
    after,
    before,
    halves,
    is_all,
    splits,
    spoken,
    without,
)
from deskhand.judge.local.parsing.names import named, phrase
from deskhand.judge.local.parsing.readings import any_target, negated
from deskhand.judge.local.parsing.subjects import value_holder, valued
from deskhand.judge.local.parsing.targets import HIGHEST, LOWEST, target
from deskhand.judge.local.parsing.values import comparison_of, value_of
from deskhand.judge.local.tokens import Tokens, implied
from deskhand.judge.queries import (
    And,
    Claim,
    Compares,
    Extreme,
    Form,
    HasValue,
    Named,
    Not,
    Same,
    Sorted,
    Target,
    Test,
    UnlikelyClaim,
    Value,
    Within,
    Writing,
)

_LOW = "low(?:est)?|small(?:est)?|old(?:est)?|earliest|cheapest|least|shortest|a"
_HIGH = (
    "high(?:est)?|larg(?:e|est)|biggest|new(?:est)?|young(?:est)?|latest|most(?: \\w+)?|longest|z"
)
_ASCENDING = f"asc|ascending(?:ly)?|increasing|rising|(?:{_LOW}) (?:first|to \\w+)|a z"
_DESCENDING = f"desc|descending(?:ly)?|decreasing|reversed?|(?:{_HIGH}) (?:first|to \\w+)|z a"
_FORWARDS = "alphabetical(?:ly)?|chronological(?:ly)?"
_IN_ORDER = (
    f"(?:listed )?(?:in .*order(?: .*)?|(?:from )?(?:{_ASCENDING}|{_DESCENDING}|{_FORWARDS}))"
)
_FILLER = "in|order|from|with|the|numerically|sorted|ordered|listed|by"


def said_of(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    """The readings of "`subject` is `rest`" that compare."""
    yield from _sorted(subject, rest)
    for low, _, high in halves("and", after("between", rest) or ()):
        ends = ((Test.AT_LEAST, value_of(low)), (Test.AT_MOST, value_of(high)))
        if all(re.search(r"\d", value.text) for _, value in ends):
            yield And(tuple(HasValue(value_holder(subject), *end) for end in ends))
    if is_all("negative|positive", rest):
        test = Test.LESS if rest[0].word == "negative" else Test.MORE
        yield from valued(subject, test, Value("0", Writing.LITERAL))
    if other := after("the same as|equal to|identical to", rest):
        yield from compared(subject, Test.IS, other)
    if is_all("the same|equal|identical|different", rest):
        for first, _, second in halves("and", subject):
            same = compared(first, Test.IS, second)
            yield from (negated(claim, rest[0].word == "different") for claim in same)
    if other := after("different (?:from|to|than)", rest):
        yield from map(Not, compared(subject, Test.IS, other))
    if comparison := comparison_of(rest):
        test, other = comparison
        if re.search(r"\d", (value := value_of(other)).text) and value.writing is not Writing.WORDS:
            yield from valued(subject, test, value)
        if "than" in spoken(rest):
            yield from compared(subject, test, other)
    for comparative, superlative, columns, is_more in cells.ADJECTIVES:
        titles = cells.columns_called(columns)
        if other := after(f"(?:{comparative}) than", rest):
            one, two = (Within(titles, target(row)) for row in (subject, other))
            yield Compares(one, Test.MORE if is_more else Test.LESS, two)
        if is_all(rf"the (?:{superlative})(?: \w+)?(?: in the \w+)?", rest):
            yield Same(target(subject), Extreme(titles, is_more))
        if is_all(rf"the (?:{superlative}) \w+", subject):
            yield Same(target(rest), Extreme(titles, is_more))


def had_by(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    """The readings of "Ada has more seats than Bob", and of "Ada has the most seats"."""
    rest = without("a|an", rest)
    for lead, _, other in halves("than", rest):
        if comparison := comparison_of((lead[0], *implied("than"), *lead[1:])):
            test, column = comparison
            yield Compares(_cell(column, subject), test, _cell(column, other))
    for column, _, other in halves("as", after("the same(?: number of)?|as many", rest) or ()):
        yield Compares(_cell(column, subject), Test.IS, _cell(column, other))
    for pattern in (HIGHEST, LOWEST):
        if title := after(f"the (?:{pattern})(?: number of)?", rest):
            yield Same(target(subject), Extreme(target(title), pattern == HIGHEST))


def compared(subject: Tokens, test: Test, other: Tokens) -> Iterator[Claim]:
    """The readings of one element's value against another's."""
    if other[0].is_quoted and len(other) == 1:
        return
    one = value_holder(subject)
    yield Compares(one, test, value_holder(other))
    # "Ada's total is higher than Bob's", and "the size of a.txt is larger than that of b.txt".
    owner = before("'s", other) or after("that of", other)
    columns = [owned for _, _, owned in halves("'s", subject)]
    columns += [head for head, _, _ in halves("of|for", subject)]
    for column in columns[:1] if owner else ():
        yield Compares(one, test, _cell(column, owner or ()))


def _cell(column: Tokens, row: Tokens) -> Target:
    rows = [target(row), *([named(row, form=Form.PERSON)] if len(row) == 1 else [])]
    return Within(cells.column(column), any_target(rows))


def _sorted(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    if after("sorted|ordered", rest) is None and not is_all(_IN_ORDER, rest):
        return
    is_ascending, words = None, rest
    for pattern, direction in ((_FORWARDS, True), (_ASCENDING, True), (_DESCENDING, False)):
        for lead, _, tail in splits(pattern, words)[:1]:
            is_ascending, words = direction, lead + tail
    column = tuple(t for t in words if t.is_literal or not re.fullmatch(_FILLER, t.word))
    if is_all("age", column) and splits(r"(?:old|young|new)\w*", rest):
        is_ascending = not is_ascending  # The oldest have the highest age, and the lowest date.
    if not column:
        yield Sorted(target(subject), is_ascending)
        if splits("newest|oldest|latest|earliest|most recent|chronological(?:ly)?", rest):
            yield UnlikelyClaim(Sorted(Named("date", "column"), is_ascending))
        return
    if splits("by|of", rest):
        header = any_target([named(column, NOUNS["column"]), phrase(column)])
        yield Sorted(Within(header, target(subject)), is_ascending)
        if len(without(ARTICLE, subject)) <= 2:
            yield Sorted(header, is_ascending)
