"""The one interface of every judge."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple, Protocol

from deskhand.judge.queries import Claim, Target
from deskhand.tree.nodes import Node, Tree

ACCEPTED = 0.5
"""The confidence from which a pick or a passage stands."""
SURELY, SURELY_NOT = 0.9, 0.1
"""The probabilities from which a claim passes, and up to which it fails."""
YES, UNSURE, NO = 0.97, 0.5, 0.03
"""The probabilities that a judge with no probabilities of its own gives."""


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
    lenience: str = ""
    """What was forgiven, if they do not."""
    query: Target | None = None
    """The reading that found the element."""
    is_final: bool = False
    """Whether the abstention stands for every judge, since the element is another record."""


@dataclass(frozen=True)
class Verdict:
    """A judge's answer to whether a claim is true."""

    p: float
    """The probability that the claim is true."""
    reason: str = ""
    """What was seen, such as: check box "Wrap" #12 is off."""
    subjects: tuple[Node, ...] = ()
    """The elements that it is about."""
    shown: tuple[Node, ...] = ()
    """The elements that it takes a person to be able to see. Only pixels can bear that out."""
    rests_on_absence: bool = False
    """Whether it takes the tree to hold all that is drawn."""
    is_final: bool = False
    """Whether the words were understood and the screen cannot prove them, so no judge could."""
    query: Claim | None = None
    """For a claim that passes, the reading that did."""

    @property
    def truth(self) -> bool | None:
        return True if self.p >= SURELY else False if self.p <= SURELY_NOT else None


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
