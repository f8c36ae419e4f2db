"""What Deskhand and xa11y's worker say to each other, as pickles on the worker's pipes.

Each request is answered by any number of `Progress`, and then by a `Result` or a `Failure`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Generic, NamedTuple, TypeVar

from deskhand.drivers.xa11y.raw_element import RawElement
from deskhand.tree.geometry import Rect

_T = TypeVar("_T")


class Scope(NamedTuple):
    """Which read an element is from. The worker keeps the latest of each."""

    pid: int
    offscreen: bool


class Request(Generic[_T]):
    """Something for the worker to do, with a result of type `_T`."""


@dataclass(frozen=True)
class Ping(Request[None]):
    pid: int


@dataclass(frozen=True)
class Read(Request[list[RawElement]]):
    """Read an app's windows, as far as they lie in these areas."""

    scope: Scope
    areas: Sequence[Rect]


@dataclass(frozen=True)
class Reread(Request[RawElement | None]):
    """Read what is now in an element's place."""

    scope: Scope
    path: str


@dataclass(frozen=True)
class Perform:
    action: str


@dataclass(frozen=True)
class SetText:
    text: str


@dataclass(frozen=True)
class SetNumber:
    number: float


@dataclass(frozen=True)
class PutCaret:
    offset: int
    """In UTF-16 units."""


class Plain(Enum):
    """The changes that take no argument."""

    FOCUS = auto()
    SELECT = auto()
    REVEAL = auto()


Change = Perform | SetText | SetNumber | PutCaret | Plain


@dataclass(frozen=True)
class Write(Request[None]):
    scope: Scope
    path: str
    change: Change


class Cause(Enum):
    """Why xa11y raised."""

    UNSUPPORTED = auto()
    """The element cannot take that change, so it was not sent."""
    NOT_FOUND = auto()
    """xa11y does not know the app, or has forgotten the element."""
    NO_PERMISSION = auto()
    OTHER = auto()


@dataclass(frozen=True)
class Progress:
    """The worker is still at it."""


@dataclass(frozen=True)
class Result:
    value: object = None


@dataclass(frozen=True)
class Failure:
    cause: Cause
    text: str


Reply = Progress | Result | Failure
