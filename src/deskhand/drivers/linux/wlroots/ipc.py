"""sway's own socket, which alone tells whose each window is and where it lies."""

import contextlib
import json
import socket
import struct
from collections.abc import Mapping
from typing import Any, Self

from deskhand.drivers.linux.wayland.wire import ANSWER_SECONDS, Wire, peer
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree
from deskhand.errors import NoDesktop

_HEADER = struct.Struct("=6sII")
_MAGIC = b"i3-ipc"
_RUN_COMMAND, _GET_TREE, _GET_VERSION = 0, 4, 7


class Sway:
    def __init__(self, connection: socket.socket, wire: Wire) -> None:
        self._socket = connection
        self._answers = connection.makefile("rb")
        self._wire = wire

    @classmethod
    def behind(cls, wire: Wire, env: Mapping[str, str]) -> Self | None:
        """The sway at the other end of `wire`. SWAYSOCK may be stale, or an outer sway's."""
        pid, user = peer(wire.socket)
        usual = wire.path.resolve().with_name(f"sway-ipc.{user}.{pid}.sock")
        for path in filter(None, (env.get("SWAYSOCK"), str(usual))):
            connection = socket.socket(socket.AF_UNIX)
            connection.settimeout(ANSWER_SECONDS)
            with contextlib.suppress(OSError):
                connection.connect(path)
                if peer(connection) == (pid, user):
                    return cls(connection, wire)
            connection.close()
        return None

    def layout(self) -> SwayTree:
        return SwayTree.of(self._ask(_GET_TREE))

    def version(self) -> str:
        return str(self._ask(_GET_VERSION)["human_readable"])

    def run(self, command: str) -> None:
        self._ask(_RUN_COMMAND, command)

    def reinstate_keyboards(self) -> None:
        """Make another keyboard the seat's, by a setting that means nothing to a keyboard.

        When the last one used goes, sway gives new apps no keymap, and Chromium crashes.
        """
        self.run("input type:keyboard scroll_factor 1")

    def close(self) -> None:
        self._answers.close()
        self._socket.close()

    def _ask(self, kind: int, text: str = "") -> Any:
        payload = text.encode()
        try:
            self._socket.sendall(_HEADER.pack(_MAGIC, len(payload), kind) + payload)
            _, size, _ = _HEADER.unpack(self._answers.read(_HEADER.size))
            # A title reaches sway as any bytes at all.
            return json.loads(self._answers.read(size).decode(errors="replace"))
        except (OSError, ValueError, struct.error):
            self._wire.close("sway has stopped, or gives no answer. Start the desktop again.")
            raise NoDesktop(self._wire.failure) from None
