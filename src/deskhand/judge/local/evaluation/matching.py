"""Scores how well a name fits an element. Every word that matters must be accounted for."""

from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from deskhand.judge.local.evaluation import records, scores
from deskhand.judge.local.evaluation.entries import Entry, Label
from deskhand.judge.local.evaluation.matches import Lenience, Match
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.evaluation.texts import Text, content_bits, has_words, runs
from deskhand.judge.local.lexicon import (
    ALLUSIONS,
    BOUNDING,
    DECISIVE,
    DESTROYING,
    FINAL,
    KNOWN,
    OBJECTS,
    PADDING,
    QUALIFYING,
    REVERSING,
    SHOWING,
    SWITCHING_ON,
    SYNONYMS,
    VAGUE,
)
from deskhand.judge.local.nouns import NOUN_WORDS, NOUNS, THINGS, Sort
from deskhand.judge.local.tokens import Shape, tokenise
from deskhand.judge.local.words import NUMBERS, fold, stem, words_of
from deskhand.judge.queries import Form, Named
from deskhand.tree.roles import CONTROLS, FIELDS, TOGGLES, Role

_VAGUE = frozenset(map(stem, VAGUE))
_THINGS = frozenset(map(stem, NOUN_WORDS))
_APPS_WORDS = KNOWN | THINGS | _THINGS
_MAY_BE_DATA = TOGGLES | {Role.LINK, Role.TAB, Sort.POPUP_ENTRY, Sort.OPTION}
_MANY_OBJECTS = FINAL | {"close", "new"}
_PROSE = {Role.STATIC_TEXT, Role.HEADING, Role.ALERT, Role.STATUS, Role.DIALOG, Role.WINDOW}
_INDIRECT = {Source.VALUE, Source.HINT, Source.PICTURE, Source.NAME_PART}
_MOST_QUOTED_WORDS = 60


class Cover(NamedTuple):
    """The words that a name and a text share."""

    asked: int
    """The bits of the name's words that were found."""
    found: int
    """The bits of the text's words that they were found as."""
    quality: float
    """The worth of the weakest way in which one was met."""


def is_typo(typed: str, meant: str) -> bool:
    """One slip, or two in a long word. Short words differ by one letter too often to be sure."""
    if len(typed) < 4 or len(meant) < 4 or stem(typed) in KNOWN:
        return False
    distance = OSA.distance(typed, meant)
    if sorted(typed) == sorted(meant):
        return distance == 1
    if typed[0] != meant[0] or typed[:-2] == meant:
        return False
    if distance == 1:
        return len(typed) >= 6 or (len(meant) >= 5 and len(typed) != len(meant))
    return distance == 2 and len(typed) >= 8 and typed[:3] == meant[:3]


