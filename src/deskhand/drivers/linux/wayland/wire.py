"""The connection to a Wayland compositor: objects, requests, events and waiting."""

import asyncio
import contextlib
import itertools
import os
import socket
import struct
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Self

from deskhand.drivers.base import Button
from deskhand.drivers.linux import deadline
from deskhand.errors import NoDesktop

BUTTON_CODES = {Button.LEFT: 0x110, Button.RIGHT: 0x111, Button.MIDDLE: 0x112}
"""The kernel's codes, by which Wayland names the buttons."""
_WHO = "The compositor"
_STOPPED = "The compositor has stopped. Start the desktop again."
_HEADER = struct.Struct("=IHH")
_DISPLAY, _SYNC, _GET_REGISTRY, _BIND = 1, 0, 1, 0
_ERROR = _GLOBAL = 0
_MOST_FDS = 28


class Event(NamedTuple):
    """A message from the compositor about one object."""

    opcode: int
    body: bytes
    fds: deque[int]

    def read(self, signature: str) -> list[Any]:
        """Its first arguments: `u` unsigned, `i` signed, `s` a string, `h` a file to close."""
        values: list[Any] = []
        offset = 0
        for kind in signature:
            if kind == "h":
                values.append(self.fds.popleft())
                continue
            [number] = struct.unpack_from("=i" if kind == "i" else "=I", self.body, offset)
            offset += 4
            if kind == "s":
                values.append(self.body[offset : offset + number][:-1].decode(errors="replace"))
                offset += number + -number % 4
            else:
                values.append(number)
        return values


Listener = Callable[[Event], None]


class Global(NamedTuple):
    """An interface that the compositor offers."""

    name: int
    interface: str
    version: int


def socket_path(env: Mapping[str, str]) -> Path:
    """The compositor's socket. An absolute WAYLAND_DISPLAY stands by itself."""
    return Path(env.get("XDG_RUNTIME_DIR", ""), env.get("WAYLAND_DISPLAY", ""))


def peer(connection: socket.socket) -> tuple[int, int]:
    """The pid and the user of the process that listens at the other end."""
    pid, user, _ = struct.unpack(
        "=iII", connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    )
    return pid, user


@contextlib.contextmanager
def memory_file(content: bytes = b"") -> Iterator[int]:
    with open(os.memfd_create("deskhand"), "wb") as file:
        file.write(content)
        file.flush()
        yield file.fileno()


def encode(target: int, opcode: int, *arguments: int | str) -> bytes:
    body = b""
    for argument in arguments:
        if isinstance(argument, str):
            text = argument.encode() + b"\0"
            body += struct.pack("=I", len(text)) + text + bytes(-len(text) % 4)
        else:
            body += struct.pack("=I", argument & 0xFFFFFFFF)
    return _HEADER.pack(target, opcode, _HEADER.size + len(body)) + body


