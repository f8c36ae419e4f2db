"""Runs specs side by side, retries them, and keeps their locks."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from deskhand.engine import Engine, Session
from deskhand.errors import explained
from deskhand.judge.choice import choose_judge
from deskhand.settings import NO_CHOICES, Choices, Mode, Settings
from deskhand.specs.attempt import AttemptOptions, AttemptRunner, failure_record
from deskhand.specs.lock_files import Entries, read_lock, update_lock
from deskhand.specs.outcomes import Attempt, Listener, Run, SpecOutcome
from deskhand.specs.spec import Spec
from deskhand.steps.records import StepRecord, trace_step
from deskhand.steps.results import Status
from deskhand.trace.writer import Trace
from deskhand.tree.redact import Secrets
from deskhand.waiting import uncancellable


@dataclass(frozen=True)
class RunOptions:
    """How a set of specs is run."""

    env: Mapping[str, str]
    attempt: AttemptOptions = field(default_factory=AttemptOptions)
    headless: bool = False
    launches_headless: bool = False
    """Whether only those specs that start their own app get a private desktop."""
    size: tuple[int, int] | None = None
    """The size of a private desktop's screen."""
    workers: int = 1
    retries: int = 0
    bail: int | None = None
    max_tokens: int | None = None
    choices: Choices = NO_CHOICES
    judge: str | None = None
    trace: Trace | None = None
    uses_locks: bool = True
    shard: tuple[int, int] = (1, 1)


