"""Commands: what a caller wants done to an app, as plain data for `Session.perform`."""

from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path

from deskhand.drivers.base import Button, Direction, Window, WindowAction
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point


@dataclass(frozen=True)
class Cell:
    """A spreadsheet's cell by its address, such as B3. An empty one is in no tree."""

    address: str


@dataclass(frozen=True)
class ScreenshotPoint:
    """A pixel of the session's latest screenshot of the app."""

    x: float
    y: float
    must_be_unchanged: bool = False
    """Whether it is refused if the window has changed there since the screenshot."""


@dataclass(frozen=True)
class ScreenPoint:
    """A pixel of the screen."""

    point: Point
    window: Window | None = None
    """The window that was found there. Without it, the point must lie in one of the app's."""


Element = int | Cell
"""An element by its id, or a cell."""


@dataclass(frozen=True)
class ElementPoint:
    """A point inside an element, by the shares of its width and height, from 0 to 1."""

    element: Element
    across: float
    down: float


Target = Element | ElementPoint | ScreenshotPoint | ScreenPoint


class ClickMethod(StrEnum):
    """A route that the caller insists on. Only `auto` falls back from one to another."""

    AUTO = auto()
    ACCESSIBILITY = auto()
    APP_POST = auto()
    GLOBAL = auto()


@dataclass(frozen=True)
class Click:
    target: Target
    button: Button = Button.LEFT
    count: int = 1
    method: ClickMethod = ClickMethod.AUTO
    modifiers: tuple[Modifier, ...] = ()


@dataclass(frozen=True)
class SetChecked:
    """Turn a check box or a switch on or off, unless it is so already."""

    target: Element
    checked: bool


@dataclass(frozen=True)
class Invoke:
    """Run one of an element's named actions."""

    target: Element
    name: str


@dataclass(frozen=True)
class Hover:
    target: Target


@dataclass(frozen=True)
class Drag:
    source: Target
    target: Target
    via: tuple[Target, ...] = ()
    modifiers: tuple[Modifier, ...] = ()


@dataclass(frozen=True)
class Scroll:
    """Scroll the view that holds an element, by pages or else by pixels."""

    target: Element
    direction: Direction
    pages: float = 0
    pixels: int = 0


@dataclass(frozen=True)
class Wheel:
    """Turn the wheel at a point, by pixels. A negative number goes up or left."""

    target: ElementPoint | ScreenshotPoint | ScreenPoint
    down: int = 0
    right: int = 0


@dataclass(frozen=True)
class Fill:
    """Replace an element's value, whatever kind of element it is. It never submits anything.

    For a cell, tabs and line breaks make a block of cells that begins there.
    """

    target: Element
    value: str


@dataclass(frozen=True)
class Select:
    """Choose an option of a drop-down, a list or a tab group by its text."""

    target: Element
    option: str


@dataclass(frozen=True)
class Menu:
    """Follow a path through menus, and press its last entry."""

    path: tuple[str, ...]


@dataclass(frozen=True)
class Press:
    """Press a key or a shortcut in whatever has the focus."""

    chord: Chord


@dataclass(frozen=True)
class Type:
    """Type at the caret. In a field of one line, a newline is Return and a tab is the Tab key."""

    text: str
    then_press: Chord | None = None


@dataclass(frozen=True)
class Raise:
    """Bring a window to the front, and leave it there."""

    target: int | None = None
    """The window's id. By default, the window that takes the keys."""


class Caret(StrEnum):
    BEFORE = auto()
    AFTER = auto()


@dataclass(frozen=True)
class SelectText:
    """Select some of an element's text or, with `caret`, only put the caret beside that."""

    target: Element
    text: str
    caret: Caret | None = None


@dataclass(frozen=True)
class Paste:
    """Paste a text at the caret, and put back what the clipboard held."""

    text: str


@dataclass(frozen=True)
class ChooseFile:
    """Answer the Open or Save dialog that is up with an absolute path."""

    path: Path


@dataclass(frozen=True)
class Arrange:
    """Do to a window what its title bar and its edges do."""

    target: int | None = None
    """The window's id. By default, the window that takes the keys."""
    action: WindowAction | None = None
    size: tuple[int, int] | None = None
    position: Point | None = None


Command = (
    Click
    | SetChecked
    | Invoke
    | Hover
    | Drag
    | Scroll
    | Wheel
    | Fill
    | Select
    | Menu
    | Press
    | Type
    | Raise
    | SelectText
    | Paste
    | ChooseFile
    | Arrange
)


def ids_in(command: Command) -> list[int]:
    """The ids of the elements that a command names."""
    targets = [getattr(command, field, None) for field in ("source", "target")]
    targets += getattr(command, "via", ())
    elements = (t.element if isinstance(t, ElementPoint) else t for t in targets)
    return [element for element in elements if isinstance(element, int)]
