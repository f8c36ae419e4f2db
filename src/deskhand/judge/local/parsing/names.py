"""Parses a plain noun phrase: "the disabled Save button"."""

import functools
from collections.abc import Iterator

from deskhand.judge.local.nouns import NOUNS, THINGS, Noun
from deskhand.judge.local.parsing.cutting import (
    ARTICLE,
    after,
    as_noun,
    before,
    has_literal,
    leading_noun,
    splits,
    trailing_nouns,
    without,
)
from deskhand.judge.local.parsing.positions import EDGES, ORDINAL, SIDES
from deskhand.judge.local.parsing.readings import any_target
from deskhand.judge.local.parsing.selectors import parse_selector
from deskhand.judge.local.parsing.traits import STATE, trait_of
from deskhand.judge.local.tokens import Shape, Token, Tokens, text_of_tokens
from deskhand.judge.local.words import ARTICLES, listed, stem
from deskhand.judge.queries import (
    Form,
    Listing,
    Named,
    Target,
    Trait,
    UnlikelyTarget,
    Within,
    WithState,
)
from deskhand.tree.roles import CONTROLS, Role

_CALLED = (
    r"(?:(?:that|which) (?:is|'s) )?"
    r"(?:named|called|label+ed|titled|entitled|headed|captioned|marked)(?: as)?"
    r"|(?:that|which) (?:says|reads|shows|displays|contains)|saying|reading|showing|containing"
    r"|(?:with|whose) (?:the |a )?(?:name|label|title|text|caption|value|tooltip|placeholder"
    r"(?: text)?|hint)(?: is| says| of)?|with"
)
_FOR = r"(?:(?:that|which) (?:is )?)?(?:used )?(?:to|for)|that|which|where|about|(?=\w+ing )\w+"
_SPARE = "main(?! window)|big|large|small|little|visible|whole|entire|actual|available"
_SPARE += "|red|green|blue|yellow|orange|gr[ae]y|black|white|purple"
_SPARE += "|open(?= (?:dialog|menu|window|document)s? $)|(?:page|window|app)(?= (?:head|foot))"
_KEYS = ("", " no", " nr", " #", " id", " number")
_FIGURE = "balance|amount|figure|total|count|date|time|number|score"
_HARMLESS_VERB = (
    "go|jump|open|show|hide|view|see|expand|collapse|turn|switch|toggle|enable|disable|zoom|search"
    "|find|sort|filter|select|choose|pick|change|set|add|create|copy|print|export|refresh|play"
)
# In "the Bold toggle icon" the first of two nouns is the telling one.
_TELLING = listed("toggle icon radio checkbox dropdown switch tab menu combo select spinner")
_TELLING |= {"slider", "input", "check box", "drop down"}
_GRAMMAR = "|".join(
    (
        "in|inside|within|on|of|from|for|under|at|with|that|which|whose|where|and|or|'s|is|are",
        "about|regarding|between|other|more|new|second|another|such|same|duplicate|extra",
        *(ORDINAL, EDGES, STATE, *SIDES.values()),
    )
)


@functools.lru_cache(maxsize=4096)
def phrase(tokens: Tokens) -> Target:
    """Every way to read some words as a name, a noun and adjectives."""
    return any_target(_readings(tokens) if tokens else ())


def named(name: Tokens, noun: Noun | None = None, form: Form | None = None) -> Named:
    word = noun.word if noun else ""
    if not name:
        return Named(noun=word)
    opens = name[0].opens and name[0].text[:1].isupper()
    return Named(text_of_tokens(name), word, form or _form_of(name), opens)


def has_a_noun(tokens: Tokens) -> bool:
    """Whether the words say what kind of element they mean."""
    return any(_with_nouns(without(ARTICLE, tokens)))


def is_a_thing(token: Token) -> bool:
    """Whether it is a word such as "order", for what a list lists."""
    return stem(token.word) in THINGS and not token.is_literal


def _readings(tokens: Tokens) -> Iterator[Target]:
    first = tokens[0]
    if first.word in ARTICLES | {"any", "some"} and len(tokens) > 1:
        if first.word != "the" or first.is_literal:
            yield named(tokens, form=Form.EXACT_NAME)
            yield from (named(n, noun, Form.EXACT_NAME) for n, noun in trailing_nouns(tokens) if n)
        if not (first.is_literal and len(first.word) == 1):
            yield phrase(tokens[1:])
        if rest := after("the only", tokens):
            yield UnlikelyTarget(phrase(rest))
        return
    if any(token.shape is Shape.SELECTOR for token in tokens):
        yield from [parse_selector(first.text)] if len(tokens) == 1 else []
    else:
        ending = [noun for _, noun in trailing_nouns(tokens) if not tokens[-1].is_literal]
        yield named(tokens, ending[0], Form.NOUN_IN_NAME) if ending else named(tokens)
        yield from _with_nouns(tokens)
        yield from _as_a_row(tokens)
        yield from _by_its_use(tokens)
    if not first.is_literal:
        yield from _with_adjective(tokens)


