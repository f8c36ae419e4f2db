"""The way to the worker process, which starts when it is first needed and ends when it is idle."""

import asyncio
import contextlib
import importlib.util
import os
import pickle
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from typing import IO

from deskhand.errors import DeskhandError
from deskhand.sight.request import Request
from deskhand.tree.nodes import Node

SWITCH = "DESKHAND_OCR"
IDLE_SECONDS = 120.0
_LONGEST_READ_SECONDS = 60.0
# Pools for each core would only take memory. And glibc would get the pages of each picture-sized
# array from the kernel anew, which takes a third of a reading's time.
_TUNING = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "2"}
_TUNING |= {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**26)}
_NEEDED = ("rapidocr", "onnxruntime", "cv2", "freetype")
_INSTALL = "install Deskhand's ocr extra, as with: pip install 'deskhand[ocr]'"


class ReadingFailed(DeskhandError):
    """The worker could not read a picture."""


def what_is_missing() -> str:
    """What a person must do before pixels can be read, such as to install it. Empty if nothing."""
    if os.environ.get(SWITCH, "").lower() == "off":
        return f"unset {SWITCH}"
    return "" if all(map(importlib.util.find_spec, _NEEDED)) else _INSTALL


class Reader:
    """Reads one picture at a time."""

    def __init__(self) -> None:
        self.missing = what_is_missing()
        self._mutex = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._log: IO[bytes] | None = None
        self._idle: threading.Timer | None = None

    async def read(self, request: Request) -> Node:
        # In a thread, a caller who is cancelled leaves no half of an answer for the next.
        return await asyncio.to_thread(self._read, request)

    async def close(self) -> None:
        if process := self._process:
            process.kill()
            await asyncio.to_thread(self._stop)

    def _read(self, request: Request) -> Node:
        with self._mutex:
            if self._idle:
                self._idle.cancel()
            if self._process and self._process.poll() is not None:
                self._end()
            process = self._process = self._process or self._start()
            assert process.stdin
            assert process.stdout
            deadline = _after(_LONGEST_READ_SECONDS, process.kill)
            try:
                pickle.dump(request, process.stdin)
                process.stdin.flush()
                group: Node = pickle.load(process.stdout)
            except (OSError, EOFError, pickle.UnpicklingError):
                raise ReadingFailed(f"The pixels could not be read: {self._end()}") from None
            finally:
                deadline.cancel()
            self._idle = _after(IDLE_SECONDS, self._stop)
            return group

    def _start(self) -> "subprocess.Popen[bytes]":
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed by _end
        command = [sys.executable, "-P", "-m", "deskhand.sight.worker"]
        env = {**os.environ, **_TUNING}
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=self._log, env=env)

    def _stop(self) -> None:
        with self._mutex:
            if self._idle:
                self._idle.cancel()
            self._end()

    def _end(self) -> str:
        """End the worker, and give the last line that it wrote."""
        process, log, self._process, self._log = self._process, self._log, None, None
        if not (process and log):
            return ""
        process.kill()
        with contextlib.suppress(OSError), process:
            pass
        with log:
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "the worker ended, or took too long."


def _after(seconds: float, act: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, act)
    timer.daemon = True
    timer.start()
    return timer
