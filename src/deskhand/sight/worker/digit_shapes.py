"""Tells a 1 from an l or an I, and a 0 from an O, by shape. Among digits the model cannot."""

from collections.abc import Sequence

import numpy as np

from deskhand.sight.worker.surfaces import Pixels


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
