"""Reads one line of ink with RapidOCR's recognition model, and says which words it doubts."""

import functools
import itertools
import re
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from deskhand.sight.worker.fitting import is_unsmoothed, trimmed
from deskhand.sight.worker.fonts import FAINTEST
from deskhand.sight.worker.models import THREADS, load_model
from deskhand.sight.worker.redrawing import Redrawer
from deskhand.sight.worker.surfaces import Pixels
from deskhand.tree.lookalikes import UNREAD_DIGIT

_MODEL = "PP-OCRv6_rec_small.onnx"
_HEIGHT, _FRAME = 48, 8
"""The model takes lines of this height, and names a character or none for each frame's width."""
_LEAST_LINE, _TOO_SMALL = 11, 7
_SURE, _SURE_DIGIT, _NEEDS_NO_SECOND_LOOK = 0.75, 0.85, 0.97
_MOST_SHAPES, _MOST_OF_A_SHAPE = 1500, 48
_MOST_GUESSES = 300
_SAME_INK, _SAME_PIXELS = 70, 0.003
_X_HIGH, _ALIKE_IN_CASE = frozenset("aemnr"), frozenset("copsuvwxz")
# In most fonts these are drawn almost alike, and the model chooses by what is more usual.
_LOOKALIKES = re.compile(
    r"[\d$€£][OolI](?:\d|\b)|\b[OolI]\d|[a-z][01][a-z]|[A-Z]\d*0\d*[A-Z]|[A-Z]0|^[Oo]$"
)
# Letters that are all like digits may be digits, as "OB" may be 0B.
_MAY_BE_A_NUMBER = re.compile(
    r"\d|(?<![A-Za-z])(?=[SBZGgbqz]*[OolI])[OolISBZGgbqz]{2,}(?![A-Za-z])"
)
# In a bitmap font, a pixel or two tell a colon from a semicolon, or a stop from a comma.
_NUMBER_OR_STOP = re.compile(rf"{_MAY_BE_A_NUMBER.pattern}|[A-Za-z][.,:;]")
_TELLS_ITS_FONT = re.compile(r"^[A-Za-z]{3,10}[.:]?$")
_WORD = re.compile(r"[!-\u024f\u2013\u20ac\u2212]+")
_MINOR_IN_NUMBERS, _MINOR_IN_WORDS = (
    re.compile(r"[.:\u2026]+$"),
    re.compile(r"[.,:;\u2026]|f[il]"),
)


class Character(NamedTuple):
    text: str
    p: float
    x: float
    """The character's distance from the left of its line's ink, roughly."""
    is_unproven: bool = False
    """Whether it may be one that looks like it: its font was not found, or fits that better."""


class Reading(NamedTuple):
    text: str
    p: float
    """The mean probability of its characters."""
    doubts: tuple[str, ...]
    pitch: float
    """The width of a character, if all have the same. Otherwise 0."""


