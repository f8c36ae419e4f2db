"""The watchdog itself.

It listens until Deskhand's end of its socket closes, however that comes about. Then it releases
keys and buttons and restores the keymap. It stays on while a GTK 3 dialog depends on one of
Deskhand's connections: closing that early would hang the app at the next key.
"""

import contextlib
import json
import os
import select
import socket
from collections.abc import Callable
from typing import NamedTuple

import xcffib

from deskhand.drivers.linux.pending_cleanup import PendingCleanup
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wlroots import cleanup as wayland_repair
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.x11 import cleanup
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.windows import Windows
from deskhand.errors import NoDesktop

# A dialog may open a while after the press, and its code runs on for a moment after it closes.
_GRACE_SECONDS = 1.0


class Held(NamedTuple):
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
    debts = PendingCleanup()
    while True:
        if not connections.wait(None, also=deskhand.fileno()):
            continue
        packet, fds, _, _ = socket.recv_fds(deskhand, 1 << 16, 1)
        if not packet:
            return debts
        message = json.loads(packet)
        if fds:
            connections.hold(Held(fds[0], message["pid"], set(message["windows"])))
        else:
            debts = PendingCleanup(*message["debts"])


def outlast_dialogs(windows_of: Callable[[int], set[int]], connections: Connections) -> None:
    idle: set[int] = set()
    while connections.held:
        was_idle, idle = idle, set()
        for inode, held in list(connections.held.items()):
            if windows_of(held.pid) <= held.windows:
                idle.add(inode)
        for inode in idle & was_idle:
            connections.release(inode)
        if connections.held:
            connections.wait(_GRACE_SECONDS)


def finish_on_x11(debts: PendingCleanup, connections: Connections) -> None:
    display = Display(os.environ)
    cleanup.pay(display, debts)
    windows = Windows(display)
    outlast_dialogs(lambda pid: {window.handle for window in windows.all(pid)}, connections)


def finish_on_wayland(debts: PendingCleanup, connections: Connections) -> None:
    wire = Wire(os.environ)
    sway = Sway.behind(wire, os.environ)
    wayland_repair.pay(wire, sway, debts)
    if sway:
        outlast_dialogs(
            lambda pid: {v.id for v in sway.layout().views if v.pid == pid}, connections
        )
    # With no list of windows, a dialog may be open for as long as its app runs.
    while connections.held:
        connections.wait(None)


def main() -> None:
    # Leaving Deskhand's family escapes a client that ends the whole tree of processes it started.
    if os.fork():
        return
    connections = Connections()
    debts = listen(socket.socket(fileno=0), connections)
    with contextlib.suppress(NoDesktop, xcffib.ConnectionException):
        finish = finish_on_wayland if os.environ.get("WAYLAND_DISPLAY") else finish_on_x11
        finish(debts, connections)


if __name__ == "__main__":
    main()
