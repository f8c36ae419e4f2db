"""The keyboard focus and the devices of a desktop with the portals."""

import contextlib
from collections.abc import Callable
from contextlib import AbstractContextManager

from deskhand.drivers.base import Arrangement, Hands, Quirks, Window
from deskhand.drivers.linux.gnome.idle_monitor import Person
from deskhand.drivers.linux.gnome.overview import Overview
from deskhand.drivers.linux.portal.devices import PortalHands
from deskhand.drivers.linux.portal.polling import until
from deskhand.drivers.linux.portal.remote_desktop import Devices
from deskhand.drivers.linux.portal.session import RESTORES_SINCE, PortalSession
from deskhand.drivers.linux.wayland.input_target import Target
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.drivers.linux.x11.keymap import keysym
from deskhand.errors import Refused
from deskhand.keys import Chord
from deskhand.tree.text import quoted

_FOCUS_SECONDS = 5.0


class PortalInput:
    def __init__(
        self,
        sharing: PortalSession,
        devices: Devices,
        person: Person,
        census: WindowList,
        overview: Overview,
    ) -> None:
        self._sharing = sharing
        self._devices = devices
        self._person = person
        self._census = census
        self._overview = overview

    def check_key(self, chord: Chord) -> None:
        keysym(chord.key)

    async def self_test(self, *, send: bool) -> str:
        """Nothing is ever sent: that would raise the consent dialog."""
        if (version := await self._sharing.version()) < RESTORES_SINCE:
            asks = "once in every run, as it cannot remember the answer"
        elif self._sharing.token_file.exists():
            asks = "only if they have withdrawn their earlier consent"
        else:
            asks = "once, and can remember the answer"
        return f"the RemoteDesktop portal is there, version {version}; it asks the person {asks}"

    def addressed(self, window: Window, quirks: Quirks, guard: Callable[[], None]) -> Hands:
        raise Refused("On Wayland no input can be sent to a window in the background.")

    def real(self, window: Window, quirks: Quirks, guard: Callable[[], None]) -> Hands:
        return PortalHands(self._devices, Target(self._census, window), guard)

    async def lend_focus(self, window: Window) -> None:
        raise Refused("On Wayland a window cannot be lent the focus.")

    async def activate(self, window: Window) -> None:
        if not await self._activate(window):
            raise Refused(
                f"The desktop would not bring {quoted(window.title)} to the front. Ask the person "
                "to click that window, or set a value or use a named action instead."
            )

    def arrangement(self) -> Arrangement:
        stacking = tuple(window.handle for window in reversed(self._census.windows()))
        return Arrangement(self._census.active(), stacking, None)

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        """Only the focus, and for a Wayland window only if the keyboard is shared already."""
        await self._census.refresh()
        for window in self._census.windows():
            if window.handle == arrangement.active:
                with contextlib.suppress(Refused):
                    await self._activate(window)

    def watching(self) -> AbstractContextManager[None]:
        return contextlib.nullcontext()

    def idle_seconds(self) -> float:
        return self._person.idle_seconds()

    def seconds_since_click(self) -> float:
        """The counter does not tell a click from a key."""
        return self._person.idle_seconds()

    async def _activate(self, window: Window) -> bool:
        census = self._census

        async def has_come() -> bool:
            await census.refresh(window.pid)
            return census.active() == window.handle and await Target(census, window).has_keyboard()

        async def one_has_come() -> bool:
            await census.refresh(window.pid)
            return census.active() is not None

        async def has_worked() -> bool:
            return await until(one_has_come, _FOCUS_SECONDS) and await has_come()

        if census.roll.is_withheld(window.pid):
            return False
        if await has_come():
            return True
        if (xwayland := census.xwayland_of(window)) and await xwayland.activate(window.handle):
            await xwayland.drained(window.pid)
            return await has_come()
        shell = census.roll.shell
        if not (shell and self._sharing.has_devices):
            return False
        return await self._overview.choose(shell, window, has_worked)
