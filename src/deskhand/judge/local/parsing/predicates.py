"""Parses what a claim says that its subject is: "… is checked", "… is in the list"."""

from collections.abc import Iterator

from deskhand.judge.local.nouns import NOUNS
from deskhand.judge.local.parsing import comparisons, positions, quantifiers
from deskhand.judge.local.parsing.cells import cells_said_to_be
from deskhand.judge.local.parsing.cutting import (
    ARTICLE,
    after,
    as_noun,
    before,
    halves,
    has_literal,
    is_all,
    trailing_nouns,
    without,
)
from deskhand.judge.local.parsing.names import has_a_noun, named
from deskhand.judge.local.parsing.presence import ANY_LIST, presence, text_claim
from deskhand.judge.local.parsing.readings import negated
from deskhand.judge.local.parsing.subjects import valued
from deskhand.judge.local.parsing.targets import HIGHEST, IN, LOWEST, container, target
from deskhand.judge.local.parsing.traits import STATE, trait_of
from deskhand.judge.local.parsing.values import quantity_of, value_of
from deskhand.judge.local.tokens import Shape, Tokens, implied
from deskhand.judge.queries import (
    Between,
    Claim,
    Exists,
    Form,
    HasState,
    HasTitle,
    HasValue,
    IsChosen,
    Named,
    Position,
    Same,
    Test,
    Trait,
    UnlikelyClaim,
    Within,
    Writing,
)
from deskhand.tree.roles import WINDOWS, Role

THERE = (
    "(?:being )?(?:visible|shown|showing|displayed|present|listed|open|opened|there|available|found"
    "|offered|included|up|on(?: the)? screen|in view|mentioned|reported"
    "|(?:left|remaining)(?= in | on |$| $))"
)
_GONE = "gone|hidden|invisible|absent|missing|closed|dismissed|removed|deleted"
_SET_TO = (
    "from(?= \\w+ $)|set (?:to|at|as)|equal to|filled(?: in)? with|marked(?: as)?|at|on(?= \\d)|="
)
_SWITCHES = {"switch", "toggle", "setting"}


