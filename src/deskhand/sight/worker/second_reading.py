"""Finds the words that the first reading overlooked, with RapidOCR's detection model.

The first reading takes level words on plain surfaces. This one also finds those that are turned,
pale, ringed, or crossed by a line or an edge. It is slower and proves nothing, so it only raises
doubts.
"""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np
from PIL import Image
from rapidfuzz import fuzz

from deskhand.sight import marks
from deskhand.sight.request import Subject
from deskhand.sight.worker.controls import seen
from deskhand.sight.worker.models import THREADS, load_model
from deskhand.sight.worker.phrases import SMALLEST_LINE, Phrase, lines_of
from deskhand.sight.worker.recogniser import Recogniser
from deskhand.sight.worker.surfaces import Pixels, Scene, part
from deskhand.sight.worker.transcriber import normalised
from deskhand.sight.worker.writing import Writing
from deskhand.tree.geometry import Rect
from deskhand.tree.lookalikes import UNREAD_DIGIT
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

_MODEL = "PP-OCRv6_det_small.onnx"
# The model's memory grows with its picture: a tile takes 100 MB.
_TILE, _OVERLAP, _STRIDE = 512, 48, 32
_MOST_REMEMBERED = 32
_LIKELY, _THINNEST = 0.3, 2
_PALE, _ALIKE = 40, 70
_NARROWEST_STROKE, _WIDEST_LETTER = 72, 16
_GROWTH = 1.6
"""The model marks the core of a line. Its edge is this many times area / perimeter farther out."""


def overlooked(scene: Scene, writing: Writing, recogniser: Recogniser) -> Iterator[Node]:
    """A doubtful text for each line that is no sure phrase, and a mark for each illegible one."""
    sure = [p for p in writing.phrases if len(p.doubts) * 4 < len(p.text.split())]
    # A lone letter may be a part of a shape, with a word in it.
    known = [*scene.told, *(p.box.union(p.icon or p.box) for p in sure if len(p.text) > 1)]
    lines = _other_lines(scene, known)
    guesses = recogniser.guess([ink for _, ink in lines])
    found = [*zip((box for box, _ in lines), guesses, strict=True), *_rejoined(writing.phrases)]
    for box, text in found:
        if words := tuple(text.split()):
            yield seen(Role.STATIC_TEXT, box)._replace(name=text, doubts=words)
    garbled = (p.box for p in writing.phrases if p not in sure and _is_garbled(p, found))
    for box in (*garbled, *_struck_out(scene, writing)):
        yield seen(Role.IMAGE, box, states=[State.OPAQUE])


def _other_lines(scene: Scene, known: Sequence[Rect]) -> list[tuple[Rect, Pixels]]:
    """The box and the ink of each line that is outside the `known` boxes."""
    grey = cv2.cvtColor(scene.rgb, cv2.COLOR_RGB2GRAY)
    lines = [line for line in _lines(scene.rgb, grey) if not _is_known(line[0], known)]
    pale = _pale_strokes(grey)
    for box, ink in _lines(cv2.cvtColor(pale, cv2.COLOR_GRAY2RGB), pale):
        if not _is_known(box := Rect(*(side * 2 for side in box)), known):
            lines.append((box, ink))
    # The model passes over some short words. Those are still as busy as a word is.
    for box in marks.lines_of_words(Image.fromarray(grey), scene.box, known):
        corners = list(itertools.product((box.x, box.right), (box.y, box.bottom)))
        lines += ((box, ink) for ink in _inks(grey, np.array(corners, np.int32)))
    return lines


def _is_known(core: Rect, known: Sequence[Rect]) -> bool:
    slack = min(core[2:])
    return any(box.grown(slack, slack, 3, 3).overlap(core) == core for box in known)


