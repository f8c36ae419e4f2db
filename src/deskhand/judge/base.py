"""The one interface of every judge."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, Protocol

from deskhand.tree.nodes import Node, Tree

ACCEPTED = 0.5
"""The confidence from which a pick or a reading stands."""
SURELY, SURELY_NOT = 0.9, 0.1
"""The probabilities from which a claim passes, and up to which it fails."""


class Kind(StrEnum):
    """What an element is wanted for."""

    CLICK = auto()
    FILL = auto()
    CHECK = auto()
    HOVER = auto()
    REGION = auto()
    SCROLL = auto()
    SELECT = auto()


@dataclass(frozen=True)
class Scene:
    """What is judged. Secrets have left the tree before it gets here."""

    tree: Tree
    """Rooted at the application, or at the region that a step was confined to."""
    title: str = ""
    url: str = ""


class Guess(NamedTuple):
    node: Node
    p: float


@dataclass(frozen=True)
class Pick:
    node: Node | None
    """None where the judge abstains. A disabled element can be picked; the engine refuses it."""
    confidence: float
    guesses: tuple[Guess, ...] = ()
    """The best three, the likeliest first."""
    reason: str = ""
    exact: bool = False
    """Whether the words name the element as they stand: no typo, synonym or partial name."""


class Property(StrEnum):
    PRESENT = auto()  # the subject is there
    ABSENT = auto()  # nothing in the subject has the text `value` (of the role `role`, if given)
    CHECKED = auto()  # `value` is on, off or mixed
    SELECTED = auto()  # this and the next four: `value` is true or false
    FOCUSED = auto()
    DISABLED = auto()
    EXPANDED = auto()
    EDITABLE = auto()
    NAMED = auto()  # the subject's name is exactly `value`
    VALUE = auto()  # the subject's value is exactly `value`
    DIFFERS = auto()  # the opposite
    CONTAINS = auto()  # the name or value of the subject, or of something in it, holds `value`
    LACKS = auto()  # the opposite
    COUNT = auto()  # the subject holds `value` elements of the role `role`
    POSITION = auto()  # the subject is `value` (left of, right of, above, below) `other`


class Fact(NamedTuple):
    """One thing that a verdict rests on, in a form that can be checked again with no judge."""

    subject: Node
    property: Property
    value: str = ""
    role: str = ""
    other: Node | None = None


@dataclass(frozen=True)
class Verdict:
    p: float
    """The probability that the claim is true."""
    reason: str = ""
    """What was seen, such as: check box "Wrap" #12 is off."""
    facts: tuple[Fact, ...] = ()
    """For a claim that passes, facts that together make it true."""


@dataclass(frozen=True)
class Reading:
    first: Node | None
    last: Node | None
    """With `first`, the ends of the shortest run of tree lines that answers the question."""
    confidence: float
    guesses: tuple[Guess, ...] = ()


@dataclass(frozen=True)
class Classification:
    screen: str
    """authentication, form, results, detail, dashboard or other."""
    probability: float
    confidence: float
    signals: dict[str, float]
    """The probabilities of blockingDialog, error and loading."""
    relevance: tuple[float, ...] = ()
    """Of each region, to the intent."""


@dataclass
class Usage:
    """What a hosted judge has been asked so far."""

    calls: int = 0
    tokens: int = 0


class Judge(Protocol):
    usage: Usage

    async def pick(self, scene: Scene, target: str, kind: Kind, goal: str = "") -> Pick: ...
    async def claims(self, scene: Scene, claims: Sequence[str]) -> list[Verdict]: ...
    async def read(self, scene: Scene, question: str) -> Reading: ...
    async def classify(
        self, scene: Scene, regions: Sequence[Node], intent: str = ""
    ) -> Classification: ...
    async def close(self) -> None: ...
