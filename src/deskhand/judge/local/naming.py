"""Finds the elements that a plain noun phrase names: "the disabled Save button"."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deskhand.judge.base import ACCEPTED
from deskhand.judge.local.lexicon import OBJECTS
from deskhand.judge.local.matching import LIKENESS, PART, Match, Query
from deskhand.judge.local.nouns import Noun, Sort, leading_noun, noun_of, trailing_nouns
from deskhand.judge.local.screen import Entry, TreeIndex
from deskhand.judge.local.states import STATE, check_for
from deskhand.judge.local.words import ARTICLES, Tokens, after, before, spoken, without, words_of
from deskhand.tree.roles import CONTROLS, ROWS, Role

ARTICLE = "|".join(sorted(ARTICLES))
_CALLED = (
    r"(?:(?:that|which) (?:is|'s) )?"
    r"(?:named|called|label+ed|titled|entitled|captioned|marked)(?: as)?"
    r"|(?:that|which) (?:says|reads|shows|displays|contains)|saying|reading|showing|containing"
    r"|(?:with|whose) (?:the |a )?(?:name|label|title|text|caption|value|tooltip|placeholder"
    r"(?: text)?|hint)(?: is| says| of)?|with"
)
_FOR = r"(?:(?:that|which) (?:is )?)?(?:used )?(?:to|for)|that|which|where|about|(?=\w+ing )\w+"
_PLAIN = "main|big|large|small|little|visible|whole|entire|only|actual|available"
_PLAIN += "|open(?= (?:dialog|menu|window|document)s? $)|(?:page|window|app)(?= (?:head|foot))"
_QUALIFYING = {
    "toggle",
    "icon",
    "radio",
    "checkbox",
    "check box",
    "dropdown",
    "drop down",
    "switch",
}
_QUALIFYING |= {"tab", "link", "menu", "combo", "select", "spinner", "slider", "input"}
_FOLDERS = {"folder", "directory"}
_PARTIAL = 0.72
"""No match on part of a name scores this much."""
_BARE_NOUN = 0.93
_TOLERATED = 0.88


class Wording(NamedTuple):
    """One way to take a phrase apart."""

    name: Tokens
    noun: Noun | None
    is_purpose: bool = False
    """The words say what the element does, in the manner of "the button that saves my work"."""


def wordings(tokens: Tokens) -> Iterator[Wording]:
    for name, noun in trailing_nouns(tokens):
        yield Wording(name, noun)
        # The first of two nouns is the telling one: "the Bold toggle icon".
        for shorter, inner in trailing_nouns(name)[:1]:
            is_kin = not (inner.means | inner.tolerates).isdisjoint(noun.means & CONTROLS)
            if is_kin and inner.word in _QUALIFYING and not name[-1].is_literal:
                yield Wording(shorter, inner)
    if (lead := leading_noun(tokens)) and lead[1]:
        noun, rest = lead
        if called := after(_CALLED, rest):
            yield Wording(without(ARTICLE, called) if len(called) > 1 else called, noun)
            yield from (
                Wording(without(ARTICLE, n), noun)
                for n, _ in trailing_nouns(called)[:1]
                if n and not called[-1].is_literal
            )
        elif purpose := after(_FOR, rest):
            is_verb = rest[0].word.endswith("ing")
            yield Wording(rest if is_verb else without(ARTICLE, purpose), noun, is_purpose=True)
        elif not tokens[0].is_literal:
            yield Wording(rest, noun)


def fit(entry: Entry, noun: Noun) -> float:
    if not noun.means.isdisjoint(entry.sorts):
        return 1
    return 0 if noun.tolerates.isdisjoint(entry.sorts) else _TOLERATED


def best_of(matches: Iterable[Match]) -> list[Match]:
    """Each element's best match, the best first."""
    best: dict[Entry, Match] = {}
    barred = set()
    for match in matches:
        if match.score > (best[match.entry].score if match.entry in best else 0):
            best[match.entry] = match
        if match.barred:
            barred.add(match.entry)
    kept = (
        match._replace(barred=True) if entry in barred and match.score < PART else match
        for entry, match in best.items()
    )
    return sorted(kept, key=lambda match: (-match.score, match.entry.index))


