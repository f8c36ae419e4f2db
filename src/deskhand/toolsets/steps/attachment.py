"""The app that the step tools are open on, with its hooks and what has been recorded in it."""

import asyncio
import dataclasses
from dataclasses import dataclass, field
from typing import Any

from deskhand.drivers.base import App
from deskhand.engine import Ask, Session
from deskhand.errors import BadArgument
from deskhand.judge.base import Judge
from deskhand.settings import Mode
from deskhand.specs.hooks import Hooks
from deskhand.specs.recording import Recording
from deskhand.specs.replay import LockedJudge
from deskhand.steps.changes import Changes
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.results import Status, StepResult
from deskhand.steps.running import Timeouts, as_spoken, run_step
from deskhand.steps.step import Step, StepKind
from deskhand.steps.texts import WholeText
from deskhand.tree.nodes import State


class Attachment:
    """An open app. `data` is what the hooks' setup gave."""

    def __init__(
        self, app: App, recording: Recording, hooks: Hooks | None, data: dict[str, Any]
    ) -> None:
        self.app = app
        self.recording = recording
        self.placeholders = Placeholders(hooks=data)
        self.history: list[dict[str, Any]] = []
        self.changes = Changes()
        self.last: StepResult | None = None
        self.text: WholeText | None = None
        """The text that was last read, so that its pages are all of one moment."""
        self._hooks = hooks
        self._data = data

    async def run(
        self, session: Session, judge: Judge, written: Step, ask: Ask | None
    ) -> StepResult:
        names, recording = self.placeholders, self.recording
        step = written.resolved(names.resolve)
        spoken = as_spoken(step, session)
        noting = LockedJudge(judge, Mode.JUDGE, {}, written, names, spoken)
        result = await run_step(
            session, noting, self.app, step, Timeouts(), recording.goal, ask, recording.folder
        )
        result.label, self.text = written.label, None
        if result.status is Status.PASS:
            if result.worded:
                saved = self._as_saved(session, written, step, result)
                recording.add(saved, noting.conclude(result, saved))
            else:
                recording.unworded.append(written.label)
        return result

    async def close(self) -> None:
        if self._hooks:
            failed = (
                step["status"] for step in self.history if step["status"] not in {"pass", "skipped"}
            )
            try:
                await self._hooks.teardown(
                    self._data, {"status": next(failed, "pass"), "steps": self.history}
                )
            finally:
                await self._hooks.close()

    def _as_saved(self, session: Session, written: Step, run: Step, result: StepResult) -> Step:
        """The step as it was sent, but for words where it had ids."""
        assert result.worded
        focus = result.before.tree.focus if result.before else None
        is_character = run.kind is StepKind.PRESS and len(run.value) == 1
        if is_character and focus and State.SECRET in focus.states:
            session.secrets.add(run.value)
            return Step(StepKind.TYPE, value=run.value)

        def kept(sent: str, worded: str) -> str:
            was = session.secrets.mask(self.placeholders.resolve(sent))
            return sent if was == worded else self.placeholders.restore(worded)

        return dataclasses.replace(
            written,
            targets=tuple(map(kept, written.targets, result.worded.targets)),
            claims=tuple(map(kept, written.claims, result.worded.claims)),
            value=result.worded.value if run.value != result.worded.value else written.value,
            within=kept(written.within, result.worded.within),
        )


@dataclass
class StepsState:
    """What the step tools remember of one client."""

    attachment: Attachment | None = None
    mutex: asyncio.Lock = field(default_factory=asyncio.Lock)
    """The step tools take turns."""

    @property
    def attached(self) -> Attachment:
        if not self.attachment:
            raise BadArgument("No app is open: call open first.")
        return self.attachment

    async def detach(self) -> None:
        attachment, self.attachment = self.attachment, None
        if attachment:
            await attachment.close()