def _with_nouns(tokens: Tokens) -> Iterator[Named]:
    for number, (name, noun) in enumerate(trailing_nouns(tokens)):
        is_capital = tokens[-1].is_literal
        form = Form.CAPITAL_NOUN if is_capital else Form.WHOLE_NAME if number else None
        if name:
            yield named(name, noun, form)
        elif not is_capital:
            has_capital = tokens[0].text[:1].isupper()
            yield Named(noun=noun.word, form=Form.CAPITAL_NOUN if has_capital else Form.PLAIN)
        for shorter, inner in trailing_nouns(name)[:1]:
            is_kin = not (inner.means | inner.tolerates).isdisjoint(noun.means & CONTROLS)
            if is_kin and inner.word in _TELLING and not name[-1].is_literal:
                yield named(shorter, inner)
    if not ((lead := leading_noun(tokens)) and lead[1]):
        return
    noun, rest = lead
    if called := after(_CALLED, rest):
        yield named(without(ARTICLE, called) if len(called) > 1 else called, noun)
        for name, _ in trailing_nouns(called)[:1]:
            if name and not called[-1].is_literal:
                yield named(without(ARTICLE, name), noun, Form.WORDY)
    elif purpose := after(_FOR, rest):
        is_verb = rest[0].word.endswith("ing")
        is_name = rest[0].word == "for" and len(purpose) == 1 and purpose[0].is_literal
        is_name = is_name and Role.TAB in noun.means
        name = rest if is_verb else without(ARTICLE, purpose)
        yield named(name, noun, Form.PLAIN if is_name else Form.PURPOSE)
    elif not (tokens[0].is_literal or as_noun(tokens) or tokens[0].word == f"{noun.word}s"):
        yield named(rest, noun, None if rest[0].is_literal else Form.WORDY)


def _as_a_row(tokens: Tokens) -> Iterator[Target]:
    """The readings of "the last order", "the Recipes page" and "the task called Lunch"."""
    row = NOUNS["row"]
    if is_a_thing(tokens[-1]) and tokens[:-1]:
        form = None if has_literal(tokens) else Form.WHOLE_NAME
        yield UnlikelyTarget(Listing(named(tokens[:-1], row, form), tokens[-1].word, False))
    elif is_a_thing(tokens[-1]) and tokens[0].word not in {"page", "message", "filter"}:
        yield UnlikelyTarget(
            UnlikelyTarget(Listing(Named(noun=row.word, form=Form.WORDY), tokens[0].word))
        )
    if is_a_thing(tokens[0]) and (name := after(_CALLED, tokens[1:])):
        yield Listing(named(name, row), tokens[0].word, False)
    number = after("no|number|#", tokens[1:]) or tokens[1:]
    if (
        stem(tokens[0].word) in THINGS - {stem("page")}
        and len(number) == 1
        and number[0].word.isdecimal()
    ):
        # "Order 12" has that in a column such as Order no.
        titles = (Named(tokens[0].word + key, "column", Form.WHOLE_NAME) for key in _KEYS)
        cell = named(number, NOUNS["cell"], Form.WHOLE_NAME)
        yield UnlikelyTarget(Within(cell, any_target(titles)))


def _by_its_use(tokens: Tokens) -> Iterator[Target]:
    """The readings of "the Cleared balance", a column, and of "go to the next page", a control."""
    if (title := before(_FIGURE, tokens)) and not tokens[-1].is_literal:
        yield UnlikelyTarget(named(title, form=Form.COLUMN))
    is_order = tokens[0].opens and tokens[0].text.islower() and after(_HARMLESS_VERB, tokens)
    if is_order and len(tokens) > 2 and not splits("not|without|and", tokens):
        yield UnlikelyTarget(named(tokens, NOUNS["control"], Form.PURPOSE))


def _with_adjective(tokens: Tokens) -> Iterator[Target]:
    if rest := after(_SPARE, tokens):
        yield UnlikelyTarget(phrase(rest))
    if rest := after("open(?= tab )", tokens):
        yield WithState(phrase(rest), Trait.SELECTED)
    rest = after(f"(?:currently )?(?:{STATE})", tokens)
    words = without("currently", tokens[: -len(rest)]) if rest else ()
    if not rest and (rest := before(f"(?:that|which) (?:is|'s|are) (?:{STATE})", tokens)):
        words = tokens[len(rest) + 2 :]
    if rest and (state := trait_of(words)):
        yield WithState(phrase(rest), *state)


def _form_of(name: Tokens) -> Form:
    """A name is plain unless a word in it, which was not copied from the screen, may be grammar."""
    # At its start, as in "over budget", a preposition has nothing to join.
    cuts = splits(_GRAMMAR, name)
    own = [name[len(lead)] for lead, word, _ in cuts if lead or word not in {"over", "under"}]
    is_title = len(name) > 1 and name[-1].is_literal and not any(t.text.islower() for t in name)
    has_noun = any(t.text.islower() and as_noun((t,)) for t in name[1:-1])
    is_wordy = has_noun or any(not token.is_literal for token in own)
    return Form.WORDY if is_wordy and not is_title else Form.PLAIN
