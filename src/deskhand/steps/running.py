"""Runs a step against an app."""

import contextlib
import dataclasses
from dataclasses import dataclass

from deskhand.drivers.base import App
from deskhand.engine import Ask, Effect, Session
from deskhand.errors import (
    AppCrashed,
    DeskhandError,
    InternalError,
    OutcomeUnknown,
    Replaced,
    Unclear,
    explained,
)
from deskhand.judge.base import SURELY, SURELY_NOT, Judge, Kind, Pick, Verdict
from deskhand.judge.menus import first_entry
from deskhand.judge.wording import words_for
from deskhand.steps.commands import command_for, wanted_for
from deskhand.steps.resolver import Resolver
from deskhand.steps.results import Status, StepResult, Timing
from deskhand.steps.step import Step, StepKind, menu_path
from deskhand.steps.verdicts import verdicts_on
from deskhand.tree.nodes import Node, State
from deskhand.tree.outline import describe

# An optional step is for something that is often not there, so it is not waited for long.
_OPTIONAL_SECONDS = 1.0
_MOST_PICKS = 3
_MAY_QUIT_THE_APP = {StepKind.CLICK, StepKind.PRESS, StepKind.MENU}


@dataclass(frozen=True)
class Timeouts:
    """How long a step waits for its target, for a `wait` and for an `expect`."""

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
) -> StepResult:
    """Run one step. Whatever goes wrong is in the result."""
    result = StepResult(step.label)
    resolver = Resolver(session, judge, app, result, goal)
    # The resolver masks claims itself, since it also needs them as they are.
    step = dataclasses.replace(as_spoken(step, session), claims=step.claims)
    seconds = timeouts.target_seconds
    if step.optional:
        seconds = min(seconds, _OPTIONAL_SECONDS)
    with result.timing(Timing.TOTAL):
        try:
            try:
                if step.kind is StepKind.WAIT:
                    await _judge(resolver, step, seconds, timeouts.wait_seconds)
                elif step.kind is StepKind.EXPECT:
                    await _judge(resolver, step, seconds, timeouts.expect_seconds)
                else:
                    await _act_on_what_is_there(resolver, step, seconds, ask)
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
    result, region, polls = resolver.result, None, 0
    lenience = []
    if step.within:
        pick = await resolver.find(step.within, Kind.REGION, target_seconds)
        region, lenience = pick.node, [_arrow(pick)] if pick.lenience else []
    async for snapshot in resolver.changes(seconds):
        polls += 1
        if region and region.id not in snapshot.tree.by_id and State.OFFSCREEN not in region.states:
            region = (await resolver.find(step.within, Kind.REGION, target_seconds)).node
        verdicts = await verdicts_on(resolver, snapshot, step.claims, region)
        if (status := status_of(verdicts)) is Status.PASS:
            break
    has_timed_out = step.kind is StepKind.WAIT and status is Status.FAIL
    result.status = Status.INCONCLUSIVE if has_timed_out else status
    result.reasons += [verdict.reason for verdict in verdicts if verdict.reason]
    result.targets = [node for verdict in verdicts for node in verdict.subjects]
    doubts = [verdict.reason for verdict in verdicts if verdict.p < SURELY and verdict.reason]
    result.details = [f"p={', '.join(f'{v.p:.2f}' for v in verdicts)} after {polls} poll(s)"]
    result.details += doubts
    result.details += lenience
    within = _worded(result, step.within, region, Kind.REGION) if region else ""
    if within is not None:
        masked = resolver.session.secrets.mask_data(step.claims)
        claims = [await resolver.without_ids(claim, snapshot.tree) for claim in masked]
        result.worded = dataclasses.replace(step, claims=tuple(claims), within=within)


async def _act_on_what_is_there(
    resolver: Resolver, step: Step, seconds: float, ask: Ask | None
) -> None:
    """Act, and pick again if what the words meant was relabelled or rebuilt before it was used."""
    has_words = step.targets and not any(words.startswith("#") for words in step.targets)
    for _ in range(_MOST_PICKS - 1 if has_words else 0):
        with contextlib.suppress(Replaced):
            return await _act(resolver, step, seconds, ask)
    return await _act(resolver, step, seconds, ask)


async def _act(resolver: Resolver, step: Step, seconds: float, ask: Ask | None) -> None:
    result, kind = resolver.result, wanted_for(step)
    picks = [await resolver.find(words, kind, seconds) for words in step.targets]
    nodes = result.targets = [pick.node for pick in picks if pick.node]
    if step.kind is StepKind.MENU:
        result.targets = await _wait_for_menu(resolver, step, seconds)
    result.before = result.after or await resolver.snapshot()
    pairs = zip(step.targets, nodes, strict=True)
    wordings = [_worded(result, words, node, kind) for words, node in pairs]
    if None not in wordings:
        result.worded = dataclasses.replace(step, targets=tuple(filter(None, wordings)))
    with result.timing(Timing.ACT):
        outcome = await resolver.session.perform(
            resolver.app, command_for(step, nodes), ask=ask, enable_seconds=seconds
        )
    result.take(outcome)
    if not outcome.after and step.kind not in _MAY_QUIT_THE_APP:
        raise DeskhandError(outcome.detail)
    if outcome.effect is Effect.UNCONFIRMED:
        result.details = [f"unconfirmed: {outcome.detail}"]
    if picks:
        result.details.insert(0, " ".join(map(_arrow, picks)))


async def _wait_for_menu(resolver: Resolver, step: Step, seconds: float) -> list[Node]:
    """The entry at which a path begins, once it shows. If none does, the command says why."""
    async for snapshot in resolver.changes(seconds):
        with contextlib.suppress(Unclear):
            return [first_entry(snapshot.tree, menu_path(step.value))]
    return []


def _worded(result: StepResult, words: str, node: Node, kind: Kind) -> str | None:
    """A target as a spec can hold it: an id becomes words, or None if none single it out."""
    if words != f"#{node.id}":
        return words
    if not result.after or node.id not in result.after.tree.by_id:
        return None
    return words_for(result.after.tree, node, kind)


def _arrow(pick: Pick) -> str:
    assert pick.node
    p = pick.guesses[0].p if pick.guesses else pick.confidence
    bare = pick.node._replace(value=None, states=frozenset(), placeholder="", description="")
    number = f" #{bare.id}" if bare.id >= 0 else ""
    lenience = f" (lenient: {pick.lenience})" if pick.lenience else ""
    return f"→ {describe(bare, 100)}{number} (p={p:.2f} c={pick.confidence:.2f}){lenience}"
