"""The driver for sway, and what it shares with other wlroots compositors."""

import contextlib
from collections.abc import Mapping

from deskhand.drivers.capabilities import Capability
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.driver import LinuxDriver
from deskhand.drivers.linux.wayland.idle_timers import IdleTimers
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wayland.xwayland import XWayland
from deskhand.drivers.linux.wlroots.clipboard import DATA_CONTROL, WlrootsClipboard
from deskhand.drivers.linux.wlroots.input import NO_WINDOW_INPUT, SwayInput
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.screen import SwayScreen
from deskhand.drivers.linux.wlroots.screencopy import SCREENCOPY, Screencopy
from deskhand.drivers.linux.wlroots.seat import SwaySeat
from deskhand.drivers.linux.wlroots.user_activity import SwayUserActivity
from deskhand.drivers.linux.wlroots.virtual_devices import KEYBOARDS, POINTERS
from deskhand.drivers.linux.wlroots.window_manager import SwayWindowManager
from deskhand.errors import NoDesktop

PROTOCOLS = (POINTERS, KEYBOARDS, SCREENCOPY)
"""A compositor that offers all of these counts as one of wlroots'."""
_UNSUPPORTED = {
    Capability.WINDOW_INPUT: NO_WINDOW_INPUT,
    Capability.COVERED_CAPTURE: "only what the outputs show can be copied, so covers are blanked",
    Capability.POINTER_RETURN: "Wayland does not tell where the pointer is",
    Capability.CURSOR: "it has no overlay for Wayland",
}


class WlrootsDriver(LinuxDriver):
    def __init__(self, env: Mapping[str, str], wire: Wire, activity: IdleTimers) -> None:
        super().__init__(env)
        self.activity = activity
        self.clipboard = WlrootsClipboard(env, wire) if wire.offered(DATA_CONTROL) else None
        self._wire = wire
        self._parts.callback(wire.close)

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        reasons = {
            Capability.IDLE: self.activity.why_unseen,
            Capability.CLIPBOARD: "" if self.clipboard else f"it does not offer {DATA_CONTROL}",
        }
        return _UNSUPPORTED | {lack: reason for lack, reason in reasons.items() if reason}

    @property
    def is_connected(self) -> bool:
        return not self._wire.failure


class SwayDriver(WlrootsDriver):
    def __init__(self, env: Mapping[str, str], wire: Wire, sway: Sway) -> None:
        super().__init__(env, wire, activity := SwayUserActivity(wire, sway))
        self.name = f"sway {sway.version}"
        self._sway, outputs, xwayland = sway, Outputs(wire), XWayland(env)
        screencopy = Screencopy(wire, outputs)
        self.screen = screen = SwayScreen(outputs, screencopy, sway, xwayland, activity)
        self.accessibility = bus = AtspiBus(
            env, screen.windows, self._watchdog, popups=screen.popups
        )
        seat = SwaySeat(wire, outputs, self._watchdog, bus, sway, screen, xwayland)
        self.input = SwayInput(seat, sway, activity)
        self.window_manager = SwayWindowManager(sway)
        for part in (sway, xwayland, bus):
            self._parts.callback(part.close)
        self._parts.push_async_callback(self._reinstate_keyboards)

    async def _reinstate_keyboards(self) -> None:
        if self._watchdog.pending.keyboard:
            with contextlib.suppress(NoDesktop):
                await self._sway.reinstate_keyboards()
                await self._watchdog.register(keyboard=False)
