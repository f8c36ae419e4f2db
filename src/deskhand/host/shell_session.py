"""A shell session as a command sees it: a host of its own, found by name. Nothing here is heavy."""

import contextlib
import hashlib
import os
from collections.abc import Mapping
from typing import Any

from deskhand import runtime
from deskhand.errors import BadArgument, DeskhandError
from deskhand.host import wire
from deskhand.host.paths import LOG, HostPaths, system
from deskhand.host.sync_client import SyncClient
from deskhand.host.wire import Message, WireError
from deskhand.settings import Request

_DESKTOP = ("DISPLAY", "WAYLAND_DISPLAY")
_ENDING_SECONDS = 10


class ShellSession:
    """The session of a name, or else of the working folder, on the shell's own desktop."""

    def __init__(self, name: str | None, env: Mapping[str, str]) -> None:
        parts = ("named", name) if name else ("in", os.getcwd())
        key = "\0".join((*parts, *(env.get(variable, "") for variable in _DESKTOP)))
        self._folder = f"shell-{hashlib.sha256(os.fsencode(key)).hexdigest()[:16]}"
        self._name, self._env = name, env

    def call(self, tool: str, arguments: Mapping[str, Any]) -> Message:
        """Call a tool, and return its result as MCP sends it."""
        if not (connection := self._paths().connect()):
            which = f'called "{self._name}"' if self._name else "for this folder"
            raise DeskhandError(
                f"There is no session {which}: none was opened, or it has been closed or was idle "
                "for too long. Start one with: deskhand open APP"
            )
        return _ask(connection, "call", {"name": tool, "arguments": arguments})

    def open(self, arguments: Mapping[str, Any], request: Request, *, has_flags: bool) -> Message:
        """Call `open`, first starting the session with the request's settings if it is not on."""
        connection = self._paths().connect() or self._start()
        settings = {"request": wire.pack_request(request), "has_flags": has_flags}
        return _ask(connection, "call", {"name": "open", "arguments": arguments, **settings})

    def close(self) -> bool:
        """End the session, and say whether there was one."""
        from deskhand.waiting import poll_until_sync

        if not (connection := self._paths().connect()):
            return False
        try:
            _ask(connection, "close", {})
        finally:
            poll_until_sync(lambda: self._paths().owner() is None, _ENDING_SECONDS)
        return True

    def _paths(self, *, create: bool = False) -> HostPaths:
        return HostPaths(runtime.own_folder(self._folder, create=create))

    def _start(self) -> system.Connection:
        from deskhand.host import lifecycle
        from deskhand.waiting import poll_until_sync

        paths, child = self._paths(create=True), None

        def start_and_connect() -> system.Connection | None:
            nonlocal child
            if child and child.poll():
                said = (paths.folder / LOG).read_text("utf-8", "replace").strip()
                raise DeskhandError(f"The session ended at once: {said.rpartition(chr(10))[2]}")
            # One that finds an earlier session still ending leaves, and that is no failure.
            if (not child or child.poll() == 0) and paths.owner() is None:
                child = lifecycle.spawn(paths, self._env, "shell", self._folder, cwd=os.getcwd())
            return paths.connect()

        if not (connection := poll_until_sync(start_and_connect, lifecycle.START_SECONDS * 2)):
            if child:
                child.kill()
            raise DeskhandError(f"The session did not start. See {paths.folder / LOG}.")
        return connection


def _ask(connection: system.Connection, method: str, params: Message) -> Message:
    with contextlib.closing(SyncClient(connection)) as client:
        try:
            return client.request(method, params | {"version": wire.installed_version()})
        except WireError as error:
            if error.code == "INVALID_ARGUMENT":
                raise BadArgument(str(error)) from None
            if error.code in {"EOF", "TIMEOUT"}:
                raise DeskhandError(
                    f"{error} The command may have been carried out: look before you repeat it."
                ) from None
            raise
