"""Runs specs side by side, retries them, and keeps their locks."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from deskhand.engine.engine import Engine
from deskhand.engine.session import Session
from deskhand.errors import BadFile, DeskhandError
from deskhand.judge.choice import choose_judge
from deskhand.settings import NO_CHOICES, Choices, Mode, Settings
from deskhand.specs.attempt import Attempting, Conditions, to_the_end
from deskhand.specs.lock_files import Entries, read_lock, update_lock
from deskhand.specs.outcomes import Attempt, Listener, Run, SpecOutcome
from deskhand.specs.spec import Spec
from deskhand.steps.records import StepRecord, trace_step
from deskhand.steps.results import Status
from deskhand.trace.writer import Trace


@dataclass(frozen=True)
class Plan:
    """How to run."""

    env: Mapping[str, str]
    conditions: Conditions = field(default_factory=Conditions)
    headless: bool = False
    launches_headless: bool = False
    """The same, for only those specs that start their own app."""
    workers: int = 1
    retries: int = 0
    bail: int | None = None
    max_tokens: int | None = None
    choices: Choices = NO_CHOICES
    judge: str | None = None
    trace: Trace | None = None
    uses_locks: bool = True


class Runner:
    def __init__(self, plan: Plan, listeners: Sequence[Listener]) -> None:
        self._plan = plan
        self._listeners = listeners
        self._judge_name = "local" if plan.conditions.mode is Mode.NO_JUDGE else plan.judge
        Settings.choose(plan.env, plan.choices, private=False)
        _, provider, model = choose_judge(self._judge_name, plan.env)
        self.run = Run(datetime.now(UTC), Path.cwd(), provider, model)
        self._workers: list[asyncio.Task[None]] = []
        self._shared: Engine | None = None
        self._app_turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def run_all(self, specs: Sequence[Spec | SpecOutcome]) -> Run:
        """An outcome among the specs is one that did not load. Cancelling stops the run tidily."""
        began, run = time.monotonic(), self.run
        run.specs = [
            SpecOutcome(s.file, s.name, s.tags) if isinstance(s, Spec) else s for s in specs
        ]
        for listener in self._listeners:
            listener.run_began(run)
        queue = iter(zip(specs, run.specs, strict=True))

        async def work() -> None:
            for spec, outcome in queue:
                try:
                    if isinstance(spec, Spec):
                        await self._run_spec(spec, outcome)
                except asyncio.CancelledError:
                    run.stopped = "interrupted"
                    outcome.skip_reason = "" if outcome.attempts else run.stopped
                for listener in self._listeners:
                    listener.spec_ended(outcome)

        self._workers = [asyncio.create_task(work()) for _ in range(self._plan.workers)]
        try:
            await asyncio.gather(*self._workers)
        except asyncio.CancelledError:
            await asyncio.wait(self._workers)
        if self._shared:
            await self._shared.close()
        run.duration_ms = round((time.monotonic() - began) * 1000)
        for listener in self._listeners:
            listener.run_ended(run)
        return run

    def interrupt(self) -> None:
        """Stop the attempts under way, which tear down, and skip the rest."""
        if self.run.stopped != "interrupted":
            self.run.stopped = "interrupted"
            for worker in self._workers:
                worker.cancel()

    async def _run_spec(self, spec: Spec, outcome: SpecOutcome) -> None:
        self.run.stopped = outcome.skip_reason = self.run.stopped or self._reason_to_stop()
        if outcome.skip_reason:
            return
        try:
            files = {placed.file for placed in spec.steps}
            locks = {file: read_lock(file) if self._plan.uses_locks else {} for file in files}
        except BadFile as error:
            outcome.load_error = str(error)
            return
        # Two specs for one running app would undo each other's work.
        is_shared = not (spec.launch or self._plan.headless)
        async with self._app_turns[spec.app] if is_shared else contextlib.nullcontext():
            while outcome.status is not Status.PASS and len(outcome.attempts) <= self._plan.retries:
                await self._attempt(spec, outcome, locks)

    def _reason_to_stop(self) -> str:
        plan, ran = self._plan, [spec for spec in self.run.specs if spec.attempts]
        if plan.bail and sum(spec.status is not Status.PASS for spec in ran) >= plan.bail:
            return "bail"
        tokens = sum(attempt.tokens for spec in ran for attempt in spec.attempts)
        return "max-tokens" if plan.max_tokens and tokens >= plan.max_tokens else ""

    async def _attempt(
        self, spec: Spec, outcome: SpecOutcome, locks: Mapping[Path, Entries]
    ) -> None:
        attempt, trace, began = (
            Attempt(len(outcome.attempts), spec.name),
            self._plan.trace,
            time.monotonic(),
        )

        def on_step(record: StepRecord) -> None:
            trace_step(trace, record)
            for listener in self._listeners:
                listener.step_ended(outcome, attempt, record)

        with trace.call("spec") if trace else contextlib.nullcontext():
            try:
                await self._attempt_on_desktop(spec, attempt, locks, on_step)
            except (DeskhandError, asyncio.CancelledError) as error:
                if attempt.status is Status.PASS:
                    attempt.status, attempt.error = Status.ERROR, str(error) or "interrupted"
                    label = "close" if attempt.steps else "setup"
                    attempt.steps.append(
                        StepRecord(label, Status.ERROR, attempt.error, ms={"total": 0})
                    )
                    on_step(attempt.steps[-1])
                if not isinstance(error, DeskhandError):
                    raise
            finally:
                attempt.duration_ms = round((time.monotonic() - began) * 1000)
                outcome.attempts.append(attempt)
                if trace:
                    asked = {"file": str(spec.file), "name": spec.name, "attempt": attempt.number}
                    trace.answer(
                        "spec", asked, attempt.status, attempt.status is not Status.PASS, began
                    )
                for listener in self._listeners:
                    listener.attempt_ended(outcome, attempt)

    async def _attempt_on_desktop(
        self,
        spec: Spec,
        attempt: Attempt,
        locks: Mapping[Path, Entries],
        on_step: Callable[[StepRecord], None],
    ) -> None:
        plan, session = self._plan, await self._open_session(spec)
        on_traffic = plan.trace.judge_traffic if plan.trace else None
        judge = choose_judge(
            self._judge_name, plan.env, session.engine.secrets.mask, on_traffic
        ).judge
        attempting = Attempting(spec, attempt, session, judge, plan.conditions, locks, on_step)
        try:
            await attempting.run()
        finally:
            attempt.jev_calls, attempt.tokens = judge.usage.calls, judge.usage.tokens
            await to_the_end(session.close())
            await judge.close()
        if (
            attempt.status is Status.PASS
            and plan.uses_locks
            and plan.conditions.mode is not Mode.NO_JUDGE
        ):
            for file, entries in attempting.recorded.items():
                update_lock(file, entries)

    async def _open_session(self, spec: Spec) -> Session:
        plan = self._plan
        if plan.headless or (plan.launches_headless and spec.launch):
            return await Session.open(plan.env, plan.choices, headless=True)
        self._shared = self._shared or await Engine.open(plan.env)
        private = self._shared.is_private
        return Session(self._shared, Settings.choose(plan.env, plan.choices, private=private))
