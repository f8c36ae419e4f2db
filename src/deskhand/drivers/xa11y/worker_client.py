"""Deskhand's side of xa11y's worker: one request at a time, each with a deadline."""

import asyncio
import contextlib
import importlib.util
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, TypeVar, cast

from deskhand.drivers.xa11y.messages import Failure, Progress, Read, Reply, Request
from deskhand.errors import NoDesktop
from deskhand.signals import APART

SILENCE_SECONDS = 5.0
"""How long one call into xa11y may take."""
_START_SECONDS = 60.0
# About 100 MB of elements that xa11y will never free.
_MOST_ELEMENTS = 200_000
_T = TypeVar("_T")
_Replies = queue.SimpleQueue[Reply | None]
"""The worker's replies, and None once it has ended."""


class Failed(Exception):
    """xa11y raised."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.text)
        self.cause = failure.cause


class WorkerClient:
    """The worker starts with the first request, and again after it has been lost or replaced."""

    def __init__(self, env: Mapping[str, str]) -> None:
        if not importlib.util.find_spec("xa11y"):
            raise NoDesktop('xa11y is not installed. In a clone, run: uv tool install ".[xa11y]"')
        self.generation = 0
        """How many workers have ended. The elements that one held are lost with it."""
        self._env = env
        self._process: subprocess.Popen[bytes] | None = None
        self._replies = _Replies()
        self._thread = ThreadPoolExecutor(1)
        self._elements = 0

    async def call(self, request: Request[_T]) -> _T:
        """A request's result. One that is cancelled before its turn has come is never sent.

        Raises `TimeoutError` if the worker fell silent, and `Failed` if xa11y raised.
        """
        loop, withdrawn = asyncio.get_running_loop(), threading.Event()
        try:
            return cast(
                _T, await loop.run_in_executor(self._thread, self._call, request, withdrawn)
            )
        finally:
            withdrawn.set()

    async def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        await asyncio.to_thread(self._end_worker)

    def count(self, elements: int) -> None:
        """Note that the worker holds that many more elements."""
        self._elements += elements

    def _call(self, request: Request[Any], withdrawn: threading.Event) -> object:
        if isinstance(request, Read) and self._elements > _MOST_ELEMENTS:
            self._end_worker()
        requests = (self._process or self._start()).stdin
        assert requests
        if withdrawn.is_set():
            return None
        # A worker that has died is told of by its replies.
        with contextlib.suppress(OSError):
            requests.write(pickle.dumps(request))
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

    def _answer(self, seconds: float) -> object:
        reply: Reply | None = Progress()
        while isinstance(reply, Progress):
            try:
                reply = self._replies.get(timeout=seconds)
            except queue.Empty:
                self._end_worker()
                raise TimeoutError from None
        if reply is None:
            self._end_worker()
            raise NoDesktop("xa11y has crashed, and will be started again. Read the state.")
        if isinstance(reply, Failure):
            raise Failed(reply)
        return reply.value

    def _end_worker(self) -> None:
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
    replies.put(None)
