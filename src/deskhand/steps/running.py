"""Runs a step against an app."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path

from deskhand.drivers.base import App
from deskhand.engine import Ask, Session
from deskhand.errors import (
    AppCrashed,
    DeskhandError,
    InternalError,
    OutcomeUnknown,
    Unclear,
    explained,
)
from deskhand.judge.base import SURELY, SURELY_NOT, Judge, Kind, Verdict
from deskhand.parsing import LONGEST_PHRASE
from deskhand.steps.acting import act, picked, worded
from deskhand.steps.baselines import Baselines, compare
from deskhand.steps.remembering import remember
from deskhand.steps.resolver import Resolver
from deskhand.steps.results import Status, StepResult, Timing
from deskhand.steps.step import Step, StepKind
from deskhand.steps.verdicts import verdicts_on
from deskhand.tree.nodes import State
from deskhand.tree.text import quoted

# An optional step is for something that is often not there, so it is not waited for long.
_OPTIONAL_SECONDS = 1.0


@dataclass(frozen=True)
class Timeouts:
    """How long a step waits for its target, for a `wait` and for an `expect`.

    A page that is loading, or an app that is busy, is waited for as long as a `wait` would be.
    """

    target_seconds: float = 2.0
    wait_seconds: float = 15.0
    expect_seconds: float = 0.0


async def run_step(
    session: Session,
    judge: Judge,
    app: App,
    step: Step,
    timeouts: Timeouts,
    goal: str = "",
    ask: Ask | None = None,
    folder: Path = Path(),
    baselines: Baselines | None = None,
) -> StepResult:
    """Run one step, whose paths are taken from `folder`. Whatever goes wrong is in the result."""
    result = StepResult(step.label)
    if step.timeout_ms:
        timeouts = Timeouts(*[step.timeout_ms / 1000] * 3)
    resolver = Resolver(session, judge, app, result, goal, timeouts.wait_seconds)
    # The resolver masks claims itself, since it also needs them as they are.
    step = dataclasses.replace(as_spoken(step, session), claims=step.claims)
    seconds = timeouts.target_seconds
    if step.optional and not step.timeout_ms:
        seconds = min(seconds, _OPTIONAL_SECONDS)
    with result.timing(Timing.TOTAL):
        try:
            try:
                if step.kind is StepKind.WAIT:
                    await _judge(resolver, step, seconds, timeouts.wait_seconds)
                elif step.kind is StepKind.EXPECT:
                    await _judge(resolver, step, seconds, timeouts.expect_seconds)
                elif step.kind is StepKind.SCREENSHOT:
                    assert baselines
                    await compare(resolver, step, baselines, seconds)
                elif step.kind is StepKind.REMEMBER:
                    await remember(resolver, step, seconds)
                else:
                    await act(resolver, step, seconds, ask, folder)
            except DeskhandError:
                # Whatever else went wrong, a crash is the cause.
                await session.check_alive(app)
                raise
            await session.check_alive(app)
        except Exception as raised:
            error = explained(raised)
            is_unclear = isinstance(error, Unclear) and not step.claims
            result.status = Status.INCONCLUSIVE if is_unclear else Status.ERROR
            result.details = list(error.args) if isinstance(error, Unclear) else [str(error)]
            if isinstance(error, InternalError | OutcomeUnknown | AppCrashed):
                return result
    if step.optional and result.status in {Status.ERROR, Status.INCONCLUSIVE}:
        result.status = Status.SKIPPED
    return result


def as_spoken(step: Step, session: Session) -> Step:
    """The step as the judge is asked about it: a tree's secrets are masked, so its words' are."""
    return dataclasses.replace(step.rewritten(session.secrets.mask), value=step.value)


def status_of(verdicts: list[Verdict]) -> Status:
    lowest = min(verdict.p for verdict in verdicts)
    if lowest <= SURELY_NOT:
        return Status.FAIL
    return Status.PASS if lowest >= SURELY else Status.INCONCLUSIVE


async def _judge(resolver: Resolver, step: Step, target_seconds: float, seconds: float) -> None:
    result, region = resolver.result, None
    lenience = []
    if step.within:
        pick = await resolver.find(step.within, Kind.REGION, target_seconds)
        region, lenience = pick.node, [picked(pick)] if pick.lenience else []
    async for snapshot in resolver.changes(seconds):
        if region and region.id not in snapshot.tree.by_id and State.OFFSCREEN not in region.states:
            region = (await resolver.find(step.within, Kind.REGION, target_seconds)).node
        verdicts = await verdicts_on(resolver, snapshot, step.claims, region)
        if (status := status_of(verdicts)) is Status.PASS:
            break
    has_timed_out = step.kind is StepKind.WAIT and status is Status.FAIL
    result.status = Status.INCONCLUSIVE if has_timed_out else status
    result.reasons += [verdict.reason for verdict in verdicts if verdict.reason]
    result.targets = [node for verdict in verdicts for node in verdict.subjects]
    claims = list(step.claims)
    result.details = [
        (f"{quoted(claim)}: " if len(claims) > 1 else "") + (v.reason or f"p={v.p:.2f}")
        for claim, v in zip(claims, verdicts, strict=True)
        if v.p < SURELY
    ]
    result.details += lenience
    waited = f" within {seconds:g} s" if step.kind is StepKind.WAIT else ""
    # A quotation that is cut could hold a part of a secret, which would not be masked later.
    pairs = zip(resolver.session.secrets.mask_data(claims), verdicts, strict=True)
    result.findings = [_finding(claim, v, waited) for claim, v in pairs if v.p < SURELY]
    result.targets = [n for v in verdicts if v.p < SURELY for n in v.subjects] or result.targets
    within = worded(result, step.within, region, Kind.REGION) if region else ""
    if within is not None:
        masked = resolver.session.secrets.mask_data(step.claims)
        claims = [await resolver.without_ids(claim, snapshot.tree) for claim in masked]
        result.worded = dataclasses.replace(step, claims=tuple(claims), within=within)


def _finding(claim: str, verdict: Verdict, waited: str) -> str:
    """What was expected and what was there, as a tester would say it."""
    expected = f"expected {quoted(claim, LONGEST_PHRASE)}{waited}"
    if verdict.truth is None:
        return f"{expected}, and could not tell" + (f": {verdict.reason}" if verdict.reason else "")
    return f"{expected}, but {verdict.reason or 'it is not so'}"
