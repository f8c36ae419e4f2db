"""The host's client for asyncio: many requests at once, with questions and cancellation."""

import asyncio
import contextlib
import itertools
from typing import Self

from deskhand.engine import Ask
from deskhand.host import wire
from deskhand.host.paths import system
from deskhand.host.wire import Message, NotSent, WireError


async def read_frame(reader: asyncio.StreamReader) -> Message:
    try:
        length = wire.body_length(await reader.readexactly(wire.HEADER_BYTES))
        return wire.decode(await reader.readexactly(length))
    except (EOFError, OSError):
        raise wire.disconnect_error() from None


class AsyncClient:
    """A connection to the host that routes each reply to the request with its id."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.is_open = True
        self._writer = writer
        self._numbers = itertools.count(1)
        self._inboxes: dict[str, asyncio.Queue[Message | WireError]] = {}
        self._routing = asyncio.create_task(self._route_replies(reader))

    @classmethod
    async def over(cls, connection: system.Connection) -> Self:
        return cls(*await system.streams(connection))

    async def request(self, method: str, params: Message, ask: Ask | None = None) -> Message:
        """Send a request, and return its reply's data. `ask` answers the host's questions."""
        if not self.is_open:
            raise NotSent("IPC_ERROR", "The host has stopped, so nothing was sent.")
        self._send(number := str(next(self._numbers)), method, params)
        inbox = self._inboxes[number] = asyncio.Queue()
        asking: list[asyncio.Task[None]] = []
        try:
            while "event" in (message := await self._next(inbox)):
                if message["event"] == "question":
                    asking.append(asyncio.create_task(self._relay(number, message["text"], ask)))
            return wire.data_of(message)
        except asyncio.CancelledError:
            self._send(number, "cancel", {})
            raise
        finally:
            del self._inboxes[number]
            for task in asking:
                task.cancel()

    def close(self, why: WireError | None = None) -> None:
        """Drop the connection, which makes the host cancel this client's calls."""
        self.is_open = False
        self._writer.transport.abort()
        self._routing.cancel()
        for inbox in self._inboxes.values():
            inbox.put_nowait(why or wire.disconnect_error())

    async def _next(self, inbox: "asyncio.Queue[Message | WireError]") -> Message:
        try:
            async with asyncio.timeout(wire.SILENCE_SECONDS):
                message = await inbox.get()
        except TimeoutError:
            self.close(message := wire.silence_error())
        if isinstance(message, WireError):
            raise message
        return message

    async def _relay(self, number: str, question: str, ask: Ask | None) -> None:
        agreed = False
        with contextlib.suppress(Exception):  # However it fails, the person has not said yes.
            agreed = bool(ask and await ask(question))
        self._send(number, "answer", {"agreed": agreed})

    def _send(self, number: str, method: str, params: Message) -> None:
        if self.is_open:
            self._writer.write(wire.encode({"id": number, "method": method, "params": params}))

    async def _route_replies(self, reader: asyncio.StreamReader) -> None:
        try:
            while True:
                message = await read_frame(reader)
                # A cancelled call may still be answered.
                if inbox := self._inboxes.get(message["id"]):
                    inbox.put_nowait(message)
        except WireError as failure:
            self.close(failure)
