"""Where the parts of the lab lie in its window."""

from dataclasses import fields

from deskhand.cursor.parameters import Parameters
from deskhand.tree.geometry import Rect

WINDOW = Rect(0, 0, 1000, 620)
PANEL = Rect(0, 0, 264, WINDOW.height)
STAGE = Rect(PANEL.right, 0, WINDOW.width - PANEL.width, WINDOW.height)
SLIDERS = {
    field.name: Rect(24, 96 + 54 * row, 216, 24) for row, field in enumerate(fields(Parameters))
}
SWITCH = Rect(24, 356, 216, 24)
SCORES = Rect(24, 398, 216, 200)
FIRST_START = complex(STAGE.x + 130, 450)
FIRST_TARGET = complex(STAGE.right - 140, 190)
TARGET_RADIUS = 18
