"""Finds the ink of a scene: what is drawn on its surfaces, less borders, rules and carets."""

import itertools

import cv2
import numpy as np

from deskhand.sight.worker.surfaces import (
    Pixels,
    Scene,
    Surface,
    components,
    largest_channel,
    part,
    with_runs,
)
from deskhand.tree.geometry import Rect

_LONG_RULE, _SHORT_RULE, _DOTTED_RULE = 56, 14, 21
_MOST_DOTTED = 40
_FAINTEST = 28
_ARROWS, _NEAR = 20, 80
_SHORTEST_CARET, _TALLEST_CARET, _WIDEST_CARET = 12, 48, 2


class Ink:
    """A scene's ink, in blots: letters that nearly touch are one blot, and so is an icon."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.mask = _without_lines(scene)
        for box in scene.told:
            part(self.mask, box)[:] = 0

    def blots(self) -> list[Rect]:
        joined = cv2.dilate(self.mask, np.ones((1, 3), np.uint8))
        stats = components(joined)[1][1:]
        boxes = (Rect(x + 1, y, max(w - 2, 1), h) for x, y, w, h, _ in stats.tolist())
        return [box for box in boxes if not _is_rule(box)]

    def fingerprint(self, box: Rect) -> tuple[int, int, int]:
        """A value that is the same for two boxes only if the same is drawn in them."""
        pixels = part(self._scene.rgb, box.grown(0, 0, 2, 2)).tobytes()
        return box.width, hash(pixels), hash(part(self.mask, box).tobytes())

    def strength(self, box: Rect) -> Pixels:
        """How far the ink in a box is from the colour behind it, which a highlight may change."""
        around = box.grown(0, 0, 2, 2).overlap(self._scene.box) or box
        rgb, is_surface = part(self._scene.rgb, around), part(self._scene.numbers, around) > 0
        columns = np.arange(around.width)
        behind = rgb[is_surface.argmax(axis=0), columns]
        is_known = is_surface.any(axis=0)
        if is_known.any() and not is_known.all():
            behind = behind[np.maximum.accumulate(np.where(is_known, columns, is_known.argmax()))]
        inside = part(self._scene.rgb, box)
        mask = part(self.mask, box)
        behind = _with_small_highlights(behind, inside, mask)
        apart = cv2.absdiff(inside, np.ascontiguousarray(np.broadcast_to(behind, inside.shape)))
        # The mean of the channels evens out the coloured fringes of smoothed letters.
        grey: Pixels = cv2.cvtColor(apart, cv2.COLOR_RGB2GRAY) * mask
        return grey if grey.max() >= _FAINTEST else largest_channel(apart) * mask

    def take_cursor(self) -> None:
        """Remove a terminal's cursor, which is a filled rectangle or an empty one."""
        for x, y, width, height, _ in components(with_runs(self.mask, 11, 5))[1][1:].tolist():
            rgb = part(self._scene.rgb, box := Rect(x, y, width, height))
            is_plain = (rgb[[0, -1]] == rgb[0, 0]).all() and (rgb[2:-2, 2:-2] == rgb[2, 2]).all()
            if is_plain and height >= width * 1.5:
                part(self.mask, box)[:] = 0

    def take_caret(self, surface: Surface) -> Rect | None:
        """The caret in a field, if one is drawn. It is no longer ink afterwards."""
        field, scene = surface.box, self._scene
        mask, inside = part(self.mask, field), field._replace(height=field.height - 1)
        # A caret may touch the border, and so have been taken for a part of that.
        is_drawn = part(scene.numbers, field) == 0
        if min(field[2:]) < _SHORTEST_CARET or not is_drawn.any():
            return None
        grey = cv2.cvtColor(part(scene.rgb, field), cv2.COLOR_RGB2GRAY).astype(np.int16)
        strong = is_drawn & (np.abs(grey - surface.brightness) > 90)
        down = part(self._scene.runs_down, inside) & strong[1:] & strong[:-1]
        bars = with_runs(down, _SHORTEST_CARET - 1, 1)
        stats = components(bars)[1][1:].tolist()
        inner = (bar for bar in stats if bar[3] < inside.height)
        for x, y, width, height, _ in sorted(inner, key=lambda bar: -bar[3])[:1]:
            bar = Rect(x, y, width, height + 1)
            if width <= _WIDEST_CARET and height < _TALLEST_CARET and _stands_out(bar, strong):
                part(mask, bar)[:] = 0
                # An I-beam has serifs.
                for end in (bar._replace(height=1), bar._replace(y=bar.bottom - 1, height=1)):
                    part(mask, end.grown(2, 2, 0, 0))[:] = 0
                return bar.moved(field.x, field.y)
        return None


def _stands_out(bar: Rect, strong: Pixels) -> bool:
    """Whether a bar reaches above and below the letters of its line, as no letter's stem does."""
    line = strong[bar.y : bar.bottom].copy()
    # A spin button has its arrows at the end.
    line[:, max(line.shape[1] - _ARROWS, bar.right + 3) :] = False
    beside = part(line, bar._replace(y=0).grown(3, 3, 0, 0))
    left = min(bar.x, 3)
    for end in (beside[0], beside[-1]):
        before, after = (
            bool(side.any()) for side in (end[:left][-1:], end[left + bar.width :][:1])
        )
        if before != after:
            return False
    part(line, bar._replace(y=0).grown(2, 2, 0, 0))[:] = False
    if not line.any():
        return bar.height >= min(len(strong) * 0.6, _SHORTEST_CARET + 1)
    near = part(line, bar._replace(y=0).grown(_NEAR, _NEAR, 0, 0))
    near = near if near.any() else line
    return not near[0].any() and near[-1].sum() < near.any(axis=0).sum() * 0.15


