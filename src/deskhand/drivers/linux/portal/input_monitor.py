"""How a desktop with the portals tells of input, the person's and Deskhand's own."""

import asyncio
import contextlib
import math
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Protocol

from deskhand.drivers.base import UserActivity

# Where nothing tells, an event is given this long to arrive.
_UNCONFIRMED_SECONDS = 0.01


class InputMonitor(UserActivity, Protocol):
    """User activity that also follows Deskhand's own events, since the portal confirms none."""

    @property
    def is_watching(self) -> bool:
        """Whether it sees any input at all."""

    async def follow(
        self, send: Callable[[], Awaitable[None]], seconds: float, *, several: bool = False
    ) -> bool:
        """Send one event of ours, or `several`. False if none was seen to arrive in that time."""

    def close(self) -> None: ...


class NoInputMonitor:
    """The monitor of a desktop that tells of no input."""

    is_watching = False

    def watching(self) -> AbstractAsyncContextManager[None]:
        return contextlib.nullcontext()

    async def idle_seconds(self) -> float:
        return math.inf

    async def seconds_since_click(self) -> float:
        return math.inf

    async def follow(
        self, send: Callable[[], Awaitable[None]], seconds: float, *, several: bool = False
    ) -> bool:
        await send()
        await asyncio.sleep(_UNCONFIRMED_SECONDS)
        return True

    def close(self) -> None:
        """Do nothing."""
