"""Groups blots of ink into phrases, and phrases into lines."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from deskhand.sight.request import BULLET
from deskhand.sight.worker import glyphs
from deskhand.sight.worker.surfaces import Surface
from deskhand.tree.geometry import Rect

SPECK, SMALLEST_LINE, TALLEST_LINE = 4, 11, 64
_BAND = 16
_WORD_GAP = 0.9
"""The widest gap in a phrase, as a share of its height."""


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
    column: int = 0
    """Which of its holder's titled columns it begins in. No phrase goes on into the next."""

    @property
    def holder(self) -> Surface:
        return self.on.whole or self.on

    @property
    def place(self) -> tuple[Surface, int]:
        return self.holder, self.column

    def words_at(self, x: int) -> tuple[str, ...]:
        """The words that are about there."""
        place = (x - self.box.x) / self.box.width * len(self.text)
        words = re.finditer(r"\S+", self.text)
        return tuple(word[0] for word in words if word.start() - 1 <= place <= word.end() + 1)

    @property
    def is_bullets(self) -> bool:
        return bool(self.text) and not self.text.strip(BULLET)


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


def joined_up(blots: Iterable[Phrase]) -> list[Phrase]:
    """The lines. Dots, dashes and commas join last, since they could belong to two."""
    blots = list(blots)
    lines = _join([blot for blot in blots if blot.box.height > SPECK], [])
    specks = sorted((b for b in blots if b.box.height <= SPECK), key=lambda b: b.box.x)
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
        is_near &= above <= max(SMALLEST_LINE - box.height, 0) + 2 + box.height // 4 * (not across)
        return across / 4 + above + below if is_near and line.place == speck.place else np.inf

    line = min(bands.get(speck.box.centre.y // _BAND, []), key=cost, default=None)
    if not line or cost(line) == np.inf:
        return False
    line.box = line.box.union(speck.box)
    line.blots.append(speck.box)
    return True


def _reach(height: float) -> float:
    return max(height, SMALLEST_LINE) * _WORD_GAP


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
    if new.box.x - line.box.right > TALLEST_LINE or abs(new.box.y - line.box.y) > max(
        line.box.height, new.box.height
    ):
        return False
    last = max((blot for blot in line.blots[-4:]), key=lambda blot: blot.height)
    low, high = sorted((last.height, new.box.height))
    is_point = max(new.box[2:]) <= 8 and line.box.y <= new.box.y < line.box.bottom
    if line.place != new.place or (high > max(low * 2.4, 20) and not is_point):
        return False
    is_level = is_point or last.level_with(new.box) or line.box.overlap(new.box) == new.box
    # An icon is higher than the text beside it, and must not widen the reach.
    reach = _reach(min(max(line.box.height, new.box.height), low * 1.5))
    return is_level and new.box.x - line.box.right <= reach


def typed_together(phrases: list[Phrase]) -> list[Phrase]:
    """The phrases, joined where one space parts them in a font whose spaces are wide."""
    joined: list[Phrase] = []
    for line in lines_of(phrases):
        width = max(line, key=lambda phrase: len(phrase.text) * bool(phrase.pitch)).pitch
        for last, new in zip([None, *line], line, strict=False):
            old = joined[-1] if last else new
            is_next = last and new.box.x - old.box.right < width * 1.75 and old.place == new.place
            if is_next and max(len(old.text), len(new.text)) > 8 and _has_pitch((old, new), width):
                old.box, old.text = old.box.union(new.box), f"{old.text} {new.text}"
                old.blots, old.doubts = old.blots + new.blots, old.doubts + new.doubts
            else:
                joined.append(new)
    return joined


def _has_pitch(phrases: Iterable[Phrase], width: float) -> bool:
    return all(abs(p.box.width + 2 - len(p.text) * width) <= width * 0.8 for p in phrases)