def _with_small_highlights(behind: Pixels, rgb: Pixels, mask: Pixels) -> Pixels:
    """The colour behind each column, where a block cursor or a short selection is a solid bar."""
    if len(rgb) < _SHORTEST_CARET:
        return behind
    is_solid = mask.all(axis=0) & (rgb[0] == rgb[-1]).all(axis=1)
    if np.count_nonzero(is_solid) < 4:
        return behind
    wide = with_runs(is_solid[None].astype(np.uint8), 1, max(len(rgb) // 5 * 2 + 1, 5))
    return np.where(wide[0, :, None] > 0, rgb[0], behind)


def _is_rule(box: Rect) -> bool:
    return (box.height <= 3 and box.width >= _LONG_RULE) or (box.width <= 3 and box.height >= 40)


def _without_lines(scene: Scene) -> Pixels:
    """All that is no surface, less the lines of whatever parts two surfaces or has a long one."""
    numbers = scene.numbers
    rest: Pixels = (numbers == 0).astype(np.uint8)
    labels, stats = components(rest)
    count = len(stats)
    around = np.ones((3, 3), np.uint8)
    highest = cv2.dilate(numbers, around)
    lowest = cv2.erode(numbers - np.uint16(1), around) + np.uint16(1)
    at = np.nonzero(rest & (highest > 0))
    most, least = np.zeros(count, np.uint16), np.full(count, 0xFFFF, np.uint16)
    np.maximum.at(most, labels[at], highest[at])
    np.minimum.at(least, labels[at], lowest[at])
    is_frame = most > least
    is_frame[labels[_runs(scene, rest, _LONG_RULE) > 0]] = True
    is_frame[0] = False
    frames = is_frame[labels].astype(np.uint8)
    lines = _runs(scene, frames, _SHORT_RULE)
    for box, is_snug in scene.boxes:
        corner = 0 if is_snug and box.height < 20 else min(6, min(box[2:]) // 5)
        cross = (box.grown(-corner, -corner, 0, 0), box.grown(0, 0, -corner, -corner))
        for side in box.grown(3, 3, 3, 3).without(cross[0]):
            for piece in side.without(cross[1]):
                part(lines, piece)[:] = 1
    specks = (stats[:, cv2.CC_STAT_AREA] <= 3)[labels].astype(np.uint8)
    labels, stats = components(frames & ~lines)
    is_letter = stats[:, cv2.CC_STAT_HEIGHT] > 3
    is_letter[0] = False
    # A minus sign may touch the border of its list.
    starts = [box._replace(width=3).grown(1, 0, -3, -3) for box, _ in scene.boxes]
    for label, (x, y, width, height, _) in enumerate(stats.tolist()):
        if label and height <= 2 and 3 <= width < _SHORT_RULE:
            dash = Rect(x, y, width, height)
            is_followed = part(rest, Rect(dash.right, y - 4, 4, 3)).any()
            is_letter[label] |= is_followed and any(start.overlap(dash) for start in starts)
    kept: Pixels = ((rest & ~frames) | is_letter[labels]) & ~_dotted(specks)
    return kept


def _runs(scene: Scene, within: Pixels, length: int) -> Pixels:
    """The pixels that are in a straight run of one colour."""
    found = np.zeros_like(within)
    across = with_runs(scene.runs_across & within[:, 1:], 1, length - 1)
    down = with_runs(scene.runs_down & within[1:], length - 1, 1)
    found[:, 1:] |= across
    found[:, :-1] |= across
    found[1:] |= down
    found[:-1] |= down
    return found


def _dotted(specks: Pixels) -> Pixels:
    """The dotted lines, such as a focus rectangle's or a tree's."""
    level, upright = (
        with_runs(cv2.morphologyEx(specks, cv2.MORPH_CLOSE, np.ones(gap, np.uint8)), *length)
        for gap, length in (((1, 3), (1, _DOTTED_RULE)), ((3, 1), (_SHORT_RULE - 3, 1)))
    )
    lines = [Rect(*row[:4]) for row in components(level)[1][1:_MOST_DOTTED].tolist()]
    # The sides of a focus rectangle may touch its text, and are then no row of specks.
    for top, bottom in itertools.combinations(lines, 2):
        is_pair = max(abs(top.x - bottom.x), abs(top.right - bottom.right)) <= 2
        if is_pair and _SHORTEST_CARET <= bottom.y - top.y <= _TALLEST_CARET:
            box = top.union(bottom)
            for x in (box.x - 2, box.right - 1):
                side = Rect(max(x, 0), box.y + 1, 3, box.height - 2)
                if (dots := part(specks, side).sum(axis=0)).max() > 1:
                    part(upright, side)[:, dots.argmax()] = 1
    found: Pixels = level | upright
    return found
