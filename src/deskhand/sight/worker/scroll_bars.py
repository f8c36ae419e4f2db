"""Finds the scroll bars whose thumbs show that some of a view is hidden."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from deskhand.sight.worker.phrases import TALLEST_LINE
from deskhand.sight.worker.surfaces import (
    Colour,
    Pixels,
    Scene,
    Surface,
    components,
    distance,
    part,
    with_runs,
)
from deskhand.tree.geometry import Rect

_MIDDLES = (8, 5)
"""How far from a view the middle of its bar may be."""
_THINNEST, _THICKEST, _ARROW, _SHORTEST_PART = 4, 20, 17, 4
_SMALLEST_VIEW = 44
_SHORTEST_THUMB = 15
_SAME, _GREY = 4, 28
_ROOM = 12
"""How far a short thumb is from other ink, as the stem of a large letter is not."""
# Those of a thumb with round ends and a grip.
_MOST_EDGES = 24
# A shorter thumb may not move at all when its view is scrolled by a row.
_TELLING_SHARE = 0.1


class ScrollBar(NamedTuple):
    box: Rect
    is_upright: bool
    is_at_start: bool
    """Whether the thumb is seen to be at the top, or at the left."""


class _Run(NamedTuple):
    start: int
    length: int
    colour: Colour


def bars_of(scene: Scene, view: Surface) -> list[ScrollBar]:
    """The bars to the right of a view and under it. One whose thumb fills it is left out."""
    box, ground = view.box, (view.parent or view).colour
    if min(box[2:]) < _SMALLEST_VIEW:
        return []
    right = scene.rgb[box.y : box.bottom, box.right : box.right + _THICKEST * 2]
    under = scene.rgb[box.bottom : box.bottom + _THICKEST * 2, box.x : box.right].swapaxes(0, 1)
    places = (
        (right, Rect(box.right, box.y, _ARROW, box.height), True),
        (under, Rect(box.x, box.bottom, box.width, _ARROW), False),
    )
    return [
        ScrollBar(place, is_upright, is_at_start)
        for strip, place, is_upright in places
        for is_at_start in itertools.islice(_thumbs(strip, ground), 1)
    ]


def lone_bars(scene: Scene, surfaces: Sequence[Surface]) -> list[Rect]:
    """What may be a part of an upright bar. The view that it moves need not have an edge."""
    return [
        box
        for box in (*(surface.box for surface in surfaces), *_slim_slots(scene))
        if box.width <= _THICKEST and box.height >= box.width * 2 and _shows_a_trough(scene, box)
    ]


def _slim_slots(scene: Scene) -> Iterator[Rect]:
    """The upright blocks of one colour that are too slim to be surfaces, and are no letters."""
    drawn = (scene.numbers == 0).astype(np.uint8)
    flat = drawn[1:, 1:] & scene.runs_across[1:] & scene.runs_down[:, 1:]
    blocks = with_runs(flat, _SHORTEST_THUMB, _THINNEST - 1)
    for x, y, width, height, _ in components(blocks)[1][1:].tolist():
        box = Rect(x, y, width + 1, height + 1)
        sides = (part(drawn, Rect(at, y, _ROOM, height)) for at in (x - _ROOM - 2, box.right + 2))
        if height > TALLEST_LINE or not any(side.any() for side in sides):
            yield box


def _shows_a_trough(scene: Scene, slot: Rect) -> bool:
    """Whether a slot is of another grey than its ground, or has such a piece at either end."""
    under = scene.surface_under(slot.grown(_ROOM, _ROOM, 0, 0))
    ground = (under.parent if under.box == slot else under) if under else None
    ends = (Rect(slot.x + 1, y, slot.width - 2, 2) for y in (slot.y - 5, slot.bottom + 3))
    pieces = (part(scene.rgb, box) for box in (slot.grown(-1, -1, -2, -2), *ends))
    colours = (p[0, 0] for p in pieces if p.size and np.ptp(p, axis=(0, 1)).max() <= _SAME)
    greys = (tuple(colour.tolist()) for colour in colours if np.ptp(colour) <= _GREY)
    return bool(ground and any(distance(grey, ground.colour) > _SAME for grey in greys))


def _thumbs(strip: Pixels, ground: Colour) -> Iterator[bool]:
    """For each line down a strip that crosses a thumb and a trough, whether the thumb is first."""
    for x in (x for x in _MIDDLES if x < strip.shape[1]):
        runs = list(_runs(strip[:, x]))
        parts = [
            run
            for run in runs
            if min(run.start + run.length, len(strip) - _ARROW) - max(run.start, _ARROW)
            >= _SHORTEST_PART
        ]
        thin = [run for run in parts if _is_thin(strip[run.start + run.length // 2], x)]
        if sum(run.length for run in thin) * 4 < len(strip) or not _is_plain(strip):
            continue
        first = parts[0]
        if other := next((r for r in parts if distance(r.colour, first.colour) > _SAME * 2), None):
            # A bevelled thumb has the window's colour. Of a flat one, it is not known which it is.
            is_thumb = first in thin and distance(first.colour, ground) <= _SAME
            is_after_trough = any(
                run.start > _ARROW // 2 and distance(run.colour, other.colour) <= _SAME
                for run in runs[: runs.index(first)]
            )
            yield is_thumb and not is_after_trough and first.length >= len(strip) * _TELLING_SHARE


def _runs(line: Pixels) -> Iterator[_Run]:
    steps = np.abs(np.diff(line.astype(np.int16), axis=0)).max(axis=1) > _SAME
    for start, end in itertools.pairwise([0, *(np.flatnonzero(steps) + 1).tolist(), len(line)]):
        yield _Run(start, end - start, tuple(line[start].tolist()))


def _is_plain(strip: Pixels) -> bool:
    """Whether nothing is written along a strip, as on a control that only stands beside a view."""
    middle = strip[_ARROW:-_ARROW, :_ARROW].astype(np.int16)
    changes = np.abs(np.diff(middle, axis=0)).max(axis=(1, 2)) > _SAME
    return int(changes.sum()) <= _MOST_EDGES


def _is_thin(across: Pixels, x: int) -> bool:
    run = next(run for run in _runs(across) if run.start + run.length > x)
    return _THINNEST <= run.length <= _THICKEST and run.start + run.length <= _THICKEST + 2
