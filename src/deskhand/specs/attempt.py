"""One attempt at a spec: setup, attach or launch, the steps, teardown."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deskhand.drivers.base import App
from deskhand.engine import Session, Snapshot
from deskhand.errors import AppCrashed, DeskhandError, InternalError, explained, shown_path
from deskhand.judge.base import Judge
from deskhand.judge.selecting import selector_of
from deskhand.settings import Mode
from deskhand.specs.hooks import Hooks
from deskhand.specs.lock_files import Entries
from deskhand.specs.outcomes import Attempt
from deskhand.specs.replay import LockedJudge
from deskhand.specs.spec import Placed, Spec
from deskhand.specs.stage import Stage
from deskhand.steps.baselines import Baselines
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.records import StepRecord, screenshot_if_any, to_record
from deskhand.steps.results import Status, StepResult, Timing
from deskhand.steps.running import Timeouts, as_spoken, run_step
from deskhand.steps.step import APP_KINDS, Step, StepKind
from deskhand.steps.views import from_the_top
from deskhand.tree.redact import Secrets, sounds_secret
from deskhand.waiting import uncancellable

_NO_JUDGE_EXPECT_SECONDS = 3.0
_LONGEST_TREE = 60_000


@dataclass(frozen=True)
class Failure:
    """An attempt at the moment when it has failed, with its apps still running."""

    name: str
    record: StepRecord
    session: Session
    app: App | None
    step: Step | None
    """The step that failed, as it is written."""
    names: Placeholders
    folder: Path
    """Where its paths are taken from."""


@dataclass(frozen=True)
class AttemptOptions:
    """How each attempt is made."""

    mode: Mode = Mode.AUTO_HEALING
    timeout_ms: int = 15_000
    spec_timeout_ms: int | None = None
    screenshots: bool = False
    updates_baselines: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)
    """The hooks' environment, under that of the desktop."""
    on_failure: Callable[[Failure], Awaitable[None]] | None = None
    """Awaited before teardown, once all that is reported of a failure has been taken."""


