"""Parses what is said of a row as a test of one of its cells: "… has 42 seats"."""

from collections.abc import Iterator

from deskhand.judge.local.parsing.cutting import (
    ARTICLE,
    after,
    as_noun,
    before,
    halves,
    has_literal,
    without,
)
from deskhand.judge.local.parsing.names import named
from deskhand.judge.local.parsing.readings import any_target
from deskhand.judge.local.parsing.values import comparison_of, value_of
from deskhand.judge.local.tokens import Tokens
from deskhand.judge.queries import CellTest, Form, Named, Target, Test, Writing

ADJECTIVES = (
    ("bigger|larger", "biggest|largest", "size", True),
    ("smaller", "smallest", "size", False),
    ("more expensive|dearer|pricier", "most expensive|dearest|priciest", "price", True),
    ("cheaper|less expensive", "cheapest|least expensive", "price", False),
    ("newer|more recent|later", "newest|most recent|latest", "date|modified", True),
    ("older|earlier", "oldest|earliest", "date|modified", False),
    ("longer", "longest", "length|duration", True),
    ("shorter", "shortest", "length|duration", False),
)
"""A comparative, its superlative, the columns that they speak of, and whether they mean more."""
_LONGEST_TITLE = 4


def column(words: Tokens) -> Target:
    """A cell, a field or a column, by its title."""
    title = without(ARTICLE, before("column|cell|field", words) or words)
    return named(title, form=Form.COLUMN)


def columns_called(names: str) -> Target:
    return any_target(Named(name, form=Form.COLUMN) for name in names.split("|"))


def cells_said_to_have(rest: Tokens) -> Iterator[CellTest]:
    """The readings of "42 seats", "the role Owner" and "a size of 4 kB"."""
    rest = without(ARTICLE, rest)
    sizes = range(1, min(len(rest), _LONGEST_TITLE + 1))
    cuts = [cut for n in sizes for cut in ((rest[:n], rest[n:]), (rest[-n:], rest[:-n]))]
    cuts += [(title, words) for title, _, words in halves("of|on|at|by|to|set to", rest)]
    cuts += [(title, words) for words, _, title in halves("in|of|as|under|for", rest)]
    for title, words in cuts:
        test, words = comparison_of(words) or (Test.IS, words)
        is_cut_badly = after("of|on|at|by|to|set", words) or before("in|of|as|under|for|the", words)
        is_noun = as_noun(words) and not words[-1].is_literal
        if not (is_cut_badly or is_noun) and title[0].lead and words[0].lead:
            yield CellTest(test, value_of(words), column(title))


def cells_said_to_be(rest: Tokens) -> Iterator[CellTest]:
    """The readings of "Paid", "over 50", "modified on 4 May" and "smaller than 1 MB"."""
    for comparative, _, names, is_more in ADJECTIVES:
        if limit := after(f"(?:{comparative}) than", rest):
            test = Test.MORE if is_more else Test.LESS
            yield from _if_a_value(test, limit, columns_called(names))
    for title, word, words in halves("on|at|by|to|in|before|after", rest)[:1]:
        test = {"before": Test.LESS, "after": Test.MORE}.get(word, Test.IS)
        yield from _if_a_value(test, words, column(title))
        if word == "by" and len(title) == 1 and title[0].word.endswith("ed"):
            yield from _if_a_value(test, words, columns_called(f"{title[0].word[:-1]}r"))
    if (said := after("(?:on|in) the", rest)) and has_literal(said[:1]):
        yield from cells_said_to_have(said)  # "on the Pro plan"
    if comparison := comparison_of(rest):
        yield from _if_a_value(*comparison, None)
    elif len(words := without("in|from|marked|as|set to", rest)) <= _LONGEST_TITLE:
        yield CellTest(Test.IS, value_of(words))


def _if_a_value(test: Test, words: Tokens, title: Target | None) -> Iterator[CellTest]:
    value = value_of(words)
    is_ordered = test is Test.IS or value.text.lstrip("$€£-")[:1].isdigit() or words[-1].number
    if value.writing is not Writing.WORDS and is_ordered:
        yield CellTest(test, value, title)
