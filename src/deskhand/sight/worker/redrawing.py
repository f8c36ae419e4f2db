"""Proves a word's digits by finding the font in which the app has drawn them.

Among digits the recogniser takes an O for a 0 and an l for a 1, and one font's O is another's 0.
Only the app's own font can tell them apart.
"""

import functools
import itertools
import time
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from deskhand.sight.worker import fitting, fonts
from deskhand.sight.worker.fitting import Fit
from deskhand.sight.worker.fonts import Font, Style
from deskhand.sight.worker.surfaces import Pixels

_EXACT, _CLOSE = 0.012, 0.02
"""The errors under which no better font is sought, and under which a font is the app's."""
_LARGE, _LONGEST_SOUGHT = 18, 24
_SAME, _TIE = 0.002, 0.0005
"""The error under which a lone digit tells its font, and the least by which two errors differ."""
_RIVALS = {"0": "O", "1": "l"}
_GAMMAS = (0.8, 1, 0.62)
_MOST_FONTS, _MOST_REFINED, _MOST_KNOWN, _MOST_WORDS = 10, 3, 24, 30
# A font that is not installed would be sought for every number.
_MOST_WIDE_FAILURES, _MOST_FAILURES, _FAILURE_SECONDS = 4, 16, 60


class _Way(NamedTuple):
    style: Style
    gamma: float


class _Found(NamedTuple):
    fit: Fit
    way: _Way


class Redrawer:
    """The finder of a word's font. It remembers those that it has found, since an app uses few."""

    def __init__(self) -> None:
        self._known: list[_Way] = []
        self._in_use: set[Font] = set()
        self._words: deque[tuple[str, Pixels]] = deque(maxlen=_MOST_WORDS)
        self._failures: deque[tuple[int, float]] = deque(maxlen=200)
        """The heights of the words for which a search has found nothing better, and when."""

    def fit(self, word: str, ink: Pixels) -> Fit | None:
        """How a word fits its ink in the font in which it is drawn. None if that is not found."""
        search = _Search(word, ink)
        best = search.best(self._known)
        failures = self._recent_failures(len(ink))
        if (not best or best.fit.error > _EXACT) and failures < _MOST_FAILURES:
            is_wide = len(word) <= _LONGEST_SOUGHT and failures < _MOST_WIDE_FAILURES
            found = search.among(None if is_wide else {way.style.font for way in self._known})
            needed = min(best.fit.error * 0.8 if best else 1, _CLOSE)
            if not (found and found.fit.error <= needed):
                self._failures.append((len(ink), time.monotonic()))
            best = min(filter(None, (best, found)), default=None)
        if not best or best.fit.error > self._largest_error(word, best.way):
            return None
        if len(word) == 1 and self._may_be_a_letter(word, ink, best):
            return best.fit._replace(leads=(0,))
        self._known = list(dict.fromkeys((best.way, *self._known)))[:_MOST_KNOWN]
        if "0" in word and not self._is_in_use(word, best):
            return None
        return search.against_rivals(best)

    def note_word(self, word: str, ink: Pixels) -> None:
        """Keep a word of letters, which may show later that a font is in use."""
        if ink.size:
            self._words.append((word, ink))

    def _is_in_use(self, word: str, best: _Found) -> bool:
        """Whether more than a 0 speaks for a font. A typewriter font's O may be the same pixels."""
        font = best.way.style.font
        if font not in self._in_use:
            is_exact = best.fit.error < _SAME and len(set(filter(str.isalnum, word)) - {"0"}) > 1
            if is_exact or fonts.is_fixed_pitch(font) or self._has_a_word_in(best.way):
                self._in_use.add(font)
        return font in self._in_use

    def _has_a_word_in(self, way: _Way) -> bool:
        """Whether a word that was read lately is in a font, at whatever size."""
        for text, ink in reversed(self._words):
            search = _Search(text, ink)
            sizes = search.likely([way.style.font], way.style.hinting)
            found = search.best(_Way(style, way.gamma) for style in (way.style, *sizes))
            if found and found.fit.error < _CLOSE:
                return True
        return False

    def _may_be_a_letter(self, digit: str, ink: Pixels, best: _Found) -> bool:
        """Whether a lone digit fits no better than a letter does. It has no baseline to go by."""
        for letter in fitting.LOOKALIKES.get(digit, "") if digit.isdigit() else "":
            search = _Search(letter, ink)
            found = search.best(self._known) if best.way in self._known else search.among(None)
            if found and _is_as_good(found.fit, best.fit) and min(found.fit.leads) > 0:
                return True
        return False

    def _largest_error(self, word: str, way: _Way) -> float:
        """The fewer its characters, the more closely a word may chance to fit another font."""
        shapes = len(set(filter(str.isalnum, word)))
        if shapes > 2:
            return _CLOSE
        return _EXACT if shapes == 2 or way in self._known else _SAME

    def _recent_failures(self, height: int) -> int:
        since = time.monotonic() - _FAILURE_SECONDS
        return sum(h == height and at > since for h, at in self._failures)


