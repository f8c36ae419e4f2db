"""Carries a long-lived client's calls to the host, or to an engine of the client's own."""

import asyncio
import contextlib
from collections.abc import Mapping
from typing import Any, Self

from deskhand.drivers.choice import find_desktop
from deskhand.engine.consent import Ask
from deskhand.errors import DeskhandError, NoDesktop
from deskhand.host.async_client import Channel
from deskhand.host.id_allocator import engine_with_unique_ids
from deskhand.host.lost_calls import acts, unanswered
from deskhand.host.sync_client import join
from deskhand.host.wire import Message, WireError
from deskhand.settings import Request
from deskhand.toolsets.opening import open_toolbox
from deskhand.toolsets.toolbox import Toolbox, as_json


class Carrier:
    """It looks for a host at the first call, and again only when it has lost one.

    Once it has worked alone it stays alone: its ids, open app and recording cannot move.
    """

    def __init__(self, request: Request) -> None:
        self._request = request
        self._own = open_toolbox(request)
        self.instructions, self.listing = self._own.instructions, self._own.listing
        self._way: Channel | Toolbox | None = None
        self._has_moved = False
        self._choosing = asyncio.Lock()
        self._stack = contextlib.AsyncExitStack()

    async def __aenter__(self) -> Self:
        await self._stack.enter_async_context(self._own)
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._stack:
            if isinstance(self._way, Channel):
                with contextlib.closing(self._way):
                    await self.turn_ended()
                    try:
                        await self._way.request("close", {})
                    except WireError as trouble:
                        if trouble.code == "HOST_ERROR":
                            raise

    async def call(self, name: str, arguments: Mapping[str, Any], ask: Ask | None) -> Message:
        """The result as MCP sends it."""
        try:
            way = await self._choose()
            has_moved, self._has_moved = self._has_moved, False
            # Old ids are refused by their number, but a point would be taken at another scale.
            if has_moved and acts(self._own, name):
                raise NoDesktop(
                    "The host has stopped, and its ids, screenshots and open app went with it. "
                    "Nothing was sent: read the state first."
                )
        except DeskhandError as error:
            return as_json(self._own.failure(name, error))
        if isinstance(way, Toolbox):
            return as_json(await way.call(name, arguments, ask))
        try:
            params = {"name": name, "arguments": arguments, "canAsk": bool(ask)}
            return await way.request("call", params, ask)
        except WireError as trouble:
            return unanswered(self._own, name, trouble)

    async def turn_ended(self) -> None:
        if isinstance(self._way, Toolbox):
            await self._way.turn_ended()
        elif self._way:
            with contextlib.suppress(WireError):
                await self._way.request("turn-ended", {})

    async def _choose(self) -> Channel | Toolbox:
        async with self._choosing:
            if isinstance(self._way, Toolbox) or (self._way and self._way.is_open):
                return self._way
            self._has_moved = bool(self._way)
            if line := await asyncio.to_thread(join, self._request):
                self._way = await Channel.over(line.socket)
            else:
                self._way = await self._after_a_host() if self._way else self._own
            return self._way

    async def _after_a_host(self) -> Toolbox:
        """The agent still holds that host's ids, which must mean nothing here."""
        engine = engine_with_unique_ids(find_desktop(self._request.env))
        self._stack.push_async_callback(engine.close)
        return await self._stack.enter_async_context(open_toolbox(self._request, engine))
