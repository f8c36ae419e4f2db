"""The mutex under which one command at a time sends input to a desktop, in whatever process."""

import contextlib
import os
from collections.abc import AsyncIterator, Mapping

from deskhand import runtime
from deskhand.errors import Refused
from deskhand.files import open_private
from deskhand.waiting import poll_until

_POLL_SECONDS = 0.005
LONGEST_WAIT_SECONDS = 60


@contextlib.asynccontextmanager
async def input_mutex(desktop: Mapping[str, str]) -> AsyncIterator[bool]:
    """Hold the mutex, and say whether it had to be waited for. The kernel frees a dead holder's."""
    # A command that only reads is spared the import.
    from filelock import lock_descriptor, unlock_descriptor

    with contextlib.ExitStack() as held:

        def take() -> bool:
            # The file is opened afresh for each try, since a cleaner may have removed its folder.
            descriptor = runtime.in_desktop_folder(
                desktop, lambda folder: open_private(folder / "input.lock", os.O_RDWR | os.O_CREAT)
            )
            held.callback(os.close, descriptor)
            if not lock_descriptor(descriptor, blocking=False):
                held.close()
                return False
            # Windows may take its time over a lock whose file is merely closed.
            held.callback(unlock_descriptor, descriptor)
            return True

        has_to_wait = not take()
        if has_to_wait and not await poll_until(take, LONGEST_WAIT_SECONDS, _POLL_SECONDS):
            raise Refused(
                f"Another agent has been sending input for {LONGEST_WAIT_SECONDS} s. Nothing was "
                "sent. Try again later."
            )
        yield has_to_wait
