"""Deskhand's side of the watchdog: it reports each debt before it runs it up."""

import json
import os
import socket
import subprocess
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from deskhand.drivers.linux.pending_cleanup import PendingCleanup


class Watchdog:
    """The process starts with the first debt, so a run that only reads has none."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.debts = PendingCleanup()
        self._env = {**os.environ, "WAYLAND_DISPLAY": "", **env}
        self._process: subprocess.Popen[bytes] | None = None

    def owe(self, **debts: Any) -> None:
        self.debts = self.debts._replace(**debts)
        self._send({"debts": self.debts})

    def hold(self, fd: int, pid: int, windows: Iterable[int]) -> None:
        """Keep a connection open after Deskhand's end, while `pid` has any other window."""
        self._send({"pid": pid, "windows": list(windows)}, [fd])

    def close(self) -> None:
        if self._process:
            self._socket.close()
            # The process forks at once, so this only collects the half that has already left.
            self._process.wait()
            self._process = None

    def _send(self, message: dict[str, object], fds: Iterable[int] = ()) -> None:
        packet = [json.dumps(message).encode()]
        if not self._process:
            self._start()
        try:
            socket.send_fds(self._socket, packet, list(fds))
        except ConnectionError:
            self.close()
            self._start()
            socket.send_fds(self._socket, packet, list(fds))

    def _start(self) -> None:
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "deskhand.drivers.linux.watchdog_process"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=self._env,
                start_new_session=True,
            )
