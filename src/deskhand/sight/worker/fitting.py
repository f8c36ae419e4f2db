"""Measures how well a word, drawn in some font, lies on the ink that was read as it."""

import functools
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from deskhand.sight.worker import fonts
from deskhand.sight.worker.fonts import FAINTEST, Font, Style
from deskhand.sight.worker.surfaces import Pixels

Plane = NDArray[np.float32]

LOOKALIKES = {"0": "Oo", "1": "lI", "2": "Zz", "5": "S", "6": "bG", "8": "B", "9": "gq"}
LOOKALIKES |= {"O": "0", "o": "0", "I": "1", "l": "1", ":": ";", ";": ":", ".": ",", ",": "."}
# Qt and browsers put a glyph at any quarter of a pixel.
_SHIFTS = (0, 0.25, 0.5, 0.75)
_MARGIN, _SLACK = 6, 2
_LEAST_LEAD = 0.006
_SKETCH_SIZE = 24
_MOST_STAMPS = 1500


class Fit(NamedTuple):
    error: float
    """The largest share of any character's ink that the drawn word leaves unexplained."""
    leads: tuple[float, ...]
    """For each character, how much better it fits than any that looks like it."""

    def proves(self, place: int) -> bool:
        """Whether a character fits better than its lookalikes, by more than the error allows."""
        return self.leads[place] > _LEAST_LEAD + 1.5 * self.error


class _Stamp(NamedTuple):
    """A blurred glyph, in a row for each of its shifts."""

    rows: Plane
    energies: Plane
    height: int
    width: int
    left: int
    top: int
    advance: float


def plane_of(ink: Pixels, gamma: float) -> Plane:
    """Ink as `fit` takes it. Toolkits differ in the `gamma` with which they shade an edge."""
    return _blurred(np.pad(ink / 255, ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN + len(ink)))) ** gamma)


def fit(word: str, plane: Plane, style: Style) -> Fit | None:
    """How a word fits. None if it is plainly of another size or shape."""
    height = len(plane) - 2 * _MARGIN
    extents = [_extent(style, character) for character in word]
    if not all(extents):
        return None
    rises, drops, advances, masses = zip(*filter(None, extents), strict=True)
    spare_width = plane.shape[1] - 2 * _MARGIN - height - sum(advances)
    if abs(max(rises) + max(drops) - height) > 1 or abs(spare_width) > 0.2 * sum(advances) + 5:
        return None
    choices = [
        list(filter(None, (_stamp(style, c) for c in character + LOOKALIKES.get(character, ""))))
        for character in word
    ]
    scaled = plane * np.float32(sum(masses) / plane.sum())
    baselines = {_MARGIN + max(rises), _MARGIN + height - max(drops)}
    return min(filter(None, (_laid(choices, scaled.copy(), y) for y in baselines)), default=None)


def sketched(word: str, ink: Pixels, font: Font) -> tuple[float, float] | None:
    """A quick, rough fit: how unlike the ink the word is once it is shrunk, and to what size."""
    size = _SKETCH_SIZE
    sketch, pen = np.zeros((size * 3, size * 2 * (len(word) + 1)), np.uint8), float(size)
    for character in word:
        if not (glyph := fonts.glyph(Style(font, size, fonts.UNHINTED), character)):
            return None
        place = sketch[max(size * 2 - glyph.top, 0) :, max(round(pen) + glyph.left, 0) :]
        place = place[: len(glyph.pixels), : glyph.pixels.shape[1]]
        np.maximum(place, glyph.pixels[: len(place), : place.shape[1]], out=place)
        pen += glyph.advance
    drawn, seen = trimmed(sketch), trimmed(ink, 60)
    if not (drawn.size and seen.size):
        return None
    shrunk = cv2.resize(drawn, seen.shape[::-1], interpolation=cv2.INTER_AREA)
    if not shrunk.any():
        return None
    one, other = (_blurred(each / 255).ravel() for each in (shrunk, seen))
    unlikeness = 1 - one @ other / (np.linalg.norm(one) * np.linalg.norm(other))
    down, across = np.divide(seen.shape, drawn.shape)
    unlikeness += np.log(across / down) ** 2 + 0.1 * np.log(one.sum() / other.sum()) ** 2
    return float(unlikeness), size * float(across + down) / 2


def is_unsmoothed(ink: Pixels) -> bool:
    """Whether some ink has no shades, as that of a bitmap font has none."""
    return bool(np.mean((ink > 40) & (ink < 215)) < 0.02)


