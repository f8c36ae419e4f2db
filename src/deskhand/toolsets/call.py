"""What one call of a tool works with."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from deskhand.drivers.base import App
from deskhand.engine import Ask, Outcome, Session
from deskhand.engine.commands import Command, ids_in
from deskhand.errors import BadArgument
from deskhand.judge.base import Judge
from deskhand.steps.records import to_record, trace_step
from deskhand.steps.resolver import PATIENCE_SECONDS, Resolver
from deskhand.steps.results import StepResult, Timing
from deskhand.toolsets.screen.captures import Captures
from deskhand.toolsets.steps.attachment import StepsState
from deskhand.trace.writer import Trace


@dataclass(frozen=True)
class Call:
    session: Session
    judge: Judge
    env: Mapping[str, str]
    folder: Path
    """The client's working folder, which it may not save outside."""
    trace: Trace | None
    ask: Ask | None
    """Puts a question to the person, if this call's client can."""
    steps: StepsState
    captures: Captures

    def resolver(self, patience: float = PATIENCE_SECONDS) -> Resolver:
        """For a question about the app that the step tools are open on."""
        app, goal = self.steps.attached.app, self.steps.attached.recording.goal
        return Resolver(self.session, self.judge, app, StepResult(""), goal, patience)

    def under_folder(self, written: str) -> Path:
        """A path that the client gave, which must not lead out of its working folder."""
        if "\0" in written or not (path := (self.folder / written).resolve()).is_relative_to(
            self.folder.resolve()
        ):
            raise BadArgument(
                f"The path must lie under the server's working folder, {self.folder}."
            )
        return path

    async def perform(self, label: str, app: App, command: Command) -> Outcome:
        """Perform a command, and put it in the trace with its element outlined."""
        step = StepResult(label)
        with step.timing(Timing.TOTAL):
            outcome = await self.session.perform(app, command, ask=self.ask)
        if self.trace:
            step.take(outcome)
            step.targets = [n for n in outcome.before.tree.nodes if n.id in ids_in(command)]
            trace_step(self.trace, await to_record(self.session, step, screenshot=True))
        return outcome
