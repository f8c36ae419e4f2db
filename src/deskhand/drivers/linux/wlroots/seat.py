"""Deskhand's virtual devices on a compositor's seat, and what is known of where their events go."""

import contextlib
from abc import ABC, abstractmethod
from functools import cached_property

from deskhand.drivers.base import Window
from deskhand.drivers.linux import cpu
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wayland.xwayland import XWayland
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.screen import SwayScreen
from deskhand.drivers.linux.wlroots.virtual_devices import Keyboard, Pointer
from deskhand.errors import AppGone
from deskhand.tree.geometry import Point
from deskhand.waiting import poll_until

_PING_SECONDS = 3.0
_BUSY_SECONDS = 0.25
_POLL_SECONDS = 0.002


class Seat(ABC):
    """The virtual pointer and keyboard. Each is plugged in when it is first needed."""

    def __init__(self, wire: Wire, outputs: Outputs, watchdog: Watchdog, bus: AtspiBus) -> None:
        self.watchdog = watchdog
        self._wire = wire
        self._outputs = outputs
        self._bus = bus
        self._id = wire.bind("wl_seat")
        self._keyboard: Keyboard | None = None

    @cached_property
    def pointer(self) -> Pointer:
        return Pointer(self._wire, self._id, self._outputs)

    async def keyboard(self) -> Keyboard:
        if not self._keyboard:
            await self.watchdog.register(keyboard=True)
            self._keyboard = Keyboard(self._wire, self._id)
            await self._keyboard.lend({})
        return self._keyboard

    @property
    def has_lent_keys(self) -> bool:
        return bool(self._keyboard and self._keyboard.has_lent)

    async def try_out(self) -> None:
        """Plug both devices in, and move the pointer."""
        await self.keyboard()
        await self.pointer.move((await self._outputs.all())[0].bounds.centre)
        await self._wire.sync()

    async def flush(self, window: Window) -> None:
        """Wait until the app has answered AT-SPI and come to rest: Wayland has no ping for this."""
        await self._wire.sync()
        with contextlib.suppress(AppGone):
            await self._bus.catch_up(window.pid)
        await poll_until(lambda: not cpu.is_working(window.pid), _BUSY_SECONDS, _POLL_SECONDS)

    @abstractmethod
    async def has_keyboard(self, window: Window) -> bool: ...
    @abstractmethod
    async def is_under(self, window: Window, point: Point) -> bool: ...


class SwaySeat(Seat):
    def __init__(
        self,
        wire: Wire,
        outputs: Outputs,
        watchdog: Watchdog,
        bus: AtspiBus,
        sway: Sway,
        screen: SwayScreen,
        xwayland: XWayland,
    ) -> None:
        super().__init__(wire, outputs, watchdog, bus)
        self._sway = sway
        self._screen = screen
        self._xwayland = xwayland

    async def has_keyboard(self, window: Window) -> bool:
        focused = (await self._sway.tree()).focused
        return bool(focused and focused.pid == window.pid)

    async def is_under(self, window: Window, point: Point) -> bool:
        tree, outputs = await self._sway.tree(), await self._outputs.all()
        if not (tree.focus and any(output.bounds.holds(point) for output in outputs)):
            return False
        popups = [
            popup for popup in await self._screen.popups_in(tree) if popup.bounds.holds(point)
        ]
        top = popups[0] if popups else tree.at(point)
        return bool(top and top.pid == window.pid)

    async def flush(self, window: Window) -> None:
        await self._wire.sync()
        views = (await self._sway.tree()).views
        handle = next((view.x_window for view in views if view.pid == window.pid), None)
        if not (handle and await self._xwayland.ping(handle, _PING_SECONDS)):
            await super().flush(window)