def trimmed(ink: Pixels, faintest: int = FAINTEST) -> Pixels:
    x, y, width, height = cv2.boundingRect((ink > faintest).astype(np.uint8))
    return ink[y : y + height, x : x + width]


def _laid(choices: list[list[_Stamp]], rest: Plane, baseline: int) -> Fit | None:
    """Take each glyph out of the ink, from left to right, where it takes the most."""
    whole, pen, leads, spans = rest.copy(), None, [], []
    for stamps in choices:
        tries = [_best_place(stamp, rest, pen, baseline) for stamp in stamps]
        (gain, x, shift), stamp = max(zip(tries, stamps, strict=True), key=lambda pair: pair[0])
        energy, y = float(stamp.energies[shift]), baseline - stamp.top
        if gain < energy / 2:
            return None
        leads.append((tries[0][0] - max(tries[1:], default=(-np.inf,))[0]) / energy)
        rest[y : y + stamp.height, x : x + stamp.width] -= stamp.rows[shift].reshape(
            stamp.height, -1
        )
        spans.append((x, x + stamp.width, energy))
        pen = x + _SHIFTS[shift] - stamp.left + stamp.advance
    drawn = whole - rest
    errors = ((whole - drawn * (drawn * whole).sum() / (drawn**2).sum()) ** 2).sum(axis=0)
    energies = [energy for _, _, energy in spans]
    # A point or a comma has too little ink to be held to its own.
    shares = [errors[a:b].sum() / max(energy, max(energies) / 3) for a, b, energy in spans]
    return Fit(float(max(*shares, errors.sum() / sum(energies))), tuple(leads))


def _best_place(
    stamp: _Stamp, rest: Plane, pen: float | None, baseline: int
) -> tuple[float, int, int]:
    """How much of the ink a glyph explains near the pen, at which column and with which shift."""
    start = (_MARGIN - 2 if pen is None else round(pen) + stamp.left) - _SLACK
    y, places = baseline - stamp.top, range(start, start + 2 * _SLACK + 1)
    if (
        min(start, y) < 0
        or y + stamp.height > len(rest)
        or places[-1] + stamp.width > rest.shape[1]
    ):
        return -np.inf, 0, 0
    band = rest[y : y + stamp.height]
    windows = np.array([band[:, x : x + stamp.width] for x in places]).reshape(len(places), -1)
    gains = 2 * windows @ stamp.rows.T - stamp.energies
    place, shift = divmod(int(gains.argmax()), len(stamp.rows))
    return float(gains[place, shift]), places[place], shift


@functools.lru_cache(maxsize=_MOST_STAMPS)
def _extent(style: Style, character: str) -> tuple[int, int, float, float] | None:
    """How far a glyph rises and drops from the baseline, its advance, and the sum of its ink."""
    if not (glyph := fonts.glyph(style, character)):
        return None
    _, y, _, height = cv2.boundingRect((glyph.pixels > FAINTEST).astype(np.uint8))
    return glyph.top - y, y + height - glyph.top, glyph.advance, glyph.pixels.sum() / 255


@functools.lru_cache(maxsize=_MOST_STAMPS)
def _stamp(style: Style, character: str) -> _Stamp | None:
    shifts = _SHIFTS[:1] if style.hinting == fonts.UNSMOOTHED else _SHIFTS
    if not (glyphs := list(filter(None, (fonts.glyph(style, character, s) for s in shifts)))):
        return None
    left, top = min(g.left for g in glyphs) - 1, max(g.top for g in glyphs) + 1
    height = max(top - g.top + len(g.pixels) for g in glyphs) + 1
    width = max(g.left - left + g.pixels.shape[1] for g in glyphs) + 1
    planes = np.zeros((len(glyphs), height, width))
    for plane, g in zip(planes, glyphs, strict=True):
        plane[top - g.top :, g.left - left :][: len(g.pixels), : g.pixels.shape[1]] = g.pixels / 255
    rows = np.array([_blurred(plane).ravel() for plane in planes])
    return _Stamp(rows, (rows**2).sum(axis=1), height, width, left, top, glyphs[0].advance)


def _blurred(plane: NDArray[np.floating]) -> Plane:
    blurred = cv2.GaussianBlur(
        plane.astype(np.float32), (3, 3), 0.6, borderType=cv2.BORDER_CONSTANT
    )
    return np.asarray(blurred, np.float32)
