"""Takes a claim apart into a subject and what is said of it, and gives the verdict."""

import functools
import operator
import re
from collections.abc import Iterator

from deskhand.judge.base import Verdict
from deskhand.judge.facts import holds
from deskhand.judge.local.finding import Finder
from deskhand.judge.local.idioms import Idioms
from deskhand.judge.local.predicates import Predicates
from deskhand.judge.local.presence import Quantity, quantity_of
from deskhand.judge.local.states import STATE, THERE, Conclusion, check_for
from deskhand.judge.local.words import (
    ARTICLES,
    Token,
    Tokens,
    after,
    before,
    splits,
    spoken,
    tokenise,
    without,
    words_of,
)

YES, UNSURE, NO = 0.97, 0.5, 0.03
_LONGEST_CLAIM = 2000
_MOST_WORDS = 48
_MOST_CUTS = 4
_PREAMBLE = "(?:check|verify|ensure|confirm|assert|expect|make sure) that|make sure"
_ADVERBS = {"currently", "now", "still", "already", "also"}
_NOT = "(?: not| no longer| never)?"
_BE = (
    f"(?:(?:should|must|will){_NOT} be|(?:has|have){_NOT} been|is|are|was|were|remains?|stays?)"
    + _NOT
)
_DOES = f"(?:(?:does|do|did|should|must){_NOT} |no longer )?"
_HAVE = _DOES + (
    "(?:has|have|contains?|includes?|holds?|lists?|offers?|shows?|displays?|says?|reads?|reports?"
    "|mentions?|costs?|warns? (?:about|that)|equals?|(?:starts?|begins?|ends?) with)"
)
_APPEAR = (
    _DOES
    + "(?:(?:has |have )?(?:dis)?appear(?:s|ed)?|exists?|shows? up|comes?|sits?|opened|closed)"
)
_ON_SCREEN = "(?:anywhere |somewhere )?(?:on|in) (?:the )?(?:screen|page|window|app)|anywhere"


def verdict(finder: Finder, claim: str) -> Verdict:
    claim = re.sub(r"(?<![\s.])[.!?]$", "", claim.strip())
    tokens = tokenise(claim) if len(claim) <= _LONGEST_CLAIM else ()
    finding = Sentence(finder, claim).judged(tokens) if 0 < len(tokens) <= _MOST_WORDS else None
    if finding is None:
        return Verdict(UNSURE, "the claim's words were not matched to anything on the screen")
    if finding.truth is None:
        return Verdict(UNSURE, finding.reason)
    if not finding.truth:
        return Verdict(NO, finding.reason)
    facts = tuple({(f.subject.key, *f[1:4]): f for f in finding.facts}.values())
    # A pass that could not be checked again later is not given.
    if not facts or not all(holds(fact, finder.screen.tree) for fact in facts):
        return Verdict(UNSURE, f"{finding.reason}, as far as the tree shows")
    return Verdict(YES, finding.reason, facts)


