"""macOS, as the portable driver needs it."""

import asyncio
import time
from collections.abc import Callable, Mapping, Sequence

import Quartz

from deskhand.drivers.base import App, AppUse, Hands, Quirks, Window
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.macos import apps, capture, devices, elements, native, permissions
from deskhand.drivers.macos.native import pooled
from deskhand.drivers.macos.screen import MacScreen
from deskhand.drivers.macos.strokes import FLAGS
from deskhand.drivers.overlay.client import Overlay
from deskhand.errors import NoDesktop, Refused
from deskhand.keys import Modifier
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.text import quoted

# A window comes out of the Dock, or a Space slides in, at the pace of an animation.
_ACTIVATION_SECONDS = 3.0
_POLL_SECONDS = 0.02
_CHROMIUM_LAG_SECONDS = 0.6
_SECURE = "AXSecureTextField"


class MacSystem:
    name = "macOS"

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

    def findings(self) -> Sequence[Finding]:
        return list(permissions.findings(self._env))

    def apps(self) -> Sequence[App]:
        return apps.in_the_dock(self.screen.owners())

    async def recent_apps(self) -> Sequence[AppUse]:
        return await apps.recently_used()

    def is_working(self, pid: int) -> bool:
        return native.has_running_thread(pid)

    async def drained(self, window: Window) -> None:
        await devices.drained(window.pid)

    def admit(self, pid: int) -> Quirks:
        _check_permission()
        if switch := apps.tree_switch(pid):
            elements.turn_on(pid, switch)
        return Quirks(
            window_keys=True,
            # Menus act on the key window, and an app in the background has none.
            shortcuts_need_front=True,
            # A window that is not key swallows the first click, and Chromium every posted one.
            clicks_on_request=True,
            command=Modifier.SUPER,
            lag_seconds=_CHROMIUM_LAG_SECONDS if switch else 0,
        )

    def is_secret(self, pid: int, raw: Mapping[str, object], bounds: Rect | None) -> bool:
        return _SECURE in (raw.get("ax_role"), raw.get("ax_subrole"))

    def addressed(self, window: Window, guard: Callable[[], None]) -> Hands:
        _check_permission()
        return devices.PostedHands(window, guard)

    def real(self, window: Window, guard: Callable[[], None], sent: Callable[[], None]) -> Hands:
        _check_permission()
        return devices.RealHands(self.screen, window, guard, sent)

    def active(self) -> int | None:
        return self.screen.active()

    async def activate(self, window: Window) -> None:
        _check_permission()
        if not await asyncio.to_thread(elements.bring_forward, window.pid, window.handle):
            apps.activate(window.pid)
        deadline = time.monotonic() + _ACTIVATION_SECONDS
        while self.active() != window.handle:
            if time.monotonic() > deadline:
                raise Refused(
                    f"macOS did not bring {quoted(window.title or window.program)} to the front. "
                    "Ask the person to, or use a named action."
                )
            await asyncio.sleep(_POLL_SECONDS)

    @pooled
    def pointer(self) -> Point:
        x, y = Quartz.CGEventGetLocation(Quartz.CGEventCreate(None))
        return Point(round(x), round(y))

    def put_pointer(self, point: Point) -> None:
        devices.put_pointer(point)

    def idle_seconds(self) -> float:
        state = Quartz.kCGEventSourceStateHIDSystemState
        # Any other key repeats while it is held, and so keeps the time at 0 by itself.
        has_modifier = Quartz.CGEventSourceFlagsState(state) & sum(FLAGS.values())
        if has_modifier or any(Quartz.CGEventSourceButtonState(state, n) for n in range(3)):
            return 0.0
        any_event = Quartz.kCGAnyInputEventType
        return float(Quartz.CGEventSourceSecondsSinceLastEventType(state, any_event))

    def close(self) -> None:
        self.cursor.close()


def _check_permission() -> None:
    """Without it, macOS drops every event and says nothing."""
    if not permissions.may_control():
        advice = permissions.advice(permissions.ACCESSIBILITY, permissions.holder())
        raise Refused(f"Only the person can mend this: {advice}")
