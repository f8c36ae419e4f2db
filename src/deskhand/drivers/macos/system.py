"""macOS, as the xa11y driver needs it."""

import asyncio
from collections.abc import Callable, Mapping, Sequence

import Quartz

from deskhand.drivers.base import App, AppUse, Devices, Quirks, Window
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.macos import apps, capture, devices, elements, native, permissions
from deskhand.drivers.macos.arranging import MacWindowManager
from deskhand.drivers.macos.screen import MacScreen
from deskhand.drivers.macos.strokes import FLAGS
from deskhand.drivers.overlay.client import Overlay
from deskhand.errors import NoDesktop, Refused
from deskhand.keys import Modifier
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until

# A window comes out of the Dock, or a Space slides in, at the pace of an animation.
_ACTIVATION_SECONDS = 3.0
_CHROMIUM_LAG_SECONDS = 0.6
_SECURE = "AXSecureTextField"


class MacSystem:
    window_manager = MacWindowManager()
    name = "macOS"
    no_tree_advice = (
        "If it is an Open or Save panel, another process may be drawing it: please report that, "
        "with the file that `deskhand doctor --self-test` writes."
    )
    is_connected = True

    def __init__(self, env: Mapping[str, str]) -> None:
        if Quartz.CGSessionCopyCurrentDictionary() is None:
            raise NoDesktop(
                "This process is in no graphical session, as happens over SSH. Log in at the Mac, "
                "and run Deskhand or its host from there."
            )
        # This connects to the window server. ScreenCaptureKit aborts a process that has not.
        Quartz.CGMainDisplayID()
        elements.limit_waiting()
        self._env = env
        self.screen = MacScreen()
        self.cursor = Overlay("deskhand.drivers.macos.overlay", env)
        self.unsupported: Mapping[Capability, str] = {}
        if reason := capture.why_not():
            self.unsupported = dict.fromkeys(
                (Capability.CAPTURE, Capability.COVERED_CAPTURE), reason
            )

    async def findings(self) -> Sequence[Finding]:
        return await asyncio.to_thread(list, permissions.findings(self._env))

    def apps(self) -> Sequence[App]:
        return apps.in_the_dock(self.screen.owners())

    async def recent_apps(self) -> Sequence[AppUse]:
        return await apps.recently_used()

    def is_working(self, pid: int) -> bool:
        return native.has_running_thread(pid)

    async def admit(self, pid: int) -> Quirks:
        _check_permission()
        if switch := apps.tree_switch(pid):
            await asyncio.to_thread(elements.turn_on, pid, switch)
        return Quirks(
            # Chromium may drop the keys that are posted to its process.
            window_keys=not switch,
            # A bound field, and any in a web page, gives back a value that the app never took.
            echoes_writes=True,
            # Menus act on the key window, and an app in the background has none.
            shortcuts_need_front=True,
            # A window that is not key swallows the first click, and Chromium every posted one.
            clicks_on_request=True,
            command=Modifier.SUPER,
            lag_seconds=_CHROMIUM_LAG_SECONDS if switch else 0,
            is_browser=bool(switch),
        )

    def is_secret(self, pid: int, raw: Mapping[str, object], bounds: Rect | None) -> bool:
        return _SECURE in (raw.get("ax_role"), raw.get("ax_subrole"))

    def addressed_devices(self, window: Window) -> Devices:
        _check_permission()
        return devices.PostedDevices(window)

    def real_devices(self, window: Window, sent: Callable[[], None]) -> Devices:
        _check_permission()
        return devices.RealDevices(self.screen, window, sent)

    async def active(self) -> int | None:
        return await self.screen.active()

    async def activate(self, window: Window) -> None:
        _check_permission()
        if not await asyncio.to_thread(elements.bring_forward, window.pid, window.handle):
            apps.activate(window.pid)

        async def has_come() -> bool:
            return await self.active() == window.handle

        if not await poll_until(has_come, _ACTIVATION_SECONDS):
            raise Refused(
                f"macOS did not bring {quoted(window.title or window.program)} to the front. "
                "Ask the person to, or use a named action."
            )

    async def pointer(self) -> Point:
        return devices.pointer()

    async def put_pointer(self, point: Point) -> None:
        devices.put_pointer(point)

    async def idle_seconds(self) -> float:
        state = Quartz.kCGEventSourceStateHIDSystemState
        # Any other key repeats while it is held, and so keeps the time at 0 by itself.
        has_modifier = Quartz.CGEventSourceFlagsState(state) & sum(FLAGS.values())
        if has_modifier or any(Quartz.CGEventSourceButtonState(state, n) for n in range(3)):
            return 0.0
        any_event = Quartz.kCGAnyInputEventType
        return float(Quartz.CGEventSourceSecondsSinceLastEventType(state, any_event))

    async def close(self) -> None:
        await asyncio.to_thread(self.cursor.close)


def _check_permission() -> None:
    """Raise without the Accessibility permission: macOS would drop every event in silence."""
    if not permissions.may_control():
        advice = permissions.advice(permissions.ACCESSIBILITY, permissions.holder())
        raise Refused(f"Only the person can mend this: {advice}")
