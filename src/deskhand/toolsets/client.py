"""What one client's tools work with."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.engine.session import Session
from deskhand.judge.base import Judge
from deskhand.toolsets.attachment import Attachment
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
