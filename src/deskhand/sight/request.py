"""What the worker is asked to read. It answers with a group of nodes that have no keys yet."""

from enum import Enum, auto
from typing import NamedTuple

from deskhand.drivers.base import Subwindow
from deskhand.tree.geometry import Rect

BULLET = "\N{BULLET}"


class Subject(Enum):
    """What a picture is of."""

    WINDOW = auto()
    TERMINAL = auto()
    POPUP = auto()
    REGION = auto()
    """A part of a window that has a tree."""
    CAPTION = auto()
    """One control, of which only the text is wanted."""
    IMAGE = auto()
    """An image, or an element that is painted on. It gets only a second reading."""


class Request(NamedTuple):
    subject: Subject
    size: tuple[int, int]
    rgb: bytes
    told: tuple[Rect, ...] = ()
    """The parts that need no reading. Like the answer's boxes, they count from the corner."""
    written: tuple[Rect, ...] = ()
    """The boxes in which a caret has been seen, and which are no lists at any height."""
    subwindows: tuple[Subwindow, ...] = ()
    """The widgets in the picture whose places are known."""
    is_second: bool = False
    """Whether it asks only for the texts that a first reading of the same pixels overlooks."""
