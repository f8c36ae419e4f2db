"""The sums of a run."""

from dataclasses import dataclass
from typing import Self

from deskhand.reports.wording import FAILURES
from deskhand.specs.outcomes import SpecOutcome
from deskhand.steps.results import Status


@dataclass(frozen=True)
class Totals:
    """The counts for some specs. Calls, tokens and steps are counted over every attempt."""

    judge_calls: int
    tokens: int
    passed: int
    """The specs that passed, flaky ones included."""
    failed: int
    flaky: int
    skipped: int
    replayed: int
    healed: int

    @classmethod
    def of(cls, *specs: SpecOutcome) -> Self:
        attempts = [attempt for spec in specs for attempt in spec.attempts]
        steps = [step for attempt in attempts for step in attempt.steps]
        return cls(
            judge_calls=sum(attempt.judge_calls for attempt in attempts),
            tokens=sum(attempt.tokens for attempt in attempts),
            passed=sum(spec.status is Status.PASS for spec in specs),
            failed=sum(spec.status in FAILURES for spec in specs),
            flaky=sum(spec.flaky for spec in specs),
            skipped=sum(spec.status is Status.SKIPPED for spec in specs),
            replayed=sum(step.replayed for step in steps),
            healed=sum(step.healed for step in steps),
        )
