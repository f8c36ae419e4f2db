"""Puts the portal driver together."""

import contextlib
from collections.abc import Iterator, Mapping, Sequence

import xcffib

from deskhand.drivers.base import AppUse, NoCursor
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.gnome.idle_monitor import Person
from deskhand.drivers.linux.gnome.overview import Overview
from deskhand.drivers.linux.portal.capture import Camera
from deskhand.drivers.linux.portal.input import PortalInput
from deskhand.drivers.linux.portal.remote_desktop import Devices
from deskhand.drivers.linux.portal.requests import Portal
from deskhand.drivers.linux.portal.screen import PortalScreen
from deskhand.drivers.linux.portal.session import PortalSession
from deskhand.drivers.linux.portal.xwayland import XWayland
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.wayland.accessibility import WaylandAccessibility
from deskhand.drivers.linux.wayland.app_registry import AppRegistry
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.drivers.linux.wayland.wire import Wire, peer
from deskhand.errors import NoDesktop
from deskhand.tree.text import quoted

_ALWAYS_UNSUPPORTED = {
    Capability.WINDOW_INPUT: "the portal has only the real keyboard and pointer",
    Capability.COVERED_CAPTURE: "the portal shows a Wayland window only as it is on the screen",
    Capability.POINTER_RETURN: "the portal does not tell where the pointer is",
    Capability.CURSOR: "no program may draw over the desktop",
    Capability.ANY_TEXT: "only the fields of GTK and Chromium take them, by their number",
}
_WITHOUT_SHELL = {
    Capability.POSITIONS: "this compositor tells only of XWayland's windows",
    Capability.ACTIVATION: "this compositor allows it only for XWayland's windows",
}


class PortalDriver:
    """Make it on the event loop that will use it."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self._wire = wire = Wire(env)
        wire.listen()
        outputs = Outputs(wire)
        self._xwayland = XWayland.open(env)
        self._person = Person(env)
        self._watchdog = Watchdog(env)
        self._portal = portal = Portal(env)
        self._sharing = sharing = PortalSession(portal, env)
        self._camera = Camera(portal, sharing)
        self._roll = AppRegistry(peer(wire.socket)[0])
        self._census = census = WindowList(self._roll, self._xwayland)
        self.screen = PortalScreen(census, self._camera, outputs)
        self._roll.bus = self._bus = AtspiBus(env, self.screen, self._watchdog, str, census.popups)
        devices = Devices(sharing, self._person, wire)
        overview = Overview(env, devices)
        self.input = PortalInput(sharing, devices, self._person, census, overview)
        self.accessibility = WaylandAccessibility(self._bus, census)
        self.cursor = NoCursor()
        desktop = "GNOME" if self._roll.has_shell else "Wayland"
        self.name = f"{desktop} {env.get('WAYLAND_DISPLAY', '')}"

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        unsupported = dict(_ALWAYS_UNSUPPORTED)
        if not self._person.is_watched:
            unsupported[Capability.IDLE] = "this compositor has no idle counter like GNOME's"
        if not self._roll.has_shell:
            unsupported |= _WITHOUT_SHELL
        elif lost := self._census.lost():
            unsupported[Capability.POSITIONS] = (
                f"the shell knows a window only by its size, and that of {quoted(lost[0].title)} "
                "fits none or several"
            )
        return unsupported

    async def request_permission(self, capability: Capability) -> None:
        if capability is not Capability.CAPTURE:
            await self._sharing.request_permission(devices=True)
        elif self._roll.has_shell and await self._camera.can_stream():
            await self._sharing.request_permission(devices=False)

    async def findings(self) -> list[Finding]:
        if await self._camera.can_stream():
            pixels = Finding("pixels", True, "the ScreenCast portal and PipeWire are there")
        elif await self._portal.read("Screenshot"):
            pixels = Finding(
                "pixels", None, "with no ScreenCast portal or libpipewire, only whole screens"
            )
        else:
            pixels = Finding(
                "pixels", False, "no portal gives any. Install xdg-desktop-portal and its backend"
            )
        findings = [pixels]
        if self._roll.has_shell:
            await self._census.refresh()
            told = bool(self._roll.shell)
            said = "tells" if told else "is not on the accessibility bus, so nothing tells"
            findings.append(Finding("positions", told, f"GNOME Shell {said} where windows are"))
        return findings

    async def recent_apps(self) -> Sequence[AppUse]:
        return []

    @property
    def is_connected(self) -> bool:
        return not (self._wire.failure or (self._xwayland and self._xwayland.display.x.has_error()))

    @contextlib.contextmanager
    def connected(self) -> Iterator[None]:
        try:
            yield
        except xcffib.ConnectionException:
            raise NoDesktop("XWayland has stopped. Try again.") from None

    def close(self) -> None:
        for part in (
            self._roll,
            self._bus,
            self._camera,
            self._portal,
            self._person,
            self._watchdog,
        ):
            part.close()
        if self._xwayland:
            self._xwayland.display.close()
        self._wire.close()
