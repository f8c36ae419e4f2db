"""One attempt at a spec: setup, attach or launch, the steps, teardown."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deskhand.drivers.base import App
from deskhand.engine.launching import launch
from deskhand.engine.session import Session
from deskhand.errors import AppNotFound, DeskhandError
from deskhand.judge.base import Judge
from deskhand.settings import Mode
from deskhand.specs.hooks import Hooks
from deskhand.specs.lock_files import Entries
from deskhand.specs.outcomes import Attempt
from deskhand.specs.replay import LockedJudge
from deskhand.specs.spec import Placed, Spec
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.records import StepRecord, keep
from deskhand.steps.results import Status, StepResult
from deskhand.steps.running import Patience, run_step
from deskhand.steps.step import Step
from deskhand.steps.views import from_the_top
from deskhand.tree.redact import sounds_secret

_NO_JUDGE_EXPECT_SECONDS = 3.0
_LONGEST_TREE = 60_000
# Starting an office suite on a busy machine takes longer than any step.
_LEAST_LAUNCH_SECONDS = 60.0


@dataclass(frozen=True)
class Conditions:
    mode: Mode = Mode.AUTO_HEALING
    timeout_ms: int = 15_000
    spec_timeout_ms: int | None = None
    pictures: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)
    """For the hooks, under those of the desktop."""


class Attempting:
    """`locks` holds the entries of each file that has steps; `recorded` gets the new ones."""

    def __init__(
        self,
        spec: Spec,
        attempt: Attempt,
        session: Session,
        judge: Judge,
        conditions: Conditions,
        locks: Mapping[Path, Entries],
        on_step: Callable[[StepRecord], None],
    ) -> None:
        self.recorded: dict[Path, Entries] = {}
        self._spec = spec
        self._attempt = attempt
        self._session = session
        self._judge = judge
        self._conditions = conditions
        self._locks = locks
        self._on_step = on_step
        self._secrets = session.engine.secrets
        self._last: StepResult | None = None
        self._doing = "setup"

    async def run(self) -> None:
        spec = self._spec
        self._know_secrets(Placeholders(env=spec.env), spec.secrets)
        env = {**self._conditions.variables, **self._session.engine.desktop}
        hooks = Hooks(spec.hooks, env, self._secrets.mask) if spec.hooks else None
        data: dict[str, Any] | None = None
        try:
            async with self._failures():
                limit = spec.timeout_ms or self._conditions.spec_timeout_ms
                try:
                    async with asyncio.timeout(limit and limit / 1000):
                        data = await hooks.setup(spec.as_json()) if hooks else {}
                        await self._run_steps(Placeholders(env=spec.env, hooks=data))
                except TimeoutError:
                    raise DeskhandError(f"spec timeout after {limit} ms") from None
        finally:
            await to_the_end(self._wind_up(hooks, data))

    async def _wind_up(self, hooks: Hooks | None, data: dict[str, Any] | None) -> None:
        attempt, seen = self._attempt, self._last and (self._last.after or self._last.before)
        if seen:
            attempt.final_tree = self._secrets.mask(from_the_top(seen.tree, _LONGEST_TREE).text)
            shot = await self._session.picture(seen) if self._conditions.pictures else None
            attempt.final_screenshot = shot.png if shot else None
        if hooks:
            self._doing = "teardown"
            async with self._failures():
                if data is not None:
                    steps = [step.as_json() for step in attempt.steps]
                    await hooks.teardown(data, {"status": attempt.status, "steps": steps})
            await hooks.close()

    async def _run_steps(self, placeholders: Placeholders) -> None:
        self._doing = "open/interpolate"
        self._know_secrets(placeholders, [])
        resolve = placeholders.resolve
        steps = [(placed, placed.step.rewritten(resolve)) for placed in self._spec.steps]
        fills = (step for _, step in steps if step.kind == "fill")
        self._know_secrets(placeholders, [s.value for s in fills if sounds_secret(s.targets[0])])
        app = await self._open(resolve(self._spec.app), [*map(resolve, self._spec.launch)])
        for placed, step in steps:
            self._doing = placed.prefix + placed.step.label
            result = self._last = await self._run_step(app, placed, step, placeholders)
            self._note(await keep(self._session, result, picture=self._conditions.pictures))
            if not result.goes_on:
                self._attempt.status = result.status
                break

    async def _run_step(
        self, app: App, placed: Placed, step: Step, names: Placeholders
    ) -> StepResult:
        mode, seconds = self._conditions.mode, self._conditions.timeout_ms / 1000
        spoken = step.rewritten(self._secrets.mask)
        judge = LockedJudge(
            self._judge, mode, self._locks[placed.file], placed.step, placed.number, names, spoken
        )
        patience = Patience(seconds, seconds, _NO_JUDGE_EXPECT_SECONDS * (mode is Mode.NO_JUDGE))
        result = await run_step(self._session, judge, app, step, patience, self._spec.goal)
        result.label = self._doing
        if (
            mode is Mode.NO_JUDGE
            and result.status is Status.ERROR
            and step.within
            and not result.picks
        ):
            result.status = Status.INCONCLUSIVE
        self.recorded.setdefault(placed.file, {}).update(judge.conclude(result))
        return result

    async def _open(self, name: str, command: list[str]) -> App:
        seconds, session = self._conditions.timeout_ms / 1000, self._session
        if command:
            folder = self._spec.file.parent
            return await launch(session, command, max(seconds, _LEAST_LAUNCH_SECONDS), cwd=folder)
        deadline = time.monotonic() + seconds
        while True:
            try:
                return await session.find_app(name)
            except AppNotFound:
                if time.monotonic() > deadline:
                    raise
                await asyncio.sleep(0.05)

    def _know_secrets(self, placeholders: Placeholders, others: list[str]) -> None:
        for secret in (*placeholders.secrets(), *others):
            self._secrets.add(secret)

    @contextlib.asynccontextmanager
    async def _failures(self) -> AsyncIterator[None]:
        """Turn a failure outside a step, or in the middle of one, into an entry of its own."""
        try:
            yield
        except (DeskhandError, asyncio.CancelledError) as error:
            self._attempt.status = Status.ERROR
            self._attempt.error = self._secrets.mask(str(error) or "interrupted")
            label = self._secrets.mask(self._doing)
            self._note(StepRecord(label, Status.ERROR, self._attempt.error, ms={"total": 0}))
            if not isinstance(error, DeskhandError):
                raise

    def _note(self, record: StepRecord) -> None:
        self._attempt.steps.append(record)
        self._on_step(record)


async def to_the_end(work: Awaitable[None]) -> None:
    """Finish a clean-up even if Ctrl-C comes in the middle of it."""
    task = asyncio.ensure_future(work)
    try:
        await asyncio.shield(task)
    except asyncio.CancelledError:
        await task
        raise