class Recogniser:
    """The model, with what it has read. Ink is an image that is 0 where nothing is drawn."""

    def __init__(self) -> None:
        # Several lines at once, on a thread each, take less time than one line on all threads.
        self._model = load_model(_MODEL, threads=1)
        known = self._model.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet = ["", *known, " "]
        self._redrawer = Redrawer()
        self._guess = functools.lru_cache(_MOST_GUESSES)(self._guess_anew)
        self._threads = ThreadPoolExecutor(THREADS)
        self._read: OrderedDict[tuple[int, ...], list[tuple[Pixels, Reading]]] = OrderedDict()

    def read(self, inks: Sequence[Pixels], *, has_words: bool = True) -> list[Reading]:
        """What each says. Ink that was read before, on any background, says the same again.

        A doubted 0 is read again if the inks may have words, since those can tell of its font.
        """
        known = [self._recall(ink) for ink in inks]
        if has_words:
            known = [None if r and "0" in r.doubts else r for r in known]
        new = {
            (ink.shape, ink.tobytes()): ink
            for ink, reading in zip(inks, known, strict=True)
            if not reading
        }
        # The words of every line may tell of the font of a number in any.
        lines = list(zip(self._threads.map(self._line, new.values()), new.values(), strict=True))
        for found, ink in lines:
            for word, _, own in itertools.islice(_words(found, ink, _TELLS_ITS_FONT), 1):
                self._redrawer.note_word(word, own)
        read = {key: self._reading(*line) for key, line in zip(new, lines, strict=True)}
        for key, ink in new.items():
            alike = self._read.setdefault(ink.shape, [])
            alike[:] = [(ink, read[key]), *alike[:_MOST_OF_A_SHAPE]]
        while len(self._read) > _MOST_SHAPES:
            self._read.popitem(last=False)
        return [r or read[ink.shape, ink.tobytes()] for ink, r in zip(inks, known, strict=True)]

    def guess(self, inks: Sequence[Pixels]) -> list[str]:
        """What the model makes of each, with no check. Each has its own margin."""
        return list(self._threads.map(lambda ink: self._guess(ink.tobytes(), ink.shape), inks))

    def _guess_anew(self, ink: bytes, shape: tuple[int, ...]) -> str:
        found = self._characters(np.frombuffer(ink, np.uint8).reshape(shape), 0, 1.0)
        return "".join(character.text for character in found).strip()

    def _recall(self, ink: Pixels) -> Reading | None:
        for other, reading in self._read.get(ink.shape, ()):
            if cv2.norm(ink, other, cv2.NORM_INF) < _SAME_INK:
                self._read.move_to_end(ink.shape)
                return reading
        return None

    def _line(self, ink: Pixels) -> list[Character]:
        found = self._characters(ink, 0.25, 1.0)
        is_unsure = any(c.p < _NEEDS_NO_SECOND_LOOK for c in _drawn(found))
        is_short = _count(found) < len(_marks_in(ink))
        return self._looked_at_again(found, ink) if is_unsure or is_short else found

    def _reading(self, found: list[Character], ink: Pixels) -> Reading:
        marks = _marks_in(ink)
        pitch, cells = _grid(found, ink)
        if len(marks) == len(_drawn(found)) or (cells and _count(found) >= len(marks)):
            pieces = [
                ink[:, mark] for mark in (marks if len(marks) == len(_drawn(found)) else cells)
            ]
            found = _with_cases_measured(found, pieces)
        elif _count(found) < len(marks) and _drawn(found):
            found = _with_gap_doubted(found, marks)
        # That a digit may be a letter makes it no less a character.
        means = [_mean(found), _mean(found := self._with_lookalikes_doubted(found, ink))]
        is_unsure = (c.text.isdigit() and c.p < _SURE_DIGIT for c in found)
        text = "".join(
            UNREAD_DIGIT if no else c.text for c, no in zip(found, is_unsure, strict=True)
        )
        # A sign or a point that the model has passed over makes another number.
        may_lack_one = _count(found) < len(marks) or len(ink) <= _TOO_SMALL
        doubts = tuple(
            word[0]
            for word in re.finditer(r"\S+", text)
            if _is_doubtful(word[0], found[word.start() : word.end()], may_lack_one=may_lack_one)
        )
        return Reading(text.strip(), max(means), doubts, pitch)

    def _with_lookalikes_doubted(self, found: list[Character], ink: Pixels) -> list[Character]:
        """The characters, with no trust in one that its font does not tell from a lookalike."""
        found = list(found)
        wanted = _NUMBER_OR_STOP if is_unsmoothed(ink) else _MAY_BE_A_NUMBER
        for word, start, own_ink in list(_words(found, ink, wanted)):
            fit = self._redrawer.fit(word, own_ink) if own_ink.size else None
            for place, own in enumerate(found[start : start + len(word)]):
                is_digit = own.text.isdigit()
                if not fit:
                    own = own._replace(is_unproven=own.text.isalnum())
                elif not own.text.isalnum():
                    own = own._replace(is_unproven=fit.leads[place] < 0)
                elif not (fit.proves(place) if is_digit else fit.leads[place] >= 0):
                    own = own._replace(p=min(own.p, _SURE - 0.01))
                elif is_digit and fit.error < _SAME_PIXELS:
                    own = own._replace(p=1)
                found[start + place] = own
        return found

    def _looked_at_again(self, first: list[Character], ink: Pixels) -> list[Character]:
        """The reading at two scales. Where those differ in letters alone, a third decides."""
        looks = [first, self._characters(ink, 0.15, 1.25)]
        texts = ["".join(c.text for c in look) for look in looks]
        if texts[0] != texts[1] and re.findall(r"\d\W*|-", texts[0]) == re.findall(
            r"\d\W*|-", texts[1]
        ):
            third = self._characters(ink, 0.4, 1.3)
            text = "".join(c.text for c in third)
            looks[1 - texts.index(text) if text in texts else 1] = third
        return _agreed(*looks)

    def _characters(self, ink: Pixels, margin: float, stretch: float) -> list[Character]:
        height, width = ink.shape
        line = max(height, _LEAST_LINE)
        pad, spare = round(line * margin), line - height
        side = line // 2
        framed = np.pad(ink, ((pad + spare - spare // 3, pad + spare // 3), (side, side)))
        scale = _HEIGHT / len(framed) * stretch
        size = (max(round(framed.shape[1] * scale / _FRAME), 4) * _FRAME, _HEIGHT)
        grey = (
            1 - cv2.resize(framed, size, interpolation=cv2.INTER_CUBIC).astype(np.float32) / 127.5
        )
        (frames,) = self._model.run(None, {"x": np.repeat(grey[None, None], 3, axis=1)})[0]
        best, found, last = frames.argmax(axis=1), [], 0
        for number, index in enumerate(best):
            x, p = (
                (number + 0.5) / len(best) * (width + 2 * side) - side,
                float(frames[number, index]),
            )
            if index and index != last:
                found.append(Character(self._alphabet[index], p, x))
            elif index:
                found[-1] = found[-1]._replace(p=max(found[-1].p, p))
            last = index
        return _spaced(found, ink)


def _words(
    found: Sequence[Character], ink: Pixels, wanted: re.Pattern[str]
) -> Iterator[tuple[str, int, Pixels]]:
    """Each word of some kind, with the place at which it starts and its own ink."""
    for word in _WORD.finditer("".join(c.text[0] for c in found)):
        if wanted.search(word[0]):
            left, right = (_cut_before(found, place, ink) for place in word.span())
            own = ink[:, left:right]
            yield word[0], word.start(), trimmed(own) if (own > FAINTEST).any() else own[:0]


def _cut_before(found: Sequence[Character], place: int, ink: Pixels) -> int:
    """The column that parts the characters before a place from the others: the widest gap's."""
    before, after = _drawn(found[:place]), _drawn(found[place:])
    if not (before and after):
        return ink.shape[1] if before else 0
    start, stop = max(int(before[-1].x), 0), int(after[0].x) + 1
    weights = cv2.blur(ink.sum(axis=0, dtype=np.float32)[None], (3, 1))[0, start:stop]
    lightest = np.flatnonzero(weights == weights.min()) if len(weights) else [0]
    return start + int(lightest[len(lightest) // 2])


def _grid(found: Sequence[Character], ink: Pixels) -> tuple[float, list[slice]]:
    """A grid with a character in each cell and no ink on its lines: its pitch and full cells."""
    if len(found) < 4:
        return 0, []
    weights = ink.sum(axis=0, dtype=np.float32)
    # The first and the last character leave a part of their cells empty.
    for left, right in sorted(itertools.product(range(4), repeat=2), key=sum):
        pitch = (len(weights) + left + right) / len(found)
        lines = np.arange(1, len(found)) * pitch - left
        on = np.minimum(
            *(weights[(lines + d).astype(int).clip(0, len(weights) - 1)] for d in (-0.5, 0.4))
        )
        slips = [(c.x + left) / pitch - n - 0.5 for n, c in enumerate(found) if c.text != " "]
        if on.mean() < weights.mean() * 0.1 and np.ptp(slips) < 0.8:
            edges = [0, *(round(line) for line in lines), len(weights)]
            cells = [slice(*pair) for pair in itertools.pairwise(edges)]
            full = [cell for cell, c in zip(cells, found, strict=True) if c.text != " "]
            return pitch, full if all(weights[cell].any() for cell in full) else []
    return 0, []


def _count(characters: Sequence[Character]) -> int:
    """How many marks that stand apart the characters can be drawn as."""
    parts = {" ": 0, '"': 2, "\u201c": 2, "\u201d": 2, "%": 3, "\u2026": 3}
    return sum(parts.get(c.text, 1 if c.text.isascii() else 3) for c in characters)


def _mean(characters: Sequence[Character]) -> float:
    return float(np.mean([c.p for c in _drawn(characters)] or [0]))


def _drawn(characters: Sequence[Character]) -> list[Character]:
    return [character for character in characters if character.text != " "]


def _marks_in(ink: Pixels) -> list[slice]:
    """The columns of each mark that has clear ones around it. A text has as many characters."""
    edges = np.flatnonzero(np.diff(ink.max(axis=0) > 40, prepend=False, append=False))
    return [slice(*pair) for pair in edges.reshape(-1, 2).tolist()]


def _is_doubtful(word: str, characters: Sequence[Character], *, may_lack_one: bool) -> bool:
    has_digits = any(map(str.isdigit, word))
    if UNREAD_DIGIT in word or _LOOKALIKES.search(word) or (has_digits and may_lack_one):
        return True
    if any(character.is_unproven for character in characters):
        return True
    # Among letters a stop matters little, and a ligature is never sure.
    minor = _MINOR_IN_NUMBERS if has_digits else _MINOR_IN_WORDS
    passed_over = {place for found in minor.finditer(word) for place in range(*found.span())}
    return any(c.p < _SURE for place, c in enumerate(characters) if place not in passed_over)


def _with_cases_measured(found: list[Character], marks: Sequence[Pixels]) -> list[Character]:
    """The characters, with each letter that has one shape in both cases set by its height."""
    tops = {
        c: int((mark.max(axis=1) > 80).argmax())
        for c, mark in zip(_drawn(found), marks, strict=True)
    }
    small = [top for character, top in tops.items() if character.text in _X_HIGH]
    if not small:
        return found

    def measured(letter: Character) -> Character:
        if letter.text.lower() not in _ALIKE_IN_CASE or (rise := min(small) - tops[letter]) == 1:
            return letter
        return letter._replace(text=letter.text.upper() if rise > 1 else letter.text.lower())

    return list(map(measured, found))


def _with_gap_doubted(found: list[Character], marks: Sequence[slice]) -> list[Character]:
    """The characters, with no trust in the one beside the mark that was passed over."""
    drawn = _drawn(found)
    middles = [(mark.start + mark.stop) / 2 for mark in marks]
    lost = max(middles, key=lambda x: min(abs(x - character.x) for character in drawn))
    beside = min(drawn, key=lambda character: abs(character.x - lost))
    return [c._replace(p=min(c.p, _SURE - 0.01)) if c is beside else c for c in found]


def _agreed(one: list[Character], other: list[Character]) -> list[Character]:
    """The better of two readings, in which only what both say is sure."""

    def merit(found: list[Character]) -> tuple[int, float]:
        # The model drops a character far more often than it makes one up.
        drawn = _drawn(found)
        return sum(c.p > 0.5 for c in drawn), min((c.p for c in drawn), default=0)

    worse, better = sorted((one, other), key=merit)
    for edit in Levenshtein.editops(*([c.text for c in found] for found in (better, worse))):
        rival = worse[edit.dest_pos] if edit.tag != "delete" else Character("", 0.3, 0)
        if better and rival.text != " ":
            own = better[place := min(edit.src_pos, len(better) - 1)]
            better[place] = own._replace(p=own.p * (1 - rival.p / 2.5))
    return better


def _spaced(found: list[Character], ink: Pixels) -> list[Character]:
    """The characters with one space at each wide gap. The model drops some, and doubles others."""
    drawn = np.flatnonzero(ink.max(axis=0) > 60)
    gaps = np.diff(drawn) - 1
    wide = max(len(ink), _LEAST_LINE) * 0.62
    for at in np.flatnonzero(gaps >= wide):
        middle = drawn[at] + 1 + gaps[at] / 2
        place = sum(c.x < middle for c in found)
        found.insert(place, Character(" ", 1, middle))
    kept = [c for n, c in enumerate(found) if c.text != " " or (n and found[n - 1].text != " ")]
    return kept[:-1] if kept and kept[-1].text == " " else kept