class Sentence:
    def __init__(self, finder: Finder, claim: str) -> None:
        self._finder = finder
        self._claim = claim
        self._predicates = Predicates(finder, claim)
        self._census = self._predicates.census
        self._idioms = Idioms(finder)

    def judged(self, tokens: Tokens) -> Conclusion | None:
        tokens = after(_PREAMBLE, tokens) or tokens
        tokens = tuple(t for t in tokens if t.word not in _ADVERBS or t.is_literal)
        for subject, _, rest in splits("are (?:both|all)", tokens)[:1]:
            tokens = (*subject, tokens[len(subject)], *rest)
        return self._conjunction(tokens) or self._clause(tokens)

    def _conjunction(self, tokens: Tokens) -> Conclusion | None:
        for first, _, second in splits("and|but", tokens)[:_MOST_CUTS]:
            if _has_a_verb(first) and _has_a_verb(second) and (one := self._clause(first)):
                unknown = Conclusion(None, "the second half of the claim was not understood")
                return _both(one, self._clause(second) or unknown)
        for subject, verb, rest in splits(_BE, tokens)[:1]:
            said = tokens[len(subject) :]
            for first, _, second in splits("and|but", rest)[:1]:
                if first and before(f"(?:not )?(?:{STATE}|{THERE})", second) == ():
                    lead = tokens[: len(subject) + 1]
                    return _both(
                        self._clause(tokens[: -len(second) - 1]), self._clause(lead + second)
                    )
            if names := after("neither", subject):
                findings = (self._clause(name + said) for name in self._listed(names, "nor"))
                return functools.reduce(_both, (f and f.negated() for f in findings))
            if verb.startswith("are") and splits("and", subject) and not self._finder.one(subject):
                parts = self._listed(without("both", subject), "and")
                return functools.reduce(_both, (self._clause(part + said) for part in parts))
        return None

    def _listed(self, tokens: Tokens, conjunction: str) -> list[Tokens]:
        """The parts of "Cut, Copy and Paste"."""
        parts: list[Tokens] = [()]
        for token in tokens:
            parts[-1] += () if token.word == conjunction else (token,)
            if token.word == conjunction or self._claim[token.stop : token.stop + 1] == ",":
                parts.append(())
        return [part for part in parts if part] or [()]

    def _clause(self, tokens: Tokens) -> Conclusion | None:
        doubt = None
        for finding in self._findings(tokens):
            if finding and finding.truth is not None:
                return finding
            doubt = doubt or finding
        return doubt

    def _findings(self, tokens: Tokens) -> Iterator[Conclusion | None]:
        if not tokens:
            return
        yield self._existential(tokens)
        if rest := after("(?:the )?(?:keyboard )?(?:focus|cursor) is (?:in|on)", tokens):
            yield self._predicates.in_state(rest, _words("focused"))
        for subject, verb, rest in splits(_BE, tokens)[:_MOST_CUTS]:
            if (
                subject
                and rest
                and rest[0].word not in {"not", "never"}
                and subject[0].word != "there"
            ):
                yield _with(self._said_of(subject, rest), verb)
        for subject, verb, rest in _longest(splits(_HAVE, tokens)):
            if subject and rest and _is_the_verb(subject, tokens[len(subject)], rest):
                yield _with(self._had_by(subject, _bare(verb), rest), verb)
        for subject, verb, rest in _longest(splits(_APPEAR, tokens)):
            state = "gone" if "disappear" in verb or "closed" in verb else "shown"
            if subject and not tokens[len(subject)].is_literal:
                yield _with(self._said_of(subject, _words(state) + rest), verb)
        yield from self._idioms.findings(tokens)
        if not _has_a_verb(tokens):
            yield self._fragment(tokens)

    def _existential(self, tokens: Tokens) -> Conclusion | None:
        rest = after(f"there (?:{_BE}|'s)|(?:i|you|we) (?:can )?see", tokens)
        if not rest or rest[0].word in {"nothing", "something"}:
            return None
        verb = spoken(tokens[: -len(rest)])
        rest = before(_ON_SCREEN, rest) or rest
        if (things := before(STATE, rest)) and not rest[-1].is_literal:
            return _with(self._said_of(things, rest[len(things) :]), verb)
        for things, _, place in splits(THERE, rest)[-1:]:
            if (
                things
                and not rest[len(things)].is_literal
                and (not place or place[0].word in {"in", "on"})
            ):
                rest = things + place
        things = after("no", rest)
        finding = self._census.exists(things or rest)
        return _with(finding and finding.negated(bool(things)), verb)

    def _said_of(self, subject: Tokens, rest: Tokens) -> Conclusion | None:
        rest = before(_ON_SCREEN, rest) or rest
        if spoken(subject) == "nothing ":
            subject = _words("no item")
        check = check_for(spoken(rest).strip())
        best = self._finder.find(subject)[:1]
        is_name = any(
            m.exact and words_of(m.entry.node.name)[:1] == (subject[0].word,) for m in best
        )
        if check and not is_name:
            if things := after("no|none of(?: the)?", subject):
                return self._census.counted(Quantity(0, operator.eq, things), None, check)
            if things := after("(?:all|every|each|both)(?: of)?(?: the)?", subject):
                members = self._census.members(things, None)
                return self._census.counted(
                    Quantity(len(members), operator.eq, things), None, check
                )
            if things := after("a|an|some|any", subject):
                if len(self._census.members(things, None)) > 1:
                    return self._census.counted(Quantity(1, operator.ge, things), None, check)
            if quantity := quantity_of(subject):
                return self._census.counted(quantity, None, check)
        if not is_name and (things := after("no", subject)):
            finding = (
                self._predicates.being(things, rest)
                if after(THERE, rest) is not None or rest[0].word == "in"
                else None
            )
            return finding and finding.negated()
        text = after('(?:the )?(?:text|words?|phrase|string)(?= ")', subject)
        return self._predicates.being(text or subject, rest)

    def _had_by(self, subject: Tokens, verb: str, rest: Tokens) -> Conclusion | None:
        if before("nothing", rest) == ():
            return self._predicates.in_state(subject, _words("empty"))
        things = None if rest[0].is_literal else after("no", rest)
        rest = things or rest
        rest = (before("open|in it|listed", rest) if not rest[-1].is_literal else None) or rest
        finding = self._predicates.having(subject, verb, rest)
        return finding and finding.negated(bool(things))

    def _fragment(self, tokens: Tokens) -> Conclusion | None:
        """ "Wrap checked", "Save dialog open", or a quotation by itself."""
        if subject := before(f"(?:not )?(?:{STATE}|{THERE})", tokens):
            rest = tokens[len(subject) :]
            state = after("not", rest)
            finding = self._said_of(subject, state or rest)
            return finding and finding.negated(bool(state))
        return self._census.exists(tokens) if len(tokens) == 1 and tokens[0].is_quoted else None


