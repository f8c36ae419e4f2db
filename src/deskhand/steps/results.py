"""What came of a step."""

import contextlib
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum, auto

from deskhand.engine import Effect, Outcome, Route, Snapshot
from deskhand.steps.step import Step
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node


class Status(StrEnum):
    PASS = auto()
    FAIL = auto()
    INCONCLUSIVE = auto()
    ERROR = auto()
    SKIPPED = auto()


class Timing(StrEnum):
    """A part of a step's time. The value is its key in a result's `ms`."""

    TOTAL = auto()
    CAPTURE = auto()
    JUDGE = "jev"
    ACT = auto()
    IDLE = auto()
    PROJECTION = auto()


@dataclass
class StepResult:
    """A step's status, timings and snapshots, filled in as it runs."""

    label: str
    status: Status = Status.PASS
    details: list[str] = field(default_factory=list)
    """What was picked, what was seen and what came close, each by itself."""
    replayed: bool = False
    healed: bool = False
    ms: Counter[str] = field(default_factory=Counter)
    route: Route | None = None
    effect: Effect | None = None
    redrawn: Rect | None = None
    """The part of the screen that changed, if only pixels tell of the effect."""
    findings: list[str] = field(default_factory=list)
    """For each claim that did not pass, what was expected and what was there."""
    comparison: dict[str, bytes] = field(default_factory=dict)
    """The pictures that show how a baseline was not matched, by their titles."""
    text: str | None = None
    """What a `remember` step has read. No secret is masked in it."""
    reasons: list[str] = field(default_factory=list)
    """The judge's reasons, in its own words."""
    targets: list[Node] = field(default_factory=list)
    picks: dict[str, Node] = field(default_factory=dict)
    """What each phrase that the judge was asked about turned out to mean."""
    before: Snapshot | None = None
    after: Snapshot | None = None
    worded: Step | None = None
    """The step with words in place of its ids; None if some element has no wording."""

    @property
    def goes_on(self) -> bool:
        """Whether the steps after this one are run."""
        return self.status in {Status.PASS, Status.SKIPPED}

    @property
    def detail(self) -> str:
        return " — ".join(self.details)

    def annotate(self, note: str) -> None:
        """Add a note in brackets to the end of the detail."""
        self.details[-1:] = [" ".join((*self.details[-1:], f"({note})"))]

    def take(self, outcome: Outcome) -> None:
        self.before, self.after = self.before or outcome.before, outcome.after
        self.route, self.effect, self.details = outcome.route, outcome.effect, [outcome.detail]
        self.redrawn = outcome.redrawn

    @contextlib.contextmanager
    def timing(self, phase: Timing) -> Iterator[None]:
        began = time.monotonic()
        try:
            yield
        finally:
            self.ms[phase.value] += round((time.monotonic() - began) * 1000)
