"""The host's process: `python -m deskhand.host.process GENERATION`. `lifecycle.start` runs it.

It takes the lock before it imports anything heavy, so that those who lose a race leave at once.
"""

import os
import sys
import time

from deskhand import runtime
from deskhand.errors import DeskhandError
from deskhand.host.paths import LOG, HostPaths, write_status


def main(generation: str) -> None:
    paths = HostPaths(runtime.desktop_folder(os.environ))
    while (lock := paths.take_lock()) is None:
        # Whoever asks after the host holds the lock for a moment too.
        if paths.owner():
            return
        time.sleep(0.005)
    write_status(lock, "starting", generation)
    with open(paths.open(LOG, os.O_WRONLY | os.O_CREAT), "wb") as log:
        log.truncate()
    inode = paths.socket_inode()
    if paths.connect():
        raise DeskhandError(f"Something listens at {paths.socket} without the lock.")
    paths.remove_socket(inode)

    from deskhand.host.serving import serve

    serve(lock, generation)


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except DeskhandError as error:
        sys.exit(str(error))
