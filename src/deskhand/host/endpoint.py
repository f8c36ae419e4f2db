"""What makes a process a host: the mutex, and the socket that clients connect to."""

import asyncio
import contextlib
import os
import sys
from collections.abc import Callable
from pathlib import Path

from deskhand import runtime
from deskhand.errors import DeskhandError
from deskhand.host.paths import LOG, HostPaths, system, write_status

Accept = Callable[[asyncio.StreamReader, asyncio.StreamWriter], None]


class Endpoint:
    """Holds the host's mutex and listens on its socket, and makes both again if they go.

    `folder` gives the folder that has them, which it makes if need be.
    """

    def __init__(
        self, folder: Callable[[], Path], mutex: int, generation: str, accept: Accept
    ) -> None:
        self._folder = folder
        self._mutex = mutex
        self._generation = generation
        self._accept = accept
        self.paths = HostPaths(folder())
        self._socket: tuple[int, int] | None = None
        self._stop_listening: Callable[[], object] = lambda: None

    async def keep_open(self) -> bool:
        """Listen, unless that is being done. False if the host must end instead."""
        if self._is_open():
            return True
        if sys.platform == "win32":
            # There is no SIGTERM, so `stop` asks a host to end by removing this file.
            if self._socket:
                return False
        try:
            return await self._open()
        except (runtime.FolderReplaced, FileNotFoundError):
            # The folder is still being removed. The next call tries again.
            return True

    def close(self) -> None:
        write_status(self._mutex, "stopping", self._generation)
        with contextlib.suppress(runtime.UnsafeFolder):
            self.paths.remove_socket(self._socket)
        self._stop_listening()

    def _is_open(self) -> bool:
        with contextlib.suppress(runtime.FolderReplaced):
            has_socket = self._socket is not None and self.paths.socket_inode() == self._socket
            return has_socket and self.paths.is_mutex(self._mutex)
        return False

    async def _open(self) -> bool:
        paths = HostPaths(self._folder())
        if not paths.is_mutex(self._mutex):
            if (mutex := paths.take_mutex()) is None:
                # Either another host has started, or someone who asks after one has it briefly.
                return not paths.owner()
            os.close(self._mutex)
            self._mutex = mutex
            write_status(mutex, "starting", self._generation)
            _print_to_log(paths)
        self._stop_listening()
        self.paths, self._socket, stale = paths, None, paths.socket_inode()
        if paths.connect():
            raise DeskhandError(f"Something listens at {paths.socket} without the lock.")
        paths.remove_socket(stale)
        self._stop_listening = await system.serve(paths.socket, self._accept)
        self._socket = paths.socket_inode()
        write_status(self._mutex, "running", self._generation)
        return True


def _print_to_log(paths: HostPaths) -> None:
    with open(paths.open(LOG, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "wb") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
