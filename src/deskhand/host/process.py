"""The host's process: `python -m deskhand.host.process GENERATION`. `lifecycle.start` runs it.

It takes the lock before it imports anything heavy, so that those who lose a race leave at once.
"""

import os
import sys
import time

from deskhand import runtime
from deskhand.errors import DeskhandError
from deskhand.host.paths import LOG, Place, announce


def main(generation: str) -> None:
    place = Place(runtime.desktop_folder(os.environ))
    while (lock := place.take_lock()) is None:
        # Whoever asks after the host holds the lock for a moment too.
        if place.owner():
            return
        time.sleep(0.005)
    announce(lock, "starting", generation)
    with open(place.open(LOG, os.O_WRONLY | os.O_CREAT), "wb") as log:
        log.truncate()
    inode = place.socket_inode()
    if place.connect():
        raise DeskhandError(f"Something listens at {place.socket} without the lock.")
    place.remove_socket(inode)

    from deskhand.host.serving import serve

    serve(lock, generation)


if __name__ == "__main__":
    try:
        main(sys.argv[1])
    except DeskhandError as error:
        sys.exit(str(error))