class Runner:
    """One run. Whatever fails in it, every listener hears of its end and can write its report."""

    def __init__(self, options: RunOptions, listeners: Sequence[Listener]) -> None:
        self._options = options
        self._listeners = listeners
        self._judge_name = "local" if options.attempt.mode is Mode.NO_JUDGE else options.judge
        Settings.choose(options.env, options.choices, private=False)
        _, provider, model = choose_judge(self._judge_name, options.env)
        self.run = Run(datetime.now(UTC), Path.cwd(), provider, model, shard=options.shard)
        self._workers: list[asyncio.Task[None]] = []
        self._shared: Engine | None = None
        self._failure: Exception | None = None
        self._app_mutexes: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def run_all(self, specs: Sequence[Spec | SpecOutcome]) -> Run:
        """Run the specs. An outcome among them is one that did not load.

        Cancelling stops the run tidily. A failure that belongs to no spec, such as a reporter's, is
        raised once the run has ended.
        """
        began, run = time.monotonic(), self.run
        run.specs = [
            SpecOutcome(s.file, s.name, s.tags) if isinstance(s, Spec) else s for s in specs
        ]
        self._tell(lambda listener: listener.run_began(run))
        queue = iter(zip(specs, run.specs, strict=True))

        async def work() -> None:
            for spec, outcome in queue:
                await self._run_and_tell(spec, outcome)

        self._workers = [asyncio.create_task(work()) for _ in range(self._options.workers)]
        try:
            await asyncio.gather(*self._workers)
        except asyncio.CancelledError:
            await asyncio.wait(self._workers)
        if self._shared:
            with self._deferring_failure():
                await self._shared.close()
        run.duration_ms = round((time.monotonic() - began) * 1000)
        self._tell(lambda listener: listener.run_ended(run))
        if self._failure:
            raise self._failure
        return run

    def interrupt(self) -> None:
        """Stop the attempts under way, which tear down, and skip the rest."""
        if self.run.stopped != "interrupted":
            self.run.stopped = "interrupted"
            for worker in self._workers:
                worker.cancel()

    def _tell(self, tell: Callable[[Listener], None]) -> None:
        for listener in self._listeners:
            with self._deferring_failure():
                tell(listener)

    @contextlib.contextmanager
    def _deferring_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._failure = self._failure or error

    async def _run_and_tell(self, spec: Spec | SpecOutcome, outcome: SpecOutcome) -> None:
        try:
            if isinstance(spec, Spec):
                await self._run_spec(spec, outcome)
        except asyncio.CancelledError:
            self.run.stopped = "interrupted"
            outcome.skip_reason = "" if outcome.attempts else self.run.stopped
        except Exception as error:
            # An attempt keeps its own failures, so this one came before any, as of a damaged lock.
            outcome.load_error = str(explained(error))
        self._tell(lambda listener: listener.spec_ended(outcome))

    async def _run_spec(self, spec: Spec, outcome: SpecOutcome) -> None:
        self.run.stopped = outcome.skip_reason = self.run.stopped or self._reason_to_stop()
        if outcome.skip_reason:
            return
        files = {placed.file for placed in spec.steps}
        locks = {
            file: read_lock(file, spec.steps) if self._options.uses_locks else {} for file in files
        }
        # Two specs for one running app would undo each other's work.
        is_shared = not (spec.launch or self._options.headless)
        async with self._app_mutexes[spec.app] if is_shared else contextlib.nullcontext():
            while (
                outcome.status is not Status.PASS and len(outcome.attempts) <= self._options.retries
            ):
                await self._attempt(spec, outcome, locks)

    def _reason_to_stop(self) -> str:
        options, ran = self._options, [spec for spec in self.run.specs if spec.attempts]
        if options.bail and sum(spec.status is not Status.PASS for spec in ran) >= options.bail:
            return "bail"
        tokens = sum(attempt.tokens for spec in ran for attempt in spec.attempts)
        return "max-tokens" if options.max_tokens and tokens >= options.max_tokens else ""

    async def _attempt(
        self, spec: Spec, outcome: SpecOutcome, locks: Mapping[Path, Entries]
    ) -> None:
        attempt, trace = Attempt(len(outcome.attempts), spec.name), self._options.trace
        began, secrets = time.monotonic(), Secrets()

        def on_step(record: StepRecord) -> None:
            trace_step(trace, record)
            self._tell(lambda listener: listener.step_ended(outcome, attempt, record))

        with trace.call("spec") if trace else contextlib.nullcontext():
            try:
                session = await self._open_session(spec)
                secrets = session.secrets
                await self._attempt_in(session, spec, attempt, locks, on_step)
            except (Exception, asyncio.CancelledError) as error:
                if attempt.status is Status.PASS:
                    record = failure_record("close" if attempt.steps else "setup", error, secrets)
                    attempt.status, attempt.error = record.status, record.detail
                    attempt.steps.append(record)
                    on_step(record)
                if isinstance(error, asyncio.CancelledError):
                    raise
            finally:
                attempt.duration_ms = round((time.monotonic() - began) * 1000)
                outcome.attempts.append(attempt)
                if trace:
                    asked = {"file": str(spec.file), "name": spec.name, "attempt": attempt.number}
                    has_failed = attempt.status is not Status.PASS
                    trace.answer("spec", asked, attempt.status, has_failed, began)
                self._tell(lambda listener: listener.attempt_ended(outcome, attempt))

    async def _attempt_in(
        self,
        session: Session,
        spec: Spec,
        attempt: Attempt,
        locks: Mapping[Path, Entries],
        on_step: Callable[[StepRecord], None],
    ) -> None:
        """Make an attempt, close its session, and record its locks if it passed."""
        options = self._options
        on_traffic = options.trace.judge_traffic if options.trace else None
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(lambda: uncancellable(session.close()))
            mask = session.secrets.mask
            judge = choose_judge(self._judge_name, options.env, mask, on_traffic).judge
            stack.push_async_callback(judge.close)
            runner = AttemptRunner(spec, attempt, session, judge, options.attempt, locks, on_step)
            try:
                await runner.run()
            finally:
                attempt.judge_calls, attempt.tokens = judge.usage.calls, judge.usage.tokens
        records = options.uses_locks and options.attempt.mode is not Mode.NO_JUDGE
        if records and attempt.status is Status.PASS:
            for file, entries in runner.recorded.items():
                update_lock(file, entries, spec.steps)

    async def _open_session(self, spec: Spec) -> Session:
        options = self._options
        if options.headless or (options.launches_headless and spec.launch):
            return await Session.open(
                options.env, options.choices, headless=True, size=options.size
            )
        self._shared = self._shared or await Engine.open(options.env)
        private = self._shared.is_private
        return Session(self._shared, Settings.choose(options.env, options.choices, private=private))
