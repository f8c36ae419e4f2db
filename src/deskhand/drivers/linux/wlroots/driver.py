"""Puts the driver for wlroots compositors together."""

import contextlib
from collections.abc import Mapping
from contextlib import AbstractContextManager

from deskhand.drivers.base import Driver, NoCursor
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wayland.xwayland import XWayland
from deskhand.drivers.linux.wlroots.input import NO_WINDOW_INPUT, SwayInput, WaylandInput
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.screen import SwayScreen
from deskhand.drivers.linux.wlroots.screencopy import SCREENCOPY, Screencopy
from deskhand.drivers.linux.wlroots.virtual_devices import KEYBOARDS, POINTERS
from deskhand.errors import NoDesktop

_PROTOCOLS = (POINTERS, KEYBOARDS, SCREENCOPY)
_UNSUPPORTED = {
    Capability.WINDOW_INPUT: NO_WINDOW_INPUT,
    Capability.COVERED_CAPTURE: "only what the outputs show can be copied, so covers are blanked",
    Capability.POINTER_RETURN: "Wayland does not tell where the pointer is",
    Capability.CURSOR: "it has no overlay for Wayland",
}


def open_wayland(env: Mapping[str, str]) -> Driver:
    wire = Wire(env)
    if all(map(wire.offered, _PROTOCOLS)):
        if sway := Sway.behind(wire, env):
            return SwayDriver(env, wire, sway)
        from deskhand.drivers.linux.wlroots.generic import UnplacedDriver

        return UnplacedDriver(env, wire)
    wire.close()
    from deskhand.drivers.linux.portal.driver import PortalDriver

    return PortalDriver(env)


class WlrootsDriver:
    """Make it on the event loop that will use it."""

    input: WaylandInput

    def __init__(self, env: Mapping[str, str], wire: Wire) -> None:
        self._wire = wire
        wire.listen()
        self._watchdog = Watchdog(env)
        self.cursor = NoCursor()

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        unseen = self.is_connected and self.input.person.why_unseen()
        return _UNSUPPORTED | ({Capability.IDLE: unseen} if unseen else {})

    async def findings(self) -> list[Finding]:
        return []

    async def recent_apps(self) -> tuple[()]:
        return ()

    @property
    def is_connected(self) -> bool:
        return not self._wire.failure

    def connected(self) -> AbstractContextManager[None]:
        return contextlib.nullcontext()

    def close(self) -> None:
        self._watchdog.close()
        self._wire.close()


class SwayDriver(WlrootsDriver):
    def __init__(self, env: Mapping[str, str], wire: Wire, sway: Sway) -> None:
        super().__init__(env, wire)
        self.name = f"sway {sway.version()}"
        self._sway = sway
        self._xwayland = xwayland = XWayland(env)
        outputs = Outputs(wire)
        self.screen = screen = SwayScreen(outputs, Screencopy(wire, outputs), sway, xwayland)
        self.accessibility = bus = AtspiBus(env, screen, self._watchdog, str, screen.popups)
        self.input: SwayInput = SwayInput(
            wire, outputs, self._watchdog, bus.catch_up, sway, screen, xwayland
        )

    def close(self) -> None:
        if self._watchdog.debts.keyboard:
            with contextlib.suppress(NoDesktop):
                self._sway.reinstate_keyboards()
                self._watchdog.owe(keyboard=False)
        self.accessibility.close()
        self._xwayland.close()
        self._sway.close()
        super().close()
