"""Displays as the screen tools describe them, and their grid of 0 to 999."""

import hashlib
import struct
from collections.abc import Sequence
from typing import Any

from deskhand.drivers.base import Monitor
from deskhand.tree.geometry import Point

GRID = 1000


def primary(monitors: Sequence[Monitor]) -> Monitor:
    return next((monitor for monitor in monitors if monitor.primary), monitors[0])


def describe(monitor: Monitor) -> dict[str, Any]:
    x, y, width, height = monitor.bounds
    return {
        "id": monitor.id,
        "width_points": width,
        "height_points": height,
        "scale_factor": monitor.scale,
        "origin_x": x,
        "origin_y": y,
        "pixel_width": round(width * monitor.scale),
        "pixel_height": round(height * monitor.scale),
        "rotation": monitor.rotation,
    }


def version(monitors: Sequence[Monitor]) -> str:
    def bits(number: float) -> str:
        return struct.pack(">d", number).hex()

    text = f"primary:{primary(monitors).id};"
    for monitor in sorted(monitors, key=lambda monitor: monitor.id):
        x, y, width, height = map(bits, monitor.bounds)
        shown = describe(monitor)
        text += f"id:{monitor.id},ox:{x},oy:{y},w:{width},h:{height},s:{bits(monitor.scale)},"
        text += f"pw:{shown['pixel_width']},ph:{shown['pixel_height']},r:{bits(monitor.rotation)};"
    return f"top-sha256-{hashlib.sha256(text.encode()).hexdigest()}"


def to_screen(monitor: Monitor, x: int, y: int) -> Point:
    bounds = monitor.bounds
    return Point(bounds.x + x * bounds.width // GRID, bounds.y + y * bounds.height // GRID)
