"""Finds the words that the first reading overlooked, with RapidOCR's detection model.

The first reading takes level words on plain surfaces. This one also finds those that are turned,
ringed, or crossed by a line or an edge. It is slower and proves nothing, so it only raises doubts.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import cv2
import numpy as np

from deskhand.sight.worker.controls import seen
from deskhand.sight.worker.models import THREADS, load_model
from deskhand.sight.worker.phrases import Phrase
from deskhand.sight.worker.recogniser import Recogniser
from deskhand.sight.worker.surfaces import Pixels, Scene, part
from deskhand.sight.worker.transcriber import normalised
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role

_MODEL = "PP-OCRv6_det_small.onnx"
# The model's memory grows with its picture: a tile takes 100 MB.
_TILE, _OVERLAP, _STRIDE = 512, 48, 32
_MOST_REMEMBERED = 32
_LIKELY, _THINNEST = 0.3, 2
_GROWTH = 1.6
"""The model marks the core of a line. Its edge is this many times area / perimeter farther out."""


def overlooked(scene: Scene, phrases: Sequence[Phrase], recogniser: Recogniser) -> Iterator[Node]:
    """A doubtful text for each line in a scene that is not one of its sure phrases."""
    sure = (
        p.box.union(p.icon or p.box) for p in phrases if len(p.doubts) * 4 < len(p.text.split())
    )
    known, grey = [*scene.told, *sure], cv2.cvtColor(scene.rgb, cv2.COLOR_RGB2GRAY)
    lines: list[tuple[Rect, Pixels]] = []
    for core in cv2.findContours(_cores(scene), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = Rect(*cv2.boundingRect(core))
        slack = min(box[2:])
        is_known = any(other.grown(slack, slack, 3, 3).overlap(box) == box for other in known)
        if slack >= _THINNEST and not is_known:
            lines += ((box, ink) for ink in _inks(grey, core))
    for (box, _), text in zip(lines, recogniser.guess([ink for _, ink in lines]), strict=True):
        if words := tuple(text.split()):
            yield seen(Role.STATIC_TEXT, box)._replace(name=text, doubts=words)


def _cores(scene: Scene) -> Pixels:
    """A mask of the middles of the scene's lines."""
    mask = np.zeros(scene.numbers.shape, np.uint8)
    starts = (range(0, max(side - _OVERLAP, 1), _TILE - _OVERLAP) for side in scene.box[2:])
    for x, y in itertools.product(*starts):
        rgb = part(scene.rgb, tile := Rect(x, y, _TILE, _TILE))
        part(mask, tile)[:] |= _cores_in(rgb.tobytes(), rgb.shape)
    return mask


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