class AttemptRunner:
    """Makes one attempt. `locks` has the entries of each file, and `recorded` gets the new ones."""

    def __init__(
        self,
        spec: Spec,
        attempt: Attempt,
        session: Session,
        judge: Judge,
        options: AttemptOptions,
        locks: Mapping[Path, Entries],
        on_step: Callable[[StepRecord], None],
    ) -> None:
        self.recorded: dict[Path, Entries] = {}
        self._spec = spec
        self._attempt = attempt
        self._session = session
        self._judge = judge
        self._options = options
        self._locks = locks
        self._on_step = on_step
        self._secrets = session.secrets
        self._last: Snapshot | None = None
        self._doing, self._place = "setup", ""
        self._begun = 0
        self._names = Placeholders(
            env=spec.env, **{"example": spec.example} if spec.example else {}
        )
        self._app: App | None = None
        self._has_ended = False
        self._under_way: tuple[App, float] | None = None
        """The app of a step that has not ended, and when that began."""

    async def run(self) -> None:
        spec = self._spec
        self._know_secrets(spec.secrets)
        env = {**self._options.variables, **self._session.desktop}
        if spec.hooks and not all(launch.keeps_home for launch in spec.apps.values()):
            # The hooks prepare and inspect the home that the apps have.
            env |= home.env if (home := self._session.fresh_home) else {}
        hooks = Hooks(spec.hooks, env, self._secrets.mask) if spec.hooks else None
        data: dict[str, Any] | None = None
        try:
            async with self._failures():
                limit = spec.timeout_ms or self._options.spec_timeout_ms
                try:
                    async with asyncio.timeout(limit and limit / 1000):
                        data = await hooks.setup(spec.as_json()) if hooks else {}
                        self._names = self._names.with_more(hooks=data, remembered={})
                        self._know_secrets([])
                        await self._run_steps()
                except TimeoutError:
                    raise DeskhandError(f"spec timeout after {limit} ms") from None
            if self._options.on_failure and self._attempt.status is not Status.PASS:
                failure = self._failure()
                await uncancellable(self._note_the_end())
                await self._options.on_failure(failure)
        finally:
            await uncancellable(self._wind_up(hooks, data))

    def _failure(self) -> Failure:
        record = self._attempt.steps[-1]
        placed = self._spec.steps[self._begun - 1] if record.place else None
        step, file = (placed.step, placed.file) if placed else (None, self._spec.file)
        name = self._secrets.mask(self._spec.name)
        return Failure(name, record, self._session, self._app, step, self._names, file.parent)

    async def _note_the_end(self) -> None:
        self._doing, self._place, self._has_ended = "teardown", "", True
        left = self._spec.steps[self._begun :]
        self._attempt.not_run = [self._secrets.mask(p.prefix + p.step.label) for p in left]
        self._attempt.outputs = list(self._session.outputs().values())
        async with self._failures():
            await self._keep_last_screen()

    async def _wind_up(self, hooks: Hooks | None, data: dict[str, Any] | None) -> None:
        if not self._has_ended:
            await self._note_the_end()
        if hooks:
            async with self._failures():
                if data is not None:
                    steps = [step.as_json() for step in self._attempt.steps]
                    await hooks.teardown(data, {"status": self._attempt.status, "steps": steps})
            await hooks.close()

    async def _keep_last_screen(self) -> None:
        if self._under_way:
            # What the step before it saw is not what this one was cut short on.
            self._last = None
            with contextlib.suppress(DeskhandError):
                self._last = await self._session.snapshot(self._under_way[0])
            self._under_way = None
        if seen := self._last:
            attempt = self._attempt
            attempt.final_tree = self._secrets.mask(from_the_top(seen.tree, _LONGEST_TREE).text)
            if self._options.screenshots and (shot := await screenshot_if_any(self._session, seen)):
                attempt.final_screenshot = shot.png

    async def _run_steps(self) -> None:
        self._doing, spec = "open/interpolate", self._spec
        # A mistake in the hooks' names is found before anything starts.
        remembered = {p.step.value: "" for p in spec.steps if p.step.kind is StepKind.REMEMBER}
        ahead = self._names.with_more(remembered=remembered).resolve
        steps = [placed.step.rewritten(ahead) for placed in spec.steps]
        fills = (step for step in steps if step.kind is StepKind.FILL)
        self._know_secrets([s.value for s in fills if sounds_secret(s.targets[0])])
        stage = Stage(spec, self._session, self._names.resolve, self._options.timeout_ms / 1000)
        await stage.open()
        remembered = {}
        for placed in spec.steps:
            self._begun += 1
            self._doing = placed.prefix + placed.step.label
            self._place = f"{shown_path(placed.file)}:{placed.line}" if placed.line else ""
            step = placed.step.resolved(self._names.resolve)
            if step.kind in APP_KINDS:
                result = await self._change_apps(stage, step)
            else:
                self._app = app = stage.app
                self._under_way = app, time.monotonic()
                result = await self._run_step(app, placed, step)
                self._under_way = None
            if result.text is not None:
                remembered[step.value] = result.text
                self._names = self._names.with_more(remembered=remembered)
                self._know_secrets([])
            self._last = result.after or result.before or self._last
            self._note(await to_record(self._session, result, screenshot=self._options.screenshots))
            if not result.goes_on:
                self._attempt.status = result.status
                return
        self._place = ""
        self._doing = "after the last step"
        await self._session.check_programs()

    async def _run_step(self, app: App, placed: Placed, step: Step) -> StepResult:
        mode, seconds = self._options.mode, self._options.timeout_ms / 1000
        spoken = as_spoken(step, self._session)
        lock = self._locks[placed.file]
        entries = {slot: lock[key] for slot, key in placed.keys.items() if key in lock}
        judge = LockedJudge(self._judge, mode, entries, placed.step, self._names, spoken)
        timeouts = Timeouts(
            seconds, seconds, _NO_JUDGE_EXPECT_SECONDS if mode is Mode.NO_JUDGE else 0
        )
        baselines = Baselines(
            self._spec.file.with_suffix(".baselines"), self._options.updates_baselines
        )
        result = await run_step(
            self._session,
            judge,
            app,
            step,
            timeouts,
            self._spec.goal,
            folder=placed.file.parent,
            baselines=baselines,
        )
        result.label = self._doing
        if (
            mode is Mode.NO_JUDGE
            and result.status is Status.ERROR
            and step.claims
            and step.within
            and not selector_of(step.within)
            and not result.picks
        ):
            result.status = Status.INCONCLUSIVE
        recorded = {placed.keys[slot]: entry for slot, entry in judge.conclude(result).items()}
        self.recorded.setdefault(placed.file, {}).update(recorded)
        return result

    async def _change_apps(self, stage: Stage, step: Step) -> StepResult:
        result = StepResult(self._doing)
        with result.timing(Timing.TOTAL):
            try:
                await stage.change(step)
            except DeskhandError as error:
                is_skipped = step.optional and not isinstance(error, AppCrashed | InternalError)
                result.status = Status.SKIPPED if is_skipped else Status.ERROR
                result.details = [str(error)]
        return result

    def _know_secrets(self, others: list[str]) -> None:
        for secret in (*self._names.secrets(), *others):
            self._secrets.add(secret)

    @contextlib.asynccontextmanager
    async def _failures(self) -> AsyncIterator[None]:
        """Turn a failure outside a step, or in the middle of one, into an entry of its own."""
        try:
            yield
        except (Exception, asyncio.CancelledError) as error:
            record = failure_record(self._doing, error, self._secrets)
            if self._under_way:
                record.ms["total"] = round((time.monotonic() - self._under_way[1]) * 1000)
            self._attempt.status, self._attempt.error = record.status, record.detail
            self._note(record)
            if isinstance(error, asyncio.CancelledError):
                raise

    def _note(self, record: StepRecord) -> None:
        record = dataclasses.replace(record, place=self._place)
        self._attempt.steps.append(record)
        self._on_step(record)


def failure_record(
    label: str, error: Exception | asyncio.CancelledError, secrets: Secrets
) -> StepRecord:
    """The entry for a failure that is no step's own result."""
    detail = str(explained(error)) if isinstance(error, Exception) else "interrupted"
    return StepRecord(secrets.mask(label), Status.ERROR, secrets.mask(detail), ms={"total": 0})
