"""Parses what a claim says that its subject shows or holds: "… shows 42", "… has 3 rows"."""

from collections.abc import Iterator
from dataclasses import replace

from deskhand.judge.local.parsing import cells, comparisons, quantifiers
from deskhand.judge.local.parsing.cutting import after, before, is_all
from deskhand.judge.local.parsing.idioms import reported
from deskhand.judge.local.parsing.names import has_a_noun
from deskhand.judge.local.parsing.predicates import in_state
from deskhand.judge.local.parsing.presence import presence, quoted_text
from deskhand.judge.local.parsing.readings import negated
from deskhand.judge.local.parsing.selectors import pattern_in
from deskhand.judge.local.parsing.subjects import valued
from deskhand.judge.local.parsing.targets import container, target
from deskhand.judge.local.parsing.traits import STATE
from deskhand.judge.local.parsing.values import bare_value, comparison_of, quantity_of, value_of
from deskhand.judge.local.tokens import Shape, Tokens, implied
from deskhand.judge.queries import (
    Claim,
    Compares,
    Exists,
    HasState,
    HasTitle,
    HasValue,
    ShowsText,
    Test,
    Trait,
    UnlikelyClaim,
    Value,
    Within,
    Writing,
)

_TESTS = {
    ("start", "begin"): Test.STARTS,
    ("end",): Test.ENDS,
    ("equal", "match"): Test.IS,
    ("exceed",): Test.MORE,
    ("show", "display", "say", "read", "ask"): Test.SHOWS,
}
_PLAIN_MESSAGE = "(?:the|a) (?:(?:success|confirmation) )?(?:toast|message|notification|banner)"
_ANY_TEXT = "(?:any |some |a )?(?:text|value|content)|something|anything"


def had_by(subject: Tokens, verb: str, rest: Tokens) -> Iterator[Claim]:
    """The readings of "`subject` `verb` `rest`", for a verb such as has, shows or contains."""
    yield from quantifiers.said_to_have(subject, rest)
    if is_all("nothing", rest):
        yield HasState(target(subject), Trait.EMPTY)
    elif not (rest[0].is_literal or comparison_of(rest)) and (things := after("no", rest)):
        yield from map(negated, had_by(subject, verb, implied("a") + things))
    elif is_all("(?:the |a )?(?:keyboard |input )?focus", rest):
        yield HasState(target(subject), Trait.FOCUSED)
    elif is_all(_ANY_TEXT, rest):
        yield negated(HasState(target(subject), Trait.EMPTY))
    elif len(rest) == 1 and rest[0].shape is Shape.PATTERN:
        yield from valued(subject, Test.MATCHES, Value(pattern_in(rest[0].text)))
    elif exact := after('exactly(?= " $)', rest):
        yield from valued(subject, Test.EXACTLY, value_of(exact))
    else:
        test = next((t for stems, t in _TESTS.items() if verb.startswith(stems)), Test.CONTAINS)
        rest = (None if rest[-1].is_literal else before("open|in it|listed", rest)) or rest
        yield from _showing(subject, verb, test, rest)
        if test in {Test.CONTAINS, Test.SHOWS} and not verb.startswith("cost"):
            yield from _holding(subject, verb, rest)
        elif test in {Test.IS, Test.MORE}:
            yield from comparisons.compared(subject, test, rest)


def _showing(subject: Tokens, verb: str, test: Test, rest: Tokens) -> Iterator[Claim]:
    """The readings in which the rest is a value."""
    if chosen := before("selected|chosen", rest):
        yield from valued(subject, Test.IS, value_of(chosen))
    if title := after("(?:the|a) title(?: of)?", rest):
        yield HasTitle(Test.IS, value_of(title, is_sure=True), target(subject))
    if after("(?:the|a) value", rest) or verb.startswith("cost"):
        test = Test.IS
    value = quoted_text(rest) or value_of(bare_value(rest))
    if verb in {"has", "have"} and quantity_of(rest):
        value = replace(value, writing=Writing.WORDS)
    if (comparison := comparison_of(rest)) and not quantity_of(rest):
        test, value = comparison[0], value_of(comparison[1])
    if verb.startswith("cost") and (other := after("(?:more|less) than", rest)):
        one, two = (Within(cells.columns_called("price"), target(row)) for row in (subject, other))
        yield Compares(one, Test.MORE if rest[0].word == "more" else Test.LESS, two)
    if verb.startswith("cost"):
        yield HasValue(Within(cells.columns_called("price"), target(subject)), test, value)
        if value.text[0].isdigit() and value.text[-1].isdigit():
            return  # Any other figure in its row would do.
    yield from valued(subject, test, value)
    # A toast is often a plain text, which nothing marks as one.
    if value.writing is Writing.QUOTED and is_all(_PLAIN_MESSAGE, subject):
        yield UnlikelyClaim(ShowsText(value))


def _holding(subject: Tokens, verb: str, rest: Tokens) -> Iterator[Claim]:
    """The readings in which the subject is a container or a row."""
    if quoted_text(rest):
        return
    scope = container(subject)
    # What a message says is its text, and no element in it.
    unlike = (HasValue, Exists) if verb.startswith(("say", "report")) else HasValue
    yield from (claim for claim in presence(rest, scope) if not isinstance(claim, unlike))
    if (things := before(STATE, rest)) and not rest[-1].is_literal and has_a_noun(things):
        yield from in_state(things + implied("in") + subject, rest[len(things) :])
    yield from comparisons.had_by(subject, rest)
    for cell in cells.cells_said_to_have(rest):
        assert cell.column
        yield HasValue(Within(cell.column, scope), cell.test, cell.value)
    if not verb.startswith(("ha", "contain", "includ", "hold", "list", "offer", "use")):
        yield from reported(rest, scope)
