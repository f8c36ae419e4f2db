"""What came of a command."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from deskhand.engine.routes import Route
from deskhand.engine.snapshot import Snapshot
from deskhand.tree.geometry import Rect

SILENCE = "it was sent, but nothing visible followed; check the state before you repeat it"


class Effect(StrEnum):
    """Whether the app was seen to do what a command was for."""

    CONFIRMED = auto()
    UNCONFIRMED = auto()


class Conclusion(NamedTuple):
    """An effect, with what was seen in a few words."""

    effect: Effect
    detail: str
    redrawn: Rect | None = None
    """The part of the screen that changed, if only pixels tell of the effect."""


@dataclass(frozen=True)
class Outcome:
    """A command's effect, its route, and the app before and after it."""

    effect: Effect
    route: Route
    """The most intrusive one that was used, in preparing too."""
    detail: str
    before: Snapshot
    after: Snapshot | None
    """None if the app quit once the command had been sent."""
    redrawn: Rect | None = None


def confirmed(detail: str) -> Conclusion:
    return Conclusion(Effect.CONFIRMED, detail)


def unconfirmed(detail: str = SILENCE) -> Conclusion:
    return Conclusion(Effect.UNCONFIRMED, detail)


def by_chance(change: str) -> Conclusion:
    """The conclusion from a change that nothing ties to the action."""
    return unconfirmed(f"it was sent, and {change}, which the app may also have done by itself")
