"""Parses the values in a claim, and the words that compare them."""

import re

from deskhand.judge.local.parsing.cutting import after, as_noun, splits, spoken, without
from deskhand.judge.local.tokens import Shape, Tokens, implied, text_of_tokens
from deskhand.judge.local.words import ARTICLES, NUMBERS
from deskhand.judge.queries import Test, Value, Writing

_OR_EQUAL = " than or equal to"
_MORE, _LESS = "(?:more|greater|larger|bigger|higher)", "(?:less|fewer|smaller|lower)"
COMPARISONS = {
    f"at least|no {_LESS} than|{_MORE}{_OR_EQUAL}|> =|≥|on or after": Test.AT_LEAST,
    f"at most|up to|no {_MORE} than|{_LESS}{_OR_EQUAL}|< =|≤|on or before": Test.AT_MOST,
    f"(?:{_MORE}|later|newer|longer) than|over|above|after|>": Test.MORE,
    f"(?:{_LESS}|earlier|older|shorter) than|under|below|before|<": Test.LESS,
}
_THE_TEXT = (
    "(?:the |a |an )?(?:text|value|words?|number|string|phrase|line|content|message|title|label"
    "|placeholder|error|warning|name)(?: of)?"
)


def value_of(tokens: Tokens, *, is_sure: bool = False) -> Value:
    """The value that some words are. With `is_sure`, the verb says that they are one."""
    if len(tokens) == 1 and tokens[0].is_quoted:
        return Value(tokens[0].content)
    if len(tokens) == 1 and tokens[0].word in NUMBERS and not tokens[0].is_literal:
        return Value(str(NUMBERS[tokens[0].word]), Writing.LITERAL)
    text = text_of_tokens(tokens)
    is_copied = tokens[0].text[:1].isupper() and tokens[0].word not in ARTICLES
    is_copied |= tokens[0].shape is Shape.CODE or bool(re.match(r"\S*[\d@/_]", text))
    is_copied |= not text.isascii() or not any(map(str.isalpha, text))
    # "Print button" and `"Saved" in green` say more than a value does.
    is_described = any(not token.word for token in tokens) or (
        tokens[0].text[:1].isupper() and any(t.text.islower() and as_noun((t,)) for t in tokens[1:])
    )
    is_literal = (is_copied or is_sure) and not is_described
    return Value(text, Writing.LITERAL if is_literal else Writing.WORDS)


def bare_value(tokens: Tokens) -> Tokens:
    """The words without a lead such as "the text", where a value follows that."""
    rest = after(_THE_TEXT, tokens)
    is_led = rest and not tokens[0].is_literal and value_of(rest).writing is not Writing.WORDS
    return rest if rest and is_led else tokens


def comparison_of(tokens: Tokens) -> tuple[Test, Tokens] | None:
    """The comparison that the words begin with, and the rest."""
    found = ((test, after(pattern, tokens)) for pattern, test in COMPARISONS.items())
    return next(((test, rest) for test, rest in found if rest and not tokens[0].is_literal), None)


def with_bounds_first(tokens: Tokens) -> Tokens:
    """The words with each "10 or more" turned into "at least 10"."""
    bounds = {f"{_MORE}|later|above|over": "at least", f"{_LESS}|earlier|below|under": "at most"}
    for words, bound in bounds.items():
        for lead, _, rest in reversed(splits(f"or (?:{words})(?! than)", tokens)):
            places = range(max(len(lead) - 2, 0), len(lead))
            start = next((n for n in places if re.match(r"[\d$€£¥]", lead[n].word)), None)
            if start is not None:
                tokens = lead[:start] + implied(bound) + lead[start:] + rest
    return tokens


def quantity_of(tokens: Tokens) -> tuple[Test, int, Tokens] | None:
    """The test, the number and the things of words such as "at least 2 tabs"."""
    tokens = without("exactly|only|just|a total of|all(?= \\d)", tokens)
    if rest := after("a single", tokens):
        return Test.IS, 1, rest
    if rest := after("multiple|several", tokens):
        return Test.MORE, 1, rest
    test, tokens = comparison_of(tokens) or (Test.IS, tokens)
    if (
        len(tokens) < 2
        or (number := tokens[0].number) is None
        or tokens[0].trail
        or not tokens[1].lead
    ):
        return None
    things = without("of(?: the)?", tokens[1:])
    is_plural = re.search(r"\w(?:s|people|children) ", spoken(things))
    is_selector = things[0].shape is Shape.SELECTOR
    return (test, number, things) if is_plural or is_selector or number == 1 else None
