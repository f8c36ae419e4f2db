"""Deskhand's side of the watchdog, a process that outlives it to put the desktop right.

Each change is registered before it is made, so that even `kill -9` leaves no key down.
"""

import asyncio
import contextlib
import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from deskhand.drivers.linux import deadline
from deskhand.drivers.linux.pending_cleanup import PendingCleanup
from deskhand.waiting import poll_until

_WHO = "Deskhand's watchdog process"
_START_SECONDS = 10.0


class Watchdog:
    """The watchdog's client. The process starts when first needed, so reading starts none."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.pending = PendingCleanup()
        self._env = {**os.environ, "WAYLAND_DISPLAY": "", **env}
        self._process: subprocess.Popen[bytes] | None = None
        self._sending = asyncio.Lock()

    async def register(self, **changes: Any) -> None:
        """Replace these fields of what it is to undo."""
        self.pending = self.pending._replace(**changes)
        await self._send({"pending": self.pending})

    async def hold(self, fd: int, pid: int, windows: Iterable[int]) -> None:
        """Keep a connection open after Deskhand's end, while `pid` has any other window."""
        await self._send({"pid": pid, "windows": list(windows)}, [fd])

    async def close(self) -> None:
        """Let it undo what is pending."""
        process, self._process = self._process, None
        if process:
            self._socket.close()
            # The process forks at once, so this only collects the half that has already left.
            await poll_until(lambda: process.poll() is not None, _START_SECONDS, 0.005)

    async def _send(self, message: dict[str, object], fds: Sequence[int] = ()) -> None:
        packet = json.dumps(message).encode()
        async with self._sending:
            try:
                await self._write(packet, fds)
            except ConnectionError:
                await self.close()
                await self._write(packet, fds)

    async def _write(self, packet: bytes, fds: Sequence[int]) -> None:
        if not self._process:
            self._start()
        while True:
            with contextlib.suppress(BlockingIOError):
                socket.send_fds(self._socket, [packet], fds)
                return
            loop, fd = asyncio.get_running_loop(), self._socket.fileno()
            loop.add_writer(fd, deadline.wake, has_room := loop.create_future())
            try:
                await deadline.answer(has_room, _WHO)
            finally:
                loop.remove_writer(fd)

    def _start(self) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._socket.setblocking(False)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "deskhand.drivers.linux.watchdog_process"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=self._env,
                start_new_session=True,
            )
