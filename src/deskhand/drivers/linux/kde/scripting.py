"""A conversation with a script inside KWin, which only a script may ask about windows.

Nothing can call a script, so the script calls Deskhand. The answer is held back until there is a
command, and the script's next call brings the state after it.
"""

import asyncio
import contextlib
import importlib.resources
import json
import secrets
import tempfile
import time
from collections.abc import Mapping
from typing import Any

from dbus_fast import DBusFastError, Message, MessageFlag, MessageType
from dbus_fast.aio import MessageBus

from deskhand.drivers.linux import deadline
from deskhand.errors import NoDesktop

KWIN = "org.kde.KWin"
_DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
_SCRIPTING = (KWIN, "/Scripting", "org.kde.kwin.Scripting")
_INTERFACE = "deskhand.Script"
_ANSWER_SECONDS = 5.0
# The script leaves when it has waited this long. Its call would time out at 25 s.
_PATIENCE_SECONDS, _MARGIN_SECONDS = 20, 5


class Script:
    """Deskhand's script. It is loaded when it is needed, and gone soon after."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._address = env.get("DBUS_SESSION_BUS_ADDRESS", "")
        self._bus: MessageBus | None = None
        self._turn = asyncio.Lock()
        self._kwin = self._name = ""
        self.kwin_pid = 0
        self._held: tuple[Message, float] | None = None
        self._next: asyncio.Future[str] | None = None

    async def run(self, verb: str = "", **details: Any) -> dict[str, Any]:
        """Have the script carry out a command, or none, and give the state after that."""
        async with self._turn:
            if not self._held or time.monotonic() > self._held[1]:
                await self._load()
            self._next = asyncio.get_running_loop().create_future()
            self._answer({"verb": verb, **details})
            state: dict[str, Any] = json.loads(await self._hear())
            return state

    async def call(self, *call: str, signature: str = "", body: tuple[Any, ...] = ()) -> Message:
        """The reply to a call on the session bus, which starts no program for it."""
        destination, path, interface, member = call
        message = Message(destination, path, interface, member, signature=signature, body=[*body])
        message.flags = MessageFlag.NO_AUTOSTART
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await (await self._connect()).call(message)
        except TimeoutError:
            raise deadline.no_answer("KWin") from None
        except (OSError, EOFError, DBusFastError):
            raise NoDesktop("Cannot reach KWin. Check DBUS_SESSION_BUS_ADDRESS.") from None

    def close(self) -> None:
        if self._bus and self._bus.connected:
            self._answer({"verb": "leave"})
            self._bus.disconnect()

    async def _load(self) -> None:
        self._answer({"verb": "leave"})
        owner = await self.call(*_DAEMON, "GetNameOwner", signature="s", body=(KWIN,))
        pid = await self.call(*_DAEMON, "GetConnectionUnixProcessID", signature="s", body=(KWIN,))
        self.kwin_pid = pid.body[0]
        self._kwin, self._name = owner.body[0], f"deskhand_{secrets.token_hex(8)}"
        settings = {
            "bus": (await self._connect()).unique_name,
            "interface": f"{_INTERFACE}.{self._name}",
            "name": self._name,
            "patience": _PATIENCE_SECONDS * 1000,
        }
        source = importlib.resources.files(__package__).joinpath("script.js").read_text("utf-8")
        self._next = asyncio.get_running_loop().create_future()
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".js") as file:
            file.write(f"const SETTINGS = {json.dumps(settings)};\n{source}")
            file.flush()
            loading = (file.name, self._name)
            reply = await self.call(*_SCRIPTING, "loadScript", signature="ss", body=loading)
            if reply.message_type is MessageType.ERROR:
                raise NoDesktop(f"KWin would not load Deskhand's script ({reply.error_name}).")
            # A script's own object may have the path of an older one's, so all are started.
            await self.call(*_SCRIPTING, "start")
            await self._hear()

    async def _hear(self) -> str:
        assert self._next
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                return await self._next
        except TimeoutError:
            raise deadline.no_answer("KWin") from None

    def _answer(self, command: dict[str, Any]) -> None:
        held, self._held = self._held, None
        if held and self._bus:
            with contextlib.suppress(DBusFastError):
                self._bus.send(Message.new_method_return(held[0], "s", [json.dumps(command)]))

    def _on_message(self, message: Message) -> bool:
        if (message.sender, message.interface) != (self._kwin, f"{_INTERFACE}.{self._name}"):
            return False
        self._held = message, time.monotonic() + _PATIENCE_SECONDS - _MARGIN_SECONDS
        if self._next and not self._next.done():
            self._next.set_result(message.body[0])
        return True

    async def _connect(self) -> MessageBus:
        if not (self._bus and self._bus.connected):
            # Given no address, dbus-fast would take our own environment's.
            self._bus = await MessageBus(self._address or "unix:path=").connect()
            self._bus.add_message_handler(self._on_message)
            self._held = None
        return self._bus
