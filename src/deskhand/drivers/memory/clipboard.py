"""The clipboard of a desktop in memory."""

import contextlib
import time
from collections.abc import AsyncIterator, Callable

from deskhand.drivers.base import Copy, Window


class MemoryClipboard:
    """A test's app, or its person, uses `copy` and `paste`."""

    def __init__(self) -> None:
        self._text: str | None = None
        self._last: Copy | None = None
        self._was_fetched = False

    def copy(self, text: str, pid: int) -> None:
        self._text, self._last = text, Copy(time.monotonic(), pid)

    def paste(self) -> str:
        self._was_fetched = True
        return self._text or ""

    async def last_copy(self) -> Copy | None:
        return self._last

    async def text(self) -> str | None:
        return self._text

    @contextlib.asynccontextmanager
    async def holding(self, text: str, reader: Window) -> AsyncIterator[Callable[[], bool]]:
        saved, self._text, self._was_fetched = self._text, text, False
        try:
            yield lambda: self._was_fetched
        finally:
            self._text = saved
