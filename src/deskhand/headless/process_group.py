"""Starts programs on the person's desktop: in a group that ends with a session, or detached."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

from deskhand.errors import BadArgument
from deskhand.signals import APART
from deskhand.waiting import poll_until_sync

if sys.platform == "win32":
    from deskhand.win32.jobs import CREATE_SUSPENDED, Job

_GRACE_SECONDS = 2


class Started(Protocol):
    """A program that was started, and can be waited for."""

    @property
    def pid(self) -> int: ...

    def wait(self, timeout: float | None = None) -> int | None:
        """The exit code, or None while it still runs."""


class ProcessGroup(Protocol):
    """Programs that end, with all that they start, when this is closed or Deskhand is killed."""

    def launch(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        cwd: Path | None,
        output: int = subprocess.DEVNULL,
    ) -> Started: ...
    def close(self) -> None: ...


class Child:
    """A program with no input, started by `how`. What it writes goes to the file `output`."""

    def __init__(
        self,
        argv: Sequence[str],
        env: Mapping[str, str],
        cwd: Path | None,
        how: Callable[..., "subprocess.Popen[bytes]"],
        output: int = subprocess.DEVNULL,
    ) -> None:
        files = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        try:
            self._process = how(argv, env=env, cwd=cwd, **files)
        except OSError as error:
            raise cannot_start(argv[0], error.strerror) from None
        self.pid = self._process.pid

    def wait(self, timeout: float | None = None) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._process.wait(timeout)
        return None


def start_detached(argv: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
    """`Popen`, for a process that stays when Deskhand goes."""
    if sys.platform == "win32":
        # Clients keep their servers in a job that ends with them. Not every job may be left.
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_BREAKAWAY_FROM_JOB
        with contextlib.suppress(PermissionError):
            return subprocess.Popen(argv, creationflags=flags, **options)
    return subprocess.Popen(argv, **APART, **options)


def cannot_start(name: str, reason: str | None) -> BadArgument:
    return BadArgument(f'Cannot start "{name}": {reason}. Is it installed?')


def _wait_for(children: Sequence[Child]) -> None:
    poll_until_sync(lambda: None not in [child.wait(0) for child in children], _GRACE_SECONDS)


if sys.platform == "win32":

    class JobGroup:
        """A process group for Windows: a job object that ends its members when it is closed."""

        def __init__(self) -> None:
            self._job = Job()
            self._children: list[Child] = []

        def launch(
            self,
            argv: Sequence[str],
            env: Mapping[str, str],
            cwd: Path | None,
            output: int = subprocess.DEVNULL,
        ) -> Child:
            self._children.append(child := Child(argv, env, cwd, self._start, output))
            return child

        def _start(self, argv: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
            flags = subprocess.CREATE_NO_WINDOW | CREATE_SUSPENDED
            process = subprocess.Popen(argv, creationflags=flags, **options)
            self._job.adopt(process.pid)
            return process

        def close(self) -> None:
            self._job.close()
            _wait_for(self._children)

else:

    class PosixGroup:
        """A POSIX process group, for macOS. A program that leaves the group is not ended.

        Its leader is a shell that ends it when Deskhand's pipe closes. While that lives, no other
        group can be given the number.
        """

        def __init__(self) -> None:
            watch = f"trap '' TERM HUP; echo; read _; kill -TERM 0; sleep {_GRACE_SECONDS}"
            self._leader = subprocess.Popen(
                ["/bin/sh", "-c", f"{watch}; kill -KILL 0"],
                env={"PATH": os.defpath},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
            assert self._leader.stdout
            self._leader.stdout.readline()
            self._children: list[Child] = []

        def launch(
            self,
            argv: Sequence[str],
            env: Mapping[str, str],
            cwd: Path | None,
            output: int = subprocess.DEVNULL,
        ) -> Child:
            self._children.append(child := Child(argv, env, cwd, self._start, output))
            return child

        def _start(self, argv: Sequence[str], **options: Any) -> "subprocess.Popen[bytes]":
            return subprocess.Popen(argv, process_group=self._leader.pid, **options)

        def close(self) -> None:
            with self._leader:
                for number in (signal.SIGTERM, signal.SIGKILL):
                    # macOS refuses to signal a group in which only the dead are left.
                    with contextlib.suppress(ProcessLookupError, PermissionError):
                        os.killpg(self._leader.pid, number)
                    _wait_for(self._children)
