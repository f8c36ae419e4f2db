"""The one interface of every judge."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, Protocol

from deskhand.tree.nodes import Node, Tree

ACCEPTED = 0.5
"""The confidence from which a pick or a passage stands."""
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
class JudgeInput:
    """What a judge is shown: a tree with no secrets in it, and the app's title and address."""

    tree: Tree
    """The tree, rooted at the application or at the region that a step was confined to."""
    title: str = ""
    url: str = ""


class Guess(NamedTuple):
    """A candidate element and its probability."""

    node: Node
    p: float


@dataclass(frozen=True)
class Pick:
    """A judge's answer to which element a target means."""

    node: Node | None
    """The element, or None where the judge abstains. It may be disabled."""
    confidence: float
    guesses: tuple[Guess, ...] = ()
    """The best three, the likeliest first."""
    reason: str = ""
    """Why the judge picked or abstained. Empty where nothing matched at all."""
    exact: bool = False
    """Whether the words name the element as they stand: no typo, synonym or partial name."""


class Property(StrEnum):
    """What a `Fact` says of its subject."""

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
    """A judge's answer to whether a claim is true."""

    p: float
    """The probability that the claim is true."""
    reason: str = ""
    """What was seen, such as: check box "Wrap" #12 is off."""
    facts: tuple[Fact, ...] = ()
    """For a claim that passes, facts that together make it true."""


@dataclass(frozen=True)
class Passage:
    """A judge's answer to a question: the shortest run of tree lines that holds it."""

    first: Node | None
    last: Node | None
    """With `first`, the ends of the run. Both are None where the judge abstains."""
    confidence: float
    guesses: tuple[Guess, ...] = ()


@dataclass(frozen=True)
class Classification:
    """A judge's answer to what sort of screen this is."""

    screen: str
    """The sort of screen: authentication, form, results, detail, dashboard or other."""
    probability: float
    confidence: float
    signals: dict[str, float]
    """The probabilities of blockingDialog, error and loading."""
    relevance: tuple[float, ...] = ()
    """How much each region bears on the intent."""


@dataclass
class Usage:
    """What a hosted judge has been asked so far."""

    calls: int = 0
    tokens: int = 0


class Judge(Protocol):
    """Turns words about a tree into elements and verdicts."""

    usage: Usage

    async def pick(self, judged: JudgeInput, target: str, kind: Kind, goal: str = "") -> Pick: ...
    async def claims(self, judged: JudgeInput, claims: Sequence[str]) -> list[Verdict]: ...
    async def read(self, judged: JudgeInput, question: str) -> Passage: ...
    async def classify(
        self, judged: JudgeInput, regions: Sequence[Node], intent: str = ""
    ) -> Classification: ...
    async def close(self) -> None: ...
