"""Puts presses and releases of a button together as clicks and drags."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.drivers.base import Button
from deskhand.drivers.input_listener import (
    ButtonPress,
    ButtonRelease,
    CloseRequest,
    EventPosition,
    Hotkey,
    InputEvent,
    KeyPress,
    WheelStep,
)
from deskhand.keys import Modifier
from deskhand.tree.geometry import Point

_DRAG_PIXELS = 8


class ClickGesture(NamedTuple):
    """A click, several quick clicks, or a drag."""

    position: EventPosition
    end: EventPosition
    """Where the button came up."""
    button: Button | None = Button.LEFT
    modifiers: tuple[Modifier, ...] = ()
    times: int = 1
    path: tuple[Point, ...] = ()

    @property
    def is_drag(self) -> bool:
        return math.dist(self.position.point, self.end.point) > _DRAG_PIXELS

    @property
    def is_stroke(self) -> bool:
        """Whether the pointer went anywhere, though it may have come back."""
        start = self.position.point
        return self.is_drag or any(math.dist(start, point) > _DRAG_PIXELS for point in self.path)


Gesture = ClickGesture | WheelStep | KeyPress | Hotkey | CloseRequest


def ending(gesture: Gesture) -> float:
    """The time at which a gesture ended."""
    return gesture.end.at if isinstance(gesture, ClickGesture) else gesture.position.at


def gestures(events: Sequence[InputEvent]) -> list[Gesture]:
    """The gestures that the events make up.

    A press whose release went elsewhere, as when it closed its window, is a click.
    """
    found: list[Gesture] = []
    down: int | None = None
    for event in events:
        if isinstance(event, ButtonPress):
            last = found[-1] if found else None
            if event.repeats and isinstance(last, ClickGesture) and _is_repeated(last, event):
                found[-1] = last._replace(end=event.position, times=last.times + 1)
            else:
                found.append(
                    ClickGesture(event.position, event.position, event.button, event.modifiers)
                )
            down = len(found) - 1
        elif not isinstance(event, ButtonRelease):
            found.append(event)
        elif down is not None and isinstance(click := found[down], ClickGesture):
            found[down], down = click._replace(end=event.position, path=event.path), None
    return found


def _is_repeated(click: ClickGesture, press: ButtonPress) -> bool:
    """Whether the press adds to the click, which may have opened a menu under the pointer."""
    return not click.is_drag and click.position.window == press.position.window