def _pale_strokes(grey: Pixels) -> Pixels:
    """The picture at half its size, with thick strokes black and thin ones gone: a watermark."""
    apart = cv2.absdiff(grey, np.full_like(grey, np.median(grey)))
    thick = cv2.morphologyEx(apart, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    black = 255 - cv2.convertScaleAbs(thick, alpha=255 / _PALE)
    return cv2.resize(black, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)


def _rejoined(phrases: Sequence[Phrase]) -> Iterator[tuple[Rect, str]]:
    """Each two phrases as one that only the edge of a surface parts, as on a progress bar."""
    for line in lines_of(phrases):
        for left, right in itertools.pairwise(line):
            if left.holder is not right.holder and right.box.x - left.box.right < left.box.height:
                yield left.box.union(right.box), left.text + right.text


def _is_garbled(phrase: Phrase, found: Sequence[tuple[Rect, str]]) -> bool:
    """Whether a doubted phrase is no number, and the second reading has nothing like it."""
    there = " ".join(text for box, text in sorted(found) if box.overlap(phrase.box))
    is_a_word = len(phrase.text) > 2 and not re.search(rf"[\d{UNREAD_DIGIT}]", phrase.text)
    is_like = len(there) * 2 > len(phrase.text) and fuzz.partial_ratio(phrase.text, there) >= _ALIKE
    return is_a_word and not is_like


def _struck_out(scene: Scene, writing: Writing) -> Iterator[Rect]:
    """The wide blots of which little or nothing was read, and that are busy as a word is."""
    image = Image.fromarray(scene.rgb)
    if scene.subject is Subject.TERMINAL:
        # A terminal has no icons, so whatever was not read may be a word.
        yield from (d.box for d in writing.drawings if min(d.box[2:]) >= SMALLEST_LINE)
    for blot in (*writing.drawings, *writing.phrases):
        letter = _WIDEST_LETTER if blot.doubts else max(blot.box.height * 1.5, _WIDEST_LETTER)
        is_wide = blot.box.width >= max(_NARROWEST_STROKE, len(blot.text) * letter)
        if is_wide and marks.lines_of_words(image, blot.box):
            yield blot.box


def _lines(rgb: Pixels, grey: Pixels) -> Iterator[tuple[Rect, Pixels]]:
    """The core of each line that the model finds in a picture, and its ink."""
    mask = np.zeros(grey.shape, np.uint8)
    starts = (range(0, max(side - _OVERLAP, 1), _TILE - _OVERLAP) for side in grey.shape)
    for y, x in itertools.product(*starts):
        pixels = part(rgb, tile := Rect(x, y, _TILE, _TILE))
        part(mask, tile)[:] |= _cores_in(pixels.tobytes(), pixels.shape)
    for core in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if min((box := Rect(*cv2.boundingRect(core)))[2:]) >= _THINNEST:
            yield from ((box, ink) for ink in _inks(grey, core))


@functools.lru_cache(_MOST_REMEMBERED)
def _cores_in(rgb: bytes, shape: tuple[int, ...]) -> Pixels:
    height, width, _ = shape
    bgr = np.frombuffer(rgb, np.uint8).reshape(shape)[..., ::-1]
    padded = np.pad(bgr, ((0, -height % _STRIDE), (0, -width % _STRIDE), (0, 0)), "edge")
    (chances,) = _model().run(None, {"x": padded.transpose(2, 0, 1)[None] / np.float32(127.5) - 1})
    found: Pixels = (chances[0, 0, :height, :width] > _LIKELY).astype(np.uint8)
    return found


@functools.cache
def _model() -> Any:
    return load_model(_MODEL, threads=THREADS)


def _inks(grey: Pixels, core: Pixels) -> list[Pixels]:
    """A line's ink, turned level. One that is steep may read either way up."""
    middle, (length, height), degrees = cv2.minAreaRect(core)
    if height > length:
        length, height, degrees = height, length, degrees + 90
    degrees = (degrees + 90) % 180 - 90
    growth = length * height * _GROWTH / max(length + height, 1) + 2
    size = round(length + growth), round(height + growth)
    turn = cv2.getRotationMatrix2D(middle, degrees, 1)
    turn[:, 2] += np.subtract(np.divide(size, 2), middle)
    line = cv2.warpAffine(grey, turn, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    # Whatever is behind the letters stays, since it may be of several colours.
    is_dark = int(line.max()) - np.median(line) < np.median(line) - int(line.min())
    ink = 255 - line if is_dark else line
    ink = normalised(ink - ink.min())
    return [ink, ink[::-1, ::-1]] if abs(degrees) > 60 else [ink]
