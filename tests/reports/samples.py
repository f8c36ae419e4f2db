"""Runs to report on, and the replaying of one to listeners."""

import io
from datetime import UTC, datetime

from hypothesis import strategies as st
from PIL import Image

from deskhand.specs.outcomes import Attempt, Run, SpecOutcome
from deskhand.steps.records import StepRecord
from deskhand.steps.results import Status
from deskhand.tree.geometry import Rect

_TRAPS = [
    "<script>",
    "</pre>",
    '"',
    "&amp;",
    "]]>",
    "\x1b[2J",
    "\0",
    "\ud800",
    "\uffff",
    "\n",
    "\r",
]
hostile_text = st.lists(st.sampled_from(_TRAPS) | st.text(max_size=5), max_size=6).map("".join)


def png(colour):
    file = io.BytesIO()
    Image.new("RGB", (200, 100), colour).save(file, "png")
    return file.getvalue()


def attempt(name, *steps, number=0, **more):
    return Attempt(number, name, steps[-1].status, list(steps), 2, 30, 1500, **more)


def run_of(cwd, *specs):
    return Run(datetime(2026, 3, 4, 5, 6, 7, tzinfo=UTC), cwd, specs=list(specs), duration_ms=5250)


def mixed_run(cwd):
    click = StepRecord(
        "click Save",
        Status.PASS,
        '→ button "Store"',
        healed=True,
        ms={"total": 120, "act": 20},
        route="accessibility",
        effect="confirmed",
        reasons=("the only button",),
        added=("text Saved",),
        removed=("text Draft",),
        screenshot=png("blue"),
        outlines=(Rect(20, 20, 60, 40),),
    )
    holds = StepRecord("expect saved", Status.PASS, replayed=True, screenshot=png("blue"))
    fails = StepRecord("expect saved", Status.FAIL, "p=0.02", screenshot=png("green"))
    breaks = StepRecord("setup", Status.ERROR, "no database")
    retries = [attempt("retries", breaks, error="no database"), attempt("retries", holds, number=1)]
    failures = [
        attempt("fails", fails, number=n, final_tree="window\n  text Draft") for n in range(2)
    ]
    run = run_of(
        cwd,
        SpecOutcome(cwd / "a/passes.yaml", "passes", ("smoke",), [attempt("passes", click, holds)]),
        SpecOutcome(cwd / "retries.yaml", "retries", attempts=retries),
        SpecOutcome(cwd / "fails.yaml", "fails", attempts=failures),
        SpecOutcome(cwd / "broken.yaml", "broken", load_error='broken.yaml:7: unknown step "clik"'),
        SpecOutcome(cwd / "late.yaml", "late", skip_reason="bail"),
    )
    run.stopped = "bail"
    return run


def run_saying(text, cwd):
    step = StepRecord(text, Status.FAIL, text, route=text, reasons=(text,), added=(text,))
    attempts = [attempt(text, step, number=n, final_tree=text) for n in range(2)]
    return run_of(
        cwd,
        SpecOutcome(cwd / "a.yaml", text, (text,), attempts),
        SpecOutcome(cwd / "b.yaml", text, load_error=text),
    )


def play(run, *listeners):
    def tell(event, *arguments):
        for listener in listeners:
            getattr(listener, event)(*arguments)

    tell("run_began", run)
    for spec in run.specs:
        for one in spec.attempts:
            for step in one.steps:
                tell("step_ended", spec, one, step)
            tell("attempt_ended", spec, one)
        tell("spec_ended", spec)
    tell("run_ended", run)
