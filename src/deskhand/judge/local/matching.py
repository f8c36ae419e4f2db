"""Scores how well some words name an element. Every word that matters must be accounted for."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from deskhand.judge.base import Fact
from deskhand.judge.local.lexicon import ALLUSIONS, DECISIVE, FINAL, KNOWN, OBJECTS, SYNONYMS, VAGUE
from deskhand.judge.local.nouns import NOUN_WORDS, Noun
from deskhand.judge.local.screen import CAPTION, EXACT, TOOLTIP, Entry, TreeIndex
from deskhand.judge.local.texts import Text, content_bits, runs
from deskhand.judge.local.words import NUMBERS, Tokens, stem, words_of
from deskhand.tree.roles import FIELDS, Role

# What a word is worth when it is met by its stem, by a synonym or a typo, and by an allusion.
_STEM, _SYNONYM, _ALLUSION = 1.0, 0.89, 0.8
# The scores of a name that is all there in other words, of part of a name, and of mere likeness.
WHOLE, PART, LIKENESS = 0.91, 0.68, 0.4
_BY_SURROUNDINGS = 0.55
_VAGUE = frozenset(map(stem, VAGUE))
_THINGS = frozenset(map(stem, NOUN_WORDS))
_MANY_OBJECTS = FINAL | {"close", "new"}
_DATA = {Role.TABLE_ROW, Role.TABLE_CELL}
_PROSE = {Role.STATIC_TEXT, Role.HEADING, Role.ALERT, Role.STATUS, Role.DIALOG, Role.WINDOW}


class Match(NamedTuple):
    entry: Entry
    score: float
    exact: bool = False
    barred: bool = False
    """It is a rival to other matches, but may not be picked: "Save As", for "Save"."""
    nearest: bool = False
    """It was chosen for its position, so the others of its kind are no longer in the running."""
    facts: tuple[Fact, ...] = ()
    """The states that the words asked of it."""


class Cover(NamedTuple):
    asked: int
    """The bits of the query's words that were found."""
    found: int
    """The bits of the text's words that they were found as."""
    quality: float


def is_typo(typed: str, meant: str) -> bool:
    """One slip, or two in a long word. Short words differ by one letter too often to be sure."""
    if len(typed) < 4 or len(meant) < 4 or stem(typed) in KNOWN:
        return False
    distance = OSA.distance(typed, meant)
    if sorted(typed) == sorted(meant):
        return distance == 1
    if typed[0] != meant[0]:
        return False
    if distance == 1:
        return len(typed) >= 6 or (len(meant) >= 5 and len(typed) != len(meant))
    return distance == 2 and len(typed) >= 8 and typed[:3] == meant[:3]


