"""Groups blots of ink into phrases, and parts the phrases from check boxes, arrows and icons."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import cv2
import numpy as np

from deskhand.sight.request import BULLET, UNREAD_DIGIT, Subject
from deskhand.sight.worker import glyphs
from deskhand.sight.worker.ink import Ink
from deskhand.sight.worker.recogniser import Reading, Recogniser
from deskhand.sight.worker.surfaces import Pixels, Scene, Surface, part
from deskhand.tree.geometry import Rect

_SPECK, _SMALLEST_LINE, _TALLEST_LINE = 4, 11, 64
_BAND = 16
_WORD_GAP = 0.9
"""The widest gap in a phrase, as a share of its height."""
_LONGEST_PIECE = 36
"""The model is given no more than this many times a line's height at once."""
_FAINTEST = 28
_LEGIBLE = 0.6


@dataclass(eq=False)
class Phrase:
    """Words that stand together on one line."""

    box: Rect
    on: Surface
    """The surface, or the stripe or highlight, that it is drawn on."""
    blots: list[Rect] = field(default_factory=list)
    text: str = ""
    doubts: tuple[str, ...] = ()
    contrast: int = 0
    pitch: float = 0
    """The width of a character, if all seem to have the same."""
    toggle: tuple[Rect, glyphs.Toggle] | None = None
    """The check box or radio button that it is the label of."""
    icon: Rect | None = None

    @property
    def holder(self) -> Surface:
        return self.on.whole or self.on

    def words_at(self, x: int) -> tuple[str, ...]:
        """The words that are about there."""
        place = (x - self.box.x) / self.box.width * len(self.text)
        words = re.finditer(r"\S+", self.text)
        return tuple(word[0] for word in words if word.start() - 1 <= place <= word.end() + 1)

    @property
    def is_bullets(self) -> bool:
        return bool(self.text) and not self.text.strip(BULLET)


class Writing(NamedTuple):
    """All that is drawn on a scene's surfaces."""

    phrases: list[Phrase]
    drawings: list[Phrase]
    """The blots that are no words. Some are toggles with no label."""


def writing_in(scene: Scene, ink: Ink, recogniser: Recogniser) -> Writing:
    blots = [Phrase(box, on, [box]) for box in ink.blots() if (on := scene.surface_under(box))]
    drawings = [blot for blot in blots if blot.box.height > _TALLEST_LINE]
    squares = [blot for blot in blots if _is_square(blot.box) and blot not in drawings]
    for square in squares if scene.subject is not Subject.TERMINAL else ():
        mask, rgb = part(ink.mask, square.box), part(scene.rgb, square.box)
        found = glyphs.toggle(mask, rgb, square.on.colour)
        if found and not _is_in_a_word(square.box, ink):
            square.toggle = square.box, found
            drawings.append(square)
    apart = set(drawings)
    lines = _joined(blot for blot in blots if blot not in apart)
    phrases = list(_without_icons(lines, ink, recogniser, drawings))
    _read(phrases, ink, recogniser)
    drawings += [phrase for phrase in phrases if not phrase.text]
    phrases = _typed_together([phrase for phrase in phrases if phrase.text])
    return Writing(phrases, [d for d in drawings if not _is_tied(d, phrases)])


def lines_of(phrases: Iterable[Phrase]) -> list[list[Phrase]]:
    """The phrases line by line, each line from the left."""
    lines: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.box.y + phrase.box.bottom):
        if lines and max(lines[-1], key=lambda other: other.box.height).box.level_with(phrase.box):
            lines[-1].append(phrase)
        else:
            lines.append([phrase])
    return [sorted(line, key=lambda phrase: phrase.box.x) for line in lines]


def around(phrases: Iterable[Phrase]) -> Rect:
    first, *others = (phrase.box for phrase in phrases)
    return first.union(*others)


def _is_square(box: Rect) -> bool:
    return box.height >= 9 and 0.6 <= box.width / box.height <= 1.6


