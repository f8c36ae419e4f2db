"""The host's files in a desktop's folder, and the checks that they are the user's own."""

import contextlib
import fcntl
import json
import os
import socket
import stat
import struct
from pathlib import Path
from typing import Any

from deskhand.runtime import UnsafeFolder

SOCKET, LOCK, LOG, NUMBERS = "host.sock", "host.lock", "host.log", "host.ids"
_CONNECT_SECONDS = 2


class Place:
    """A folder that `runtime.desktop_folder` has checked, and that must stay the same one."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.socket = folder / SOCKET
        self._inode = _inode(folder)

    def open(self, name: str, flags: int) -> int:
        """A descriptor for a plain file of the user's."""
        self._check_folder()
        path = self.folder / name
        _inode_if_own(path, stat.S_IFREG, "plain file")
        return os.open(path, flags | os.O_NOFOLLOW, 0o600)

    def socket_inode(self) -> tuple[int, int] | None:
        self._check_folder()
        return _inode_if_own(self.socket, stat.S_IFSOCK, "socket")

    def connect(self) -> socket.socket | None:
        """None if nothing listens."""
        if not self.socket_inode():
            return None
        with contextlib.ExitStack() as stack:
            connection = stack.enter_context(socket.socket(socket.AF_UNIX))
            connection.settimeout(_CONNECT_SECONDS)
            try:
                connection.connect(str(self.socket))
            except OSError:
                return None
            if own_peer(connection) is None:
                raise UnsafeFolder(f"Another user's process listens at {self.socket}. Remove it.")
            stack.pop_all()
        return connection

    def listen(self) -> socket.socket:
        listener = socket.socket(socket.AF_UNIX)
        self._check_folder()
        listener.bind(str(self.socket))
        self.socket.chmod(0o600)
        listener.listen()
        return listener

    def remove_socket(self, inode: tuple[int, int] | None) -> None:
        """Only if it is still the one that was looked at."""
        if inode and self.socket_inode() == inode:
            self.socket.unlink(missing_ok=True)

    def take_lock(self) -> int | None:
        """The descriptor that makes its holder this desktop's host; None if there is one."""
        descriptor = self.open(LOCK, os.O_RDWR | os.O_CREAT)
        if _locks(descriptor, fcntl.LOCK_EX):
            os.ftruncate(descriptor, 0)
            return descriptor
        os.close(descriptor)
        return None

    def owner(self) -> dict[str, Any] | None:
        """What the lock's holder has said of itself, which is nothing at first."""
        try:
            descriptor = self.open(LOCK, os.O_RDONLY)
        except FileNotFoundError:
            return None
        with open(descriptor, "rb") as file:
            if _locks(descriptor, fcntl.LOCK_SH):
                return None
            with contextlib.suppress(ValueError, TypeError):
                return dict(json.load(file))
        return {}

    def _check_folder(self) -> None:
        if _inode(self.folder) != self._inode:
            raise UnsafeFolder(f"{self.folder} was replaced while it was in use. Try again.")


def announce(lock: int, status: str, generation: str, pid: int) -> None:
    record = json.dumps({"status": status, "generation": generation, "pid": pid})
    # Padded, so that one write replaces all of the last.
    os.pwrite(lock, record.ljust(127).encode() + b"\n", 0)


def own_peer(connection: socket.socket) -> int | None:
    """The pid at the other end, as the kernel gives it; None if that is another user's."""
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    pid, uid, _ = struct.unpack("iII", credentials)
    return int(pid) if uid == os.geteuid() else None


def _locks(descriptor: int, kind: int) -> bool:
    try:
        fcntl.flock(descriptor, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _inode(path: Path) -> tuple[int, int] | None:
    with contextlib.suppress(FileNotFoundError):
        found = path.lstat()
        return found.st_dev, found.st_ino
    return None


def _inode_if_own(path: Path, kind: int, word: str) -> tuple[int, int] | None:
    try:
        found = path.lstat()
    except FileNotFoundError:
        return None
    if stat.S_IFMT(found.st_mode) != kind or found.st_uid != os.geteuid():
        raise UnsafeFolder(f"{path} is not a {word} of yours. Remove it.")
    return found.st_dev, found.st_ino
