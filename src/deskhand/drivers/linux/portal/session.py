"""What the person has agreed to share: the portal's session, and the token that restores it.

Pixels too come from a RemoteDesktop session, so that one dialog serves for all. Withdrawing the
dialog of a session that is only a ScreenCast crashes GNOME 43's portal.
"""

import asyncio
import contextlib
import functools
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from dbus_fast import Variant

from deskhand import files
from deskhand.drivers.base import Monitor
from deskhand.drivers.linux.portal.requests import Options, Portal, PortalError, new_token
from deskhand.errors import DeskhandError, Forbidden, Refused
from deskhand.tree.geometry import Rect

REMOTE_DESKTOP, SCREEN_CAST = "RemoteDesktop", "ScreenCast"
RESTORES_SINCE = 2
"""The version that first offers a restore token."""
_KEYBOARD_AND_POINTER = 3
_MONITORS = 1
_UNTIL_REVOKED = 2
_LONGEST_TOKEN = 256


class Stream(NamedTuple):
    """A monitor's PipeWire node, and its place."""

    node: int
    bounds: Rect
    is_scaled: bool = False
    """Whether it has more pixels than units."""


@dataclass(frozen=True)
class Share:
    """What one session of the portal gives."""

    handle: str
    has_devices: bool
    streams: tuple[Stream, ...]
    """One for each monitor that the person chose."""


class PortalSession:
    def __init__(
        self,
        portal: Portal,
        env: Mapping[str, str],
        monitors: Callable[[], Awaitable[Sequence[Monitor]]] | None,
    ) -> None:
        """With no `monitors`, only the devices are asked for."""
        self._monitors = monitors
        self.share: Share | None = None
        self._portal = portal
        self._asking = asyncio.Lock()
        state = Path(env.get("XDG_STATE_HOME", ""))
        if not state.is_absolute():
            state = Path(env.get("HOME") or Path.home(), ".local/state")
        self.token_file = state / "deskhand/portal-token"
        portal.on_closed = self._forget

    @property
    def has_devices(self) -> bool:
        return bool(self.share and self.share.has_devices)

    async def request_permission(self, *, devices: bool) -> None:
        """Start a session, which may raise a dialog. The person may share the screen alone."""
        async with self._asking:
            if not self.share or (devices and not self.has_devices):
                share = await self._open()
                if self.share:
                    self._portal.end(self.share.handle)
                self.share = share
            if devices and not self.has_devices:
                raise Forbidden(
                    "The person shared the screen, but not the keyboard and pointer. If they mean "
                    'to, they must turn on "Allow remote interaction" when they are next asked.'
                )

    async def version(self) -> int:
        if not (version := await self._portal.read(REMOTE_DESKTOP)):
            raise PortalError(
                "This desktop has no RemoteDesktop portal, so Deskhand has no keyboard or pointer. "
                "Install xdg-desktop-portal and your desktop's backend for it."
            )
        return version

    async def notify(self, event: str, signature: str, *body: Any) -> None:
        """Send an input event."""
        if not (self.share and self.has_devices):
            raise _stopped()
        handle = self.share.handle
        try:
            await self._portal.call(*_event(handle, event, signature, body))
        except PortalError:
            self.drop(handle)
            raise _stopped() from None

    def notify_at_once(self, event: str, signature: str, *body: Any) -> None:
        """Send an event with no wait and no error: an ended session has let go of everything."""
        if self.share and self.has_devices:
            self._portal.post(*_event(self.share.handle, event, signature, body))

    async def open_pipewire(self, share: Share) -> int:
        """A connection that sees this session's streams and no other."""
        opening = (SCREEN_CAST, "OpenPipeWireRemote", "oa{sv}")
        reply = await self._portal.call(*opening, share.handle, {})
        return int(reply.unix_fds[reply.body[0]])

    def drop(self, handle: str) -> None:
        self._portal.end(handle)
        self._forget(handle)

    def _forget(self, handle: str) -> None:
        if self.share and self.share.handle == handle:
            self.share = None

    async def _open(self) -> Share:
        if await self.version() < RESTORES_SINCE:
            return await self._start({})
        lasting = {"persist_mode": Variant("u", _UNTIL_REVOKED)}
        if token := self._take_token():
            # A token that has expired is ignored, but a damaged one is an error.
            with contextlib.suppress(PortalError):
                return await self._start(lasting | {"restore_token": Variant("s", token)})
        return await self._start(lasting)

    async def _start(self, persistence: Options) -> Share:
        casts = self._monitors and await self._portal.read(SCREEN_CAST)
        what = f"{'see the screen and ' if casts else ''}use the keyboard and pointer"
        request = functools.partial(self._portal.request, what=what)
        naming = {"session_handle_token": new_token()}
        created = await request(REMOTE_DESKTOP, "CreateSession", "", options=naming)
        handle: str = created["session_handle"]
        devices = {"types": Variant("u", _KEYBOARD_AND_POINTER), **persistence}
        sources = {"types": Variant("u", _MONITORS), "multiple": Variant("b", True)}
        try:
            await request(REMOTE_DESKTOP, "SelectDevices", "o", handle, options=devices)
            if casts:
                await request(SCREEN_CAST, "SelectSources", "o", handle, options=sources)
            given = await request(REMOTE_DESKTOP, "Start", "os", handle, "", options={})
        except BaseException:
            self._portal.end(handle)
            raise
        has_devices = not ~given.get("devices", 0) & _KEYBOARD_AND_POINTER
        offered = given.get("streams", ())
        known = await self._monitors() if self._monitors else []
        streams = tuple(filter(None, (_stream(node, facts, known) for node, facts in offered)))
        # A token for less than all would restore just that, and the person never be asked again.
        if has_devices and (offered or not casts) and (token := given.get("restore_token")):
            with contextlib.suppress(DeskhandError):
                files.write_atomically(self.token_file, token.encode(), 0o600)
        return Share(handle, has_devices, streams)

    def _take_token(self) -> str:
        """The saved token, which is deleted, since it is good for one use."""
        with contextlib.suppress(DeskhandError, OSError):
            try:
                token = files.read_text(self.token_file, _LONGEST_TOKEN).strip()
            finally:
                self.token_file.unlink()
            # The bus hangs up on a string with a NUL in it.
            return token if token.isprintable() else ""
        return ""


def _stream(node: int, facts: Mapping[str, Variant], monitors: Sequence[Monitor]) -> Stream | None:
    """A stream, or None if it cannot be told where its monitor is. KDE gives only the size."""
    place, size = facts.get("position"), facts.get("size")
    alike = [m.bounds for m in monitors if size and m.bounds[2:] == tuple(size.value)]
    if place and size:
        bounds = Rect(*place.value, *size.value)
    elif len(alike) == 1:
        bounds = alike[0]
    else:
        return None
    return Stream(node, bounds, any(m.scale != 1 for m in monitors if m.bounds.overlap(bounds)))


def _event(handle: str, event: str, signature: str, body: tuple[Any, ...]) -> tuple[Any, ...]:
    return REMOTE_DESKTOP, f"Notify{event}", "oa{sv}" + signature, handle, {}, *body


def _stopped() -> Refused:
    return Refused(
        "The person or the desktop has stopped sharing the keyboard and pointer, so nothing more "
        "was sent. Read the state; the next action that needs them asks again."
    )
