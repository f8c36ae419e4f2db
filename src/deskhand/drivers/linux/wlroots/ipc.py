"""sway's own socket, which alone tells whose each window is and where it lies."""

import asyncio
import contextlib
import json
import socket
import struct
from collections import deque
from collections.abc import Mapping
from typing import Any, Self

from deskhand.drivers.linux import deadline
from deskhand.drivers.linux.wayland.wire import Wire, peer
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree
from deskhand.errors import NoDesktop

_HEADER = struct.Struct("=6sII")
_MAGIC = b"i3-ipc"
_RUN_COMMAND, _GET_TREE, _GET_VERSION = 0, 4, 7


class Sway(asyncio.Protocol):
    """A connection to sway's IPC socket. Losing it ends the wire too."""

    _transport: asyncio.Transport

    def __init__(self, wire: Wire) -> None:
        self.version = ""
        self._wire = wire
        self._received = bytearray()
        self._waiting: deque[asyncio.Future[bytes]] = deque()
        """sway answers in order, also those whose callers have stopped waiting."""

    @classmethod
    async def behind(cls, wire: Wire, env: Mapping[str, str]) -> Self | None:
        """The sway at the other end of `wire`. SWAYSOCK may be stale, or an outer sway's."""
        usual = wire.path.resolve().with_name(f"sway-ipc.{wire.user}.{wire.pid}.sock")
        for path in filter(None, (env.get("SWAYSOCK"), str(usual))):
            connection = socket.socket(socket.AF_UNIX)
            connection.setblocking(False)
            with contextlib.suppress(OSError):
                connection.connect(path)
                if peer(connection) == (wire.pid, wire.user):
                    return await cls(wire)._start(connection)
            connection.close()
        return None

    async def tree(self) -> SwayTree:
        return SwayTree.of(await self._ask(_GET_TREE))

    async def run(self, command: str) -> None:
        await self._ask(_RUN_COMMAND, command)

    async def reinstate_keyboards(self) -> None:
        """Make another keyboard the seat's, by a setting that means nothing to a keyboard.

        When the last one used goes, sway gives new apps no keymap, and Chromium crashes.
        """
        await self.run("input type:keyboard scroll_factor 1")

    def close(self) -> None:
        self._transport.abort()

    def data_received(self, data: bytes) -> None:
        self._received += data
        while len(self._received) >= _HEADER.size:
            end = _HEADER.size + _HEADER.unpack_from(self._received)[1]
            if len(self._received) < end:
                return
            if not (answer := self._waiting.popleft()).done():
                answer.set_result(bytes(self._received[_HEADER.size : end]))
            del self._received[:end]

    def connection_lost(self, exc: Exception | None) -> None:
        for answer in self._waiting:
            if not answer.done():
                answer.set_exception(self._stopped())

    async def _start(self, connection: socket.socket) -> Self:
        loop = asyncio.get_running_loop()
        self._transport, _ = await loop.create_unix_connection(lambda: self, sock=connection)
        try:
            self.version = str((await self._ask(_GET_VERSION))["human_readable"])
        except BaseException:
            self.close()
            raise
        return self

    async def _ask(self, kind: int, text: str = "") -> Any:
        if self._transport.is_closing():
            raise self._stopped()
        payload = text.encode()
        self._waiting.append(answer := asyncio.get_running_loop().create_future())
        self._transport.write(_HEADER.pack(_MAGIC, len(payload), kind) + payload)
        # A title reaches sway as any bytes at all.
        return json.loads((await deadline.answer(answer, "sway")).decode(errors="replace"))

    def _stopped(self) -> NoDesktop:
        self._wire.close("sway has stopped. Start the desktop again.")
        return NoDesktop(self._wire.failure)