class Name:
    """The words of a name, with every form in which a label could hold them.

    For a claim it is `strict`: no spelling is corrected, and a quotation keeps its letter case.
    """

    def __init__(self, named: Named, screen: Screen, *, strict: bool = False) -> None:
        tokens = tokenise(named.name, opens=named.opens)
        pairs = [
            (word, token)
            for token in tokens
            for word in (
                (token.word,)
                if token.shape is Shape.WORD
                else words_of(token.content)[:_MOST_QUOTED_WORDS]
            )
        ]
        self.words = tuple(word for word, _ in pairs)
        self.content = content_bits(self.words)
        # One word with a capital is a name, though it opens the target: "Trash" is not Delete.
        is_name = named.opens and len(tokens) == 1 and not named.noun
        self.is_literal = is_name or any(token.is_literal for token in tokens)
        self.noun = NOUNS.get(named.noun) if named.form is not Form.NOUN_IN_NAME else None
        self._screen, self._named, self._strict = screen, named, strict
        self._quotations = [token.content for token in tokens if token.is_quoted]
        self._codes = [fold(token.text) for token in tokens if token.shape is Shape.CODE]
        self.opens = named.opens
        self.is_capital_target = not strict and named.name[:1].isupper()
        self._has_direction = "to" in self.words[1:-1]
        self.is_purpose = named.form is Form.PURPOSE
        self._literal = _bits(token.is_literal for _, token in pairs) | is_name
        self._decisive = _bits(word in DECISIVE for word in self.words) & self.content
        spare = _VAGUE | _THINGS if self.is_purpose else _VAGUE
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
        self._lookalikes: set[str] = set()
        """The stems that a typo may be of, and that may as well be names: Ireland, for Iceland."""
        self._forms = self._all_forms(_bits(token.shape is not Shape.WORD for _, token in pairs))

    def candidates(self) -> list[Entry]:
        return self._screen.mentioning({key for key, bits, _ in self._forms if bits & self.content})

    def cover(self, text: Text) -> Cover:
        asked = found = 0
        quality = scores.BY_STEM
        for key, bits, worth in self._forms:
            if (met := text.keys.get(key)) and not self._turns_round(bits, text):
                if bits & self.content & ~asked:
                    quality = worth
                elif worth < scores.BY_STEM and bits.bit_count() == 1 and not met & found:
                    continue
                asked |= bits
                found |= met
        return Cover(asked, found, quality)

    def share_in(self, texts: Iterable[Text]) -> float:
        """How much of the name the texts hold between them, with no spelling corrected."""
        asked = 0
        for cover in map(self.cover, texts):
            asked |= cover.asked if cover.quality != scores.BY_TYPO else 0
        return (asked & self.content).bit_count() / max(self.content.bit_count(), 1)

    def left_over(self, text: Text, cover: Cover) -> list[str]:
        """The text's words that were not asked for. The noun answers for itself: "Primary menu"."""
        bits = text.content & ~cover.found
        said = self.noun.word.split() if self.noun and cover.found else ()
        return (
            [w for n, w in enumerate(text.words) if bits >> n & 1 and w not in said] if bits else []
        )

    def is_switched_by(self, text: Text) -> bool:
        """Whether a setting of that name turns the thing on. "Pause updates" may do anything."""
        found = self.cover(text).found
        lead = text.words[: (found & -found).bit_length() - 1] if found else ()
        # "Keep microphone muted" ends in what becomes of it.
        is_turned = any(word.endswith("ed") for word in text.words[found.bit_length() :][:1])
        return SWITCHING_ON.union(PADDING, SHOWING).issuperset(lead) and not is_turned

    def match(self, entry: Entry) -> Match:
        covers = [(label, self.cover(label.text)) for label in entry.labels]
        by_label = [self._by_label(entry, label, cover) for label, cover in covers]
        best = max(by_label, key=lambda match: match.score, default=Match(entry, 0))
        if best.score < scores.PART_OF_NAME:
            best = max(best, self._loose(entry, covers), key=lambda match: match.score)
        own = [m for m in by_label if m.label and m.label.source in {Source.NAME, Source.CAPTION}]
        # What its name forbids, its tooltip does not allow.
        if any(m.is_barred for m in own) and all(m.is_barred or m.lenience for m in own):
            best = best._replace(is_barred=True)
        if not best.label:
            return best
        if not all(self._has_code(entry, code) for code in self._codes):
            return best._replace(score=min(best.score, scores.LIKENESS))
        is_stretched = records.is_record(entry, best.label) and not records.allows(
            best, self._named, self.words, is_literal=self.is_literal
        )
        is_data = entry.sorts & _MAY_BE_DATA and self._lookalikes & best.label.text.keys.keys()
        is_corrected = Lenience.TYPO in best.lenience and (self._strict or bool(is_data))
        is_barred = best.is_barred or is_stretched or is_corrected
        return best._replace(is_barred=is_barred, is_literal=self.is_literal)

    def match_by_surroundings(self, entry: Entry) -> Match:
        """The match of "the shipping dropdown", for one in a section of that name."""
        is_in_row = not self.content & ~self._spelt_in_row(entry)
        is_there = (
            is_in_row or self.share_in(self._screen.context(entry)) == 1
        ) and not self._codes
        # With a capital, the words are a name, and an element that has another is not meant.
        around = {word for text in self._screen.context(entry) for word in text.words}
        is_reworded = not is_in_row and around.isdisjoint(self.words)
        is_misnamed = self.is_literal and (entry.node.name or is_reworded)
        score = scores.BY_SURROUNDINGS if is_there and not is_misnamed else 0
        return Match(entry, score, Lenience.INDIRECT)

    def _by_label(self, entry: Entry, label: Label, cover: Cover) -> Match:
        text, weight = label.text, scores.LABEL[label.source]
        indirect = Lenience.INDIRECT if label.source in _INDIRECT else Lenience.NONE
        if text.words == self.words:
            return Match(entry, weight, indirect, label, not self._keeps_quotations(label))
        if self.content & ~cover.asked:
            return Match(entry, 0)
        lenience = indirect | _lenience_of(cover)
        if _is_reversed(self.words, text.words):
            return Match(entry, scores.LIKENESS, lenience, label, is_barred=True)
        if left := self.left_over(text, cover):
            score, is_barred = self._partial(entry, label, cover, left)
            return Match(entry, score * weight, lenience | Lenience.PART, label, is_barred)
        if [w for w in text.words if not self.noun or w not in self.noun.word] != list(self.words):
            lenience |= Lenience.OTHER_WORDS
        score = scores.WHOLE_NAME * weight * cover.quality
        return Match(entry, score, lenience, label, not self._keeps_quotations(label))

    def _spells(self, label: Label, cover: Cover) -> bool:
        """Whether the name has all of a record's text, word for word."""
        return cover.quality == scores.BY_STEM and set(label.text.words) <= set(self.words)

    def _spelt_in_row(self, entry: Entry) -> int:
        """The bits of the words that spell out whole texts of the element's row."""
        bits = 0
        for label in entry.row.labels if entry.row and entry.row is not entry else ():
            cover = self.cover(label.text)
            bits |= cover.asked if self._spells(label, cover) else 0
        return bits

    def _keeps_quotations(self, label: Label) -> bool:
        """Whether the label has each quotation as it was written."""
        shown = label.raw if self._strict else fold(label.raw)
        quotations = (q if self._strict else fold(q) for q in self._quotations)
        return all(has_words(shown, quotation.rstrip(".…: ")) for quotation in quotations)

    def _has_code(self, entry: Entry, code: str) -> bool:
        return any(has_words(fold(label.raw), code) for label in entry.labels)

    def _turns_round(self, bits: int, text: Text) -> bool:
        """What is "to be replaced" is "Text to replace", and the opposite of "Replacing text"."""
        if bits != self._passive:
            return False
        return "to" not in text.words and self.words[bits.bit_length() - 1] not in text.words

    def _all_forms(self, verbatim: int) -> list[tuple[str, int, float]]:
        forms = []
        for key, bits in runs(self.words):
            forms.append((key, bits, scores.BY_STEM))
            if not bits & verbatim:
                forms += [(same, bits, scores.BY_SYNONYM) for same in SYNONYMS.get(key, ())]
            if not bits & self._literal or (len(key) == 1 and not bits & verbatim):
                forms += [(meant, bits, scores.BY_ALLUSION) for meant in ALLUSIONS.get(key, ())]
        for index, word in enumerate(self.words):
            is_open = len(word) > 3 and word.isalpha() and not verbatim >> index & 1
            if is_open and stem(word) not in self._screen.stems:
                near = process.extract(
                    word, self._screen.vocabulary, scorer=OSA.distance, score_cutoff=2, limit=5
                )
                typos = [other for other, _, _ in near if is_typo(word, other)]
                may_be_a_name = len(self.words) == 1 or self._literal >> index & 1
                self._lookalikes |= {
                    stem(other)
                    for other in typos
                    if may_be_a_name
                    if sorted(other) != sorted(word) and stem(other) not in _APPS_WORDS
                }
                forms += [(stem(other), 1 << index, scores.BY_TYPO) for other in typos]
        return sorted(forms, key=lambda form: -form[2])

    def _partial(
        self, entry: Entry, label: Label, cover: Cover, left: list[str]
    ) -> tuple[float, bool]:
        """The score of a part of a label, and whether the rest of it bars the element."""
        text, role = label.text, entry.node.role
        share = 1 - len(left) / text.content.bit_count()
        score = (scores.PART_OF_NAME + scores.PART_BONUS * share) * (1 + cover.quality) / 2
        title = (*self.words, *self.noun.word.split()) if self.noun else ()
        if title and text.words[: len(title)] == title:
            score = scores.TITLE_OF_NAME
        is_one_word = self.content.bit_count() == 1
        is_slight = is_one_word and share < scores.SMALL_SHARE
        if label.source is Source.TOOLTIP:
            is_passing = self.is_literal or is_slight
            score = scores.LIKENESS if is_passing else score * scores.PART_OF_TOOLTIP
        if role in _PROSE:
            score = scores.LIKENESS if is_slight and not self.noun else score
            return score, not self._keeps_quotations(label)
        decisive = DECISIVE.intersection(left)
        if text.words[-1] not in left:
            decisive -= {"as"}  # "export PDF" is "Export as PDF"
        if role in FIELDS or not (self.is_literal or is_one_word):
            decisive &= {"not", "no", "never", "all", "as"}
        decisive |= _turning_words(entry, left)
        if self._strict and (role in FIELDS or label.source in {Source.COLUMN, Source.CAPTION}):
            decisive |= BOUNDING.intersection(left)
        # C is not C++, nor 12 "12 more".
        is_signed = bool({"+", "−", "#"}.intersection(left)) and len(self.words[0]) <= 2
        is_number = all(word[:1].isdigit() for word in self.words)
        is_final = is_one_word and self.words[0] in FINAL and role not in FIELDS
        return score, bool(decisive or self._quotations) or is_final or is_signed or is_number

    def _loose(self, entry: Entry, covers: list[tuple[Label, Cover]]) -> Match:
        """No one label holds all the words, so the rest must be near it or not matter."""
        hits = [(label, cover) for label, cover in covers if cover.asked & self.content]
        hits = [hit for hit in hits if hit[0].source is not Source.CELL or self._spells(*hit)]
        if not hits:
            return Match(entry, 0)
        label, main = max(
            hits,
            key=lambda hit: (
                (hit[1].asked & self.content & ~self._spare).bit_count(),
                not self.left_over(hit[0].text, hit[1]),
                hit[1].quality,
            ),
        )
        if not self.content & ~main.asked:
            return Match(entry, 0)
        own = around = 0
        for _, cover in hits:
            own |= cover.asked
        for near in self._screen.context(entry):
            around |= self.cover(near).asked & ~self._decisive
        around |= self._spelt_in_row(entry)
        left = self.left_over(label.text, main)
        score = self._loose_score(entry, label, main, self.content & ~own & ~around, left)
        if not score:
            share = (own & self.content).bit_count() / self.content.bit_count()
            return Match(entry, scores.LIKENESS * share, Lenience.PART)
        lenience = (
            Lenience.INDIRECT | _lenience_of(main) | (Lenience.PART if left else Lenience.NONE)
        )
        quality = main.quality if main.quality == scores.BY_ALLUSION else (1 + main.quality) / 2
        score *= quality * scores.LABEL[label.source]
        return Match(entry, score, lenience, label, not self._keeps_quotations(label))

    def _loose_score(
        self, entry: Entry, label: Label, main: Cover, missing: int, left: list[str]
    ) -> float:
        is_whole = not left and (not missing or main.asked.bit_count() > 1)
        is_named = main.asked & self.content & ~self._spare or is_whole
        if not is_named or DECISIVE.intersection(left) or (self.is_literal and left):
            return 0
        is_pieced = self._has_direction and (label.source is Source.CELL or entry.header)
        if is_pieced or _turning_words(entry, left):
            return 0
        if not missing:
            return scores.PART_AND_PLACE if left else scores.NAME_AND_PLACE
        extra = missing & ~self._spare
        if not extra and (not left or self.is_purpose or self.noun or entry.sorts & FIELDS):
            return scores.PART_AND_SPARE_WORDS if left else scores.NAME_AND_SPARE_WORDS
        if left or missing & (self._decisive | self._literal) or self._has_a_number(extra):
            return 0
        if self.is_purpose:
            # The name must be the purpose's verb: Copy does not "stop a second copy".
            earlier = (main.asked & -main.asked) - 1
            return 0 if extra & earlier else scores.NAME_IN_PURPOSE
        is_own = label.source is Source.NAME and entry.node.role in CONTROLS and not self.is_literal
        is_own = is_own and main.quality > scores.BY_ALLUSION
        is_detail = is_own and self._adds_a_detail(entry, label.text, extra)
        return scores.NAME_AND_DETAIL if is_detail else 0

    def _has_a_number(self, bits: int) -> bool:
        return any(bits >> n & 1 and word[:1].isdigit() for n, word in enumerate(self.words))

    def _adds_a_detail(self, entry: Entry, name: Text, extra: int) -> bool:
        """Whether one more word keeps the meaning: "next page" is Next, "close tab" not Close."""
        if extra.bit_count() != 1:
            return False
        word = self.words[extra.bit_length() - 1]
        objects = {w for label in entry.labels for w in label.text.words} & OBJECTS
        if not word.isalpha() or (word in OBJECTS and (objects or name.words[0] in _MANY_OBJECTS)):
            return False
        is_object = stem(word) in THINGS and name.words[0] not in {"cancel", "close", "new"}
        return bool(extra & self._things) or is_object or name.content.bit_count() > 1


def _turning_words(entry: Entry, left: list[str]) -> frozenset[str]:
    """Those of a label's other words that make it another field, or the opposite setting."""
    role = entry.node.role
    if role in {Role.BUTTON, Role.LINK, Role.MENU_ITEM}:
        return DESTROYING.intersection(left, words_of(entry.node.name)[:1])
    turning = QUALIFYING if role in FIELDS else REVERSING if role in TOGGLES else frozenset()
    return turning.intersection(left)


def _lenience_of(cover: Cover) -> Lenience:
    if cover.quality == scores.BY_TYPO:
        return Lenience.TYPO
    return Lenience.OTHER_WORDS if cover.quality < scores.BY_STEM else Lenience.NONE


def _is_reversed(asked: tuple[str, ...], shown: tuple[str, ...]) -> bool:
    """Whether they are as "Left to right" and "Right to left"."""
    return "to" in asked[1:-1] and asked != shown and sorted(asked) == sorted(shown)


def _bits(flags: Iterable[bool]) -> int:
    return sum(1 << index for index, flag in enumerate(flags) if flag)
