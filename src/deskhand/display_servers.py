"""Tells display servers on Linux apart by their listening sockets, without connecting to them.

A socket's file does not identify its server. Servers in two network namespaces can both be `:0`,
and the second then replaces the first one's file. The kernel's number for the socket is unique.
"""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

# The flags of a listening socket in /proc/net/unix.
_LISTENING = b" 00010000 "


class DisplayServer(NamedTuple):
    """A running X server or Wayland compositor, and the namespaces from which it was seen."""

    inode: str
    """The kernel's number for its listening socket."""
    net_namespace: str
    pid_namespace: str

    @classmethod
    def listening_at(cls, socket: Path) -> Self | None:
        """The one server of that address in this network namespace, even if its file has gone."""
        with contextlib.suppress(OSError):
            listeners = list(_listeners("self"))
            # An X client tries the abstract address first.
            for address in (b"@" + bytes(socket), bytes(socket)):
                inodes = [inode for inode, bound in listeners if bound == address]
                if len(inodes) == 1:
                    return cls(inodes[0], _namespace("net"), _namespace("pid"))
        return None

    def has_ended(self) -> bool:
        """Whether it is known to have ended. That cannot be known from another container."""
        with contextlib.suppress(OSError):
            if self.net_namespace == _namespace("net"):
                return self.inode not in dict(_listeners("self"))
            if self.pid_namespace == _namespace("pid"):
                return self.inode not in _inodes_in_every_namespace()
        return False


def _namespace(kind: str) -> str:
    return os.readlink(f"/proc/self/ns/{kind}")


def _listeners(process: str) -> Iterator[tuple[str, bytes]]:
    """The inode and address of each listening socket in a process's network namespace."""
    for line in Path("/proc", process, "net/unix").read_bytes().split(b"\n"):
        if _LISTENING in line and len(columns := line.split(maxsplit=7)) == 8:
            yield columns[6].decode(errors="replace"), columns[7]


def _inodes_in_every_namespace() -> Iterator[str]:
    tables_read = set()
    for process in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            # The table is one file for all the processes of a namespace.
            if (table := os.stat(f"/proc/{process}/net/unix").st_ino) not in tables_read:
                yield from (inode for inode, _ in _listeners(process))
                tables_read.add(table)