def said_of(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    """The readings of "`subject` is `rest`"."""
    yield from quantifiers.said_to_be(subject, rest)
    if things := after("no", subject):
        if after(f"{THERE}|in", rest) is not None and not rest[0].is_literal:
            yield from map(negated, _present(implied("a") + things, rest))
        return
    if not rest[0].is_literal:
        for rule in (in_state, _in_state_there, _present, _placed, _ranked):
            yield from rule(subject, rest)
        yield from () if quantity_of(subject) else comparisons.said_of(subject, rest)
    if is_all("nothing", subject) and (field := after("(?:entered|typed|written) in(?:to)?", rest)):
        yield HasState(target(field), Trait.EMPTY)
    is_one = not (quantifiers.is_quantified(subject) or quantity_of(subject))
    if is_one or rest[0].word in {"showing", "displaying"}:
        yield from _valued(subject, rest)


def in_state(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    rest = without("the", before("one|tab|option|state|page|item|row|entry", rest) or rest)
    if not (state := trait_of(rest)) or quantifiers.is_quantified(subject):
        return
    trait, wanted = state
    holder = container(subject) if trait is Trait.EMPTY else target(subject)
    reading = negated(HasState(holder, trait), not wanted)
    if trait is Trait.SELECTED and wanted and not has_a_noun(subject):
        yield IsChosen(value_of(without(ARTICLE, subject), is_sure=True))
    if rest[0].word not in {"enabled", "disabled"}:
        yield reading
        return
    # "Word wrap is enabled" means that it is on. "The Wrap box is enabled" does not.
    nouns = {noun.word for _, noun in trailing_nouns(subject) if not subject[-1].is_literal}
    is_setting = bool(nouns & _SWITCHES) or not (nouns or has_literal(subject))
    yield UnlikelyClaim(reading) if is_setting else reading
    if is_setting or nouns <= {"option"}:
        yield negated(HasState(target(subject), Trait.SWITCHED_ON), not wanted)


def _in_state_there(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    """The readings of "Down is selected in the Direction list"."""
    place = after(f"(?:{STATE})(?= (?:in|on|under|for|as) )", rest)
    if place and len(place) > 1:
        if rest[0].word in {"selected", "chosen"}:
            value = value_of(without(ARTICLE, subject), is_sure=not has_a_noun(subject))
            yield HasValue(target(place[1:]), Test.IS, value)
        yield from in_state(subject + place, rest[: -len(place)])


def _present(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    place = after(f"{THERE}|{_GONE}", rest)
    is_gone = after(_GONE, rest) is not None
    where = after(f"{IN}|among", rest if place is None else place)
    if (place is None or place) and (
        not where or (place is None and is_all("at|for|of", rest[:1]))
    ):
        if place and place[0].word == "as":
            yield from valued(subject, Test.SHOWS, value_of(place[1:] or place))
        return
    if is_gone and quantity_of(subject):
        return  # What is left does not tell how many have gone.
    if rest[0].word in {"removed", "deleted"} and as_noun(after("the", subject) or subject[:0]):
        return  # Nothing tells which "the item" was.
    word, scope = rest[0].word, container(where) if where else None
    readings: list[Claim] = []
    if word in {"open", "opened", "closed"} and not scope:
        readings += _open(subject)
    elif word == "available" and not scope:
        readings.append(HasState(target(subject), Trait.ENABLED))
        # A product that is listed may be sold out.
        if has_a_noun(subject):
            readings.append(UnlikelyClaim(Exists(target(subject))))
    else:
        if word in {"listed", "removed", "deleted"} and not has_a_noun(subject):
            scope = scope or ANY_LIST
        readings += [*presence(subject, scope), *text_claim(subject, scope)]
        # "The Sent tab is showing" may mean that it is the open one.
        is_a_tab = subject[0].word == "the" and subject[-1].word == "tab"
        if is_a_tab and word in {"showing", "shown", "displayed"} and not scope:
            readings.append(HasState(target(subject), Trait.SELECTED))
    yield from (negated(reading, is_gone) for reading in readings)


def _open(subject: Tokens) -> Iterator[Claim]:
    if is_all("(?:a |any |the )?(?:sub)?menus?", subject):
        yield Exists(Named(noun="popup menu"))
    elif quantity_of(subject) or quantifiers.is_quantified(subject):
        # To be listed is not to be open, unless it is a tab or a window.
        nouns = [noun for _, noun in trailing_nouns(subject)]
        if any(noun.means & {*WINDOWS, Role.TAB} for noun in nouns):
            yield from presence(subject)
    else:
        yield HasState(target(subject), Trait.OPEN)
        if len(subject) == 1 and subject[0].shape is Shape.CODE:
            yield HasState(named(subject, NOUNS["window"], Form.WORDY), Trait.OPEN)


def _placed(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    rest = without(f"{THERE}|located|placed|positioned", rest)
    for side, pattern in positions.SIDES.items():
        if other := after(pattern, rest):
            is_direct = positions.is_direct(rest[: -len(other)])
            reading = Position(target(subject), side, target(other), is_direct)
            # What is under a title or a tree's branch is first of all a part of it.
            yield (
                UnlikelyClaim(reading) if rest[0].word in {"under", "higher", "lower"} else reading
            )
    for first, _, second in halves("and", after("between", rest) or ()):
        yield Exists(Between(target(subject), target(first), target(second)))


def _ranked(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    """The readings of "Billing is the last tab", "the last tab is Billing" and "Ada is first"."""
    ranked = f"the (?:{positions.ORDINAL}|{positions.EDGES}|{STATE}|{HIGHEST}|{LOWEST})"
    if after(ranked, rest):
        yield Same(target(subject), target(rest))
    edge = after("(?:listed |shown )?(?:at the (?=top |bottom ))?(?:first|last|top|bottom)", rest)
    if edge is not None and (not edge or edge[0].word in {"in", "of", "on"}):
        ordinal = "first" if halves("first|top", implied("is") + rest + implied("it")) else "last"
        yield Same(target(subject), target(implied(f"the {ordinal} row") + edge))


def _valued(subject: Tokens, rest: Tokens) -> Iterator[Claim]:
    if name := after("named|called|titled|label+ed", rest):
        yield HasTitle(Test.IS, value_of(name, is_sure=True), target(subject))
    elif (exact := after("exactly", rest)) and not rest[0].is_literal:
        value = value_of(exact, is_sure=True)
        yield from valued(subject, Test.EXACTLY, value)
    elif shown := after("showing|displaying", rest):
        yield from valued(subject, Test.SHOWS, value_of(shown))
    else:
        setting = None if rest[0].is_literal else after(_SET_TO, rest)
        words = setting or rest
        words = words if words[0].is_literal else without("the|a|an", words)
        value = value_of(words, is_sure=rest[0].word == "set")
        yield from valued(subject, Test.IS, value)
        for cell in cells_said_to_be(rest):
            if cell.column:
                yield HasValue(Within(cell.column, target(subject)), cell.test, cell.value)
        is_choice = value.writing is not Writing.WORDS and not has_literal(subject)
        if is_choice and not has_a_noun(subject) and len(subject) <= 4:
            yield UnlikelyClaim(IsChosen(value))
