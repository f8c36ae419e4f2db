"""The host's blocking client: one request at a time. It imports nothing heavy."""

import contextlib
import itertools
import sys
from collections.abc import Mapping

from deskhand import runtime
from deskhand.errors import BadArgument, DeskhandError, NoDesktop
from deskhand.host import wire
from deskhand.host.paths import HostPaths, system
from deskhand.host.wire import Message, NotSent, WireError
from deskhand.settings import Request


class SyncClient:
    """A blocking connection to the host."""

    def __init__(self, connection: system.Connection) -> None:
        self.socket = connection
        self._numbers = itertools.count()

    def request(self, method: str, params: Message, *, seconds: float | None = None) -> Message:
        """Send a request, and return its reply's data. `seconds` bounds each silence."""
        number = str(next(self._numbers))
        frame = wire.encode({"id": number, "method": method, "params": params})
        self.socket.settimeout(seconds or wire.SILENCE_SECONDS)
        try:
            self.socket.sendall(frame)
        except OSError:
            raise NotSent("IPC_ERROR", "The host has stopped, so nothing was sent.") from None
        while True:
            reply = wire.decode(self._read(wire.body_length(self._read(wire.HEADER_BYTES))))
            if reply["id"] != number:
                raise WireError("ID_MISMATCH", "The host answered another request.")
            if "event" not in reply:
                return wire.data_of(reply)

    def close(self) -> None:
        self.socket.close()

    def _read(self, length: int) -> bytes:
        data = bytearray()
        while len(data) < length:
            try:
                part = self.socket.recv(length - len(data))
            except TimeoutError:
                raise wire.silence_error() from None
            except OSError:
                raise wire.disconnect_error() from None
            if not part:
                raise wire.disconnect_error()
            data += part
        return bytes(data)


def open_on_host(request: Request, *, resumes: bool = False) -> SyncClient | None:
    """Connect to the host and open the request's toolbox there. None if no host answers.

    A client that `resumes` takes over the screenshots of earlier commands in the same folder.
    """
    if request.headless or not (connection := _connect(request.env)):
        return None
    client = SyncClient(connection)
    hello = {"version": wire.installed_version(), "request": wire.pack_request(request)}
    try:
        client.request("open", hello | {"resumes": resumes})
    except WireError as error:
        client.close()
        if error.code in {"EOF", "TIMEOUT", "IPC_ERROR"}:
            return None
        kind = BadArgument if error.code == "INVALID_ARGUMENT" else DeskhandError
        raise kind(str(error)) from None
    return client


def _connect(env: Mapping[str, str]) -> system.Connection | None:
    # Working alone meets the same trouble, and mends or reports it.
    with contextlib.suppress(NoDesktop, runtime.UnsafeFolder):
        if sys.platform == "linux":
            # A host at the one display that is named saves looking for the desktop, which is slow.
            names_one = bool(env.get("DISPLAY")) != bool(env.get("WAYLAND_DISPLAY"))
            if names_one and (connection := _connect_at(env)):
                return connection
            from deskhand.drivers.linux.discovery import find_desktop

            env = find_desktop(env)
        return _connect_at(env)
    return None


def _connect_at(desktop: Mapping[str, str]) -> system.Connection | None:
    return HostPaths(runtime.desktop_folder(desktop, create=False)).connect()
