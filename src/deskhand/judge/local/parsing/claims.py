"""Parses a claim: takes it apart into clauses, and each into a subject and what is said of it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from deskhand.judge.local.parsing.cutting import (
    after,
    before,
    halves,
    is_all,
    splits,
    spoken,
    without,
)
from deskhand.judge.local.parsing.idioms import idioms
from deskhand.judge.local.parsing.possessions import had_by
from deskhand.judge.local.parsing.predicates import THERE, in_state, said_of
from deskhand.judge.local.parsing.presence import presence
from deskhand.judge.local.parsing.quantifiers import (
    ALL,
    is_counted,
    is_quantified,
    of_those_that_fail,
)
from deskhand.judge.local.parsing.readings import any_claim, negated
from deskhand.judge.local.parsing.selectors import check_syntax
from deskhand.judge.local.parsing.traits import STATE
from deskhand.judge.local.parsing.values import quantity_of, with_bounds_first
from deskhand.judge.local.parsing.verbs import said_by_a_verb
from deskhand.judge.local.tokens import Shape, Tokens, implied, tokenise
from deskhand.judge.local.words import ARTICLES
from deskhand.judge.queries import And, AnyClaim, Claim, HasValue, InView, Not, Only, ShowsText

_LONGEST_CLAIM = 2000
_MOST_WORDS = 48
_MOST_CUTS = 4
_PREAMBLE = "(?:check|verify|ensure|confirm|assert|expect|make sure) that|make sure"
_ADVERBS = {"currently", "now", "still", "already", "also", "again"}
_NOT = "(?: not| no longer| never)?"
_BE = (
    f"(?:(?:should|must|will){_NOT} be|(?:has|have){_NOT} been|is|are|was|were|remains?|stays?)"
    + _NOT
)
_DOES = f"(?:(?:does|do|did|should|must){_NOT} |no longer )?"
_HAVE = _DOES + (
    "(?:has|have|contains?|includes?|holds?|lists?|offers?|shows?|displays?|says?|reads?|reports?"
    "|mentions?|uses|asks?|costs?|warns? (?:about|that)|equals?|match(?:es)?|exceeds?"
    "|(?:starts?|begins?|ends?) with)"
)
_APPEAR = (
    _DOES
    + "(?:(?:has |have )?(?:(?:dis)?appear(?:s|ed)?|opened|closed)|exists?|shows? up|comes?|sits?"
    + "|opens)"
)
_SECOND_VERB = "is|was|has|does not|contains|shows|says|reads|costs"
_ON_SCREEN = "(?:anywhere |somewhere )?(?:on|in) (?:the )?(?:screen|window|app)|anywhere"
_IN_VIEW = "in view(?= in | on |$| $)"
_ONLY = "only|solely|nothing but|just(?! (?:above|below|under|before|after|left|right|to the) )"
_ONE_ROW = r"\w+ (?:with|containing|for|from|whose|that has)"
_NOUNS_TOO = {"list", "display", "report", "show", "offer", "read", "match", "cost"}
_BAD_NEWS = "errors?|warnings?|warns?|failures?|validation"


def parse_claim(text: str) -> Claim:
    """The readings of a claim. Raises `BadArgument` for a selector or a pattern that is none."""
    if len(text) > _LONGEST_CLAIM:
        return AnyClaim()
    tokens = tokenise(re.sub(r"(?<![\s.])[.!?]$", "", text.strip()))
    check_syntax(tokens)
    if len(tokens) > _MOST_WORDS:
        return AnyClaim()
    tokens = after(_PREAMBLE, tokens) or tokens
    tokens = tuple(t for t in tokens if t.word not in _ADVERBS or t.is_literal)
    for subject, _, rest in splits("are (?:both|all)", tokens)[:1]:
        lead = () if splits("and", subject) else implied("all")
        tokens = (*lead, *subject, tokens[len(subject)], *rest)
    return _sentence(with_bounds_first(tokens))


def _sentence(tokens: Tokens) -> Claim:
    """Two clauses that each have a verb are two claims, whatever else the words could be."""
    for first, word, second in halves("and|but|while|or", tokens)[:_MOST_CUTS]:
        if _has_a_verb(first) and _has_a_verb(second):
            return _joined(word, [_clause(without("either", first)), _sentence(second)])
        # In "Ada is Active and has 3 seats", both verbs are about Ada.
        if not second[0].is_literal and after(_SECOND_VERB, second):
            if subject := _only_subject(first):
                return _joined(word, [_clause(first), _sentence(subject + second)])
    return _clause(tokens)


def _only_subject(clause: Tokens) -> Tokens:
    """The subject of a clause with one verb, if it is one thing. Otherwise nothing."""
    cuts = _verbs(f"{_BE}|{_HAVE}", clause)
    if len(cuts) != 1 or splits("or|that|which|who", clause) or halves(_ONE_ROW, cuts[0][2]):
        return ()
    subject = cuts[0][0]
    is_many = is_quantified(subject) or quantity_of(subject) or after("no|there", subject)
    return () if is_many or is_all("there", subject) else subject


def _clause(tokens: Tokens) -> Claim:
    if rest := after("not(?= all | every )", tokens):
        return Not(_clause(rest))
    readings = [*_simple(tokens), *_listed(tokens)]
    for lead, _, rest in splits(_ONLY, tokens)[:1]:
        is_placed = not lead or before(f"{_BE}|{_HAVE}", lead) or after(_HAVE, rest)
        if rest and is_placed and not quantity_of(rest) and not tokens[len(lead)].is_literal:
            inner = _clause(lead + rest)
            is_denied = before(f"(?:not|no longer|never)(?: {_HAVE})?", lead) is not None
            readings.append(AnyClaim() if is_denied else Only(inner))
    if splits(_BAD_NEWS, tokens):
        readings = list(map(_expecting_failure, readings))
    return any_claim(readings)


def _listed(tokens: Tokens) -> Iterator[Claim]:
    """The readings that say one thing of several, or several things of one."""
    for subject, verb, rest in _verbs(f"{_BE}|{_HAVE}", tokens)[:1]:
        said, lead = tokens[len(subject) :], tokens[: -len(rest)]
        if names := after("neither", subject):
            yield And(tuple(Not(_one(name + said)) for name in _parts(names, "nor")))
        elif len(parts := _parts(without("either", subject), "or")) > 1:
            claims = [_one(part + said) for part in parts]
            if after("no", subject):
                claims[1:] = [_one(implied("no") + part + said) for part in parts[1:]]
            yield _joined("and" if after("no", subject) else "or", claims)
        elif not verb.endswith("s") and len(parts := _parts(without("both", subject), "and")) > 1:
            yield And(tuple(_one(part + said) for part in parts))
        # "A row with Ada and Paid" is one row, and so is the subject of "one row has … and …".
        is_some = quantity_of(subject) or (is_quantified(subject) and not after(ALL, subject))
        if is_some or halves(_ONE_ROW, rest):
            return
        rest = without("both|either", rest)
        for word in ("and", "but", "or"):
            if len(parts := _parts(rest, word)) > 1 and not splits("between", rest):
                if not _is_negated(verb):
                    yield _joined(word, [_one(lead + part) for part in parts])
                elif word == "or":
                    yield And(tuple(_one(lead + part) for part in parts))


def _parts(tokens: Tokens, conjunction: str) -> list[Tokens]:
    """The parts of "Cut, Copy and Paste". Words without the conjunction are one part."""
    if not halves(conjunction, tokens):
        return [tokens]
    parts: list[Tokens] = [()]
    for token in tokens:
        parts[-1] += () if token.word == conjunction else (token,)
        if token.word == conjunction or token.trail.endswith(","):
            parts.append(())
    return [part for part in parts if part]


def _joined(conjunction: str, claims: list[Claim]) -> Claim:
    if conjunction == "or":
        return Not(And(tuple(map(Not, claims))))
    return And(tuple(claims))


def _one(tokens: Tokens) -> Claim:
    return any_claim(_simple(tokens))


def _simple(tokens: Tokens) -> Iterator[Claim]:
    """The readings of one clause with one subject."""
    tokens = before(_ON_SCREEN, tokens) or tokens
    if any(not tokens[len(lead) + 1].is_literal for lead, _, _ in splits(_IN_VIEW, tokens)):
        return iter([InView(any_claim(_by_its_verb(tokens)))])
    return _by_its_verb(tokens)


def _by_its_verb(tokens: Tokens) -> Iterator[Claim]:
    if rest := after(f"there (?:{_BE}|'s)|(?:i|you|we|the user) (?:can )?sees?", tokens):
        is_negated = _is_negated(spoken(tokens[: -len(rest)]))
        yield from (negated(claim, is_negated) for claim in _there_is(rest))
    elif rest := after("(?:the )?(?:keyboard )?(?:focus|cursor) is (?:in|on)", tokens):
        yield from in_state(rest, implied("focused"))
    else:
        for subject, verb, rest in _verbs(_BE, tokens):
            yield from _by_verb(subject, verb, said_of(subject, rest))
        for subject, verb, rest in _verbs(_HAVE, tokens):
            bare = re.sub(" (?:with|about|that)$", "", verb).split()[-1]
            rest = implied("about") + rest if verb.endswith("about") else rest
            yield from _by_verb(subject, verb, had_by(subject, bare, rest))
        for subject, verb, rest in _longest(splits(_APPEAR, tokens)):
            if subject and not tokens[len(subject)].is_literal:
                said = said_of(subject, implied(_state_after(verb)) + rest)
                yield from _by_verb(subject, verb, said)
        if tokens and not _has_a_verb(tokens):
            yield from _fragment(tokens)
            yield from said_by_a_verb(tokens)
    yield from idioms(tokens)


def _by_verb(subject: Tokens, verb: str, readings: Iterator[Claim]) -> Iterator[Claim]:
    """The readings, denied if the verb is. "Three are not ticked" counts those that are not."""
    if _is_negated(verb) and is_counted(subject):
        return filter(None, map(of_those_that_fail, readings))
    return (negated(claim, _is_negated(verb)) for claim in readings)


def _there_is(rest: Tokens) -> Iterator[Claim]:
    if rest[0].word in {"nothing", "something"}:
        return
    if (things := before(f"{STATE}|open", rest)) and not rest[-1].is_literal:
        yield from said_of(things, rest[len(things) :])
        return
    for things, _, place in splits(THERE, rest)[-1:]:
        if things and not rest[len(things)].is_literal and (not place or after("in|on", place)):
            rest = things + place
    if things := after("no", rest):
        yield from map(negated, presence(implied("a") + things))
    else:
        yield from presence(rest)


def _fragment(tokens: Tokens) -> Iterator[Claim]:
    """The readings of "Wrap checked", "Save dialog open", or a quotation by itself."""
    if subject := before(f"(?:not )?(?:{STATE}|{THERE})", tokens):
        rest = tokens[len(subject) :]
        state = after("not", rest)
        yield from (negated(claim, bool(state)) for claim in said_of(subject, state or rest))
    elif len(tokens) == 1 and tokens[0].shape in {Shape.QUOTED, Shape.SELECTOR}:
        yield from presence(tokens)


def _state_after(verb: str) -> str:
    if "disappear" in verb:
        return "gone"
    return "closed" if "closed" in verb else "open" if "open" in verb else "shown"


def _verbs(pattern: str, tokens: Tokens) -> list[tuple[Tokens, str, Tokens]]:
    """The cuts at a verb. "List", "display" and "report" are nouns as well."""

    def is_the_verb(subject: Tokens, rest: Tokens) -> bool:
        word = tokens[len(subject)]
        if word.is_literal or subject[-1].word in ARTICLES | {"that", "which"}:
            return False
        if is_all("is|are|has|have|not|never|been", rest[:1]):
            return False
        is_plural = subject[-1].word.endswith("s") or not subject[-1].word
        return word.word not in _NOUNS_TOO or (is_plural and after(_HAVE, rest) is None)

    return [cut for cut in _longest(halves(pattern, tokens)) if is_the_verb(cut[0], cut[2])]


def _longest(cuts: list[tuple[Tokens, str, Tokens]]) -> list[tuple[Tokens, str, Tokens]]:
    """The cuts, less those within another's verb: "does not show" is not cut before "show"."""
    by_end = {len(rest): (subject, verb, rest) for subject, verb, rest in reversed(cuts)}
    return sorted(by_end.values(), key=lambda cut: len(cut[0]))[:_MOST_CUTS]


def _has_a_verb(tokens: Tokens) -> bool:
    appears = (lead for lead, _, _ in splits(_APPEAR, tokens))
    return bool(_verbs(f"{_BE}|{_HAVE}", tokens)) or any(
        lead and not tokens[len(lead)].is_literal for lead in appears
    )


def _is_negated(verb: str) -> bool:
    return bool(re.search(r"\b(?:not|no longer|never)\b", verb))


def _expecting_failure(claim: Claim) -> Claim:
    if isinstance(claim, Not | InView):
        return replace(claim, claim=_expecting_failure(claim.claim))
    if isinstance(claim, HasValue | ShowsText):
        return replace(claim, value=replace(claim.value, expects_failure=True))
    return claim
