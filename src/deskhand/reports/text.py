"""The `text` reporter. A spec is printed whole when it ends, so that workers cannot interleave."""

import dataclasses
import os
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from deskhand.reports.totals import Totals
from deskhand.reports.wording import (
    FAILURES,
    ICONS,
    counted,
    failure_lines,
    output_lines,
    relative,
    step_line,
)
from deskhand.specs.outcomes import Attempt, Listener, Run, SpecOutcome
from deskhand.steps.records import StepRecord
from deskhand.steps.results import Status
from deskhand.tree.text import one_line, safe_lines

_RED, _GREEN, _YELLOW, _DIM = "31", "32", "33", "2"
_COLOURS = {
    Status.PASS: _GREEN,
    Status.FAIL: _RED,
    Status.ERROR: _RED,
    Status.INCONCLUSIVE: _YELLOW,
    Status.SKIPPED: _DIM,
}
_MOST_OUTPUT_LINES = 20
_ERASE_LINE = "\r\x1b[K"
# The terminal cuts the progress line itself: only it knows how wide each character is.
_UNWRAPPED = "\x1b[?7l{}\x1b[?7h\r"


class TextReporter(Listener):
    """Prints results for a person, with colour and a progress line on a terminal."""

    def __init__(self, out: TextIO) -> None:
        self._out = out
        self._live = out.isatty() and os.environ.get("TERM") != "dumb"
        self._coloured = self._live and not os.environ.get("NO_COLOR")
        self._cwd = Path()
        self._ended = self._total = 0

    def run_began(self, run: Run) -> None:
        self._cwd, self._total = run.cwd, len(run.specs)
        self._show_progress("running")

    def step_ended(self, spec: SpecOutcome, attempt: Attempt, step: StepRecord) -> None:
        self._show_progress(f"{one_line(spec.name)}: {step_line(step)}")

    def spec_ended(self, spec: SpecOutcome) -> None:
        self._ended += 1
        self._print(*self._spec_lines(spec))
        self._show_progress("running")

    def run_ended(self, run: Run) -> None:
        self._print(*(("", _summary(run)) if len(run.specs) > 1 else ()))

    def _spec_lines(self, spec: SpecOutcome) -> Iterator[str]:
        icon, name = self._in_colour(ICONS[spec.status], _COLOURS[spec.status]), one_line(spec.name)
        if spec.attempts:
            flaky = f"  flaky, passed on attempt {len(spec.attempts)}" if spec.flaky else ""
            seconds = sum(attempt.duration_ms for attempt in spec.attempts) / 1000
            cost = self._in_colour(f"({_cost(Totals.of(spec))}{seconds:.2f}s)", _DIM)
            yield f"{icon} {name}  {cost}{self._in_colour(flaky, _YELLOW)}"
            yield from self._attempt_lines(spec.attempts)
        elif spec.load_error:
            yield f"{icon} {one_line(relative(spec.file, self._cwd))}"
            yield "  error: " + safe_lines(spec.load_error).replace("\n", "\n    ")
        else:
            yield f"{icon} {name}  skipped ({spec.skip_reason})"

    def _attempt_lines(self, attempts: list[Attempt]) -> Iterator[str]:
        *earlier, last = attempts
        for step in last.steps:
            reasons = failure_lines(step)
            yield f"  {self._step(dataclasses.replace(step, detail='') if reasons else step)}"
            yield from (f"      {line}" for line in reasons)
        if last.status in FAILURES:
            yield from (f"  {line}" for line in output_lines(last, _MOST_OUTPUT_LINES))
        for attempt in earlier:
            for step in attempt.steps:
                if step.healed or step.status in FAILURES:
                    yield f"  attempt {attempt.number + 1}: {self._step(step)}"
        for attempt in attempts:
            for artifact in attempt.artifacts:
                file = one_line(relative(artifact.path, self._cwd))
                yield self._in_colour(f"  {artifact.kind}: {file}", _DIM)

    def _step(self, step: StepRecord) -> str:
        line = step_line(step)
        if step.status is not Status.PASS:
            return self._in_colour(line, _COLOURS[step.status])
        if step.healed:
            return self._in_colour(line, _YELLOW)
        return self._in_colour(line[0], _GREEN) + line[1:]

    def _in_colour(self, text: str, colour: str) -> str:
        return f"\x1b[{colour}m{text}\x1b[0m" if self._coloured and text else text

    def _show_progress(self, text: str) -> None:
        if self._live:
            self._write(_UNWRAPPED.format(f"[{self._ended}/{self._total}] {text}"))

    def _print(self, *lines: str) -> None:
        self._write("".join(f"{line}\n" for line in lines))

    def _write(self, text: str) -> None:
        encoding = self._out.encoding or "utf-8"
        writable = text.encode(encoding, "backslashreplace").decode(encoding)
        self._out.write((_ERASE_LINE if self._live else "") + writable)
        self._out.flush()


def _cost(totals: Totals) -> str:
    """What a hosted judge was asked, with a comma after it. Empty if it was not."""
    cost = f"{counted(totals.judge_calls, 'Jev call')}, {counted(totals.tokens, 'token')}, "
    return cost if totals.judge_calls else ""


def _summary(run: Run) -> str:
    totals = Totals.of(*run.specs)
    used_locks = totals.replayed or totals.healed
    locks = f"{totals.replayed} replayed, {totals.healed} healed, " if used_locks else ""
    return (
        f"{totals.passed} passed, {totals.failed} failed, {totals.flaky} flaky, "
        f"{totals.skipped} skipped  ({_cost(totals)}{locks}{run.duration_ms / 1000:.2f}s)"
    )
