"""The host's pipe and mutex on Windows. In the socket's place is a file with the pipe's name."""

import asyncio
import os
import re
import stat
from collections.abc import Callable
from pathlib import Path

from deskhand.files import OWNER_ONLY, write_atomically
from deskhand.win32 import files, pipes

SOCKET, SOCKET_KIND = "host.pipe", stat.S_IFREG
Connection = pipes.Connection
own_peer = Connection.own_server
_ERROR_SHARING_VIOLATION = 32


def connect(path: Path, seconds: float) -> Connection:
    if not re.fullmatch(pipes.NAME, name := path.read_text("ascii", "replace")):
        raise FileNotFoundError(path)
    return Connection(name, seconds)


async def streams(connection: Connection) -> pipes.Streams:
    return connection.into_streams()


async def serve(
    path: Path, accept_client: Callable[[asyncio.StreamReader, asyncio.StreamWriter], None]
) -> Callable[[], object]:
    """Pass on each connection, until the function that this returns is called."""
    listener = pipes.Listener()

    async def accept() -> None:
        try:
            while True:
                accept_client(*await listener.accept())
        finally:
            listener.close()

    write_atomically(path, listener.name.encode(), OWNER_ONLY)
    return asyncio.create_task(accept()).cancel


def remove(path: Path) -> None:
    files.patiently(lambda: path.unlink(missing_ok=True))


def open_locked(path: Path, *, exclusive: bool) -> int | None:
    """Open a file as its one writer, or as a reader of one that has none. None if taken."""
    try:
        flags = os.O_RDWR | os.O_CREAT if exclusive else os.O_RDONLY
        return files.open_private(path, flags, files.SHARE_READ)
    except PermissionError as error:
        if error.winerror != _ERROR_SHARING_VIOLATION:
            raise
    return None
