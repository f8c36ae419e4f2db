"""Sends a long-lived client's calls to the host, or to an engine of the client's own."""

import asyncio
import contextlib
from collections.abc import Mapping
from typing import Any, Self

from deskhand.drivers.choice import find_desktop
from deskhand.engine import Ask, Engine
from deskhand.errors import NoDesktop, explained
from deskhand.host.async_client import AsyncClient
from deskhand.host.id_allocator import IdAllocator
from deskhand.host.lost_calls import is_action, lost_call_result
from deskhand.host.sync_client import open_on_host
from deskhand.host.wire import Message, WireError
from deskhand.settings import Request
from deskhand.toolsets.opening import open_toolbox
from deskhand.toolsets.toolbox import Toolbox, as_json


class Dispatcher:
    """Runs tool calls on the host if one answers, and otherwise in this process.

    It looks for a host at the first call, and again only when it has lost one. Once it has worked
    alone it stays alone: its ids, open app and recording cannot move.
    """

    def __init__(self, request: Request) -> None:
        self._request = request
        self._local = open_toolbox(request)
        self.instructions, self.listing = self._local.instructions, self._local.listing
        self._backend: AsyncClient | Toolbox | None = None
        self._lost_host = False
        self._choosing = asyncio.Lock()
        self._stack = contextlib.AsyncExitStack()

    async def __aenter__(self) -> Self:
        await self._stack.enter_async_context(self._local)
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._stack:
            if isinstance(self._backend, AsyncClient):
                with contextlib.closing(self._backend):
                    await self.turn_ended()
                    try:
                        await self._backend.request("close", {})
                    except WireError as failure:
                        if failure.code == "HOST_ERROR":
                            raise

    async def call(self, name: str, arguments: Mapping[str, Any], ask: Ask | None) -> Message:
        """Call a tool, and return its result as MCP sends it."""
        try:
            backend = await self._choose()
            lost_host, self._lost_host = self._lost_host, False
            # Old ids are refused by their number, but a point would be taken at another scale.
            if lost_host and is_action(self._local, name):
                raise NoDesktop(
                    "The host has stopped, and its ids, screenshots and open app went with it. "
                    "Nothing was sent: read the state first."
                )
        except Exception as error:
            return as_json(self._local.failure(name, explained(error)))
        if isinstance(backend, Toolbox):
            return as_json(await backend.call(name, arguments, ask))
        try:
            params = {"name": name, "arguments": arguments, "canAsk": bool(ask)}
            return await backend.request("call", params, ask)
        except WireError as failure:
            return lost_call_result(self._local, name, failure)

    async def turn_ended(self) -> None:
        if isinstance(self._backend, Toolbox):
            await self._backend.turn_ended()
        elif self._backend:
            with contextlib.suppress(WireError):
                await self._backend.request("turn-ended", {})

    async def _choose(self) -> AsyncClient | Toolbox:
        async with self._choosing:
            if isinstance(self._backend, Toolbox) or (self._backend and self._backend.is_open):
                return self._backend
            self._lost_host = bool(self._backend)
            if client := await asyncio.to_thread(open_on_host, self._request):
                self._backend = await AsyncClient.over(client.socket)
            else:
                self._backend = await self._open_after_host() if self._backend else self._local
            return self._backend

    async def _open_after_host(self) -> Toolbox:
        """A local toolbox whose ids differ from the lost host's, which the agent still holds."""
        desktop = find_desktop(self._request.env)
        engine = Engine(desktop, numbers=IdAllocator(desktop))
        self._stack.push_async_callback(engine.close)
        return await self._stack.enter_async_context(open_toolbox(self._request, engine))
