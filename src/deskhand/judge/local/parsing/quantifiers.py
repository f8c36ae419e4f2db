"""Parses claims about some, all or none of several: "two orders are Paid", "no box is ticked"."""

from collections.abc import Iterator
from dataclasses import replace

from deskhand.judge.local.nouns import NOUNS
from deskhand.judge.local.parsing.cells import cells_said_to_be, cells_said_to_have
from deskhand.judge.local.parsing.cutting import after, halves, has_literal, is_all, splits
from deskhand.judge.local.parsing.names import is_a_thing, named
from deskhand.judge.local.parsing.presence import Condition, counted
from deskhand.judge.local.parsing.readings import any_claim
from deskhand.judge.local.parsing.targets import container
from deskhand.judge.local.parsing.traits import trait_of
from deskhand.judge.local.parsing.values import quantity_of
from deskhand.judge.local.tokens import Tokens, implied
from deskhand.judge.queries import And, AnyClaim, CellTest, Claim, Count, Target, Test

ALL = "(?:all|every|each|both)(?: of)?(?: the)?"
_SOME = "a|an|some|any|someone|somebody"


def is_quantified(subject: Tokens) -> bool:
    """Whether a subject is no one element, as "a row" and "all tabs" are not."""
    is_indefinite = after(_SOME, subject) is not None and not has_literal(subject)
    leads = after(f"{ALL}|nothing|none|nobody", subject) is not None
    return is_indefinite or (leads and not subject[0].is_literal and not has_literal(subject[1:2]))


def is_counted(subject: Tokens) -> bool:
    """Whether a subject says how many, as "all tabs" and "two rows" do and "a row" does not."""
    is_led = after(f"{ALL}|some|no|none|nothing|nobody", subject) is not None
    return bool(quantity_of(subject)) or (
        is_led and not (subject[0].is_literal or splits("and", subject))
    )


def of_those_that_fail(claim: Claim) -> Claim | None:
    """A count of what meets a condition, as one of what fails it. None for any other claim."""
    if isinstance(claim, Count):
        return replace(claim, wanted=not claim.wanted) if claim.condition else None
    if isinstance(claim, AnyClaim):
        return any_claim(filter(None, map(of_those_that_fail, claim.readings)))
    if isinstance(claim, And):
        return And(tuple(of_those_that_fail(part) or AnyClaim() for part in claim.claims))
    return None


def said_to_be(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    for said, scope in _with_places(rest):
        # "Nothing is selected" is about all that can be, and only a list says what that is.
        things = implied("no item") if scope and is_all("nothing", subject) else subject
        if state := trait_of(said):
            yield from _counted(things, scope, state)
        for cell in cells_said_to_be(said):
            yield from _counted(things, scope, (cell, True))
            # In "every salary is above $50,000", the subject is the column.
            is_record = is_a_thing(subject[-1]) and cell.test is not Test.IS
            if not (cell.column or is_record) and len(subject) > 1 and not subject[-1].is_literal:
                column = named(subject[-1:], NOUNS["column"])
                condition = CellTest(cell.test, cell.value, column), True
                yield from _counted(subject[:-1] + implied("rows"), scope, condition)


def said_to_have(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    is_participle = len(rest) == 1 and rest[0].word.endswith("ed")
    for cell in cells_said_to_be(rest) if is_participle else cells_said_to_have(rest):
        yield from _counted(subject, None, (cell, True))


def _with_places(rest: Tokens) -> Iterator[tuple[Tokens, Target | None]]:
    yield rest, None
    yield from ((said, container(place)) for said, _, place in halves("in", rest))


def _counted(subject: Tokens, scope: Target | None, condition: Condition) -> Iterator[Claim]:
    if is_all("nobody|no one", subject):
        subject = implied("no row")
    elif is_all("everybody|everyone", subject):
        subject = implied("every row")
    if things := after("no|none of(?: the)?", subject):
        yield from counted(Test.IS, 0, things, scope, condition)
    elif quantity := quantity_of(subject):
        yield from counted(*quantity, scope, condition)
    elif things := after(ALL, subject):
        some = counted(Test.MORE, 0, things, scope, condition)
        others = counted(Test.IS, 0, things, scope, (condition[0], not condition[1]))
        yield And((any_claim(some), any_claim(others)))
    elif (things := after(_SOME, subject)) and not has_literal(things):
        yield from counted(Test.MORE, 0, things, scope, condition)