class Wire:
    """A Wayland connection on the running event loop. Its failures are raised as `NoDesktop`."""

    def __init__(self, env: Mapping[str, str]) -> None:
        """Use `open`, which also learns what the compositor offers."""
        self.path = socket_path(env)
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.setblocking(False)
        try:
            self.socket.connect(str(self.path))
        except OSError:
            self.socket.close()
            raise NoDesktop(
                f'Cannot open the Wayland display "{self.path}". Check WAYLAND_DISPLAY and '
                "XDG_RUNTIME_DIR, or get a private desktop with: deskhand desktop -- COMMAND"
            ) from None
        self.pid, self.user = peer(self.socket)
        self.globals: dict[int, Global] = {}
        self.is_echo = False
        self.failure = ""
        """Why the connection has ended, once it has."""
        self._listeners: dict[int, Listener | None] = {_DISPLAY: self._on_display}
        self._fresh, self._free = itertools.count(_DISPLAY + 1), list[int]()
        self._pending, self._fds = b"", deque[int]()
        self._woken = asyncio.Event()
        self._syncs: set[asyncio.Future[None]] = set()
        self._loop = asyncio.get_running_loop()
        self._loop.add_reader(self.socket, self._on_readable)
        self._registry = self.new(self._on_registry)

    @classmethod
    async def open(cls, env: Mapping[str, str]) -> Self:
        wire = cls(env)
        try:
            wire.send(_DISPLAY, _GET_REGISTRY, wire._registry)
            await wire.sync()
        except BaseException:
            wire.close()
            raise
        return wire

    def offered(self, interface: str) -> list[Global]:
        return [offer for offer in self.globals.values() if offer.interface == interface]

    def new(self, listener: Listener | None = None) -> int:
        """An id for the object that the very next request makes."""
        number = self._free.pop() if self._free else next(self._fresh)
        self._listeners[number] = listener
        return number

    def listen(self, number: int, listener: Listener) -> None:
        """Get the events of an object that the compositor has made."""
        self._listeners[number] = listener

    def bind(self, what: Global | str, version: int = 1, listener: Listener | None = None) -> int:
        """A global, or the first of an interface, at `version` or the highest below it."""
        if isinstance(what, str):
            if not (offers := self.offered(what)):
                raise NoDesktop(f"The compositor does not offer {what}.")
            what = offers[0]
        number, version = self.new(listener), min(version, what.version)
        self.send(self._registry, _BIND, what.name, what.interface, version, number)
        return number

    def send(self, target: int, opcode: int, *arguments: int | str, fd: int | None = None) -> None:
        self.write(encode(target, opcode, *arguments), fd)

    def write(self, requests: bytes, fd: int | None = None) -> None:
        """Send requests. A compositor that has left a socketful of them unread is given up."""
        try:
            if socket.send_fds(self.socket, [requests], [] if fd is None else [fd]) < len(requests):
                raise BlockingIOError
        except BlockingIOError:
            self.close(str(deadline.no_answer(_WHO)))
        except OSError:
            self.close(_STOPPED)
        self._check()

    def write_marked(self, requests: bytes) -> None:
        """Send requests whose events come with `is_echo` set. One write is carried out as one."""
        opening = encode(_DISPLAY, _SYNC, self.new(lambda _: setattr(self, "is_echo", True)))
        closing = encode(_DISPLAY, _SYNC, self.new(lambda _: setattr(self, "is_echo", False)))
        self.write(opening + requests + closing)

    def after_sync(self, callback: Callable[[], None]) -> None:
        """Have `callback` run once the compositor has carried out every request so far."""
        self.send(_DISPLAY, _SYNC, self.new(lambda _: callback()))

    async def sync(self) -> None:
        """Return once the compositor has carried out every request, and hand out its events."""
        done = self._loop.create_future()
        self.after_sync(lambda: deadline.wake(done))
        self._syncs.add(done)
        try:
            await deadline.answer(done, _WHO)
        finally:
            self._syncs.remove(done)
        self._check()

    async def until(self, condition: Callable[[], object], seconds: float | None) -> bool:
        """Wait for a condition that an event makes true."""
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    self._check()
                    self._woken.clear()
                    await self._woken.wait()
        return bool(condition())

    def close(self, why: str = "The connection to the compositor is closed.") -> None:
        if not self.failure:
            self.failure = why
            self._loop.remove_reader(self.socket)
            self.socket.close()
            self._woken.set()
            for done in self._syncs:
                deadline.wake(done)

    def _check(self) -> None:
        if self.failure:
            raise NoDesktop(self.failure)

    def _on_readable(self) -> None:
        try:
            data, fds, _, _ = socket.recv_fds(self.socket, 1 << 16, _MOST_FDS)
        except BlockingIOError:
            return
        except OSError:
            data, fds = b"", []
        if not data:
            self.close(_STOPPED)
        self._pending += data
        self._fds += fds
        while len(self._pending) >= _HEADER.size:
            target, opcode, size = _HEADER.unpack_from(self._pending)
            if len(self._pending) < size:
                break
            body, self._pending = self._pending[_HEADER.size : size], self._pending[size:]
            if listener := self._listeners.get(target):
                listener(Event(opcode, body, self._fds))
        self._woken.set()

    def _on_display(self, event: Event) -> None:
        if event.opcode == _ERROR:
            self.close(f"The compositor turned a request down: {event.read('uus')[2]}.")
        else:
            [number] = event.read("u")
            del self._listeners[number]
            self._free.append(number)

    def _on_registry(self, event: Event) -> None:
        if event.opcode == _GLOBAL:
            offer = Global(*event.read("usu"))
            self.globals[offer.name] = offer
        else:
            self.globals.pop(event.read("u")[0], None)
