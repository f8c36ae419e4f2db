"""The HTML report of a pytest run. A test's outcome travels on its report, also from xdist."""

import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest

from deskhand.reports import shards
from deskhand.reports.choice import make_reporters
from deskhand.reports.wording import FAILURES
from deskhand.specs.outcomes import Attempt, Run, SpecOutcome
from deskhand.steps.records import StepRecord
from deskhand.steps.results import Status

_ATTRIBUTE = "deskhand_outcome"


def attach(report: pytest.TestReport, attempt: Attempt, failure: str) -> None:
    """Put what a test did on its report. `failure` is pytest's word on it, with secrets masked."""
    last = attempt.steps[-1].status if attempt.steps else Status.PASS
    if report.failed and last not in FAILURES:
        attempt.steps.append(StepRecord(report.when, Status.FAIL, failure))
    attempt.status = attempt.steps[-1].status if report.failed else Status.PASS
    attempt.duration_ms = round(report.duration * 1000)
    outcome = SpecOutcome(Path(report.location[0]), report.location[2], attempts=[attempt])
    run = Run(datetime.now(UTC), Path(), specs=[outcome])
    setattr(report, _ATTRIBUTE, shards.render(run).decode())


class HtmlReport:
    """The plugin that gathers the outcomes, and writes the report at the end."""

    def __init__(self, file: Path, root: Path) -> None:
        (self._reporter,) = make_reporters([("html", file)], out=sys.stdout, err=sys.stderr)
        self._run = Run(datetime.now(UTC), root)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for outcome in (
            shards.parse(text).specs if (text := getattr(report, _ATTRIBUTE, "")) else ()
        ):
            outcome.file = self._run.cwd / outcome.file
            self._run.specs.append(outcome)

    def pytest_sessionfinish(self, exitstatus: int) -> None:
        run = self._run
        if exitstatus and run.passed:
            cause = f"It ended with status {int(exitstatus)}. Its own output says why."
            run.specs.append(SpecOutcome(run.cwd, "pytest", load_error=cause))
        run.duration_ms = round((datetime.now(UTC) - run.started_at).total_seconds() * 1000)
        self._reporter.run_ended(run)
