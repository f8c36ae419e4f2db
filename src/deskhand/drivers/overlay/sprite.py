"""The picture of the cursor."""

import cmath
import functools
import math

from PIL import Image, ImageDraw, ImageFilter

from deskhand.cursor.motion import Pose
from deskhand.cursor.paths import RESTING_HEADING
from deskhand.tree.geometry import Rect

FILL = (109, 74, 251)
"""The cursor's colour. It is in no common palette, so a pixel of it can be taken for ours."""
SIDE = 72
_WHITE, _SHADOW = (255, 255, 255), (20, 10, 60)
# Pillow draws no smooth edges, so the picture is drawn large and reduced.
_ZOOM = 4
# Pointing right, with the tip at 0.
_ARROW = (-2 + 0j, -22 - 8.5j, -17.5 + 0j, -22 + 8.5j)
_ROUNDING, _OUTLINE = 1.2, 1.8
_RING_RADIUS = 17


def area(pose: Pose) -> Rect:
    """Where the picture goes: the tip is at its centre."""
    return Rect(round(pose.tip.real) - SIDE // 2, round(pose.tip.imag) - SIDE // 2, SIDE, SIDE)


def sprite(pose: Pose, *, shadow: bool = True) -> Image.Image:
    """A pose's picture in RGBA. Those that look alike share one, which must not be changed."""
    # It leaves by shrinking, which unlike fading needs no compositor.
    size = (1 - 0.15 * pose.pulse) * (0.4 + 0.6 * pose.presence)
    return _draw(round(math.degrees(pose.rotation)), round(size, 2), round(pose.pulse, 1), shadow)


@functools.lru_cache(maxsize=512)
def _draw(degrees: int, size: float, pulse: float, shadow: bool) -> Image.Image:
    placing = cmath.rect(size, RESTING_HEADING + math.radians(degrees))
    corners = [corner * placing for corner in _ARROW]
    body, outline = _rounded(corners, _ROUNDING), _rounded(corners, _ROUNDING + _OUTLINE)
    layers = [(_SHADOW, _shadow(outline))] if shadow else []
    if pulse:
        radius = _RING_RADIUS * (0.4 + 0.6 * pulse)
        layers += [(_WHITE, _ring(radius + 1, 4.5)), (FILL, _ring(radius, 2.5))]
    picture = Image.new("RGBA", (SIDE, SIDE))
    for colour, mask in (*layers, (_WHITE, outline), (FILL, body)):
        layer = Image.new("RGBA", picture.size, colour)
        layer.putalpha(mask)
        picture.alpha_composite(layer)
    return picture


def _rounded(corners: list[complex], radius: float) -> Image.Image:
    mask = Image.new("L", (SIDE * _ZOOM, SIDE * _ZOOM))
    pen, points = ImageDraw.Draw(mask), [_zoomed(corner) for corner in corners]
    pen.polygon(points, fill=255)
    pen.line([*points, points[0]], fill=255, width=round(2 * radius * _ZOOM))
    for point in points:
        pen.circle(point, radius * _ZOOM - 0.5, fill=255)
    return mask.reduce(_ZOOM)


def _shadow(outline: Image.Image) -> Image.Image:
    lowered = outline.transform(outline.size, Image.Transform.AFFINE, (1, 0, 0, 0, 1, -1))
    return lowered.filter(ImageFilter.GaussianBlur(2)).point(lambda alpha: alpha * 0.45)


def _ring(radius: float, width: float) -> Image.Image:
    mask = Image.new("L", (SIDE * _ZOOM, SIDE * _ZOOM))
    ImageDraw.Draw(mask).circle(_zoomed(0), radius * _ZOOM, outline=255, width=round(width * _ZOOM))
    return mask.reduce(_ZOOM)


def _zoomed(point: complex) -> tuple[float, float]:
    return (SIDE / 2 + point.real) * _ZOOM, (SIDE / 2 + point.imag) * _ZOOM
