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
    Capability.POINTER_RETURN: "the portal does not tell where the pointer is",
    Capability.CURSOR: "no program may draw over the desktop",
    Capability.ANY_TEXT: "only the fields of GTK and Chromium take them, by their number",
    Capability.WINDOW_CONTROL: "the portal has no calls for that",
    Capability.CLIPBOARD: "only the window that has the focus may use it",
}


class PortalDriver(LinuxDriver):
    def __init__(self, env: Mapping[str, str], wire: Wire, desktop: PortalDesktop) -> None:
        super().__init__(env)
        self.name = f"{desktop.name} {env.get('WAYLAND_DISPLAY', '')}"
        self.activity = desktop.monitor
        self._parts.callback(self.activity.close)
        self._wire, outputs = wire, Outputs(wire)
        self._portal = portal = Portal(env)
        self._session = session = PortalSession(portal, env)
        self._capture = PortalCapture(portal, session)
        self._windows = windows = WindowList(
            env, self._watchdog, wire.pid, desktop.window_source, desktop.withheld
        )
        remote = RemoteDesktop(session, self.activity, wire)
        self._activator = desktop.activator(windows.bus, remote) if desktop.activator else None
        self.screen = PortalScreen(windows, self._capture, outputs)
        self.input = PortalInput(session, remote, windows, self._activator)
        self.accessibility = WaylandAccessibility(windows)
        for part in (wire, portal, self._capture, windows):
            self._parts.callback(part.close)

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        reasons = dict(_ALWAYS_UNSUPPORTED)
        if not self.activity.is_watching:
            reasons[Capability.IDLE] = "this compositor has no idle counter that Deskhand can read"
        if not self._windows.source:
            reasons[Capability.POSITIONS] = "this compositor tells only of XWayland's windows"
        elif lost := self._windows.lost():
            reasons[Capability.POSITIONS] = (
                f"the shell knows a window only by its size, and that of {quoted(lost[0].title)} "
                "fits none or several"
            )
        if not self._activator:
            reasons[Capability.ACTIVATION] = "this compositor allows it only for XWayland's windows"
        return reasons

    async def request_permission(self, capability: Capability) -> None:
        if capability is not Capability.CAPTURE:
            await self._session.request_permission(devices=True)
        elif self._windows.source and await self._capture.can_stream():
            await self._session.request_permission(devices=False)

    async def findings(self) -> list[Finding]:
        if await self._capture.can_stream():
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
            said = "tells" if told else "is not on the accessibility bus, so nothing tells"
            findings.append(Finding("positions", told, f"{source.name} {said} where windows are"))
        return findings

    @property
    def is_connected(self) -> bool:
        return not self._wire.failure
