"""Calls to the desktop portal, and the requests that it answers later, once the person has."""

import asyncio
import contextlib
import secrets
from collections.abc import Callable, Mapping
from typing import Any

from dbus_fast import DBusFastError, Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from deskhand.errors import Forbidden, NoDesktop, Refused

PREFIX = "org.freedesktop.portal."
PERMISSION_SECONDS = 30.0
_NAME, _PATH = f"{PREFIX}Desktop", "/org/freedesktop/portal/desktop"
# The first call may have to start the portal.
_ANSWER_SECONDS = 10.0
_GRANTED, _DECLINED = 0, 1

Options = dict[str, Variant]


class PortalError(NoDesktop):
    """The portal is missing, or turned a call down."""


class Portal:
    """A connection to the portal, which ends its sessions and dialogs when this closes."""

    def __init__(
        self, env: Mapping[str, str], permission_seconds: float = PERMISSION_SECONDS
    ) -> None:
        self.on_closed: Callable[[str], None] = lambda _: None
        """Told of each session that the desktop ends."""
        self._address = env.get("DBUS_SESSION_BUS_ADDRESS", "")
        self._permission_seconds = permission_seconds
        self._bus: MessageBus | None = None
        self._connecting = asyncio.Lock()
        self._pending: dict[str, asyncio.Future[list[Any]]] = {}

    async def read(self, interface: str, name: str = "version") -> int:
        """A property, or 0 if the desktop has no such portal."""
        get = ("org.freedesktop.DBus.Properties", "Get", "ss", [PREFIX + interface, name])
        try:
            return int((await self._call(_PATH, *get)).body[0].value)
        except PortalError:
            return 0

    async def call(self, interface: str, member: str, signature: str, *body: Any) -> Message:
        return await self._call(_PATH, PREFIX + interface, member, signature, list(body))

    def post(self, interface: str, member: str, signature: str, *body: Any) -> None:
        """Send a call at once, as even a cancelled task can, and await no answer."""
        self._post(_PATH, PREFIX + interface, member, signature, list(body))

    async def request(
        self, interface: str, member: str, signature: str, *body: Any, options: Options, what: str
    ) -> dict[str, Any]:
        """Make a request, and return its results. `what` completes "Deskhand may not ..."."""
        bus, token = await self._connect(), new_token()
        path = f"{_PATH}/request/{(bus.unique_name or '')[1:].replace('.', '_')}/{token.value}"
        self._pending[path] = response = asyncio.get_running_loop().create_future()
        options = {**options, "handle_token": token}
        try:
            await self.call(interface, member, signature + "a{sv}", *body, options)
            async with asyncio.timeout(self._permission_seconds):
                code, results = await response
        except TimeoutError:
            raise Refused(
                f"The desktop asked the person whether Deskhand may {what}, and had no answer in "
                f"{self._permission_seconds:g} s, so the question was withdrawn. Nothing was sent. "
                "Ask the person to watch for the dialog, then try again."
            ) from None
        finally:
            del self._pending[path]
            if response.cancelled() or not response.done():
                self._post(path, f"{PREFIX}Request", "Close", "", [])
        if code != _GRANTED:
            who = "The person" if code == _DECLINED else "The desktop"
            raise Forbidden(
                f"{who} did not allow Deskhand to {what}. Do not ask again unless the person says "
                "so; set a value or use a named action instead."
            )
        return {key: value.value for key, value in results.items()}

    def end(self, session: str) -> None:
        self._post(session, f"{PREFIX}Session", "Close", "", [])

    def close(self) -> None:
        bus, self._bus = self._bus, None
        if bus and bus.connected:
            bus.disconnect()

    async def _call(
        self, path: str, interface: str, member: str, signature: str, body: list[Any]
    ) -> Message:
        message = Message(_NAME, path, interface, member, signature=signature, body=body)
        bus = await self._connect()
        try:
            async with asyncio.timeout(_ANSWER_SECONDS):
                reply = await bus.call(message)
        except (OSError, EOFError, DBusFastError) as error:
            raise _failed(member, str(error) or "no answer") from None
        if reply.message_type is MessageType.ERROR:
            raise _failed(member, str(reply.body[0]) if reply.body else str(reply.error_name))
        return reply

    def _post(
        self, path: str, interface: str, member: str, signature: str, body: list[Any]
    ) -> None:
        if self._bus and self._bus.connected:
            self._bus.send(Message(_NAME, path, interface, member, signature=signature, body=body))

    async def _connect(self) -> MessageBus:
        async with self._connecting:
            if self._bus and self._bus.connected:
                return self._bus
            # Given no address, dbus-fast would take our own environment's.
            if self._address:
                with contextlib.suppress(OSError, EOFError, DBusFastError):
                    async with asyncio.timeout(_ANSWER_SECONDS):
                        bus = await MessageBus(self._address, negotiate_unix_fd=True).connect()
                    # The portal addresses its signals to us, so they need no match rule.
                    bus.add_message_handler(self._on_message)
                    self._bus = bus
                    return bus
            raise PortalError("Cannot reach the session bus. Check DBUS_SESSION_BUS_ADDRESS.")

    def _on_message(self, message: Message) -> None:
        signal, path = f"{message.interface}.{message.member}", message.path or ""
        if signal == f"{PREFIX}Session.Closed":
            self.on_closed(path)
        elif signal == f"{PREFIX}Request.Response":
            if (response := self._pending.get(path)) and not response.done():
                response.set_result(message.body)


def new_token() -> Variant:
    return Variant("s", f"deskhand_{secrets.token_hex(8)}")


def _failed(member: str, reason: str) -> PortalError:
    return PortalError(
        f"The desktop portal failed at {member} ({reason.rstrip('.')}). Run `deskhand doctor`."
    )
