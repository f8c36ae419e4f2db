"""The host's socket and mutex on Linux and macOS. A shell command is spared importing asyncio."""

import fcntl
import os
import socket
import stat
import struct
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from deskhand.files import OWNER_ONLY, open_private

if TYPE_CHECKING:
    from asyncio import StreamReader, StreamWriter

SOCKET, SOCKET_KIND = "host.sock", stat.S_IFSOCK
Connection = socket.socket
# From macOS's sys/un.h and sys/ucred.h.
_SOL_LOCAL, _LOCAL_PEERCRED, _LOCAL_PEERPID, _XUCRED_BYTES = 0, 1, 2, 76


def connect(path: Path, seconds: float) -> Connection:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(seconds)
    try:
        connection.connect(str(path))
    except OSError:
        connection.close()
        raise
    return connection


async def streams(connection: Connection) -> tuple["StreamReader", "StreamWriter"]:
    import asyncio

    return await asyncio.open_unix_connection(sock=connection)


async def serve(
    path: Path, accept_client: Callable[["StreamReader", "StreamWriter"], None]
) -> Callable[[], object]:
    """Pass on each connection of the user's, until the function that this returns is called."""
    import asyncio

    def check(reader: "StreamReader", writer: "StreamWriter") -> None:
        if own_peer(writer.get_extra_info("socket")) is None:
            writer.close()
        else:
            accept_client(reader, writer)

    listener = socket.socket(socket.AF_UNIX)
    listener.bind(str(path))
    path.chmod(OWNER_ONLY)
    listener.listen()
    return (await asyncio.start_unix_server(check, sock=listener)).close


def own_peer(connection: Connection) -> int | None:
    """The pid at the other end, as the kernel gives it; None if that is another user's."""
    if sys.platform == "darwin":
        credentials = connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERCRED, _XUCRED_BYTES)
        _, uid = struct.unpack_from("II", credentials)
        try:
            pid = connection.getsockopt(_SOL_LOCAL, _LOCAL_PEERPID)
        except OSError:
            # Once the peer has hung up, its user is still known, and its pid is not.
            pid = 0
    else:
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        pid, uid, _ = struct.unpack("iII", credentials)
    return int(pid) if uid == os.geteuid() else None


def remove(path: Path) -> None:
    path.unlink(missing_ok=True)


def open_locked(path: Path, *, exclusive: bool) -> int | None:
    """Open and lock a file, or return None if it is taken. Only `exclusive` creates it."""
    descriptor = open_private(path, os.O_RDWR | os.O_CREAT if exclusive else os.O_RDONLY)
    try:
        fcntl.flock(descriptor, (fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH) | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
