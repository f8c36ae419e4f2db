"""A host's process: `python -m deskhand.host.process GENERATION [SESSION]`.

`lifecycle.start` runs it for a desktop, and `shell_session` for a shell session. It takes the mutex
before it imports the engine, so that those who lose a race leave at once.
"""

import os
import sys

from deskhand import runtime
from deskhand.errors import DeskhandError
from deskhand.host.paths import LOG, MUTEX, HostPaths, write_status
from deskhand.waiting import poll_until_sync

MUTEX_SECONDS = 5
_POLL_SECONDS = 0.005


def main(generation: str, session: str = "") -> None:
    paths = HostPaths(
        runtime.own_folder(session) if session else runtime.desktop_folder(os.environ)
    )
    if (mutex := _take_mutex(paths)) is None:
        return
    write_status(mutex, "starting", generation)
    with open(paths.open(LOG, os.O_WRONLY | os.O_CREAT), "wb") as log:
        log.truncate()

    if session:
        from deskhand.host.session_serving import serve_session

        serve_session(mutex, generation, session)
    else:
        from deskhand.host.serving import serve

        serve(mutex, generation)


def _take_mutex(paths: HostPaths) -> int | None:
    """The mutex's descriptor, or None if another host has it."""
    mutex = None

    def is_decided() -> bool:
        nonlocal mutex
        mutex = paths.take_mutex()
        # Whoever asks after the host holds the mutex for a moment too, and is no owner.
        return mutex is not None or bool(paths.owner())

    if not poll_until_sync(is_decided, MUTEX_SECONDS, _POLL_SECONDS):
        raise DeskhandError(
            f"Something that is no host has held {paths.folder / MUTEX} for {MUTEX_SECONDS} s."
        )
    return mutex


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except DeskhandError as error:
        sys.exit(str(error))
