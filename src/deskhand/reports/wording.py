"""The wording that the reporters share."""

import os
from pathlib import Path
from typing import TextIO

from deskhand.specs.outcomes import Attempt
from deskhand.steps.records import StepRecord
from deskhand.steps.results import Status
from deskhand.tree.text import one_line

ICONS = {
    Status.PASS: "✔",
    Status.FAIL: "✘",
    Status.ERROR: "✘",
    Status.INCONCLUSIVE: "?",
    Status.SKIPPED: "»",
}
FAILURES = frozenset({Status.FAIL, Status.ERROR, Status.INCONCLUSIVE})


def relative(file: Path, cwd: Path) -> str:
    # On Windows no relative path leads to another drive.
    return os.path.relpath(file, cwd) if file.drive in {"", cwd.drive} else str(file)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def step_line(step: StepRecord) -> str:
    healed = "(healed)" if step.healed and "(healed" not in step.detail else ""
    return one_line(" ".join(filter(None, (ICONS[step.status], step.label, step.detail, healed))))


def failure_lines(step: StepRecord) -> list[str]:
    """Where a step that did not pass is written, and each thing that was wrong."""
    if step.status not in FAILURES:
        return []
    place = f"{step.place}: " if step.place else ""
    return [one_line(place + line) for line in step.findings or filter(None, [step.detail])]


def output_lines(attempt: Attempt, most: int | None = None) -> list[str]:
    """How each app ended, and the last lines that it wrote."""
    lines = []
    for name, text, ending in attempt.outputs:
        written = [f"  {line}" for line in text.splitlines() if line.strip()][
            -most if most else 0 :
        ]
        said = " and ".join(filter(None, (ending, "wrote:" if written else "")))
        lines += [f"{name} {said}", *written] if said else []
    return list(map(one_line, lines))


def first_failure(attempt: Attempt) -> tuple[str, str]:
    """The label and the detail of what ended an attempt that did not pass."""
    failures = ((step.label, step.detail) for step in attempt.steps if step.status in FAILURES)
    return next(failures, (str(attempt.status), attempt.error))


def warn(err: TextIO, message: str) -> None:
    print(f"deskhand: warning: {one_line(message)}", file=err, flush=True)
