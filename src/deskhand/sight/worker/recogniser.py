"""Reads one line of ink with RapidOCR's recognition model, and says which words it doubts."""

import importlib.util
import itertools
import os
import re
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from deskhand.sight.request import UNREAD_DIGIT
from deskhand.sight.worker.surfaces import Pixels

_MODEL = "models/PP-OCRv6_rec_small.onnx"
_HEIGHT, _FRAME = 48, 8
"""The model takes lines of this height, and names a character or none for each frame's width."""
_LEAST_LINE, _TOO_SMALL = 11, 7
_SURE, _SURE_DIGIT, _NEEDS_NO_SECOND_LOOK = 0.75, 0.85, 0.97
_MOST_SHAPES, _MOST_OF_A_SHAPE = 1500, 48
_SAME_INK = 70
_MOST_THREADS = 4
# In most fonts these are drawn almost alike, and the model chooses by what is more usual.
_LOOKALIKES = re.compile(r"\d[OolI](?:\d|\b)|\b[OolI]\d|[a-z][01][a-z]")


class Character(NamedTuple):
    text: str
    p: float
    x: float
    """Where it is in the ink, roughly."""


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
        # ONNX Runtime reports on its use unless it is told otherwise before it is loaded.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Several lines at once, on a thread each, take less time than one line on all threads.
        options.intra_op_num_threads = 1
        # Both would keep the memory of the longest line that was ever read.
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        package = importlib.util.find_spec("rapidocr")
        assert package
        model = Path(package.origin or "").parent / _MODEL
        self._model = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        known = self._model.get_modelmeta().custom_metadata_map["character"].splitlines()
        self._alphabet = ["", *known, " "]
        self._threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
        self._read: OrderedDict[tuple[int, ...], list[tuple[Pixels, Reading]]] = OrderedDict()

    def read(self, inks: Sequence[Pixels]) -> list[Reading]:
        """What each says. Ink that was read before, on any background, says the same again."""
        known = [self._recall(ink) for ink in inks]
        new = {
            (ink.shape, ink.tobytes()): ink
            for ink, reading in zip(inks, known, strict=True)
            if not reading
        }
        read = dict(zip(new, self._threads.map(self._reading, new.values()), strict=True))
        for key, ink in new.items():
            alike = self._read.setdefault(ink.shape, [])
            alike[:] = [(ink, read[key]), *alike[:_MOST_OF_A_SHAPE]]
        while len(self._read) > _MOST_SHAPES:
            self._read.popitem(last=False)
        return [r or read[ink.shape, ink.tobytes()] for ink, r in zip(inks, known, strict=True)]

    def _recall(self, ink: Pixels) -> Reading | None:
        for other, reading in self._read.get(ink.shape, ()):
            if cv2.norm(ink, other, cv2.NORM_INF) < _SAME_INK:
                self._read.move_to_end(ink.shape)
                return reading
        return None

    def _reading(self, ink: Pixels) -> Reading:
        found = self._characters(ink, 0.25, 1.0)
        marks = _marks_in(ink)
        is_short = _count(found) < marks
        if is_short or any(c.p < _NEEDS_NO_SECOND_LOOK for c in found if c.text != " "):
            found = _agreed(found, self._characters(ink, 0.15, 1.25), is_short)
        text = "".join(
            UNREAD_DIGIT if c.text.isdigit() and c.p < _SURE_DIGIT else c.text for c in found
        )
        doubts = []
        for word in re.finditer(r"\S+", text):
            own = found[word.start() : word.end()][: len(word[0].rstrip(".:\u2026")) or None]
            is_weak = UNREAD_DIGIT in word[0] or min(c.p for c in own) < _SURE
            # A sign or a point that the model has passed over makes another number.
            is_cut = (_count(found) < marks or len(ink) <= _TOO_SMALL) and any(
                map(str.isdigit, word[0])
            )
            if is_weak or is_cut or _LOOKALIKES.search(word[0]):
                doubts.append(word[0])
        mean = float(np.mean([c.p for c in found if c.text != " "] or [0]))
        return Reading(text.strip(), mean, tuple(doubts), _pitch(found, ink))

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


def _pitch(found: Sequence[Character], ink: Pixels) -> float:
    """The width of the cells of a grid that has a character in each, and no ink on its lines."""
    if len(found) < 4:
        return 0
    weights = ink.sum(axis=0, dtype=np.float32)
    # The first and the last character leave a part of their cells empty.
    for left, right in sorted(itertools.product(range(4), repeat=2), key=sum):
        pitch = (len(weights) + left + right) / len(found)
        lines = np.arange(1, len(found)) * pitch - left
        on = np.minimum(
            *(weights[(lines + d).astype(int).clip(0, len(weights) - 1)] for d in (-0.5, 0.4))
        )
        cells = [(c.x + left) / pitch - n - 0.5 for n, c in enumerate(found) if c.text != " "]
        if on.mean() < weights.mean() * 0.1 and np.ptp(cells) < 0.8:
            return pitch
    return 0


def _count(characters: Sequence[Character]) -> int:
    """How many marks that stand apart the characters can be drawn as."""
    parts = {" ": 0, '"': 2, "\u201c": 2, "\u201d": 2, "%": 3, "\u2026": 3}
    return sum(parts.get(c.text, 1 if c.text.isascii() else 3) for c in characters)


def _marks_in(ink: Pixels) -> int:
    """How many marks have a clear column between them. A text has at least as many characters."""
    columns = ink.max(axis=0) > 40
    return int(columns[0]) + int(np.count_nonzero(columns[1:] & ~columns[:-1]))


def _agreed(one: list[Character], other: list[Character], is_short: bool) -> list[Character]:
    """The better of two readings, in which only what both say is sure."""

    def merit(found: list[Character]) -> tuple[int, float]:
        return _count(found) * is_short, min((c.p for c in found if c.text != " "), default=0)

    worse, better = sorted((one, other), key=merit)
    texts = ("".join(c.text for c in found) for found in (better, worse))
    for edit in Levenshtein.editops(*texts):
        if edit.tag == "replace" or (edit.tag == "delete" and not is_short):
            own = better[edit.src_pos]
            rival = worse[edit.dest_pos].p if edit.tag == "replace" else 0.5
            better[edit.src_pos] = own._replace(p=own.p * (1 - rival / 2.5))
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
