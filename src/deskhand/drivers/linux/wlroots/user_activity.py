"""Tells a person's use of sway from Deskhand's own."""

import contextlib
import math
from collections.abc import AsyncIterator

from deskhand.drivers.linux.wayland.idle_timers import IdleTimers
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree


class SwayUserActivity(IdleTimers):
    """On sway, a click that chose a window also shows, by the focus that it moved."""

    def __init__(self, wire: Wire, sway: Sway) -> None:
        super().__init__(wire)
        self._sway = sway
        self.as_left: SwayTree | None = None
        """The windows when the watch began, or when Deskhand last moved the focus."""

    @contextlib.asynccontextmanager
    async def watching(self) -> AsyncIterator[None]:
        self.as_left = await self._sway.tree()
        async with super().watching():
            yield

    async def seconds_since_click(self) -> float:
        then, now = self.as_left, await self._sway.tree()
        if not then or now.focus == then.focus:
            return math.inf
        fell_back = then.focused and not now.view(then.focus)
        is_new = now.focused and not then.view(now.focus)
        return math.inf if fell_back or is_new else await self.idle_seconds()