def _is_in_a_word(box: Rect, ink: Ink) -> bool:
    """Whether a blot is as near to others as a letter is, which may have a toggle's shape."""
    gap = max(box.height // 4, 2)
    before, after = box._replace(x=box.x - gap, width=gap), box._replace(x=box.right, width=gap)
    is_round = not part(ink.mask, box).all()
    return bool(part(ink.mask, after).any() and gap > 3) or bool(
        is_round and part(ink.mask, before).any()
    )


def _joined(blots: Iterable[Phrase]) -> list[Phrase]:
    """The lines. Dots, dashes and commas join last, since they could belong to two."""
    blots = list(blots)
    lines = _join([blot for blot in blots if blot.box.height > _SPECK], [])
    specks = sorted((b for b in blots if b.box.height <= _SPECK), key=lambda b: b.box.x)
    bands = _by_band(lines)
    for order in (1, -1):
        specks = [speck for speck in specks[::order] if not _adopt(speck, bands)]
    return _join(lines, []) + _join([], specks)


def _by_band(phrases: Iterable[Phrase]) -> dict[int, list[Phrase]]:
    bands = defaultdict(list)
    for phrase in phrases:
        for band in range((phrase.box.y - 6) // _BAND, (phrase.box.bottom + 6) // _BAND + 1):
            bands[band].append(phrase)
    return bands


def _adopt(speck: Phrase, bands: dict[int, list[Phrase]]) -> bool:
    """Add a speck to the line that it is nearest to, if it is near enough."""

    def cost(line: Phrase) -> float:
        box, own = line.box, speck.box
        across = max(box.x - own.right, own.x - box.right, 0)
        above, below = max(box.y - own.y, 0), max(own.bottom - box.bottom, 0)
        is_near = across <= _reach(box.height) and below <= 3 + box.height // 6
        is_near &= above <= max(_SMALLEST_LINE - box.height, 0) + 2 + box.height // 4 * (not across)
        return across / 4 + above + below if is_near and line.holder is speck.holder else np.inf

    line = min(bands.get(speck.box.centre.y // _BAND, []), key=cost, default=None)
    if not line or cost(line) == np.inf:
        return False
    line.box = line.box.union(speck.box)
    line.blots.append(speck.box)
    return True


def _reach(height: float) -> float:
    return max(height, _SMALLEST_LINE) * _WORD_GAP


def _join(lines: list[Phrase], specks: list[Phrase]) -> list[Phrase]:
    joined: list[Phrase] = []
    bands: dict[int, list[Phrase]] = defaultdict(list)
    for new in sorted(lines + specks, key=lambda phrase: phrase.box.x):
        band = new.box.centre.y // _BAND
        near = (line for n in (band, band - 1, band + 1) for line in bands[n][::-1][:8])
        if old := next((line for line in near if _goes_on(line, new)), None):
            old.box = old.box.union(new.box)
            old.blots += new.blots
        else:
            joined.append(new)
            bands[band].append(new)
    return joined


def _goes_on(line: Phrase, new: Phrase) -> bool:
    last = max((blot for blot in line.blots[-4:]), key=lambda blot: blot.height)
    low, high = sorted((last.height, new.box.height))
    is_point = max(new.box[2:]) <= 8 and line.box.y <= new.box.y < line.box.bottom
    if line.holder is not new.holder or (high > max(low * 2.4, 20) and not is_point):
        return False
    is_level = is_point or last.level_with(new.box) or line.box.overlap(new.box) == new.box
    # An icon is higher than the text beside it, and must not widen the reach.
    reach = _reach(min(max(line.box.height, new.box.height), low * 1.5))
    return is_level and new.box.x - line.box.right <= reach


def _without_icons(
    lines: list[Phrase], ink: Ink, recogniser: Recogniser, drawings: list[Phrase]
) -> Iterator[Phrase]:
    """The lines, cut at each icon and arrow. Those are added to `drawings`."""
    suspects = {
        blot: line
        for line in lines
        for blot in line.blots
        if _is_square(blot) and blot.height >= 10 and _is_one_piece(part(ink.mask, blot))
        if _stands_apart(blot, line)
    }
    readings = recogniser.read([_normalised(ink.strength(blot)) for blot in suspects])
    icons = {
        blot
        for (blot, line), read in zip(suspects.items(), readings, strict=True)
        if not _is_letters(blot, line, read)
    }
    for line in lines:
        last = max(line.blots, key=lambda blot: blot.x)
        mask = part(ink.mask, last)
        is_arrow = glyphs.points_down(mask) and line.holder.box.right - last.right < 16
        is_arrow = is_arrow and last.width > last.height and _stands_apart(last, line)
        cuts = sorted(blot for blot in line.blots if blot in icons or (is_arrow and blot == last))
        drawings += (Phrase(blot, line.on, [blot]) for blot in cuts)
        pieces = defaultdict(list)
        for blot in line.blots:
            if not any(cut.x <= blot.centre.x < cut.right for cut in cuts):
                pieces[sum(cut.x < blot.x for cut in cuts)].append(blot)
        for blots in pieces.values():
            yield Phrase(blots[0].union(*blots), line.on, sorted(blots))


def _is_one_piece(mask: Pixels) -> bool:
    return bool(mask.any(axis=0).all())


def _stands_apart(blot: Rect, line: Phrase) -> bool:
    gap = max(3, blot.height // 4)
    near = blot.grown(gap, gap, 0, 0)
    return not any(o != blot and o.height > _SPECK and o.overlap(near) for o in line.blots)


def _is_letters(blot: Rect, line: Phrase, reading: Reading) -> bool:
    """Whether a blot that has an icon's shape is a short word, or a character of Chinese."""
    others = [other for other in line.blots if other != blot and other.height > _SPECK]
    rest = others[0].union(*others) if others else blot
    is_in_line = blot.y >= rest.y - 1 and blot.bottom <= rest.bottom + 1
    if reading.text.isascii() and reading.p >= 0.9:
        return is_in_line or (len(reading.text) > 1 or blot.height <= rest.height + 4)
    return is_in_line and len(others) > 0 and (reading.p >= 0.9 or blot.x > rest.x)


def _read(phrases: Sequence[Phrase], ink: Ink, recogniser: Recogniser) -> None:
    inks: list[Pixels] = []
    owners: list[Phrase] = []
    for phrase in phrases:
        own = np.zeros((phrase.box.height, phrase.box.width), np.uint8)
        for blot in phrase.blots:
            part(own, blot.moved(-phrase.box.x, -phrase.box.y))[:] = 1
        strength = ink.strength(phrase.box) * own
        phrase.contrast = int(strength.max())
        if phrase.contrast < _FAINTEST:
            continue
        is_in_field = phrase.holder.is_box and phrase.holder.box.height < _TALLEST_LINE
        if is_in_field and phrase.box.height <= 14 and (n := glyphs.bullets(strength)):
            if n > 1 or phrase.box.x - phrase.holder.box.x < 12:
                phrase.text = BULLET * n
                continue
        is_solid = phrase.box.width > 4 and float(np.mean(strength > phrase.contrast * 0.8)) > 0.75
        if phrase.box.height > _SPECK and phrase.box.area >= 9 and not is_solid:
            pieces = _pieces(glyphs.without_underline(_normalised(strength)))
            inks += pieces
            owners += [phrase] * len(pieces)
    readings = defaultdict(list)
    for phrase, reading in zip(owners, recogniser.read(inks), strict=True):
        readings[phrase].append(reading)
    for phrase, parts in readings.items():
        _take(phrase, parts)


def _take(phrase: Phrase, readings: list[Reading]) -> None:
    text = " ".join(reading.text for reading in readings if reading.text)
    is_word_shaped = phrase.box.width >= phrase.box.height * 2
    is_legible = min(reading.p for reading in readings) >= _LEGIBLE
    # The model takes many an icon for a character of Chinese.
    is_worded = any(
        c.isalnum() and (c.isascii() or len(text) > 1) for c in text.replace(UNREAD_DIGIT, "0")
    )
    is_sign = text.isascii() and readings[0].p >= 0.9
    is_scrawl = len(text) < 3 and readings[0].p < 0.8 and not _may_be_a_value(phrase)
    is_ring = text in {"O", "o", "Q"} and min(phrase.box[2:]) >= 14
    if ((is_worded and (is_legible or is_word_shaped)) or is_sign) and not (is_scrawl or is_ring):
        phrase.text = text
        phrase.doubts = (
            *(word for reading in readings for word in reading.doubts),
            *_cut_words(phrase),
        )
        phrase.pitch = readings[0].pitch


def _may_be_a_value(phrase: Phrase) -> bool:
    """Whether it is where a field's text begins, so that to leave it out would empty the field."""
    return (
        phrase.holder.is_box and phrase.box.x - phrase.holder.box.x < 12 and phrase.box.height < 16
    )


def _cut_words(phrase: Phrase) -> list[str]:
    """The words that reach an edge of what they are drawn on, and may go on beyond it."""
    box, holder, words = phrase.box, phrase.holder.box, phrase.text.split()
    if box.bottom >= holder.bottom or box.y <= holder.y:
        if box.height < _SMALLEST_LINE - 1 or phrase.holder.box.height > _TALLEST_LINE:
            return words
    return words[-1:] if box.right >= holder.right else []


def _typed_together(phrases: list[Phrase]) -> list[Phrase]:
    """The phrases, joined where one space parts them in a font whose spaces are wide."""
    joined: list[Phrase] = []
    for line in lines_of(phrases):
        width = max(line, key=lambda phrase: len(phrase.text) * bool(phrase.pitch)).pitch
        for last, new in zip([None, *line], line, strict=False):
            old = joined[-1] if last else new
            is_next = last and new.box.x - old.box.right < width * 1.75 and old.holder is new.holder
            if is_next and max(len(old.text), len(new.text)) > 8 and _has_pitch((old, new), width):
                old.box, old.text = old.box.union(new.box), f"{old.text} {new.text}"
                old.blots, old.doubts = old.blots + new.blots, old.doubts + new.doubts
            else:
                joined.append(new)
    return joined


def _has_pitch(phrases: Iterable[Phrase], width: float) -> bool:
    return all(abs(p.box.width + 2 - len(p.text) * width) <= width * 0.8 for p in phrases)


def _normalised(strength: Pixels) -> Pixels:
    return cv2.convertScaleAbs(strength, alpha=255 / max(int(strength.max()), 1))


def _pieces(ink: Pixels) -> list[Pixels]:
    """A long line, cut at its widest gaps."""
    longest = max(len(ink), _SMALLEST_LINE) * _LONGEST_PIECE
    drawn = np.flatnonzero(ink.max(axis=0) > 60)
    gaps = np.diff(drawn) * ((drawn[1:] > longest / 2) & (drawn[1:] < longest))
    if ink.shape[1] <= longest * 1.2 or not len(gaps) or gaps.max() <= len(ink) * 0.3:
        return [ink]
    at = int(gaps.argmax())
    return [ink[:, : drawn[at] + 1].copy(), *_pieces(ink[:, drawn[at + 1] :].copy())]


def _is_tied(drawing: Phrase, phrases: Sequence[Phrase]) -> bool:
    """Tie a toggle or an icon to the phrase just after it. Says whether there is one."""
    box = drawing.box
    if not (_is_square(box) and box.height <= 32):
        return False
    after = (p for p in phrases if 0 <= p.box.x - box.right <= max(box.height * 1.3, 18))
    label = next((p for p in after if p.box.level_with(box) and p.holder is drawing.holder), None)
    if label:
        label.toggle, label.icon = drawing.toggle, box
    return bool(label)
