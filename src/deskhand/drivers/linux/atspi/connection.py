"""A D-Bus connection that sends calls in batches, to a bus or straight to an app.

dbus-fast does the encoding. Its own connection class is not used: it insists on a bus daemon at
the other end, and hangs up when the socket fills.
"""

import asyncio
import io
import itertools
import os
import socket
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Self
from urllib.parse import unquote

from dbus_fast import Message, MessageType
from dbus_fast._private.unmarshaller import Unmarshaller

DEADLINE_SECONDS = 3.0
# A bus daemon refuses a client's calls past a number of unanswered ones, and a peer that is
# flooded stops painting.
_IN_FLIGHT = 512
_WRITTEN_AT_ONCE = 16


class MethodCall(NamedTuple):
    """One D-Bus method call."""

    destination: str
    path: str
    interface: str
    member: str
    signature: str = ""
    body: Sequence[Any] = ()


class ErrorReply(NamedTuple):
    """An error reply. It is falsy, as an absent value would be."""

    name: str
    text: str

    def __bool__(self) -> bool:
        return False


class _Batch:
    def __init__(self, size: int) -> None:
        self.results: list[Any] = [None] * size
        self.missing = size
        self.done: asyncio.Future[None] = asyncio.get_running_loop().create_future()


class DbusConnection(asyncio.Protocol):
    """A connection to one peer.

    It raises `ConnectionError` once closed, and `TimeoutError` when the peer falls silent.
    """

    def __init__(self) -> None:
        self.on_signal: Callable[[Message], None] | None = None
        self.closed = False
        self._serials = itertools.count(1)
        self._waiting: dict[int, tuple[_Batch, int]] = {}
        self._received = b""

    @classmethod
    async def open(cls, address: str) -> Self:
        """Connect to a peer. A bus also wants `hello` before anything else."""
        loop = asyncio.get_running_loop()
        sock = socket.socket(socket.AF_UNIX)
        try:
            sock.setblocking(False)
            async with asyncio.timeout(DEADLINE_SECONDS):
                await loop.sock_connect(sock, _socket_path(address))
                user = str(os.geteuid()).encode().hex()
                await loop.sock_sendall(sock, f"\0AUTH EXTERNAL {user}\r\n".encode())
                if not (await loop.sock_recv(sock, 512)).startswith(b"OK"):
                    raise ConnectionRefusedError("it does not admit this user")
                await loop.sock_sendall(sock, b"BEGIN\r\n")
            return (await loop.create_unix_connection(cls, sock=sock))[1]
        except BaseException:
            sock.close()
            raise

    async def hello(self) -> None:
        await self.call(to_daemon("Hello"))

    async def call(self, call: MethodCall, deadline: float = DEADLINE_SECONDS) -> Any:
        return (await self.call_all([call], deadline))[0]

    async def call_all(
        self, calls: Sequence[MethodCall], deadline: float = DEADLINE_SECONDS
    ) -> list[Any]:
        """Each call's value, in order: a tuple of values if several, a `ErrorReply` on an error."""
        results = []
        for start in range(0, len(calls), _IN_FLIGHT):
            results += await self._exchange(calls[start : start + _IN_FLIGHT], deadline)
        return results

    def fileno(self) -> int:
        return int(self._transport.get_extra_info("socket").fileno())

    def close(self) -> None:
        self.closed = True
        self._transport.abort()

    async def _exchange(self, calls: Sequence[MethodCall], deadline: float) -> list[Any]:
        if self.closed:
            raise ConnectionResetError("the connection has closed")
        batch = _Batch(len(calls))
        serials = list(itertools.islice(self._serials, len(calls)))
        # The peer starts on the first few while the rest are being encoded.
        for start in range(0, len(calls), _WRITTEN_AT_ONCE):
            part = slice(start, start + _WRITTEN_AT_ONCE)
            if not self._transport.is_closing():
                self._transport.write(b"".join(map(_encode, calls[part], serials[part])))
        self._waiting.update((serial, (batch, index)) for index, serial in enumerate(serials))
        try:
            while not batch.done.done():
                missing = batch.missing
                await asyncio.wait([batch.done], timeout=deadline)
                if batch.missing == missing and not batch.done.done():
                    raise TimeoutError
        finally:
            if batch.missing:
                for serial in serials:
                    self._waiting.pop(serial, None)
        if batch.missing:
            raise ConnectionResetError("the connection has closed")
        return batch.results

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        self._transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        self.closed = True
        for batch, _ in self._waiting.values():
            if not batch.done.done():
                batch.done.set_result(None)

    def data_received(self, data: bytes) -> None:
        data = self._received + data
        end = count = 0
        while (size := _message_size(data, end)) and end + size <= len(data):
            end += size
            count += 1
        self._received = data[end:]
        decoder = Unmarshaller(io.BytesIO(data))  # type: ignore[arg-type]
        for _ in range(count):
            if message := decoder.unmarshall():
                self._deliver(message)

    def _deliver(self, message: Message) -> None:
        if message.message_type is MessageType.SIGNAL:
            if self.on_signal:
                self.on_signal(message)
        elif waiting := self._waiting.pop(message.reply_serial, None):
            batch, index = waiting
            batch.results[index] = _value(message)
            batch.missing -= 1
            if not batch.missing:
                batch.done.set_result(None)


def to_daemon(member: str, *strings: str) -> MethodCall:
    """A call to the bus daemon itself, with strings for its arguments."""
    name = "org.freedesktop.DBus"
    return MethodCall(name, "/org/freedesktop/DBus", name, member, "s" * len(strings), strings)


def _encode(call: MethodCall, serial: int) -> bytearray:
    message = Message(
        *call[:4], signature=call.signature, body=list(call.body), serial=serial, validate=False
    )
    return message._marshall(False)


def _value(message: Message) -> Any:
    body = message.body
    if message.error_name:
        return ErrorReply(message.error_name, str(body[0]) if body else "")
    if message.signature == "v":
        return body[0].value
    return body[0] if len(body) == 1 else tuple(body)


def _message_size(data: bytes, start: int) -> int:
    """The length of the message that begins at `start`, or 0 until its fixed header is there."""
    if len(data) < start + 16:
        return 0
    little = data[start] == ord("l")
    body = int.from_bytes(data[start + 4 : start + 8], "little" if little else "big")
    fields = int.from_bytes(data[start + 12 : start + 16], "little" if little else "big")
    return 16 + (fields + 7) // 8 * 8 + body


def _socket_path(address: str) -> str:
    for entry in address.split(";"):
        transport, _, rest = entry.partition(":")
        for key, _, value in (option.partition("=") for option in rest.split(",")):
            if transport == "unix" and key in {"path", "abstract"}:
                return ("\0" if key == "abstract" else "") + unquote(value)
    raise ConnectionRefusedError(f'"{address}" names no local socket')