class Query:
    """The words of a name, with every form in which a label could hold them."""

    def __init__(
        self, tokens: Tokens, screen: TreeIndex, *, is_purpose: bool = False, is_name: bool = False
    ) -> None:
        pairs = [
            (word, token)
            for token in tokens
            for word in (words_of(token.text)[:60] if token.is_quoted else (token.word,))
        ]
        self.words = tuple(word for word, _ in pairs)
        self.content = content_bits(self.words)
        self.is_literal = is_name or any(token.is_literal for token in tokens)
        self._screen = screen
        self._is_purpose = is_purpose
        self._literal = _bits(token.is_literal for _, token in pairs) | is_name
        self._decisive = _bits(word in DECISIVE for word in self.words) & self.content
        spare = _VAGUE | _THINGS if is_purpose else _VAGUE
        self._spare = _bits(stem(word) in spare for word in self.words) & ~self._literal
        if self.words[:1] == ("number",) and (
            self.words[-1].isdigit() or self.words[-1] in NUMBERS
        ):
            self._spare |= 1
        self._things = _bits(stem(word) in _THINGS for word in self.words) & ~self._literal
        self._passive = _bits(
            self.words[index - 1 : index] == ("be",) and word.endswith("ed")
            for index, word in enumerate(self.words)
        )
        self._forms = self._all_forms(_bits(token.is_quoted for _, token in pairs))

    def candidates(self) -> list[Entry]:
        return self._screen.mentioning({key for key, bits, _ in self._forms if bits & self.content})

    def cover(self, text: Text) -> Cover:
        asked = found = 0
        quality = 1.0
        for key, bits, worth in self._forms:
            if (met := text.keys.get(key)) and not self._turns_round(bits, text):
                if bits & self.content & ~asked:
                    quality = worth
                elif worth < _STEM and bits.bit_count() == 1:
                    continue
                asked |= bits
                found |= met
        return Cover(asked, found, quality)

    def share_in(self, texts: Iterable[Text]) -> float:
        """How much of the query the texts hold between them."""
        asked = 0
        for text in texts:
            asked |= self.cover(text).asked
        return (asked & self.content).bit_count() / max(self.content.bit_count(), 1)

    def match(self, entry: Entry, noun: Noun | None) -> Match:
        best = Match(entry, 0)
        barred = False
        covers = [(label, self.cover(label.text)) for label in entry.labels]
        for (text, weight), cover in covers:
            if text.words == self.words:
                match = Match(entry, weight, exact=weight >= EXACT)
            elif self._quotes(text):
                match = Match(entry, WHOLE * weight)
            elif self.content & ~cover.asked:
                continue
            elif _is_reversed(self.words, text.words):
                match, barred = Match(entry, LIKENESS), True
            elif not (left := _left_over(text, cover, noun)):
                match = Match(entry, WHOLE * weight * cover.quality)
            else:
                match = self._partial(entry, text, weight, cover, left, noun)
                barred |= match.barred and weight == 1
            best = match if match.score > best.score else best
        if best.score < PART:
            loose = self._loose(entry, [(text, w, cover) for (text, w), cover in covers], noun)
            best = loose if loose.score > best.score else best
        is_named = barred and any(
            label.weight in {1, CAPTION} and not _left_over(label.text, cover, noun)
            for label, cover in covers
        )
        return best._replace(barred=True, exact=False) if barred and not is_named else best

    def match_by_surroundings(self, entry: Entry) -> Match:
        """ "The toolbar button", or "the shipping dropdown" for one in a section of that name."""
        is_there = self.share_in(self._screen.context(entry)) == 1
        # With a capital, the words are a name, and an element that has another is not meant.
        is_misnamed = self.is_literal and entry.node.name
        return Match(entry, _BY_SURROUNDINGS if is_there and not is_misnamed else 0)

    def _quotes(self, text: Text) -> bool:
        """Whether a phrase is there word for word, after words that add nothing."""
        start = len(self.words) - len(text.words)
        is_ending = len(text.words) > 2 and start > 0 and self.words[start:] == text.words
        return is_ending and not self.content & ~self._spare & ((1 << start) - 1)

    def _turns_round(self, bits: int, text: Text) -> bool:
        """What is "to be replaced" is "Text to replace", and the opposite of "Replacing text"."""
        if bits != self._passive:
            return False
        return "to" not in text.words and self.words[bits.bit_length() - 1] not in text.words

    def _all_forms(self, quoted: int) -> list[tuple[str, int, float]]:
        forms = []
        for key, bits in runs(self.words):
            forms.append((key, bits, _STEM))
            if not bits & quoted:
                forms += [(same, bits, _SYNONYM) for same in SYNONYMS.get(key, ())]
            if not bits & self._literal or len(key) == 1:
                forms += [(meant, bits, _ALLUSION) for meant in ALLUSIONS.get(key, ())]
        for index, word in enumerate(self.words):
            if len(word) > 3 and word.isalpha() and stem(word) not in self._screen.stems:
                near = process.extract(
                    word, self._screen.vocabulary, scorer=OSA.distance, score_cutoff=2, limit=5
                )
                forms += [(stem(w), 1 << index, _SYNONYM) for w, _, _ in near if is_typo(word, w)]
        return sorted(forms, key=lambda form: -form[2])

    def _partial(
        self,
        entry: Entry,
        text: Text,
        weight: float,
        cover: Cover,
        left: list[str],
        noun: Noun | None,
    ) -> Match:
        share = 1 - len(left) / text.content.bit_count()
        score = (PART + 0.04 * share) * (1 + cover.quality) / 2 * weight
        role = entry.node.role
        is_one_word = self.content.bit_count() == 1
        if weight == TOOLTIP:
            # A tooltip mentions many things that its control is not.
            is_passing = self.is_literal or (is_one_word and share < 0.25)
            score = LIKENESS if is_passing else score - 0.08
        if role in _DATA and self.is_literal and cover.quality < _STEM:
            return Match(entry, LIKENESS)  # "Docs" is not the cell "JSON document".
        if role in _PROSE:
            return Match(entry, LIKENESS if is_one_word and not noun and share < 0.3 else score)
        decisive = DECISIVE.intersection(left)
        if text.words[-1] not in left:
            decisive -= {"as"}  # "export PDF" is "Export as PDF"
        if role in FIELDS or not (self.is_literal or is_one_word):
            decisive &= {"not", "no", "never", "all", "as"}
        is_signed = (
            bool({"+", "−", "#"}.intersection(left)) and len(self.words[0]) <= 2
        )  # C and C++
        is_final = is_one_word and self.words[0] in FINAL and role not in FIELDS
        return Match(entry, score, barred=bool(decisive) or is_final or is_signed)

    def _loose(
        self, entry: Entry, covers: list[tuple[Text, float, Cover]], noun: Noun | None
    ) -> Match:
        """No one label holds all the words, so the rest must be near it or not matter."""
        hits = [hit for hit in covers if hit[2].asked & self.content]
        if not hits:
            return Match(entry, 0)
        text, weight, main = max(
            hits,
            key=lambda hit: (
                (hit[2].asked & self.content & ~self._spare).bit_count(),
                not _left_over(hit[0], hit[2], noun),
            ),
        )
        if not self.content & ~main.asked:
            return Match(entry, 0)
        own = 0
        for _, _, cover in hits:
            own |= cover.asked
        around = 0
        for near in self._screen.context(entry):
            around |= self.cover(near).asked & ~self._decisive
        missing = self.content & ~own & ~around
        left = _left_over(text, main, noun)
        likeness = Match(
            entry, LIKENESS * (own & self.content).bit_count() / self.content.bit_count()
        )
        is_whole = not left and (not missing or main.asked.bit_count() > 1)
        is_named = main.asked & self.content & ~self._spare or is_whole
        if not is_named or DECISIVE.intersection(left) or (self.is_literal and left):
            return likeness
        if not missing:
            score = 0.64 if left else 0.78
        elif not missing & ~self._spare and (
            not left or self._is_purpose or noun or entry.sorts & FIELDS
        ):
            score = 0.59 if left else 0.7
        elif self._is_purpose and not left and not missing & (self._decisive | self._literal):
            score = 0.6 - 0.02 * (missing & ~self._spare).bit_count()
        elif not left and weight == 1 and self._adds_a_detail(entry, text, missing & ~self._spare):
            score = 0.56
        else:
            return likeness
        return Match(entry, score * (1 + main.quality) / 2 * weight)

    def _adds_a_detail(self, entry: Entry, name: Text, extra: int) -> bool:
        """ "The next page button" is "Next". "The close tab button" is not the window's "Close"."""
        if extra.bit_count() > 1 or extra & (self._decisive | self._literal):
            return False
        word = self.words[extra.bit_length() - 1]
        objects = {w for label in entry.labels for w in label.text.words} & OBJECTS
        if not word.isalpha() or (word in OBJECTS and (objects or name.words[0] in _MANY_OBJECTS)):
            return False
        return bool(extra & self._things) or name.content.bit_count() > 1


def _is_reversed(asked: tuple[str, ...], shown: tuple[str, ...]) -> bool:
    """ "Left to right" and "Right to left"."""
    return "to" in asked[1:-1] and asked != shown and sorted(asked) == sorted(shown)


def _bits(flags: Iterable[bool]) -> int:
    return sum(1 << index for index, flag in enumerate(flags) if flag)


def _left_over(text: Text, cover: Cover, noun: Noun | None) -> list[str]:
    """The text's words that were not asked for. The noun answers for itself: "Primary menu"."""
    bits = text.content & ~cover.found
    if not bits:
        return []
    said = noun.word.split() if noun and cover.found else ()
    return [w for index, w in enumerate(text.words) if bits >> index & 1 and w not in said]
