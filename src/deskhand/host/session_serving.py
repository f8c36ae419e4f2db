"""The host of one shell session: it keeps a client's open app and recording between commands."""

import asyncio
import contextlib
import dataclasses
import functools
import gc
import math
import os
import time

from deskhand import runtime
from deskhand.errors import BadArgument, DeskhandError, explained
from deskhand.host import wire
from deskhand.host.async_client import read_frame
from deskhand.host.dispatcher import Dispatcher
from deskhand.host.endpoint import Endpoint
from deskhand.host.wire import Message, WireError
from deskhand.settings import Request
from deskhand.signals import on_stop
from deskhand.waiting import uncancellable

IDLE_VARIABLE = "DESKHAND_IDLE_SECONDS"
IDLE_SECONDS = 1800.0
_WATCH_SECONDS = 0.25
# The command that started it connects at once.
_UNUSED_SECONDS = 10.0


class SessionHost:
    """Serves one request on each connection. It ends on `close`, or once it has been idle."""

    def __init__(self, mutex: int, generation: str, name: str) -> None:
        folder = functools.partial(runtime.own_folder, name)
        self._endpoint = Endpoint(folder, mutex, generation, self._accept)
        self._version = wire.installed_version()
        self._stack = contextlib.AsyncExitStack()
        self._dispatcher: Dispatcher | None = None
        self._request: Request | None = None
        self._has_opened = self._is_ending = False
        self._turn = asyncio.Lock()
        self._serving: set[asyncio.Task[None]] = set()
        self._idle_seconds, self._used_at = _UNUSED_SECONDS, time.monotonic()
        self._stop = asyncio.Event()

    async def run(self) -> None:
        on_stop(self._stop.set)
        gc.freeze()
        try:
            while not (self._stop.is_set() or self._is_idle()):
                if not (self._is_ending or await self._endpoint.keep_open()):
                    break
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._stop.wait(), _WATCH_SECONDS)
        finally:
            self._stop.set()
            self._endpoint.close()
            for task in self._serving:
                task.cancel()
            await asyncio.gather(*self._serving, return_exceptions=True)
            await self._stack.aclose()

    def _is_idle(self) -> bool:
        return not self._serving and time.monotonic() - self._used_at > self._idle_seconds

    def _is_unused(self) -> bool:
        """Whether no app is open, and the one command under way is over."""
        return not self._has_opened and len(self._serving) == 1

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._serving.add(task := asyncio.create_task(self._serve(reader, writer)))
        task.add_done_callback(self._serving.discard)

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Answer a request, which is cancelled if its command is interrupted."""
        with contextlib.suppress(WireError, OSError), contextlib.closing(writer):
            number = (message := await read_frame(reader))["id"]
            work = asyncio.create_task(self._reply(message))
            leaving = asyncio.create_task(reader.read())
            try:
                while not (work.done() or leaving.done()):
                    writer.write(wire.encode({"id": number, "event": "working"}))
                    await asyncio.wait(
                        [work, leaving],
                        timeout=wire.HEARTBEAT_SECONDS,
                        return_when="FIRST_COMPLETED",
                    )
                if work.done():
                    if self._is_unused():
                        # Before the answer, so that the next command starts a session afresh.
                        self._endpoint.close()
                        self._is_ending = True
                    writer.write(wire.encode(work.result()))
                    await writer.drain()
            finally:
                work.cancel()
                leaving.cancel()
                await asyncio.gather(work, leaving, return_exceptions=True)
                self._used_at = time.monotonic()
                if self._is_unused():
                    await self._close()
                    self._stop.set()

    async def _reply(self, message: Message) -> Message:
        try:
            async with self._turn:
                data = await self._handle(message.get("method"), message.get("params"))
        except WireError as error:
            return wire.refusal(message["id"], error.code, str(error))
        except Exception as error:
            code = "INVALID_ARGUMENT" if isinstance(error, BadArgument) else "HOST_ERROR"
            return wire.refusal(message["id"], code, str(explained(error)))
        return {"id": message["id"], "success": True, "data": data}

    async def _handle(self, method: object, params: object) -> Message:
        match method, params:
            case "close", _:
                await self._close()
                return {}
            case "call", {"name": str(name), "arguments": dict(given), "version": version}:
                if version != self._version:
                    raise DeskhandError(
                        f"This session runs Deskhand {self._version}, and this is {version}. End "
                        "it with: deskhand close"
                    )
                assert isinstance(params, dict)
                if request := params.get("request"):
                    await self._start(wire.unpack_request(request), params["has_flags"])
                if not self._dispatcher:
                    raise WireError("EOF", "The session has ended.")
                result = await self._dispatcher.call(name, given, None)
                self._has_opened |= not result["isError"]
                return result
        raise WireError("BAD_REQUEST", "Use call or close.")

    async def _start(self, request: Request, has_flags: bool) -> None:
        """Take the session's settings from its first command. Later ones may only repeat them."""
        request = dataclasses.replace(request, env=dict(os.environ), folder=os.getcwd())
        if not self._dispatcher:
            self._idle_seconds = _idle_seconds()
            self._dispatcher = await self._stack.enter_async_context(Dispatcher(request))
            self._request = request
        elif has_flags and request != self._request:
            raise BadArgument(
                "This session was started with other flags. Run deskhand close first, or name "
                "another with --session."
            )

    async def _close(self) -> None:
        """Teardown comes first, so that the command can tell of its failure."""
        self._dispatcher, self._has_opened = None, False
        await uncancellable(self._stack.aclose())


def _idle_seconds() -> float:
    with contextlib.suppress(ValueError):
        if 0 < (seconds := float(os.environ.get(IDLE_VARIABLE) or IDLE_SECONDS)) < math.inf:
            return seconds
    raise BadArgument(f"{IDLE_VARIABLE} must be a number of seconds above 0.")


def serve_session(mutex: int, generation: str, name: str) -> None:
    async def run() -> None:
        await SessionHost(mutex, generation, name).run()

    asyncio.run(run())
