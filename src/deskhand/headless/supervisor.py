"""The parent of every process on a private desktop, and of a test's apps on any other.

It starts what it is asked to, and adopts whatever those programs leave behind. When its socket
closes, because Deskhand has finished or was killed, it ends them all and deletes the desktop's
folder. A request is one JSON packet with file descriptors: a status pipe, then the child's 0, 1,
2 and so on. The pipe gets a JSON line with the pid (or why there is none), then the exit code.
"""

import contextlib
import ctypes
import fcntl
import json
import os
import select
import shutil
import signal
import socket
import sys
import time
from typing import Any, NoReturn

import psutil

assert sys.platform == "linux"

MAX_REQUEST_BYTES = 1 << 20
_PR_SET_PDEATHSIG = 1
_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 2.0
_prctl = ctypes.CDLL(None).prctl


class Supervisor:
    """Starts programs on request, reports their exits, and ends them all."""

    def __init__(self) -> None:
        self._status_pipes: dict[int, int] = {}
        self._signals, wake = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(number, lambda *_: None)
        _prctl(_PR_SET_CHILD_SUBREAPER, 1)

    def serve(self, requests: socket.socket) -> None:
        while True:
            ready, _, _ = select.select([requests.fileno(), self._signals], [], [])
            if self._signals in ready:
                if signal.SIGTERM in os.read(self._signals, 4096):
                    return
                self._reap()
                continue
            packet, fds, _, _ = socket.recv_fds(requests, MAX_REQUEST_BYTES, 8)
            if not packet:
                return
            self._start(json.loads(packet), fds[0], fds[1:])

    def end_all(self) -> None:
        """Ask every descendant to stop, and kill those that outstay the grace period."""
        deadline = time.monotonic() + _GRACE_SECONDS
        asked: set[int] = set()
        while self._reap():
            for process in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    if time.monotonic() > deadline:
                        process.kill()
                    elif process.pid not in asked:
                        asked.add(process.pid)
                        process.terminate()
                        process.resume()
            if select.select([self._signals], [], [], 0.05)[0]:
                os.read(self._signals, 4096)

    def _start(self, request: dict[str, Any], status: int, files: list[int]) -> None:
        for fd in (status, *files):
            os.set_inheritable(fd, False)
        failure, report = os.pipe()
        pid = os.fork()
        if pid == 0:
            _exec_child(request, files, report)
        for fd in (report, *files):
            os.close(fd)
        with open(failure, "rb") as pipe:
            reason = pipe.read().decode()
        _write_status(status, reason or pid)
        self._status_pipes[pid] = status

    def _reap(self) -> bool:
        """Collect the children that have ended, and say whether any are left."""
        while True:
            try:
                pid, status = os.waitpid(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if pid == 0:
                return True
            if (pipe := self._status_pipes.pop(pid, None)) is not None:
                _write_status(pipe, os.waitstatus_to_exitcode(status))
                os.close(pipe)


def _exec_child(request: dict[str, Any], files: list[int], report: int) -> NoReturn:
    # Move every descriptor out of the way first, or placing one could overwrite another.
    report, *files = (fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, 32) for fd in (report, *files))
    try:
        _prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
        os.setpgid(0, request["group"])
        os.chdir(request["cwd"])
        for target, fd in enumerate(files):
            os.dup2(fd, target)
        os.execvpe(request["argv"][0], request["argv"], request["env"])
    except (OSError, ValueError) as error:
        os.write(report, (getattr(error, "strerror", None) or str(error)).encode())
    finally:
        os._exit(127)


def _write_status(pipe: int, value: int | str) -> None:
    with contextlib.suppress(BrokenPipeError):
        os.write(pipe, json.dumps(value).encode() + b"\n")


def main(folder: str) -> None:
    supervisor = Supervisor()
    try:
        supervisor.serve(socket.socket(fileno=sys.stdin.fileno()))
    finally:
        supervisor.end_all()
        if folder:
            shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main(sys.argv[1])
