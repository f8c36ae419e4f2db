"""What one client's tools work with."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.drivers.base import App
from deskhand.engine.action import Action
from deskhand.engine.effects import Outcome
from deskhand.engine.session import Session
from deskhand.judge.base import Judge
from deskhand.steps.records import keep, trace_step
from deskhand.steps.results import StepResult
from deskhand.toolsets.attachment import Attachment
from deskhand.toolsets.leases import Leases
from deskhand.trace.writer import Trace


@dataclass
class Client:
    session: Session
    judge: Judge
    env: Mapping[str, str]
    folder: Path
    """Its working folder, which it may not save outside."""
    trace: Trace | None = None
    attachment: Attachment | None = None
    leases: Leases = field(default_factory=Leases)
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    """The step tools take turns."""

    async def detach(self) -> None:
        attachment, self.attachment = self.attachment, None
        if attachment:
            await attachment.close()

    async def close(self) -> None:
        try:
            await self.detach()
        finally:
            await self.judge.close()
            await self.session.close()


async def traced(
    client: Client,
    label: str,
    app: App,
    do: Callable[[Action], Awaitable[Outcome]],
    target: object = None,
) -> Outcome:
    """Run an action, and put it in the trace with the element whose id is `target` outlined."""
    step = StepResult(label)
    with step.timing("total"):
        outcome = await client.session.act(app, do)
    if client.trace:
        step.take(outcome)
        step.targets = [node for node in outcome.before.tree.nodes if node.id == target]
        trace_step(client.trace, await keep(client.session, step, picture=True))
    return outcome
