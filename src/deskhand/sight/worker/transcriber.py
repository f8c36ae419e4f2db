"""Gives each phrase its text and its doubts, or none if it is no writing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from deskhand.sight.request import BULLET
from deskhand.sight.worker import glyphs
from deskhand.sight.worker.ink import Ink
from deskhand.sight.worker.phrases import SMALLEST_LINE, SPECK, TALLEST_LINE, Phrase
from deskhand.sight.worker.recogniser import Reading, Recogniser
from deskhand.sight.worker.surfaces import Pixels, part
from deskhand.tree.lookalikes import UNREAD_DIGIT

_LONGEST_PIECE = 36
"""The model is given no more than this many times a line's height at once."""
_FAINTEST = 28
_LEGIBLE = 0.6
_MOST_REMEMBERED = 4000
# The model may drop a dot from a row of them, and some letters look alike in both cases.
_SLIPPED = re.compile(r"^\.$|(?<!\.)\.\.(?![./])|[a-z]{2}[COSUVWXZ]\W*$|^[A-Z][COSUVWXZ][a-z]{2}")


class _Transcript(NamedTuple):
    contrast: int
    bullets: int = 0
    readings: tuple[Reading, ...] = ()


class Transcriber:
    """Turns phrases into text, and remembers each, since most of a window stays as it was."""

    def __init__(self) -> None:
        self.recogniser = Recogniser()
        self._known: dict[object, _Transcript] = {}

    def transcribe(self, phrases: Sequence[Phrase], ink: Ink) -> None:
        if len(self._known) > _MOST_REMEMBERED:
            self._known.clear()
        keys = [
            (ink.fingerprint(phrase.box), len(phrase.blots), _is_in_field(phrase))
            for phrase in phrases
        ]
        pairs = zip(keys, phrases, strict=True)
        new = {key: _prepared(phrase, ink) for key, phrase in pairs if key not in self._known}
        readings = iter(self.recogniser.read([one for _, inks in new.values() for one in inks]))
        for key, (found, inks) in new.items():
            self._known[key] = found._replace(readings=tuple(next(readings) for _ in inks))
        for key, phrase in zip(keys, phrases, strict=True):
            phrase.contrast, bullets, read = self._known[key]
            if bullets > 1 or (bullets and _may_be_a_value(phrase)):
                phrase.text = BULLET * bullets
            elif read:
                _take(phrase, read)
            elif phrase.contrast >= _FAINTEST and _is_a_mark_in_a_field(phrase):
                phrase.text, phrase.doubts = UNREAD_DIGIT, (UNREAD_DIGIT,)


def _is_in_field(phrase: Phrase) -> bool:
    return phrase.holder.is_box and phrase.holder.box.height < TALLEST_LINE


def _prepared(phrase: Phrase, ink: Ink) -> tuple[_Transcript, list[Pixels]]:
    """What is plain to see of a phrase, and the pieces of its ink that the model is to read."""
    box = phrase.box
    own = np.zeros((box.height, box.width), np.uint8)
    for blot in phrase.blots:
        part(own, blot.moved(-box.x, -box.y))[:] = 1
    strength = ink.strength(box) * own
    found = _Transcript(contrast := int(strength.max()))
    if contrast < _FAINTEST:
        return found, []
    if _is_in_field(phrase) and box.height <= 14:
        found = found._replace(bullets=glyphs.bullets(strength))
    is_solid = box.width > 4 and float(np.mean(strength > contrast * 0.8)) > 0.75
    if found.bullets > 1 or is_solid or box.height <= SPECK or box.area < 9:
        return found, []
    return found, _pieces(glyphs.without_underline(normalised(strength)))


def _take(phrase: Phrase, readings: Sequence[Reading]) -> None:
    text = " ".join(reading.text for reading in readings if reading.text)
    is_word_shaped = phrase.box.width >= phrase.box.height * 2
    is_legible = min(reading.p for reading in readings) >= _LEGIBLE
    # The model takes many an icon for a character of Chinese.
    is_worded = any(
        c.isalnum() and (c.isascii() or len(text) > 1) for c in text.replace(UNREAD_DIGIT, "0")
    )
    is_sign = text.isascii() and readings[0].p >= 0.9
    is_scrawl = len(text) < 3 and readings[0].p < 0.8 and not _may_be_a_value(phrase)
    is_rule = phrase.box.width <= 3 and phrase.box.height >= 20
    is_ring = text in {"O", "o", "Q"} and min(phrase.box[2:]) >= 14
    if ((is_worded and (is_legible or is_word_shaped)) or is_sign) and not (
        is_scrawl or is_ring or is_rule
    ):
        phrase.text = text
        phrase.doubts = (
            *(word for reading in readings for word in reading.doubts),
            *_cut_words(phrase),
            *filter(_SLIPPED.search, text.split()),
        )
        phrase.pitch = readings[0].pitch


def _may_be_a_value(phrase: Phrase) -> bool:
    """Whether it is where a field's text begins, so that to leave it out would empty the field."""
    return (
        phrase.holder.is_box and phrase.box.x - phrase.holder.box.x < 12 and phrase.box.height < 16
    )


def _is_a_mark_in_a_field(phrase: Phrase) -> bool:
    """Whether it may be a dash, a point or the like, which is all that a field holds."""
    box, field = phrase.box, phrase.holder.box
    is_inside = box.x > field.x and box.y > field.y + 1 and box.width <= field.height
    is_small = box.height < field.height / 2 and box.area > 1
    return is_inside and is_small and _is_in_field(phrase) and _may_be_a_value(phrase)


def _cut_words(phrase: Phrase) -> list[str]:
    """The words that reach an edge of what they are drawn on, and may go on beyond it."""
    box, holder, words = phrase.box, phrase.holder.box, phrase.text.split()
    if phrase.holder.is_snug and max(phrase.holder.colour) - min(phrase.holder.colour) > 60:
        # A highlight is just as large as its text.
        return []
    if box.bottom >= holder.bottom or box.y <= holder.y:
        if box.height < SMALLEST_LINE - 1 or phrase.holder.box.height > TALLEST_LINE:
            return words
    return words[-1:] if box.right >= holder.right else []


def normalised(strength: Pixels) -> Pixels:
    return cv2.convertScaleAbs(strength, alpha=255 / max(int(strength.max()), 1))


def _pieces(ink: Pixels) -> list[Pixels]:
    """A long line, cut at its widest gaps."""
    longest = max(len(ink), SMALLEST_LINE) * _LONGEST_PIECE
    drawn = np.flatnonzero(ink.max(axis=0) > 60)
    gaps = np.diff(drawn) * ((drawn[1:] > longest / 2) & (drawn[1:] < longest))
    if ink.shape[1] <= longest * 1.2 or not len(gaps) or gaps.max() <= len(ink) * 0.3:
        return [ink]
    at = int(gaps.argmax())
    return [ink[:, : drawn[at] + 1].copy(), *_pieces(ink[:, drawn[at + 1] :].copy())]
