"""Starts programs through the supervisor, so that none of them outlives the desktop."""

import contextlib
import json
import os
import select
import socket
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path

from deskhand.errors import NoDesktop
from deskhand.headless import process_group
from deskhand.headless.process_group import ProcessGroup, cannot_start

_KILLED = -9


class Process:
    """A program that the supervisor runs."""

    def __init__(self, name: str, status: int) -> None:
        self._status = open(status, "rb", buffering=0)  # noqa: SIM115 - closed by wait()
        self._code: int | None = None
        started = json.loads(self._status.readline() or '"the private desktop has stopped"')
        if isinstance(started, str):
            self._status.close()
            raise cannot_start(name, started)
        self.pid: int = started

    def wait(self, timeout: float | None = None) -> int | None:
        """The exit code (minus the signal's number if killed), or None while it still runs."""
        if self._code is None and select.select([self._status], [], [], timeout)[0]:
            with self._status:
                self._code = int(self._status.readline() or _KILLED)
        return self._code

    def signal(self, number: int) -> None:
        if self.wait(0) is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, number)


class SupervisorClient:
    """The supervisor, seen from Deskhand. Closing it ends everything and deletes `folder`."""

    def __init__(self, folder: Path | None = None) -> None:
        self._started: list[Process] = []
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            # In a group of its own it survives a kill that is aimed at Deskhand's whole group.
            self._supervisor = subprocess.Popen(
                [sys.executable, "-PXutf8", "-m", "deskhand.headless.supervisor", folder or ""],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                process_group=0,
            )

    def start(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        files: Sequence[int],
        *,
        cwd: Path | None = None,
        group: int = 0,
    ) -> Process:
        """Start `argv` with `files` as its descriptors 0, 1, 2..., in a new or the given group."""
        if sys.platform != "linux":
            raise NotImplementedError
        request = {"argv": [*argv], "env": {**env}, "cwd": str(cwd or Path.cwd()), "group": group}
        status, report = os.pipe()
        try:
            socket.send_fds(self._requests, [json.dumps(request).encode()], [report, *files])
        except OSError as error:
            os.close(status)
            raise NoDesktop(f"The private desktop cannot start a program: {error}.") from error
        finally:
            os.close(report)
        process = Process(argv[0], status)
        self._started = [*(old for old in self._started if old.wait(0) is None), process]
        return process

    def launch(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        cwd: Path | None,
        output: int = subprocess.DEVNULL,
    ) -> Process:
        with open(os.devnull, "r+b") as nothing:
            written = nothing.fileno() if output == subprocess.DEVNULL else output
            return self.start(argv, env, [nothing.fileno(), written, written], cwd=cwd)

    def close(self) -> None:
        self._requests.close()
        self._supervisor.wait()
        for process in self._started:
            process.wait()


def new_process_group() -> ProcessGroup:
    if sys.platform == "win32":
        return process_group.JobGroup()
    return SupervisorClient() if sys.platform == "linux" else process_group.PosixGroup()


def has_private_desktops() -> bool:
    return sys.platform == "linux"


def require_linux() -> None:
    if not has_private_desktops():
        raise NoDesktop(
            "A private desktop needs Linux. Leave out --headless (for pytest, add "
            "--deskhand-attach) to use this desktop."
        )
