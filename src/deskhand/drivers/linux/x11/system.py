"""X11 as a system for the xa11y driver, so that it can be run against real apps on Linux."""

import contextlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Self

from deskhand.drivers.base import App, Devices, Quirks, Window
from deskhand.drivers.capabilities import Capability
from deskhand.drivers.linux import cpu
from deskhand.drivers.linux.driver import LinuxDriver
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.context import X11Context
from deskhand.drivers.linux.x11.devices import RealDevices
from deskhand.drivers.linux.x11.input import X11Input
from deskhand.drivers.linux.x11.screen import X11Screen
from deskhand.errors import Refused
from deskhand.tree.geometry import Point, Rect

_USE_THE_DEFAULT = "on Linux only the default driver does"


class X11System(LinuxDriver):
    def __init__(self, env: Mapping[str, str], x: XConnection) -> None:
        super().__init__(env)
        self.name = f"X11 {env.get('DISPLAY', '')} through xa11y"
        self.unsupported: Mapping[Capability, str] = dict.fromkeys(
            (Capability.WINDOW_INPUT, Capability.CURSOR, Capability.WINDOW_CONTROL),
            _USE_THE_DEFAULT,
        )
        self._context = context = X11Context(x, self._watchdog)
        self._input = X11Input(context)
        self.screen = X11Screen(x, context.windows)
        self._parts.callback(x.close)

    @classmethod
    async def open(cls, env: Mapping[str, str]) -> Self:
        return cls(env, await XConnection.open(env))

    @property
    def is_connected(self) -> bool:
        return self._context.x.is_open

    def apps(self) -> list[App]:
        return []

    def is_working(self, pid: int) -> bool:
        return cpu.is_working(pid)

    async def admit(self, pid: int) -> Quirks:
        libraries = b""
        with contextlib.suppress(OSError):
            libraries = Path(f"/proc/{pid}/maps").read_bytes()
        return Quirks(presses_block=b"/libgtk-3.so" in libraries, press_seconds=0.1)

    def is_secret(self, pid: int, raw: Mapping[str, object], bounds: Rect | None) -> bool:
        return raw.get("atspi_role") == "password text"

    def addressed_devices(self, window: Window) -> Devices:
        raise Refused(f"Events cannot be sent to a window on {self.name}.")

    def real_devices(self, window: Window, sent: Callable[[], None]) -> Devices:
        self._context.activity.on_own_event = sent
        return RealDevices(self._context, window, Quirks())

    async def active(self) -> int | None:
        return await self._context.windows.focused()

    async def activate(self, window: Window) -> None:
        await self._input.activate(window)

    async def pointer(self) -> Point:
        return await self._context.windows.pointer()

    async def put_pointer(self, point: Point) -> None:
        await self._input.put_pointer(point)

    async def idle_seconds(self) -> float:
        activity = self._context.activity
        counted = await activity.read_idle_counter()
        return 0 if await activity.is_anything_held() else counted
