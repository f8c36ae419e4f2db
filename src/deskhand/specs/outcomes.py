"""What came of an attempt, of a spec and of a whole run."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from deskhand.engine import Effect, Output
from deskhand.settings import Blemish
from deskhand.steps.records import StepRecord
from deskhand.steps.results import Status


@dataclass(frozen=True)
class Artifact:
    """A file that an attempt left behind."""

    kind: str
    """screenshot, trace or dump."""
    path: Path
    step: int | None = None


@dataclass
class Attempt:
    """One try at a spec."""

    number: int
    """From 0."""
    name: str
    status: Status = Status.PASS
    steps: list[StepRecord] = field(default_factory=list)
    """A failure outside the steps is an entry named setup, open/interpolate, teardown or close."""
    judge_calls: int = 0
    tokens: int = 0
    duration_ms: int = 0
    error: str = ""
    """The detail of such an entry."""
    final_screenshot: bytes | None = None
    final_tree: str = ""
    """The outline as the last step left it."""
    outputs: list[Output] = field(default_factory=list)
    """Those of the apps that it started."""
    not_run: list[str] = field(default_factory=list)
    """The labels of the steps that it did not come to."""
    artifacts: list[Artifact] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        """The attempt as the jsonl reporter prints it."""
        return {
            "name": self.name,
            "status": str(self.status),
            "steps": [step.as_json() for step in self.steps],
            "jevCalls": self.judge_calls,
            "totalTokens": self.tokens,
        }


@dataclass
class SpecOutcome:
    """A spec's attempts, or why it had none."""

    file: Path
    """Absolute."""
    name: str
    tags: tuple[str, ...] = ()
    attempts: list[Attempt] = field(default_factory=list)
    load_error: str = ""
    skip_reason: str = ""
    """bail, max-tokens or interrupted."""

    @property
    def status(self) -> Status:
        if self.attempts:
            return self.attempts[-1].status
        return Status.ERROR if self.load_error else Status.SKIPPED

    @property
    def flaky(self) -> bool:
        return self.status is Status.PASS and len(self.attempts) > 1

    @property
    def blemishes(self) -> set[Blemish]:
        """What makes a pass less than clean."""
        steps = self.attempts[-1].steps if self.status is Status.PASS else []
        found = {
            Blemish.FLAKY: self.flaky,
            Blemish.HEALED: any(step.healed for step in steps),
            Blemish.UNCONFIRMED: any(step.effect == Effect.UNCONFIRMED for step in steps),
        }
        return {blemish for blemish, holds in found.items() if holds}


@dataclass
class Run:
    """All the specs of one `deskhand run`."""

    started_at: datetime
    cwd: Path
    provider: str = "local"
    model: str = "local"
    specs: list[SpecOutcome] = field(default_factory=list)
    """In the order of their files, however they were scheduled."""
    duration_ms: int = 0
    stopped: str = ""
    """Why later specs were skipped, if they were."""
    shard: tuple[int, int] = (1, 1)
    """Which part of the suite it is, and of how many."""

    @property
    def passed(self) -> bool:
        return all(spec.status is Status.PASS for spec in self.specs)


class Listener:
    """Hears of a run as it goes. With several workers, the calls for different specs interleave."""

    def run_began(self, run: Run) -> None:
        """`run.specs` is complete, but none has an attempt yet."""

    def step_ended(self, spec: SpecOutcome, attempt: Attempt, step: StepRecord) -> None:
        """`attempt` joins `spec.attempts` when it ends."""

    def attempt_ended(self, spec: SpecOutcome, attempt: Attempt) -> None:
        """Another may follow."""

    def spec_ended(self, spec: SpecOutcome) -> None:
        """Also for one that did not load, or was skipped."""

    def run_ended(self, run: Run) -> None:
        """Also after Ctrl-C."""
