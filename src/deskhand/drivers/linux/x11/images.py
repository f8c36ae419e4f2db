"""Fetches images from an X server, on a thread and a connection of their own.

Once libxcb has the start of a reply, it blocks until it has the rest. An image takes many packets,
so a server that stopped part way through one would hold the event loop.
"""

import asyncio
import contextlib
import queue
import threading
from collections.abc import Mapping
from typing import Any, NamedTuple

import xcffib
from xcffib import xproto

from deskhand.drivers.linux import deadline
from deskhand.drivers.linux.x11.display import ALL_BITS, connect, raw_reply
from deskhand.errors import NoDesktop
from deskhand.tree.geometry import Rect

SERVER = "The X server"


class _ImageRequest(NamedTuple):
    window: int
    area: Rect
    result: "asyncio.Future[bytes | None]"


class _LeanConnection(xcffib.Connection):  # type: ignore[misc]
    """A connection that skips xcffib's slow parsing of the server's visuals, and needs none."""

    def get_setup(self) -> None:
        return None


class Images:
    """The thread starts with the first request, and ends with `close`."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._env = env
        self._requests: queue.SimpleQueue[_ImageRequest | None] = queue.SimpleQueue()
        self._thread: threading.Thread | None = None
        self._x: Any = None

    async def get(self, window: int, area: Rect) -> bytes | None:
        """The reply to GetImage, or None if the window has no such pixels."""
        if not self._thread:
            self._thread = threading.Thread(target=self._serve, daemon=True)
            self._thread.start()
        request = _ImageRequest(window, area, asyncio.get_running_loop().create_future())
        self._requests.put(request)
        return await deadline.answer(request.result, SERVER)

    def close(self) -> None:
        self._requests.put(None)

    def _serve(self) -> None:
        while request := self._requests.get():
            if not request.result.done():
                self._answer(request)
        if self._x:
            self._x.disconnect()

    def _answer(self, request: _ImageRequest) -> None:
        outcome: bytes | Exception | None
        try:
            self._x = self._x or connect(self._env, _LeanConnection)
            where = (request.window, *request.area)
            outcome = raw_reply(self._x.core.GetImage(xproto.ImageFormat.ZPixmap, *where, ALL_BITS))
        except (NoDesktop, xcffib.ConnectionException):
            outcome = server_stopped()
        except Exception as error:
            # It is the caller's to raise: this thread must live to serve the next request.
            outcome = error
        # The loop may have closed meanwhile.
        with contextlib.suppress(RuntimeError):
            request.result.get_loop().call_soon_threadsafe(_deliver, request.result, outcome)


def server_stopped() -> NoDesktop:
    return NoDesktop("The X server has stopped. Start the desktop again.")


def _deliver(result: "asyncio.Future[bytes | None]", outcome: bytes | Exception | None) -> None:
    if result.done():
        return
    if isinstance(outcome, Exception):
        result.set_exception(outcome)
    else:
        result.set_result(outcome)
