"""One action at a time sends input to a desktop, whichever process it is in."""

import asyncio
import contextlib
import fcntl
import os
import time
from collections.abc import AsyncIterator
from pathlib import Path

from deskhand.errors import Refused

_POLL_SECONDS = 0.005
PATIENCE_SECONDS = 60


@contextlib.asynccontextmanager
async def input_lock(folder: Path) -> AsyncIterator[None]:
    """The kernel lets go of it when its holder dies."""
    descriptor = os.open(folder / "input.lock", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not _take(descriptor):
            if time.monotonic() > deadline:
                raise Refused(
                    f"Another agent has been sending input for {PATIENCE_SECONDS} s. Nothing was "
                    "sent. Try again later."
                )
            await asyncio.sleep(_POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def _take(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
