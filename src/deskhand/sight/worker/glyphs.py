"""Tells the small drawings that are no text: check boxes, radio buttons, arrows and bullets."""

import itertools
from typing import NamedTuple

import cv2
import numpy as np

from deskhand.sight.worker.surfaces import Colour, Pixels, components, distance, part
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State
from deskhand.tree.roles import Role

_SMALLEST_TOGGLE, _LARGEST_TOGGLE = 9, 24
_MARK, _GREYED_MARK, _PLAIN = 60, 40, 30
_TKS_FILLS = ((74, 105, 132), (176, 48, 96))


class Toggle(NamedTuple):
    role: Role
    state: State | None
    """`CHECKED`, `MIXED` or None."""
    may_be_an_icon: bool = False
    """Whether only an empty one of its kind and size nearby would show it to be a toggle."""


def toggle(mask: Pixels, rgb: Pixels, behind: Colour) -> Toggle | None:
    """What a blot is, if it is a square, a disc or a diamond with a plain rim."""
    height, width = mask.shape
    if not (_SMALLEST_TOGGLE <= min(mask.shape) <= _LARGEST_TOGGLE and abs(width - height) <= 1):
        return None
    across, down = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
    radii = {
        Role.CHECK_BOX: [np.maximum(abs(across), abs(down))],
        Role.RADIO_BUTTON: [np.hypot(across, down), abs(across) + abs(down)],
    }
    fits = [
        (float(np.mean((radius <= 1.08) == mask)), role, radius)
        for role, shapes in radii.items()
        for radius in shapes
    ]
    fit, role, radius = max(fits, key=lambda one: one[0])
    # A tick may reach the rim, and a bevel has two colours. An icon has many.
    rim = rgb[(radius > 0.62) & (radius < 0.95)] // 32
    counts = np.sort(np.unique(rim, axis=0, return_counts=True)[1])
    is_box = role is Role.CHECK_BOX
    if fit < (0.94 if is_box else 0.88) or counts[-4:].sum() < len(rim) * (0.86 if is_box else 0.7):
        return None
    grey = rgb.mean(axis=2)
    is_middle = radius <= (0.5 if min(mask.shape) < 14 else 0.56)
    middle, colour = grey[is_middle], tuple(np.median(rgb[is_middle], axis=0).astype(int).tolist())
    is_tick = is_box and np.ptp(middle) >= _GREYED_MARK and _is_tick(grey, radius <= 0.7)
    if is_tick or np.ptp(middle) >= _MARK:
        rows = np.where(is_middle, grey, np.nan)[is_middle.any(axis=1)]
        is_dash = role is Role.CHECK_BOX and np.nanmax(np.nanstd(rows, axis=1)) < 8
        # Icons are not sunken, with a dark rim around white paper.
        is_well = is_box and np.ptp(grey[0, :-1]) == 0 and grey[1, 1:-1].min() > 250
        is_well = is_well and grey[-1, 1:].min() - grey[0, 0] > _PLAIN
        return Toggle(role, State.MIXED if is_dash else State.CHECKED, not (is_tick or is_well))
    is_coloured = max(colour) - min(colour) > 50
    is_paper = min(colour) > 225 and min(behind) > 100
    if not is_coloured and (distance(colour, behind) <= _PLAIN or is_paper):
        return Toggle(role, None) if np.ptp(middle) < _GREYED_MARK else None
    is_filled = is_coloured or distance(colour, behind) > 2 * _MARK
    is_sunken = is_box and grey[-1].mean() - grey[0].mean() > _MARK
    is_on = is_filled and np.ptp(middle) < _PLAIN
    # Another colour with no mark in it may be that of a box which is off, or neither on nor off.
    is_known = not is_coloured or any(distance(colour, on) < _PLAIN for on in _TKS_FILLS)
    state = State.CHECKED if is_known else State.MIXED
    return Toggle(role, state, not is_sunken) if is_on else None


def _is_tick(grey: Pixels, is_inside: Pixels) -> bool:
    """Whether the mark in a box is one stroke that goes down to the right, and then far up."""
    apart = np.abs(grey - np.median(grey[is_inside])) * is_inside
    rows, columns = np.nonzero(apart > apart.max() * 0.5)
    across = (columns - columns.min()) / max(np.ptp(columns), 1)
    lowest, highest = (across[rows == end].mean() for end in (rows.max(), rows.min()))
    return bool(0.15 < lowest < 0.55 and highest > 0.7 and np.ptp(rows) >= 3)


def points_down(mask: Pixels) -> bool:
    """Whether a blot is a triangle or a chevron that points down."""
    height, width = mask.shape
    if not (5 <= width <= 16 and 3 <= height <= min(width + 1, 13)) or not mask.any(axis=1).all():
        return False
    left, right = mask.argmax(axis=1), mask[:, ::-1].argmax(axis=1)
    is_even = np.abs(left - right).max() <= 1 + width // 10
    narrows = left[-1] + right[-1] >= width * 0.5 and (np.diff((left + right)[1:]) >= 0).all()
    return bool(is_even and narrows and (left + right)[:2].min() <= 1)


