"""The worker, seen from Deskhand: one call at a time, each with a deadline."""

import asyncio
import contextlib
import importlib.util
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Mapping
from typing import IO, Any

from deskhand.errors import NoDesktop
from deskhand.signals import APART

SILENCE_SECONDS = 5.0
"""How long one call into xa11y may take."""
_START_SECONDS = 60.0
# About 100 MB of elements that xa11y will never free.
_MOST_ELEMENTS = 200_000
_Replies = queue.SimpleQueue[tuple[str, Any]]


class Failed(Exception):
    """xa11y raised. `kind` is the name of its error."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class WorkerClient:
    def __init__(self, env: Mapping[str, str]) -> None:
        if not importlib.util.find_spec("xa11y"):
            raise NoDesktop('xa11y is not installed. In a clone, run: uv tool install ".[xa11y]"')
        self.generation = 0
        """It changes when the worker ends, and the elements that it held are lost."""
        self._env = env
        self._process: subprocess.Popen[bytes] | None = None
        self._replies = _Replies()
        self._turn = threading.Lock()
        self._elements = 0

    async def call(self, method: str, *arguments: Any) -> Any:
        """Raises `TimeoutError` if the worker fell silent, and `Failed` for xa11y's errors."""
        return await asyncio.to_thread(self._call, method, arguments)

    def count(self, elements: int) -> None:
        self._elements += elements

    def _call(self, method: str, arguments: tuple[Any, ...]) -> Any:
        with self._turn:
            if method == "read" and self._elements > _MOST_ELEMENTS:
                self.close()
            requests = (self._process or self._start()).stdin
            assert requests
            # A worker that has died is told of by its replies.
            with contextlib.suppress(OSError):
                requests.write(pickle.dumps((method, arguments)))
                requests.flush()
            return self._answer(SILENCE_SECONDS)

    def _start(self) -> "subprocess.Popen[bytes]":
        command = [sys.executable, "-P", "-m", "deskhand.drivers.xa11y.worker"]
        pipe = subprocess.PIPE
        self._process = process = subprocess.Popen(
            command, env=self._env, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, **APART
        )
        self._replies = _Replies()
        threading.Thread(target=_listen, args=(process.stdout, self._replies), daemon=True).start()
        self._answer(_START_SECONDS)
        return process

    def _answer(self, seconds: float) -> Any:
        kind, value = "progress", None
        while kind == "progress":
            try:
                kind, value = self._replies.get(timeout=seconds)
            except queue.Empty:
                self.close()
                raise TimeoutError from None
        if kind == "ended":
            self.close()
            raise NoDesktop("xa11y has crashed, and will be started again. Read the state.")
        if kind != "result":
            raise Failed(kind, str(value))
        return value

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            self.generation, self._elements = self.generation + 1, 0
            process.kill()
            process.wait()
            with contextlib.suppress(OSError):
                assert process.stdin
                process.stdin.close()


def _listen(stream: IO[bytes], replies: _Replies) -> None:
    with stream, contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            replies.put(pickle.load(stream))
    replies.put(("ended", None))
