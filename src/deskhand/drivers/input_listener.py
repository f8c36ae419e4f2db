"""The person's input to one app, as that app receives it, and the interface that listens to it."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from deskhand.drivers.base import Button, Direction
from deskhand.errors import Refused
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point


class EventPosition(NamedTuple):
    """Where the pointer was, and when. Times are `time.monotonic()`'s."""

    at: float
    point: Point
    window: int | None = None
    """The window that took the event, where one of the app's did."""


class ButtonPress(NamedTuple):
    """A pointer button going down."""

    position: EventPosition
    button: Button | None
    """Which button, or None for one such as Back."""
    modifiers: tuple[Modifier, ...] = ()
    repeats: bool = False
    """Whether it follows the last one as closely as the second half of a double click."""


class ButtonRelease(NamedTuple):
    """A pointer button coming up."""

    position: EventPosition
    path: tuple[Point, ...] = ()
    """Where the pointer went while it was down."""


class WheelStep(NamedTuple):
    """One step of the wheel."""

    position: EventPosition
    direction: Direction
    modifiers: tuple[Modifier, ...] = ()


class KeyPress(NamedTuple):
    """A key going down."""

    position: EventPosition
    chord: Chord
    text: str | None = ""
    """The character that it types. None where only the app can tell, as after a dead key."""
    has_popup: bool = False
    """Whether the app was showing a popup, such as a menu."""


class Hotkey(NamedTuple):
    """A press of one of the recorder's own keys, which no app receives."""

    position: EventPosition
    chord: Chord


class CloseRequest(NamedTuple):
    """The desktop's request that a window close, as for the button in its title bar."""

    position: EventPosition


InputEvent = ButtonPress | ButtonRelease | WheelStep | KeyPress | Hotkey | CloseRequest


class InputListener(Protocol):
    """Listens to one app's input. No input waits for it, and it tells nothing of other apps."""

    rearrangements: int
    """How often a window of the app has opened, closed or moved."""
    motions: int
    """How often the pointer has moved over the app."""

    async def follow(self, windows: Sequence[int]) -> None:
        """Start listening to the app that has these windows. Its later windows count too."""

    async def take(self) -> list[InputEvent]:
        """The events since the last call, in order."""

    async def finish(self) -> list[InputEvent]:
        """Stop listening, and return the remaining events."""

    def close(self) -> None: ...


def not_x11(desktop: str) -> Refused:
    """The refusal to record on a desktop that is not X11."""
    return Refused(
        f"Recording needs an X11 desktop, and this is {desktop}. Record in an X11 session; the "
        "spec will run here too."
    )