class _Search:
    """The search for the way in which one word was drawn."""

    def __init__(self, word: str, ink: Pixels) -> None:
        self._word, self._ink = word, ink
        self._plane = functools.cache(functools.partial(fitting.plane_of, ink))

    def best(self, ways: Iterable[_Way]) -> _Found | None:
        return min(self._fits(ways), default=None)

    def against_rivals(self, best: _Found) -> Fit:
        """A fit, with no more lead than any font leaves that fits about as well with a letter."""
        style, gamma = best.way
        rivals = {rival for digit in set(self._word) for rival in _rivals(style, digit)}
        fits = (fitting.fit(self._word, self._plane(gamma), rival) for rival in rivals)
        near = [fit.leads for fit in fits if fit and _is_as_good(fit, best.fit)]
        return best.fit._replace(leads=tuple(map(min, zip(best.fit.leads, *near, strict=True))))

    def among(self, some: set[Font] | None) -> _Found | None:
        """The best way in some fonts, or in all that are installed."""

        def kind(*, are_bitmaps: bool) -> list[Font]:
            every = fonts.installed(are_bitmaps=are_bitmaps)
            return [font for font in every if some is None or font in some]

        outlines = kind(are_bitmaps=False)
        if fitting.is_unsmoothed(self._ink):
            bitmaps = (Style(font, 0, fonts.UNSMOOTHED) for font in kind(are_bitmaps=True))
            styles = itertools.chain(bitmaps, self.likely(outlines, fonts.UNSMOOTHED))
            return self.best(_Way(style, 1) for style in styles)
        likely = self.likely(outlines, fonts.HINTINGS[0])
        rough = sorted(self._fits(_Way(style, _GAMMAS[0]) for style in likely))
        return self.best(
            _Way(Style(style.font, style.size + more, hinting), gamma)
            for _, (style, _) in rough[:_MOST_REFINED]
            for more, hinting, gamma in itertools.product(
                (0, 1 / 3, -1 / 3), fonts.HINTINGS, _GAMMAS
            )
        )

    def likely(self, outlines: list[Font], hinting: int) -> Iterator[Style]:
        """The fonts that look most like the ink, each at the whole sizes that it may have."""
        sketches = ((fitting.sketched(self._word, self._ink, font), font) for font in outlines)
        for (_, size), font in sorted((s, font) for s, font in sketches if s)[:_MOST_FONTS]:
            near = (0, -1, 1, -2, 2) if size > _LARGE else (0, -1, 1)
            yield from (Style(font, round(size + 0.3) + more, hinting) for more in near)

    def _fits(self, ways: Iterable[_Way]) -> Iterator[_Found]:
        """Each way that fits at all, up to the first that leaves nothing to be bettered."""
        for way in ways:
            if fit := fitting.fit(self._word, self._plane(way.gamma), way.style):
                yield _Found(fit, way)
                if fit.error < _TIE:
                    return


def _is_as_good(rival: Fit, best: Fit) -> bool:
    return rival.error < 2 * best.error + _TIE


@functools.lru_cache(maxsize=_MOST_KNOWN * 4)
def _rivals(style: Style, digit: str) -> list[Style]:
    """The styles in which a letter is drawn much as a digit is in this one.

    The O of DejaVu Sans Mono is the 0 of DejaVu Sans, and their other digits are alike too.
    """
    letter, glyph = _RIVALS.get(digit), fonts.glyph(style, digit)
    if not (letter and glyph):
        return []
    ink = fitting.trimmed(glyph.pixels)
    if style.size:
        others = [font for font in fonts.installed(are_bitmaps=False) if font != style.font]
        styles = list(_Search(letter, ink).likely(others, style.hinting))
    else:
        styles = [style._replace(font=font) for font in fonts.installed(are_bitmaps=True)]
    plane = fitting.plane_of(ink, 1)
    fits = ((fitting.fit(letter, plane, other), other) for other in styles)
    return [other for fit, other in fits if fit and fit.error < 2 * _CLOSE and fit.leads[0] > 0]
