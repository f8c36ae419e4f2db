"""Parts a picture into surfaces: the areas of one colour, or of a smooth one, that are drawn on."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

import cv2
import numpy as np
import numpy.typing as npt

from deskhand.sight.request import Request
from deskhand.tree.geometry import Rect

Pixels = npt.NDArray[Any]
Colour = tuple[int, ...]

# Neighbours on one surface differ by no more than this, in a gradient.
_SMOOTH = 4
# Anything smaller is ink: a check box, an icon, or the inside of a letter.
_SHORTER_SIDE, _LONGER_SIDE, _LEAST_SHAPELESS = 10, 22, 80
_THICKEST_BORDER = 7
_BEVEL, _SELECTION_RIM = 24, 3
_LOWEST_BUTTON, _TALLEST_BAND = 24, 48


@dataclass(eq=False)
class Surface:
    """A background. Stripes and highlights are parts of the surface that they lie in."""

    number: int
    box: Rect
    colour: Colour
    area: int
    is_box: bool
    is_snug: bool
    """Whether what is drawn on it reaches both its ends, as a selected text does."""
    parent: "Surface | None" = None
    border: int = 0
    """How thick its border is on the thinnest side."""
    relief: int = 0
    """1 if a bevel raises it, and -1 if one sinks it."""
    whole: "Surface | None" = None
    """The surface that it is a stripe or a highlight of."""
    parts: list["Surface"] = field(default_factory=list)

    @property
    def brightness(self) -> float:
        return sum(self.colour) / 3


def distance(one: Colour, other: Colour) -> int:
    return max(abs(a - b) for a, b in zip(one, other, strict=True))


def part(image: Pixels, box: Rect) -> Pixels:
    """The pixels in a box, as far as the image reaches."""
    return image[max(box.y, 0) : max(box.bottom, 0), max(box.x, 0) : max(box.right, 0)]


def components(mask: Pixels, connectivity: int = 8) -> tuple[Pixels, Pixels]:
    """Each pixel's label, and for each label its box and its area. Label 0 is the background."""
    return cv2.connectedComponentsWithStats(mask, connectivity=connectivity)[1:3]


def with_runs(mask: Pixels, height: int, width: int) -> Pixels:
    """The pixels of a mask that are in a solid block of that size."""
    block = np.ones((height, width), np.uint8)
    # A block of an even size has no middle, so the second half must mirror the first.
    cores = cv2.erode(mask, block, anchor=(0, 0), borderValue=(0,))
    return cv2.dilate(cores, block, anchor=(width - 1, height - 1))


def largest_channel(image: Pixels) -> Pixels:
    red, green, blue = cv2.split(image)
    return cv2.max(cv2.max(red, green), blue)


