"""Draws the lab, all but the cursor."""

import functools
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from deskhand.cursor.curve import Curve
from deskhand.cursor.paths import Candidate
from deskhand.cursor.spring import STEP_SECONDS, has_arrived, progress_spring
from deskhand.drivers.linux.x11.overlay.lab import layout
from deskhand.drivers.linux.x11.overlay.lab.experiment import Setup
from deskhand.tree.geometry import Rect

# Pillow draws no smooth edges, so the picture is drawn large and reduced.
_ZOOM = 2
_PAPER, _GRID, _INK, _FAINT_INK = "#f7f7fb", "#d9dae6", "#2a2b3d", "#8a8ca3"
_PANEL, _TRACK, _TEXT, _FAINT_TEXT = "#1c1d2b", "#3b3d54", "#f1f1f8", "#9c9eb8"
_ACCENT = "#8467ff"
_OTHERS = ("#f0784a", "#e0a820", "#3dae6b", "#1fb0bd", "#3f8ef0", "#e35ba4")
_STEPS_BETWEEN_BEADS = 12


def picture(setup: Setup) -> Image.Image:
    pen, ranked = _Pen(), setup.candidates()
    _draw_stage(pen, setup, ranked)
    _draw_controls(pen, setup)
    if setup.shows_candidates:
        _draw_scores(pen, ranked)
    return pen.image.reduce(_ZOOM).convert("RGBA")


def _draw_stage(pen: "_Pen", setup: Setup, ranked: list[Candidate]) -> None:
    stage, best = layout.STAGE, ranked[0].curve
    for x in range(stage.x + 32, stage.right, 32):
        for y in range(22, stage.bottom - 40, 32):
            pen.dot(complex(x, y), 1, _GRID)
    pen.dot(setup.target, layout.TARGET_RADIUS, _ACCENT)
    pen.dot(setup.target, layout.TARGET_RADIUS - 2, "#ebe6ff")
    if setup.shows_candidates:
        for other, colour in zip(ranked[1:], _OTHERS, strict=True):
            pen.line(other.curve.points(64), 1.5, colour)
    for end, handle in ((best.start, best.leaving), (best.end, best.arriving)):
        pen.line([end, handle], 1, _FAINT_INK)
        pen.dot(handle, 4, _FAINT_INK)
        pen.dot(handle, 2.5, _PAPER)
    pen.line(best.points(64), 2.5, _ACCENT)
    seconds = _draw_beads(pen, best, setup.parameters.spring)
    pen.dot(setup.start, 6, _INK)
    hint = "Click anywhere to move the target, or on it to replay. Esc closes."
    pen.text(complex(stage.x + 24, stage.bottom - 24), hint, 13, _FAINT_INK)
    summary = f"{ranked[0].name}, {seconds:.2f} s"
    pen.text(complex(stage.right - 24, stage.bottom - 24), summary, 14, _INK, "rm")


def _draw_beads(pen: "_Pen", curve: Curve, spring: float) -> float:
    """Mark the path at equal times, and return the seconds that it takes."""
    progress, steps = progress_spring(spring), 0
    while not has_arrived(progress):
        progress.step(1)
        steps += 1
        if steps % _STEPS_BETWEEN_BEADS == 0:
            pen.dot(curve.at(progress.position), 3.5, _ACCENT)
    return steps * STEP_SECONDS


def _draw_controls(pen: "_Pen", setup: Setup) -> None:
    pen.box(layout.PANEL, 0, _PANEL)
    pen.text(24 + 38j, "Cursor lab", 22, _TEXT)
    for name, track in layout.SLIDERS.items():
        value, level = getattr(setup.parameters, name), track.centre.y
        pen.text(complex(track.x, level - 22), name.replace("_", " ").capitalize(), 14, _TEXT)
        pen.text(complex(track.right, level - 22), f"{value:.2f}", 14, _FAINT_TEXT, "rm")
        filled = round(track.width * value)
        pen.box(Rect(track.x, level - 2, track.width, 4), 2, _TRACK)
        pen.box(Rect(track.x, level - 2, filled, 4), 2, _ACCENT)
        pen.dot(complex(track.x + filled, level), 8, _TEXT)
    switch, on = layout.SWITCH, setup.shows_candidates
    pen.text(complex(switch.x, switch.centre.y), "Show candidates", 14, _TEXT)
    pen.box(Rect(switch.right - 42, switch.y, 42, switch.height), 12, _ACCENT if on else _TRACK)
    pen.dot(complex(switch.right - (12 if on else 30), switch.centre.y), 9, _TEXT)


def _draw_scores(pen: "_Pen", ranked: list[Candidate]) -> None:
    table = layout.SCORES
    for row, (candidate, colour) in enumerate(zip(ranked, (_ACCENT, *_OTHERS), strict=True)):
        left, ink = complex(table.x, table.y + 12 + 24 * row), _FAINT_TEXT if row else _TEXT
        pen.dot(left + 5, 5, colour)
        pen.text(left + 20, candidate.name + ("" if candidate.in_bounds else " (outside)"), 13, ink)
        pen.text(left + table.width, f"{candidate.score:.0f}", 13, ink, "rm")
    pen.text(complex(table.x, table.bottom - 2), "The lowest score inside wins.", 13, _FAINT_TEXT)


class _Pen:
    """Draws in the window's pixels on the larger picture."""

    def __init__(self) -> None:
        size = (layout.WINDOW.width * _ZOOM, layout.WINDOW.height * _ZOOM)
        self.image = Image.new("RGB", size, _PAPER)
        self._draw = ImageDraw.Draw(self.image)

    def dot(self, centre: complex, radius: float, colour: str) -> None:
        self._draw.circle(_zoomed(centre), radius * _ZOOM, fill=colour)

    def line(self, points: Sequence[complex], width: float, colour: str) -> None:
        self._draw.line([_zoomed(p) for p in points], colour, round(width * _ZOOM), joint="curve")

    def box(self, area: Rect, radius: int, colour: str) -> None:
        corners = [side * _ZOOM for side in (area.x, area.y, area.right, area.bottom)]
        self._draw.rounded_rectangle(corners, radius * _ZOOM, fill=colour)

    def text(self, at: complex, text: str, size: int, colour: str, anchor: str = "lm") -> None:
        self._draw.text(_zoomed(at), text, colour, _font(size), anchor)


@functools.cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size * _ZOOM)


def _zoomed(point: complex) -> tuple[float, float]:
    return point.real * _ZOOM, point.imag * _ZOOM
