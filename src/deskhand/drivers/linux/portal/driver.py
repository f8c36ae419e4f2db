"""The driver for a desktop with the portals."""

from collections.abc import Mapping

from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.linux.driver import LinuxDriver
from deskhand.drivers.linux.portal.capture import PortalCapture
from deskhand.drivers.linux.portal.desktop import PortalDesktop
from deskhand.drivers.linux.portal.input import PortalInput
from deskhand.drivers.linux.portal.remote_desktop import RemoteDesktop
from deskhand.drivers.linux.portal.requests import Portal
from deskhand.drivers.linux.portal.screen import PortalScreen
from deskhand.drivers.linux.portal.session import PortalSession
from deskhand.drivers.linux.wayland.accessibility import WaylandAccessibility
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.tree.text import quoted

_ALWAYS_UNSUPPORTED = {
    Capability.WINDOW_INPUT: "the portal has only the real keyboard and pointer",
    Capability.COVERED_CAPTURE: "the portal shows a Wayland window only as it is on the screen",
    Capability.CURSOR: "no program may draw over the desktop",
    Capability.ANY_TEXT: "only the fields of GTK and Chromium take them, by their number",
    Capability.CLIPBOARD: "only the window that has the focus may use it",
}


class PortalDriver(LinuxDriver):
    def __init__(self, env: Mapping[str, str], wire: Wire, desktop: PortalDesktop) -> None:
        super().__init__(env)
        self.name = f"{desktop.name} {env.get('WAYLAND_DISPLAY', '')}"
        self.activity = desktop.monitor
        self._parts.callback(self.activity.close)
        self._wire, outputs = wire, Outputs(wire)
        self._why_no_pixels, self._knows_pointer = desktop.why_no_pixels, bool(desktop.pointer)
        monitors = None if desktop.why_no_pixels else outputs.monitors
        self._portal = portal = Portal(env)
        self._session = session = PortalSession(portal, env, monitors)
        self._capture = PortalCapture(portal, session)
        self._windows = windows = WindowList(
            env,
            self._watchdog,
            wire.pid,
            desktop.window_source,
            desktop.withheld,
            self._capture.frame,
        )
        remote = RemoteDesktop(session, self.activity, wire, desktop.pointer, desktop.notch)
        self._activator = desktop.activator(windows, remote) if desktop.activator else None
        self.window_manager = desktop.window_manager(windows) if desktop.window_manager else None
        self.screen = PortalScreen(windows, self._capture, outputs)
        self.input = PortalInput(session, remote, windows, self._activator)
        self.accessibility = WaylandAccessibility(windows)
        for part in (wire, portal, desktop, self._capture, windows):
            self._parts.callback(part.close)

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        reasons = dict(_ALWAYS_UNSUPPORTED)
        if not self._knows_pointer:
            reasons[Capability.POINTER_RETURN] = "the portal does not tell where the pointer is"
        if not self.window_manager:
            reasons[Capability.WINDOW_CONTROL] = "the portal has no calls for that"
        if self._why_no_pixels:
            reasons[Capability.CAPTURE] = self._why_no_pixels
        if not self.activity.is_watching:
            reasons[Capability.IDLE] = (
                "the compositor has no idle counter, or an app has stopped it"
            )
        if not self._windows.source:
            reasons[Capability.POSITIONS] = "this compositor tells only of XWayland's windows"
        elif lost := self._windows.lost():
            reasons[Capability.POSITIONS] = (
                f"{quoted(lost[0].title)} fits none or several of the windows that "
                f"{self._windows.source.name} lists"
            )
        if not self._activator:
            reasons[Capability.ACTIVATION] = "this compositor allows it only for XWayland's windows"
        return reasons

    async def request_permission(self, capability: Capability) -> None:
        if capability is not Capability.CAPTURE:
            await self._session.request_permission(devices=True)
        elif self._windows.source and not self._why_no_pixels and await self._capture.can_stream():
            await self._session.request_permission(devices=False)

    async def findings(self) -> list[Finding]:
        if self._why_no_pixels:
            pixels = Finding("pixels", None, f"there are none: {self._why_no_pixels}. Input works")
        elif await self._capture.can_stream():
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
        if source := self._windows.source:
            await self._windows.refresh()
            told = source.is_answering
            said = "tells" if told else "does not answer, so nothing tells"
            findings.append(Finding("positions", told, f"{source.name} {said} where windows are"))
        return findings

    @property
    def is_connected(self) -> bool:
        return not self._wire.failure
