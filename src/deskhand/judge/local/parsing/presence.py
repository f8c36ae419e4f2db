"""Parses claims that something is there, or how many of it."""

from collections.abc import Iterator

from deskhand.judge.local.nouns import NOUNS
from deskhand.judge.local.parsing.cutting import (
    ARTICLE,
    after,
    as_noun,
    halves,
    is_all,
    trailing_nouns,
    without,
)
from deskhand.judge.local.parsing.names import has_a_noun, is_a_thing, named
from deskhand.judge.local.parsing.readings import any_claim, any_target
from deskhand.judge.local.parsing.targets import IN, container, target
from deskhand.judge.local.parsing.traits import STATE, trait_of
from deskhand.judge.local.parsing.values import bare_value, quantity_of, value_of
from deskhand.judge.local.tokens import Tokens, implied, text_of_tokens
from deskhand.judge.local.words import stem, words_of
from deskhand.judge.queries import (
    And,
    CellTest,
    Claim,
    Count,
    Exists,
    Form,
    HasValue,
    Listing,
    Named,
    ShowsText,
    StatedCount,
    Target,
    Test,
    Trait,
    UnlikelyClaim,
    UnlikelyTarget,
    Value,
    Writing,
    parts_of,
)
from deskhand.tree.roles import Role

SOME = f"{ARTICLE}|any|some"
ROW = Named(noun="row")
ANY_LIST = Named(noun="listing")
_TEXTS = "(?:(?:success|confirmation|status|validation|error|warning|info) )?" + (
    "(?:text|words?|phrase|string|message|notice|notification|toast|banner|alert|error|warning"
    "|confirmation|hint|note|label|line)"
)
_SAYING = "(?:(?:that|which) )?(?:says|saying|reads|reading|containing|with(?: the text)?) "
Condition = tuple[Trait | CellTest, bool]
"""What the things that are counted must meet, and whether they are to meet it or to fail it."""


def presence(things: Tokens, scope: Target | None = None) -> Iterator[Claim]:
    """The readings of "there is …", in a scope or anywhere."""
    if quantity := quantity_of(things):
        yield from counted(*quantity, scope)
        return
    for low, _, rest in halves("and", after("between", things) or ())[:1]:
        ends = (implied("at least") + low + rest[1:], implied("at most") + rest)
        if all(map(quantity_of, ends)):
            yield And(tuple(any_claim(presence(end, scope)) for end in ends))
            return
    if text := quoted_text(things):
        yield _shows(text, scope)
        return
    if not scope:
        for head, link, tail in halves(IN, things):
            if link != "of":
                yield from presence(head, container(tail))
    yield Exists(target(things), scope, not scope and things[0].word == "the")
    things = without(SOME, things)
    if name := after(r"\w+ (?:named|called|titled)", things):
        yield from () if as_noun(things[:1]) or is_a_thing(things[0]) else presence(name, scope)
    elif (name := after(r"\w+ (?:for|with|of|from)", things)) and (
        is_all("row|entry|item|line|record", things[:1])
        or (is_a_thing(things[0]) and all(token.is_literal for token in name))
    ):
        row = named(name, NOUNS["row"])
        yield Exists(Listing(row, things[0].word, False) if is_a_thing(things[0]) else row, scope)
    elif len(things) <= 2 and is_a_thing(things[-1]) and things[0].text.islower():
        yield from counted(Test.MORE, 0, things, scope)
    elif len(things) > 1 or things[0].is_literal or things[0].word[:1].isdigit():
        value = value_of(things)
        yield _shows(Value(value.text, value.writing if scope else Writing.WORDS), scope)


def quoted_text(things: Tokens) -> Value | None:
    """The text in words such as `a "Saved" message`, or `the text "Saved"`."""
    some = f"(?:(?:{SOME}) )?"
    is_text = is_all(f'{some}(?:{_TEXTS} (?:{_SAYING})?)?"|{some}" {_TEXTS}', things)
    quotation = next((token for token in things if token.is_quoted), None)
    return Value(quotation.content) if is_text and quotation else None


def counted(
    test: Test, number: int, things: Tokens, scope: Target | None, state: Condition | None = None
) -> Iterator[Claim]:
    """The readings of so many things, or so many that meet a condition."""
    if not scope:
        for head, _, tail in halves(IN, things):
            yield from counted(test, number, head, container(tail), state)
    if not state and (rest := after(STATE, things)) and not things[0].is_literal:
        yield from counted(test, number, rest, scope, trait_of(things[: -len(rest)]))
    condition, wanted = state or (None, True)
    if isinstance(condition, Trait) and not scope and len(things) == 1 and not has_a_noun(things):
        # "Two extras are ticked" is about the options of the section Extras.
        section = named(things, NOUNS["section"], Form.WHOLE_NAME)
        yield UnlikelyClaim(Count(Named(noun="option"), test, number, section, condition, wanted))
    # Rows that have a given value show which list is meant.
    finds_some = (test in {Test.IS, Test.AT_LEAST} and number > 0) or test is Test.MORE
    is_picked_out = isinstance(condition, CellTest) and wanted and finds_some
    for members, holder in _members(things, scope, needs_proof=not is_picked_out):
        yield Count(members, test, number, holder, condition, wanted)
    if not state and all(token.word for token in things):
        yield StatedCount(text_of_tokens(things), test, number, scope)


def _members(
    things: Tokens, scope: Target | None, *, needs_proof: bool
) -> Iterator[tuple[Target, Target | None]]:
    """What some words count, and where. A word for what a list lists means its rows."""
    last = things[-1]
    if has_a_noun(things) or not things[0].word:
        yield target(things), scope
    if len(things) == 1 and last.word.isalpha():
        # "Two admins" are the rows that say Admin, and "two tools" the cells of the column Tool.
        yield named(things, NOUNS["cell"], Form.WHOLE_NAME), scope
    is_listed = is_a_thing(last) or not (trailing_nouns(things) or last.is_literal)
    if is_listed and len(things) <= 3 and last.word.isalpha():
        rows = named(things[:-1], NOUNS["row"], Form.WHOLE_NAME) if things[:-1] else ROW
        lists: list[Target] = [named((last,), NOUNS[w], Form.WORDY) for w in ("listing", "section")]
        if is_a_thing(last):
            lists = [Listing(each, last.word, needs_proof=False) for each in lists]
            lists.append(UnlikelyTarget(Listing(ANY_LIST, last.word, needs_proof)))
        names = [part.name for part in parts_of(scope) if isinstance(part, Named)]
        if not scope:
            yield rows, any_target(lists)
        elif any(stem(last.word) in map(stem, words_of(name)) for name in names):
            yield rows, scope
        elif is_a_thing(last):
            yield rows, Listing(scope, last.word, needs_proof) if _is_any_list(scope) else scope


def _is_any_list(scope: Target) -> bool:
    """Whether the words are such as "the table", which do not say what is in it."""
    readings = (part for part in parts_of(scope) if isinstance(part, Named) and part.noun)
    return any(not r.name and Role.TABLE in NOUNS[r.noun].means for r in readings)


def _shows(value: Value, scope: Target | None) -> Claim:
    return HasValue(scope, Test.CONTAINS, value) if scope else ShowsText(value)


def text_claim(subject: Tokens, scope: Target | None) -> Iterator[Claim]:
    """The reading of "the text 42 is shown", where the words say that they are a text."""
    if (text := bare_value(subject)) != subject:
        yield _shows(value_of(text), scope)
