"""Tells a 1 from an l or an I, and a 0 from an O, by shape. Among digits the model cannot."""

from collections.abc import Sequence

import cv2
import numpy as np

from deskhand.sight.worker.surfaces import Pixels

_INKED = 90
# Width over height. In two dozen common fonts a 0 stays under these, and an O does not.
_ROUND_RING, _ROUNDISH_HOLE, _ROUND_HOLE = 0.7, 0.53, 0.64


def is_round(line: Pixels, x: float) -> bool:
    """Whether the ring at a place in a line is as round as an O. Its neighbours may touch it."""
    ink = np.pad(line, 1)
    count, labels, boxes, centres = cv2.connectedComponentsWithStats(
        (ink < _INKED).astype(np.uint8), connectivity=4
    )
    distances = np.abs(centres[:, 0] - 1 - x)
    heights = boxes[:, cv2.CC_STAT_HEIGHT]
    holes = [
        hole
        for hole in range(1, count)
        if hole != labels[0, 0]
        and heights[hole] >= 4
        and distances[hole] <= heights[hole] * 0.6 + 1
    ]
    if not holes:
        return False
    hole = min(holes, key=lambda other: distances[other])
    column, row = (round(float(middle)) for middle in centres[hole])
    if ink[row, column] >= _INKED:
        return False
    # Shades of grey place an edge to a part of a pixel.
    clear = (1 - ink / 255) * cv2.dilate((labels == hole).astype(np.uint8), np.ones((3, 3)))
    rows = slice(row - 1, row + 2)
    inner = clear[rows].mean(axis=0).sum() / clear[:, column].sum()
    ring = _span(ink[rows].mean(axis=0), column) / _span(ink[:, column], row)
    return bool(inner > _ROUND_HOLE or (inner > _ROUNDISH_HOLE and ring > _ROUND_RING))


def is_plain_stroke(line: Pixels, places: Sequence[float], index: int) -> bool:
    """Whether a character of a line lacks the flag of a 1. `places` are those of them all."""
    weights = line.sum(axis=0, dtype=np.float32)

    def joint(left: float, right: float) -> int:
        columns = range(max(int(left), 0), min(int(right) + 1, len(weights)))
        middle = (left + right) / 2
        return min(columns, key=lambda x: weights[x] + 25 * abs(x + 0.5 - middle), default=0)

    start = joint(*places[index - 1 : index + 1]) if index else 0
    end = joint(*places[index : index + 2]) + 1 if index + 1 < len(places) else len(weights)
    mark = line[:, start:end]
    return bool(mark.any()) and not _has_flag(_trimmed(mark))


def is_odd(digit: str, ink: Pixels, digits: Sequence[tuple[str, Pixels]]) -> bool:
    """Whether a mark is not drawn as the digit that it was read as. `digits` are its line's."""
    if digit == "1":
        return not _has_flag(_trimmed(ink))
    if digit != "0":
        return False
    own, others = (
        _trimmed(ink),
        [(text, _trimmed(mark)) for text, mark in digits if mark is not ink],
    )
    widths = [mark.shape[1] for text, mark in others if text != "1"]
    is_wide = own.shape[1] >= max(widths, default=len(own) * 0.9 - 2) + max(len(own) // 5, 2)
    return is_wide or any(text == "0" and _are_unlike(own, mark) for text, mark in others)


def is_typed_o(ink: Pixels) -> bool:
    """Whether a ring in a typewriter font lacks what makes it a 0: a dot, a stroke or a point."""
    ring = _trimmed(ink)
    is_pointed = _is_bitmap(ring) and np.count_nonzero(ring[0]) < ring.shape[1] * 0.55
    return not is_pointed and _middle(ring) < 60


def _span(line: Pixels, start: int) -> float:
    """The distance between the middles of the strokes on either side of a place."""

    def to_middle(side: Pixels) -> float:
        peak = int(np.argmax(side > _INKED))
        while peak + 1 < len(side) and side[peak + 1] > side[peak]:
            peak += 1
        stroke = side[: peak + 2]
        return float(np.average(np.arange(len(stroke)), weights=stroke + 1e-6))

    return to_middle(line[start:]) + to_middle(line[start::-1]) or 1


def _middle(ring: Pixels) -> int:
    height, width = ring.shape
    return int(
        ring[height // 2 - 1 : height // 2 + 1, (width - 1) // 2 : width // 2 + 1].max(initial=0)
    )


def _trimmed(ink: Pixels) -> Pixels:
    rows, columns = np.nonzero(ink > ink.max() * 0.3)
    return ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def _has_flag(ink: Pixels) -> bool:
    """Whether it has a stroke to the left of its top alone, and no foot to the right alone."""
    height = len(ink)
    stem = np.flatnonzero(ink[height // 2 : -height // 4].min(axis=0) > 40)
    if not len(stem):
        return True
    left, right = (side > 60 for side in (ink[:, : stem[0]], ink[:, stem[-1] + 1 :]))
    top, foot = slice(0, height // 2), slice(-max(height // 5, 1), None)
    is_hooked = right[foot].any() and not left[foot].any()
    # In a bitmap font an l has a level serif where a 1 has a slope.
    flag = left[top][1:] if _is_bitmap(ink) else left[top]
    return bool(flag.any() and not right[top].any() and not is_hooked)


def _is_bitmap(ink: Pixels) -> bool:
    return bool(np.isin(ink, (0, 255)).all())


def _are_unlike(one: Pixels, other: Pixels) -> bool:
    if _is_bitmap(one) and _is_bitmap(other):
        return not np.array_equal(one, other)
    # In a typewriter font a 0 has a dot or a stroke in it.
    low, high = sorted(map(_middle, (one, other)))
    return low < 30 and high > 150
