"""The host's files in a desktop's folder, and the checks that they are the user's own."""

import contextlib
import json
import os
import stat
import sys
from pathlib import Path
from typing import Any

from deskhand.files import open_private
from deskhand.runtime import FolderReplaced, UnsafeFolder, is_own

if sys.platform == "win32":
    from deskhand.host import win32 as system
else:
    from deskhand.host import unix as system

MUTEX, LOG, IDS = "host.lock", "host.log", "host.ids"
_CONNECT_SECONDS = 2
__all__ = ["IDS", "LOG", "MUTEX", "HostPaths", "system", "write_status"]


class HostPaths:
    """The host's files in a folder from `runtime.desktop_folder`.

    Each use checks that the folder is still the same one.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.socket = folder / system.SOCKET
        self._inode = _inode(folder)

    def open(self, name: str, flags: int) -> int:
        """A descriptor for a plain file of the user's."""
        return open_private(self._checked(name), flags)

    def socket_inode(self) -> tuple[int, int] | None:
        """The device and inode of the socket's file, or None if there is no such file."""
        self._check_folder()
        return _inode_if_own(self.socket, system.SOCKET_KIND, "socket")

    def connect(self) -> system.Connection | None:
        """A connection to the host's socket, or None if nothing listens."""
        if not self.socket_inode():
            return None
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            connection = stack.enter_context(system.connect(self.socket, _CONNECT_SECONDS))
            if system.own_peer(connection) is None:
                raise UnsafeFolder(f"Another user's process listens at {self.socket}. Remove it.")
            stack.pop_all()
            return connection
        return None

    def remove_socket(self, inode: tuple[int, int] | None) -> None:
        """Delete the socket's file, if it still has this inode."""
        if inode and self.socket_inode() == inode:
            system.remove(self.socket)

    def take_mutex(self) -> int | None:
        """The descriptor that makes its holder this desktop's host; None if there is one."""
        if (descriptor := system.open_locked(self._checked(MUTEX), exclusive=True)) is not None:
            os.ftruncate(descriptor, 0)
        return descriptor

    def is_mutex(self, descriptor: int) -> bool:
        """Whether a descriptor is of the mutex's present file, and not of one that was removed."""
        found = os.fstat(descriptor)
        return _inode(self._checked(MUTEX)) == (found.st_dev, found.st_ino)

    def owner(self) -> dict[str, Any] | None:
        """The status that the mutex's holder has written: empty at first, None with no holder."""
        try:
            if (shared := system.open_locked(self._checked(MUTEX), exclusive=False)) is not None:
                os.close(shared)
                return None
            with open(self.open(MUTEX, os.O_RDONLY), "rb") as file:
                return dict(json.load(file))
        except FileNotFoundError:
            return None
        except (ValueError, TypeError):
            return {}

    def _checked(self, name: str) -> Path:
        self._check_folder()
        _inode_if_own(self.folder / name, stat.S_IFREG, "plain file")
        return self.folder / name

    def _check_folder(self) -> None:
        if _inode(self.folder) != self._inode:
            raise FolderReplaced(f"{self.folder} was replaced while it was in use. Try again.")


def write_status(mutex: int, status: str, generation: str) -> None:
    """Write the host's status into the mutex's file, where `HostPaths.owner` reads it."""
    record = json.dumps({"status": status, "generation": generation, "pid": os.getpid()})
    os.lseek(mutex, 0, os.SEEK_SET)
    # Padded, so that one write replaces all of the last.
    os.write(mutex, record.ljust(127).encode() + b"\n")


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
    if stat.S_IFMT(found.st_mode) != kind or not is_own(path, found):
        raise UnsafeFolder(f"{path} is not a {word} of yours. Remove it.")
    return found.st_dev, found.st_ino
