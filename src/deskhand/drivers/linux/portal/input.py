"""The keyboard focus and the devices of a desktop with the portals."""

import contextlib

from deskhand.drivers.base import Arrangement, Devices, Quirks, Window
from deskhand.drivers.linux.keysyms import keysym
from deskhand.drivers.linux.portal.desktop import Activator
from deskhand.drivers.linux.portal.devices import PortalDevices
from deskhand.drivers.linux.portal.remote_desktop import RemoteDesktop
from deskhand.drivers.linux.portal.session import RESTORES_SINCE, PortalSession
from deskhand.drivers.linux.wayland.input_target import InputTarget
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.errors import Refused
from deskhand.keys import Chord
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until

_FOCUS_SECONDS = 5.0


class PortalInput:
    def __init__(
        self,
        session: PortalSession,
        remote: RemoteDesktop,
        windows: WindowList,
        activator: Activator | None,
    ) -> None:
        self._session = session
        self._remote = remote
        self._windows = windows
        self._activator = activator

    def check_key(self, chord: Chord) -> None:
        keysym(chord.key)

    async def self_test(self, *, send: bool) -> str:
        """What the portal offers. Nothing is ever sent, since that would raise its dialog."""
        if (version := await self._session.version()) < RESTORES_SINCE:
            asks = "once in every run, as it cannot remember the answer"
        elif self._session.token_file.exists():
            asks = "only if they have withdrawn their earlier consent"
        else:
            asks = "once, and can remember the answer"
        return f"the RemoteDesktop portal is there, version {version}; it asks the person {asks}"

    async def devices(self, window: Window, quirks: Quirks, *, addressed: bool) -> Devices:
        if addressed:
            raise Refused("On Wayland no input can be sent to a window in the background.")
        return PortalDevices(self._remote, InputTarget(self._windows, window))

    async def lend_focus(self, window: Window) -> None:
        raise Refused("On Wayland a window cannot be lent the focus.")

    async def activate(self, window: Window) -> None:
        if not await self._activate(window):
            if self._windows.is_desktop_busy:
                raise Refused(
                    "The desktop is locked, or is showing a menu of its own, so nothing was sent. "
                    "Try again once the person has dealt with that."
                )
            raise Refused(
                f"The desktop would not bring {quoted(window.title)} to the front. Ask the person "
                "to click that window, or set a value or use a named action instead."
            )

    async def arrangement(self) -> Arrangement:
        stacking = tuple(window.handle for window in reversed(await self._windows.windows()))
        pointer = await self._remote.pointer() if self._remote.pointer else None
        return Arrangement(await self._windows.active(), stacking, pointer)

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        """Give the focus back, if the activator can do that without asking the person."""
        await self._windows.refresh()
        for window in await self._windows.windows():
            if window.handle == arrangement.active:
                with contextlib.suppress(Refused):
                    await self._activate(window)
        if pointer and arrangement.pointer and self._remote.pointer and self._remote.is_shared:
            if await self._remote.pointer() != arrangement.pointer:
                with contextlib.suppress(Refused):
                    await self._remote.move(arrangement.pointer)

    async def _activate(self, window: Window) -> bool:
        windows = self._windows

        async def has_come() -> bool:
            await windows.refresh(window.pid)
            is_active = await windows.active() == window.handle
            return is_active and await InputTarget(windows, window).has_keyboard()

        async def one_has_come() -> bool:
            await windows.refresh(window.pid)
            return await windows.active() is not None

        async def has_worked() -> bool:
            return await poll_until(one_has_come, _FOCUS_SECONDS) and await has_come()

        if windows.apps.is_withheld(window.pid):
            return False
        if await has_come():
            return True
        if (xwayland := windows.xwayland_of(window)) and await xwayland.activate(window.handle):
            await xwayland.flush(window.pid)
            return await has_come()
        return bool(self._activator and await self._activator.activate(window, has_worked))