class Scene:
    """A picture, and the surface that each of its pixels belongs to."""

    def __init__(self, request: Request) -> None:
        width, height = request.size
        self.subject, self.told, self.written = request.subject, request.told, request.written
        self.subwindows, self.is_second = request.subwindows, request.is_second
        self.box = Rect(0, 0, width, height)
        self.rgb = np.frombuffer(request.rgb, np.uint8).reshape(height, width, 3)
        links = _links(self.rgb)
        self.runs_across, self.runs_down = links[::2, 1::2], links[1::2, ::2]
        """Whether each pixel has the colour of the next."""
        self._numbered: list[Surface] = []
        self.numbers = self._number(links)
        """Each pixel's surface, counted from 1. Ink and borders have 0."""
        for surface in self._numbered:
            self._keep_edge_letters(surface)
            self._look_around(surface)
        self.boxes = [(s.box, s.is_snug) for s in self._numbered if s.is_box]
        """Each box before any were joined, and whether its text reaches into its corners."""
        self._join()
        self.surfaces = [surface for surface in self._numbered if not surface.whole]
        for surface in self.surfaces:
            if surface.parts:
                self._look_around(surface)
            surface.parent = surface.parent and (surface.parent.whole or surface.parent)

    def surface_under(self, box: Rect) -> Surface | None:
        """The surface, or the stripe of one, that some ink is drawn on."""
        counts = np.bincount(part(self.numbers, box.grown(1, 1, 1, 1)).ravel(), minlength=2)[1:]
        return self._numbered[int(counts.argmax())] if counts.any() else None

    def _number(self, links: Pixels) -> Pixels:
        doubled, stats = components(links, connectivity=4)
        count, labels = len(stats), np.ascontiguousarray(doubled[::2, ::2])
        # A border is a thin ring with a large box.
        cores = cv2.erode(links, np.ones((5, 5), np.uint8), borderValue=(0,))[::2, ::2]
        is_solid = np.bincount(labels[cores > 0], minlength=count) > 0
        sides = (stats[:, 2:4] + 1) // 2
        is_large = (sides.min(axis=1) >= _SHORTER_SIDE) & (sides.max(axis=1) >= _LONGER_SIDE)
        numbers = np.zeros(count, np.uint16)
        for label in np.flatnonzero(is_solid & is_large):
            box = Rect(*(int(n) for n in (*stats[label, :2] // 2, *sides[label])))
            own = part(labels, box) == label
            is_box = _is_box(own)
            if is_box or (max(box[2:]) >= _LEAST_SHAPELESS and min(box[2:]) >= _LONGER_SIDE):
                step = 1 + box.area // 20_000
                some = part(self.rgb, box)[::step][own[::step]]
                colour = tuple(int(n) for n in np.median(some[:: 1 + len(some) // 99], axis=0))
                # A button's corners may be round.
                rim = 3 if box.height < _LOWEST_BUTTON else box.height // 3
                is_snug = not (own[rim:-rim, :3].all() or own[rim:-rim, -3:].all())
                numbers[label] = number = len(self._numbered) + 1
                self._numbered.append(Surface(number, box, colour, int(own.sum()), is_box, is_snug))
        found: Pixels = numbers[labels]
        return found

    def _keep_edge_letters(self, highlight: Surface) -> None:
        """Make ink of a letter that has the colour around its highlight, and so runs into that."""
        box, numbers = highlight.box, part(self.numbers, highlight.box)
        is_square = (numbers[[0, 0, -1, -1], [0, -1, 0, -1]] == highlight.number).all()
        if is_square and box.height <= _TALLEST_BAND:
            for number in np.unique(numbers[:, [0, -1]]).tolist():
                if number and self._numbered[number - 1].box.area > box.area:
                    numbers[numbers == number] = 0

    def _look_around(self, surface: Surface) -> None:
        """Find its border, its bevel, and what it lies on, by going outwards from each side."""
        x, y, width, height = box = surface.box
        starts = [(x + width * n // 4, y - 1, 0, -1) for n in (1, 2, 3)]
        starts += [(x + width * n // 4, box.bottom, 0, 1) for n in (1, 2, 3)]
        starts += [(x - 1, y + height // 2, -1, 0), (box.right, y + height // 2, 1, 0)]
        around: Counter[int] = Counter()
        borders: list[list[float]] = []
        for across, down, dx, dy in starts:
            borders.append(border := [])
            for step in range(_THICKEST_BORDER):
                at = down + dy * step, across + dx * step
                if not (0 <= at[0] < self.box.height and 0 <= at[1] < self.box.width):
                    break
                if number := int(self.numbers[at]):
                    around[number] += 1
                    break
                border.append(sum(self.rgb[at].tolist()) / 3)
        holders = (self._numbered[number - 1] for number, _ in around.most_common())
        surface.parent = next((s for s in holders if s.box.overlap(box) == box != s.box), None)
        surface.border = min(len(borders[n]) for n in (1, 4, 6, 7))
        lit, shaded = ([borders[n][0] for n in side if borders[n]] for side in ((1, 6), (4, 7)))
        if len(lit) == len(shaded) == 2:
            rises = [one - other for one, other in zip(lit, shaded, strict=True)]
            surface.relief = 1 if min(rises) > _BEVEL else -1 if max(rises) < -_BEVEL else 0

    def _join(self) -> None:
        """Make one surface of those that touch with no border and are as wide, or as high."""
        boxes = [s for s in self._numbered if s.is_box and s.box.width < self.box.width]
        for runs in (_stacked, _side_by_side):
            wholes = [surface for surface in boxes if not surface.whole]
            for run in runs(wholes):
                main = max(run, key=lambda surface: (_share(surface, run), surface.area))
                main.box = main.box.union(*(surface.box for surface in run))
                for surface in (s for s in run if s is not main):
                    for piece in (surface, *surface.parts):
                        piece.whole = main
                        main.parts.append(piece)


def _share(surface: Surface, run: list[Surface]) -> tuple[bool, int]:
    """How much of a run has a surface's colour. A highlight is never the main one."""
    is_plain = max(surface.colour) - min(surface.colour) < 40
    return is_plain and not surface.is_snug, sum(
        other.area for other in run if other.colour == surface.colour
    )


def _stacked(boxes: list[Surface]) -> list[list[Surface]]:
    runs: dict[tuple[int, int, int], list[Surface]] = {}
    for surface in sorted(boxes, key=lambda s: s.box.y):
        x, y, width, height = surface.box
        run = runs.get((x, width, y), [])
        if run and min(height, run[-1].box.height) <= _TALLEST_BAND:
            del runs[x, width, y]
        else:
            run = []
        runs[x, width, y + height] = [*run, surface]
    return [run for run in runs.values() if len(run) > 1]


def _side_by_side(boxes: list[Surface]) -> list[list[Surface]]:
    runs: dict[int, list[list[Surface]]] = defaultdict(list)
    for new in sorted((s for s in boxes if s.box.height <= _TALLEST_BAND), key=lambda s: s.box.x):
        near = (run for x in range(new.box.x - _SELECTION_RIM, new.box.x + 1) for run in runs[x])
        if run := next((run for run in near if _is_continued(run[-1], new)), []):
            runs[run[-1].box.right].remove(run)
        runs[new.box.right].append([*run, new])
    return [run for some in runs.values() for run in some if len(run) > 1]


def _is_continued(left: Surface, right: Surface) -> bool:
    """Whether two are parts of one field. A selection may have a bevel, and a caret after it."""
    one, other = left.box, right.box
    slack = max(other.x - one.right, abs(one.y - other.y), abs(one.bottom - other.bottom))
    is_selection = left.is_snug and distance(left.colour, right.colour) > _BEVEL
    return slack <= (_SELECTION_RIM if is_selection else 0)


def _links(rgb: Pixels) -> Pixels:
    """The picture at twice its size: a dot for each pixel, joined to neighbours of its colour."""
    height, width, _ = rgb.shape
    links = np.zeros((2 * height - 1, 2 * width - 1), np.uint8)
    across = largest_channel(cv2.absdiff(rgb[:, 1:], rgb[:, :-1])) <= _SMOOTH
    down = largest_channel(cv2.absdiff(rgb[1:], rgb[:-1])) <= _SMOOTH
    links[::2, ::2], links[::2, 1::2], links[1::2, ::2] = 1, across, down
    links[1::2, 1::2] = across[1:] & across[:-1] & down[:, 1:] & down[:, :-1]
    return links


def _is_box(own: Pixels) -> bool:
    """Whether an area is a rectangle, perhaps with round corners, and with things drawn on it."""
    height, width = own.shape
    if max(own.shape) < _LEAST_SHAPELESS:
        # The strokes of a large bold letter reach all four sides too.
        sides = own[:2].any(0), own[-2:].any(0), own[:, :2].any(1), own[:, -2:].any(1)
        ends = sides if width < height * 1.5 else sides[:2]
        return bool(min(side.mean() for side in ends) >= (0.7 if len(ends) > 2 else 0.5))
    least = max(width - height, width * 0.6) * 0.8
    has_ends = min(own[:2].any(axis=0).sum(), own[-2:].any(axis=0).sum()) >= least
    return bool(has_ends and own.sum() > own.size * 0.12)
