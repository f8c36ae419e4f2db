"""The `html` reporter: a run as a page."""

from deskhand.reports.html.page import (
    ReportEntry,
    ReportPage,
    Section,
    TextBlock,
    duration,
    render_page,
)
from deskhand.reports.totals import Totals
from deskhand.reports.wording import FAILURES, counted, first_failure, output_lines, relative
from deskhand.specs.outcomes import Attempt, Run, SpecOutcome


def render(run: Run) -> bytes:
    totals = Totals.of(*run.specs)
    facts = [
        counted(len(run.specs), "spec"),
        f"{run.started_at.astimezone():%Y-%m-%d %H:%M:%S %Z}",
        duration(run.duration_ms),
        "judge: " + ", ".join(dict.fromkeys((run.provider, run.model))),
    ]
    if totals.judge_calls:
        facts += [counted(totals.judge_calls, "Jev call"), counted(totals.tokens, "token")]
    if totals.replayed:
        facts.append(f"{counted(totals.replayed, 'step')} replayed")
    entries = [_entry(f"spec-{n}", spec, run) for n, spec in enumerate(run.specs, 1)]
    entries.sort(key=lambda entry: (not entry.failed, not entry.marks))
    problems = [f"The run stopped early: {run.stopped}."] if run.stopped else []
    return render_page(
        ReportPage("Run passed" if run.passed else "Run failed", facts, entries, problems)
    )


def _entry(anchor: str, spec: SpecOutcome, run: Run) -> ReportEntry:
    sections = [_section(attempt, len(spec.attempts)) for attempt in reversed(spec.attempts)]
    cause = ""
    if not spec.attempts:
        cause = spec.load_error or f"skipped ({spec.skip_reason})"
        sections = [Section(before=[TextBlock("Not run", cause)])]
    elif spec.status in FAILURES:
        cause = ": ".join(filter(None, first_failure(spec.attempts[-1])))
    return ReportEntry(
        anchor,
        spec.name,
        relative(spec.file, run.cwd),
        spec.status,
        sections,
        ms=sum(attempt.duration_ms for attempt in spec.attempts) if spec.attempts else None,
        cause=cause,
        tags=spec.tags,
        warnings=["flaky"] if spec.flaky else [],
    )


def _section(attempt: Attempt, attempts: int) -> Section:
    title = f"Attempt {attempt.number + 1} of {attempts}, {duration(attempt.duration_ms)}"
    tree = attempt.final_tree if attempt.status in FAILURES else ""
    texts = [
        TextBlock("Steps that did not run", "\n".join(attempt.not_run)),
        TextBlock("Output", "\n".join(output_lines(attempt)), attempt.status not in FAILURES),
        TextBlock("The tree at the end", tree, folded=True),
    ]
    return Section(
        title if attempts > 1 else "",
        attempt.status,
        steps=attempt.steps,
        after=[block for block in texts if block.text],
        final_screenshot=attempt.final_screenshot,
    )
