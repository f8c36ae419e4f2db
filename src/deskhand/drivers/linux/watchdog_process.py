"""The watchdog's process.

It listens until Deskhand's end of its socket closes, however that comes about. Then it releases
keys and buttons and restores the keymap. It stays on while a GTK 3 dialog depends on one of
Deskhand's connections: closing that early would hang the app at the next key.
"""

import asyncio
import contextlib
import json
import os
import select
import socket
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from deskhand.drivers.linux import deadline
from deskhand.drivers.linux.pending_cleanup import PendingCleanup
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wlroots import cleanup as wlroots_cleanup
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.x11 import cleanup as x11_cleanup
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.windows import Windows
from deskhand.errors import NoDesktop

# A dialog may open a while after the press, and its code runs on for a moment after it closes.
_GRACE_SECONDS = 1.0


class Held(NamedTuple):
    """A connection to an app, and the windows that the app had when it was last used."""

    fd: int
    pid: int
    windows: set[int]


class Connections:
    """The held connections, by inode. They are never read or written."""

    def __init__(self) -> None:
        self.held: dict[int, Held] = {}

    def hold(self, held: Held) -> None:
        inode = os.fstat(held.fd).st_ino
        self.release(inode)
        self.held[inode] = held

    def release(self, inode: int) -> None:
        if held := self.held.pop(inode, None):
            os.close(held.fd)

    def wait(self, seconds: float | None, also: int | None = None) -> bool:
        """Let go of those that their apps have closed, and say whether `also` is readable."""
        poll = select.poll()
        for held in self.held.values():
            poll.register(held.fd, select.POLLRDHUP)
        if also is not None:
            poll.register(also, select.POLLIN)
        ready = dict(poll.poll(seconds and seconds * 1000))
        for inode in [inode for inode, held in self.held.items() if held.fd in ready]:
            self.release(inode)
        return also in ready


def listen(deskhand: socket.socket, connections: Connections) -> PendingCleanup:
    """Take messages until Deskhand has gone, and return what it left undone."""
    pending = PendingCleanup()
    while True:
        if not connections.wait(None, also=deskhand.fileno()):
            continue
        packet, fds, _, _ = socket.recv_fds(deskhand, 1 << 16, 1)
        if not packet:
            return pending
        message = json.loads(packet)
        if fds:
            connections.hold(Held(fds[0], message["pid"], set(message["windows"])))
        else:
            pending = PendingCleanup(*message["pending"])


async def outlast_dialogs(
    windows_of: Callable[[int], Awaitable[set[int]]], connections: Connections
) -> None:
    """Release each connection once its app has no window that it lacked when that was held."""
    idle: set[int] = set()
    while connections.held:
        was_idle, idle = idle, set()
        for inode, held in list(connections.held.items()):
            if await windows_of(held.pid) <= held.windows:
                idle.add(inode)
        for inode in idle & was_idle:
            connections.release(inode)
        if connections.held:
            connections.wait(_GRACE_SECONDS)


async def finish_on_x11(pending: PendingCleanup, connections: Connections) -> None:
    x = await XConnection.open(os.environ)
    await x11_cleanup.undo(x, pending)

    async def windows_of(pid: int) -> set[int]:
        return {window.handle for window in await Windows(x).all(pid)}

    await outlast_dialogs(windows_of, connections)


async def finish_on_wayland(pending: PendingCleanup, connections: Connections) -> None:
    wire = await Wire.open(os.environ)
    sway = await Sway.behind(wire, os.environ)
    await wlroots_cleanup.undo(wire, sway, pending)
    if sway:

        async def windows_of(pid: int) -> set[int]:
            return {view.id for view in (await sway.tree()).views if view.pid == pid}

        await outlast_dialogs(windows_of, connections)
    # With no list of windows, a dialog may be open for as long as its app runs.
    while connections.held:
        connections.wait(None)


def main() -> None:
    # Leaving Deskhand's family escapes a client that ends the whole tree of processes it started.
    if os.fork():
        return
    connections = Connections()
    pending = listen(socket.socket(fileno=0), connections)
    # A desktop that is stopped now will still have its keys down when it goes on.
    deadline.set_seconds(None)
    with contextlib.suppress(NoDesktop):
        finish = finish_on_wayland if os.environ.get("WAYLAND_DISPLAY") else finish_on_x11
        asyncio.run(finish(pending, connections))


if __name__ == "__main__":
    main()