def _words(text: str) -> Tokens:
    """Words that the claim implies. They point at no part of its text."""
    return tuple(Token(word, word, 0, 0) for word in text.split())


def _longest(cuts: list[tuple[Tokens, str, Tokens]]) -> list[tuple[Tokens, str, Tokens]]:
    """ "Does not show" is one verb, and must not be cut again before "show"."""
    by_end = {len(rest): (subject, verb, rest) for subject, verb, rest in reversed(cuts)}
    return sorted(by_end.values(), key=lambda cut: len(cut[0]))[:_MOST_CUTS]


def _is_the_verb(subject: Tokens, word: Token, rest: Tokens) -> bool:
    """ "List", "display" and "report" are nouns as well."""
    if (
        word.is_literal
        or subject[-1].word in ARTICLES
        or after("is|are|has|have", rest) is not None
    ):
        return False
    is_plural = subject[-1].word.endswith("s") or subject[-1].is_quoted
    return word.word not in {"list", "display", "report", "show", "offer", "read"} or (
        is_plural and after(_HAVE, rest) is None
    )


def _has_a_verb(tokens: Tokens) -> bool:
    cuts = splits(f"{_BE}|{_HAVE}|{_APPEAR}", tokens)
    return any(subject and not tokens[len(subject)].is_literal for subject, _, _ in cuts)


def _bare(verb: str) -> str:
    return re.sub(" (?:with|about|that)$", "", verb).split()[-1]


def _with(finding: Conclusion | None, verb: str) -> Conclusion | None:
    """The finding, turned round if the verb is negated."""
    return finding and finding.negated(bool(re.search(r"\b(?:not|no longer|never)\b", verb)))


def _both(one: Conclusion | None, other: Conclusion | None) -> Conclusion | None:
    if not (one and other):
        return None
    for truth in (False, None):
        if failed := next((f for f in (one, other) if f.truth is truth), None):
            return failed
    return Conclusion(True, f"{one.reason}; {other.reason}", one.facts + other.facts)
