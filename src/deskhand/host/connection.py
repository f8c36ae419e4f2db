"""The host's side of one connection."""

import asyncio
import contextlib
import functools
import traceback
from collections.abc import Callable
from typing import Any

from deskhand.errors import BadArgument, DeskhandError
from deskhand.host import wire
from deskhand.host.async_client import read_frame
from deskhand.host.wire import Message, NotSent, WireError
from deskhand.settings import Request
from deskhand.toolsets.toolbox import Toolbox, as_json
from deskhand.waiting import uncancellable


class ClientConnection:
    """One client of the host: its toolbox, its calls under way and its open questions."""

    def __init__(
        self,
        writer: asyncio.StreamWriter,
        status: Callable[[], Message],
        open_toolbox: Callable[[Request, bool], Toolbox],
    ) -> None:
        self._writer = writer
        self._status = status
        self._open_toolbox = open_toolbox
        self._toolbox: Toolbox | None = None
        self._work: dict[str, asyncio.Task[Message]] = {}
        self._replies: set[asyncio.Task[None]] = set()
        self._answers: dict[str, asyncio.Future[bool]] = {}
        self._closing: asyncio.Task[None] | None = None

    async def serve(self, reader: asyncio.StreamReader) -> None:
        """Answer requests until the connection ends or a frame is bad, then cancel its calls."""
        try:
            while True:
                self._take(await read_frame(reader))
        except WireError as failure:
            if failure.code != "EOF":
                is_large = failure.code == "RESPONSE_TOO_LARGE"
                code = "REQUEST_TOO_LARGE" if is_large else "BAD_REQUEST"
                self._send(wire.refusal("", code, str(failure)))
        finally:
            self._writer.close()
            for work in self._work.values():
                work.cancel()
            await asyncio.gather(*self._replies)
            try:
                await self._close()
            except DeskhandError as error:
                print(f"A client's teardown failed: {error}", flush=True)

    def disconnect(self) -> None:
        self._writer.transport.abort()

    def _take(self, message: Message) -> None:
        number = message["id"]
        match message:
            case {"method": "cancel"}:
                if work := self._work.get(number):
                    work.cancel()
            case {"method": "answer", "params": {"agreed": agreed}}:
                if (answer := self._answers.get(number)) and not answer.done():
                    answer.set_result(agreed is True)
            case _ if number in self._work:
                raise WireError("BAD_REQUEST", "A request with that id is still running.")
            case _:
                work = self._work[number] = asyncio.create_task(self._handle(message))
                self._replies.add(reply := asyncio.create_task(self._reply(number, work)))
                reply.add_done_callback(self._replies.discard)

    async def _handle(self, message: Message) -> Message:
        params: Any = message.get("params")
        match message.get("method"), params, self._toolbox:
            case "status", _, _:
                return self._status()
            case "open", dict(), None:
                self._open(params)
            case "call", {"name": str(name), "arguments": dict(given)}, Toolbox() as box:
                ask = functools.partial(self._ask, message["id"]) if params.get("canAsk") else None
                return as_json(await box.call(name, given, ask))
            case "turn-ended", _, Toolbox() as box:
                await box.turn_ended()
            case "close", _, _:
                await self._close()
            case "open" | "call" | "turn-ended" | "answer", _, _:
                raise WireError("BAD_REQUEST", "Its params are wrong, or open did not come first.")
            case _:
                raise WireError("UNKNOWN_METHOD", "Use status, open, call, turn-ended or close.")
        return {}

    def _open(self, params: Message) -> None:
        if (theirs := params.get("version")) != (ours := self._status()["version"]):
            raise WireError("VERSION_MISMATCH", wire.version_mismatch(ours, theirs))
        try:
            request = wire.unpack_request(params["request"])
        except (KeyError, TypeError, AttributeError):
            raise WireError("BAD_REQUEST", "open has no well-formed request.") from None
        self._toolbox = self._open_toolbox(request, params.get("resumes") is True)

    async def _close(self) -> None:
        """Close the toolbox. A client that leaves meanwhile does not cut its teardown short."""
        if toolbox := self._toolbox:
            self._toolbox, self._closing = None, asyncio.create_task(toolbox.close())
        if self._closing:
            await uncancellable(self._closing)

    async def _ask(self, number: str, question: str) -> bool:
        answer = self._answers[number] = asyncio.get_running_loop().create_future()
        self._send({"id": number, "event": "question", "text": question})
        try:
            return bool(await answer)
        finally:
            del self._answers[number]

    async def _reply(self, number: str, work: "asyncio.Task[Message]") -> None:
        while not (await asyncio.wait([work], timeout=wire.HEARTBEAT_SECONDS))[0]:
            self._send({"id": number, "event": "working"})
        del self._work[number]
        try:
            self._send(_outcome(number, work))
        except NotSent:
            with contextlib.suppress(NotSent):
                self._send(wire.refusal(number, "RESPONSE_TOO_LARGE", "The result is over 16 MiB."))

    def _send(self, message: Message) -> None:
        if not self._writer.is_closing():
            self._writer.write(wire.encode(message))


def _outcome(number: str, work: "asyncio.Task[Message]") -> Message:
    if work.cancelled():
        return wire.refusal(number, "CANCELLED", "The call was cancelled.")
    match error := work.exception():
        case None:
            return {"id": number, "success": True, "data": work.result()}
        case WireError():
            return wire.refusal(number, error.code, str(error))
        case BadArgument():
            return wire.refusal(number, "INVALID_ARGUMENT", str(error))
        case DeskhandError():
            return wire.refusal(number, "HOST_ERROR", str(error))
    traceback.print_exception(error)
    return wire.refusal(
        number, "HOST_ERROR", f"The host met a {type(error).__name__}; see host.log by its socket."
    )