def points_right(mask: Pixels) -> bool:
    return points_down(mask.T)


def bullets(strength: Pixels) -> int:
    """How many dots or stars some ink is a row of. 0 if it is anything else."""
    strong = strength > strength.max() * 0.45
    rows, columns = np.flatnonzero(strong.any(axis=1)), np.flatnonzero(strong.any(axis=0))
    if not len(rows) or not 4 <= rows[-1] - rows[0] + 1 <= 14:
        return 0
    ink = strength[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].astype(np.float32)
    height, width = ink.shape
    first = ink[:, : min(height, width)]
    is_round = np.abs(first - first[::-1]).mean() < ink.max() * 0.2
    middle = first[(height - 1) // 2 : height // 2 + 1, first.shape[1] // 2 - 1 :][:, :3]
    if not is_round or width < height * 0.7 or middle.max() < ink.max() * 0.7:
        return 0
    if not _is_round(first):
        return 0
    # A small bold 0 or 8 is round too, and has a hole.
    clear = np.pad(first < ink.max() * 0.45, 1, constant_values=True).astype(np.uint8)
    if len(components(clear, 4)[1]) > 2:
        return 0
    fits = cv2.matchTemplate(np.pad(ink, ((0, 0), (2, 2))), first, cv2.TM_CCORR_NORMED)[0]
    places: list[int] = []
    for x in np.flatnonzero(fits > 0.86):
        if fits[x] == fits[max(x - 2, 0) : x + 3].max() and (not places or x - places[-1] > 2):
            places.append(int(x))
    is_regular = len(places) < 3 or np.ptp(np.diff(places)) <= 1
    spans_all = places and places[-1] - 2 + first.shape[1] >= width - 2
    is_close = len(places) < 2 or places[1] - places[0] <= height * 2.2
    # Between two dots there is next to nothing, and between two 3s there may be a 7.
    between = [ink[:, a - 2 + first.shape[1] : b - 2] for a, b in itertools.pairwise(places)]
    is_close = is_close and not any((gap > ink.max() * 0.6).any() for gap in between)
    return len(places) if is_regular and spans_all and is_close else 0


def _is_round(ink: Pixels) -> bool:
    """Whether a first mark is alike on both sides and thin at its top, as no 3, H or X is."""
    top, columns = ink[0], np.arange(ink.shape[1])
    if len(ink) < 6:
        return True
    # The next mark may touch it, so its middle is taken from its top.
    middle = float(np.average(columns, weights=top + 0.01))
    left = columns[columns < middle]
    mirrored = np.array([np.interp(2 * middle - left, columns, row) for row in ink])
    has_a_peak = top[0] < top.max() * 0.6 < top[round(middle)]
    is_wide = middle * 2 + 1 >= len(ink) * 0.7
    return bool(
        has_a_peak and is_wide and np.abs(ink[:, left] - mirrored).mean() < ink.max() * 0.17
    )


def is_bar(rgb: Pixels) -> bool:
    """Whether a blot is the small raised bar by which Tk and Motif mark a drop-down."""
    height, width, _ = rgb.shape
    if not (4 <= height <= 9 and height * 1.4 <= width <= 20):
        return False
    top, bottom = rgb.mean(axis=2)[[0, -1], 2:-2]
    return bool(np.ptp(top) == np.ptp(bottom) == 0 and top[0] - bottom[0] > _MARK)


def arrows_in(rgb: Pixels) -> tuple[list[Rect], list[Rect]]:
    """The arrows in a small picture that point down, and those that point up."""
    grey = rgb.mean(axis=2)
    usual = np.median(grey)
    apart = np.maximum(usual - grey if usual > 110 else grey - usual, 0)
    strong = (apart > max(apart.max() * 0.55, _MARK)).astype(np.uint8)
    labels, stats = components(strong)
    boxes = (Rect(*row[:4]) for row in stats[1:].tolist())
    masks = {box: part(labels, box) == label for label, box in enumerate(boxes, 1)}
    flat = {box: mask for box, mask in masks.items() if box.width > box.height}
    down, up = ([b for b, mask in flat.items() if points_down(mask[::way])] for way in (1, -1))
    return down, up


def without_underline(ink: Pixels) -> Pixels:
    """A phrase without the line under its access key, with which F is read as E."""
    strong = ink > ink.max() * 0.3
    for row in range(max(len(ink) - 3, 7), len(ink)):
        runs = np.flatnonzero(np.diff(strong[row], prepend=False, append=False)).reshape(-1, 2)
        for start, end in runs.tolist():
            above = strong[:row, start:end]
            # The tail of a g or a y touches its stem, if only at a corner.
            wide = strong[:, max(start - 1, 0) : end + 1]
            is_apart = not (wide[row - 1].any() or wide[row + 1 :].any())
            is_under = above.any(axis=1).sum() >= 5 and above.any(axis=0).mean() > 0.3
            if end - start >= 3 and is_apart and is_under:
                ink[row:, start:end] = 0
    return ink