class Namer:
    def __init__(self, screen: TreeIndex) -> None:
        self._screen = screen
        self._known: dict[Tokens, list[Match]] = {}

    def find(self, tokens: Tokens) -> list[Match]:
        if tokens not in self._known:
            self._known[tokens] = best_of(self._all_matches(tokens)) if tokens else []
        return self._known[tokens]

    def _all_matches(self, tokens: Tokens) -> Iterator[Match]:
        if tokens[0].word in ARTICLES and len(tokens) > 1:
            # "The A button" and "My account" begin with what looks like an article.
            if tokens[0].word != "the" or tokens[0].is_literal:
                yield from (match for match in self._as_worded(tokens) if match.exact)
            if tokens[0].is_literal and len(tokens[0].word) == 1:
                return
            yield from self.find(tokens[1:])
            return
        yield from self._as_worded(tokens)
        if not tokens[0].is_literal:
            yield from self._with_adjective(tokens)

    def _as_worded(self, tokens: Tokens) -> Iterator[Match]:
        ending = [noun for name, noun in trailing_nouns(tokens) if not tokens[-1].is_literal]
        # "The document" is the text, even where there is a Document menu.
        noun = noun_of(tokens) if tokens[0].text.islower() else None
        is_noun = noun and self._screen.having(noun.means)
        for match in self._named(Wording(tokens, None)):
            # "Hide search box" is no search box.
            suits = max((fit(match.entry, noun) for noun in ending), default=1)
            score = match.score * _prominence(match.entry)
            # Nor is "the Preferences window" the tab Window of the Preferences.
            is_the_noun = len(tokens) > 1 and match.entry.node.name.lower() == tokens[-1].word
            if match.score < _PARTIAL or (is_the_noun and not match.exact):
                score = score * suits if suits else min(score, LIKENESS)
            elif is_noun and suits < 1:
                score *= 0.95 if suits and match.exact and match.entry.sorts & CONTROLS else 0.75
            yield match._replace(score=score)
        longest = trailing_nouns(tokens)[:1]
        for wording in wordings(tokens):
            # In "the radio button", "radio" is not the name of a button.
            is_cut_short = bool(longest) and wording.name[:-1] == longest[0][0] != wording.name
            for match in self._named(wording):
                if not is_cut_short or match.score > 0.79:
                    yield self._doubting_a_capital(match, tokens, wording)

    def _doubting_a_capital(self, match: Match, tokens: Tokens, wording: Wording) -> Match:
        """In "New Folder" or "Close Tab" the last word is more likely a name than a noun."""
        is_last = wording.name == tokens[: len(wording.name)]
        if is_last and tokens[-1].text[:1].isupper():
            is_native = (
                wording.noun
                and fit(match.entry, wording.noun) == 1
                and len(wording.noun.means) <= 3
            )
            is_named = wording.name and is_native
            return match._replace(score=match.score * (0.9 if is_named else 0.5), exact=False)
        return match

    def _with_adjective(self, tokens: Tokens) -> Iterator[Match]:
        if rest := after(_PLAIN, tokens):
            yield from (match._replace(score=match.score * 0.92) for match in self.find(rest))
        rest = after(f"(?:currently )?(?:{STATE}|open(?= tab ))", tokens)
        words = tokens[: -len(rest)] if rest else ()
        if not rest and (rest := before(f"(?:that|which) (?:is|'s|are) (?:{STATE})", tokens)):
            words = tokens[len(rest) + 2 :]
        state = spoken(words).strip().removeprefix("currently ")
        if rest and (check := check_for("selected" if state == "open" else state)):
            for match in self.find(rest):
                if (finding := check(match.entry)) and finding.truth:
                    facts = (*match.facts, *finding.facts)
                    bonus = 1.08 if state == "open" else 0.98
                    yield match._replace(score=min(match.score * bonus, 1), facts=facts)

    def _of_the_kind(self, noun: Noun) -> Iterator[Match]:
        if noun.means & CONTROLS:
            yield from (Match(entry, 0.58) for entry in self._screen.having(noun.tolerates))
        for entry in self._screen.having(noun.means):
            is_aside = Sort.SIDEBAR in entry.sorts and Sort.SIDEBAR not in noun.means
            yield Match(entry, _BARE_NOUN - 0.1 * is_aside, exact=True)

    def _named(self, wording: Wording) -> Iterator[Match]:
        name, noun, is_purpose = wording
        if noun and not name:
            yield from self._of_the_kind(noun)
            return
        # One word with a capital is a name, though it begins the target: "Trash" is not Delete.
        is_name = not noun and len(name) == 1 and name[0].text[:1].isupper()
        query = Query(name, self._screen, is_purpose=is_purpose, is_name=is_name)
        if not query.words:
            return
        best = 0.0
        for entry in query.candidates():
            suits = fit(entry, noun) if noun else 1
            if noun and suits < 1 and noun.word in OBJECTS - {"tab"} and not query.is_literal:
                suits = 0  # "New folder" is not a folder called New, nor the button New.
            match = query.match(entry, noun)
            if noun and noun.word in _FOLDERS and match.score < _PARTIAL and _is_a_file(entry):
                continue  # "The Python folder" is not the file whose type is "Python script".
            score = match.score * suits if suits else min(match.score, 1) * LIKENESS * 0.75
            if 0 < suits < 1 and score > ACCEPTED and match.score < _PARTIAL:
                score = max(score - 0.04, ACCEPTED + 0.01)
            best = max(best, score)
            yield match._replace(score=score, exact=match.exact and suits > 0)
        if noun and best < ACCEPTED:
            yield from map(query.match_by_surroundings, self._screen.having(noun.means))


def _is_a_file(row: Entry) -> bool:
    """Whether the row has a type, and that is not a folder's."""
    return any(
        cell.header.node.name.lower() in {"type", "kind"}
        and _FOLDERS.isdisjoint(words_of(cell.node.name))
        for cell in row.children
        if cell.header and cell.node.name
    )


def _prominence(entry: Entry) -> float:
    """Where no noun says otherwise, a name means the control rather than a caption or a title."""
    role = entry.node.role
    if role in CONTROLS or role in ROWS or role is Role.TABLE_CELL:
        return 1
    return 0.8 if role in {Role.APPLICATION, Role.WINDOW, Role.WEB_AREA} else 0.9
