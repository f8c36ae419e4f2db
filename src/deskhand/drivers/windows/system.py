"""Windows, as the xa11y driver needs it."""

import asyncio
import contextlib
import math
import os
import time
from collections.abc import Callable, Mapping, Sequence

import psutil

from deskhand.drivers.base import App, AppUse, Devices, Quirks, Window
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.overlay.client import Overlay
from deskhand.drivers.windows import controls, displays, focus, handles, send_input
from deskhand.drivers.windows.arranging import WindowsManager
from deskhand.drivers.windows.devices import RealDevices
from deskhand.drivers.windows.messages import MessageDevices
from deskhand.drivers.windows.passwords import Passwords, has_automation
from deskhand.drivers.windows.screen import WindowsScreen, wait_until_clear
from deskhand.errors import NoDesktop, Refused
from deskhand.tree.geometry import Point
from deskhand.win32 import security

_HIGH_INTEGRITY = 0x3000
_INSTANT_SECONDS = 0.1


class WindowsSystem:
    name = "Windows"
    activate = staticmethod(focus.activate)
    window_manager = WindowsManager()
    no_tree_advice = (
        "If it is built on Electron or CEF, UI Automation may call its window a pane, which is not "
        "found: please report the app's name and version."
    )
    is_connected = True

    def __init__(self, env: Mapping[str, str]) -> None:
        if not security.logon()[0]:
            raise NoDesktop(
                "This is Windows' session for services and SSH, which has no desktop. Run Deskhand "
                "in the session of a person who is signed in."
            )
        self.unsupported: Mapping[Capability, str] = {}
        self.cursor = Overlay(f"{__package__}.overlay", {**os.environ, **env}, wait_until_clear)
        self.screen = WindowsScreen(self.cursor)
        self.is_secret = Passwords().holds
        self._integrity = security.integrity(os.getpid())
        self._work = (0, 0.0, -math.inf)

    async def findings(self) -> Sequence[Finding]:
        sizes = (
            f"{m.bounds.width}x{m.bounds.height} at {m.scale:.0%}" for m in displays.monitors()
        )
        works = await asyncio.to_thread(has_automation)
        rights = (
            "Deskhand runs as administrator, and so do the apps that it starts"
            if self._integrity >= _HIGH_INTEGRITY
            else "apps that run as administrator are out of reach"
        )
        return [
            Finding("displays", True, ", ".join(sizes)),
            Finding("UI Automation", works, "it starts" if works else "it is missing, so no trees"),
            Finding("rights", None, rights),
        ]

    def apps(self) -> Sequence[App]:
        """None: Windows has no list of apps, other than their windows."""
        return ()

    async def recent_apps(self) -> Sequence[AppUse]:
        return ()

    def is_working(self, pid: int) -> bool:
        """Whether its time on the processor has grown since it was asked a moment ago."""
        try:
            used = sum(psutil.Process(pid).cpu_times()[:2])
        except psutil.Error:
            return False
        (asked_of, before, then), self._work = self._work, (pid, used, time.monotonic())
        return asked_of == pid and used > before and time.monotonic() - then < _INSTANT_SECONDS

    async def admit(self, pid: int) -> Quirks:
        # Windows drops input to a more privileged process without a word.
        try:
            is_above = security.integrity(pid) > self._integrity
        except OSError as error:
            is_above = isinstance(error, PermissionError)
        if is_above:
            raise Refused(
                f"The app (pid {pid}) runs as administrator or as another user, so Windows keeps "
                "its tree and its input from Deskhand. Ask the person to start it normally."
            )
        return controls.quirks(pid)

    def addressed_devices(self, window: Window) -> Devices:
        return MessageDevices(window)

    def real_devices(self, window: Window, sent: Callable[[], None]) -> Devices:
        return RealDevices(window, sent)

    async def active(self) -> int | None:
        handle: int | None = handles.foreground()
        return handle

    async def pointer(self) -> Point:
        return send_input.pointer()

    async def put_pointer(self, point: Point) -> None:
        with contextlib.suppress(Refused):
            send_input.move(point)

    async def idle_seconds(self) -> float:
        return send_input.idle_seconds()

    async def close(self) -> None:
        await asyncio.to_thread(self.cursor.close)
