"""X11 as a system for the portable driver, so that it can be run against real apps on Linux."""

import contextlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NoReturn

from deskhand.drivers.base import App, AppUse, Hands, NoCursor, Quirks, Window
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.linux import cpu
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.x11.devices import Rig
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.input import X11Input
from deskhand.drivers.linux.x11.screen import X11Screen
from deskhand.drivers.linux.x11.user_activity import Person
from deskhand.drivers.linux.x11.windows import Windows
from deskhand.errors import Refused
from deskhand.tree.geometry import Point, Rect

_USE_THE_DEFAULT = "on Linux only the default driver does"


class _Told(Person):
    """Lets the portable driver tell its own input from a person's, as it must elsewhere."""

    sent: Callable[[], None] | None = None

    def fake(self, kind: int, detail: int, x: int = 0, y: int = 0) -> None:
        super().fake(kind, detail, x, y)
        if self.sent:
            self.sent()


class X11System:
    def __init__(self, env: Mapping[str, str]) -> None:
        self.name = f"X11 {env.get('DISPLAY', '')} through xa11y"
        self.unsupported: Mapping[Capability, str] = dict.fromkeys(
            (Capability.WINDOW_INPUT, Capability.CURSOR), _USE_THE_DEFAULT
        )
        self._display = display = Display(env)
        display.listen()
        self._windows = Windows(display)
        self._person = _Told(display)
        self._watchdog = Watchdog(env)
        self._input = X11Input(Rig(display, self._windows, self._watchdog, self._person))
        self.screen = X11Screen(display, self._windows)
        self.cursor = NoCursor()

    def findings(self) -> list[Finding]:
        return []

    def apps(self) -> list[App]:
        return []

    async def recent_apps(self) -> list[AppUse]:
        return []

    def is_working(self, pid: int) -> bool:
        return cpu.is_working(pid)

    def admit(self, pid: int) -> Quirks:
        libraries = b""
        with contextlib.suppress(OSError):
            libraries = Path(f"/proc/{pid}/maps").read_bytes()
        return Quirks(presses_block=b"/libgtk-3.so" in libraries, press_seconds=0.1)

    def is_secret(self, pid: int, raw: Mapping[str, object], bounds: Rect | None) -> bool:
        return raw.get("atspi_role") == "password text"

    def addressed(self, window: Window, guard: Callable[[], None]) -> NoReturn:
        raise Refused(f"Events cannot be sent to a window on {self.name}.")

    def real(self, window: Window, guard: Callable[[], None], sent: Callable[[], None]) -> Hands:
        self._person.sent = sent
        return self._input.real(window, Quirks(), guard)

    def active(self) -> int | None:
        return self._windows.focused()

    async def activate(self, window: Window) -> None:
        await self._input.activate(window)

    def pointer(self) -> Point:
        pointer = self._display.core.QueryPointer(self._display.root).reply()
        return Point(pointer.root_x, pointer.root_y)

    def put_pointer(self, point: Point) -> None:
        self._display.core.WarpPointer(0, self._display.root, 0, 0, 0, 0, *point)
        self._display.sync()

    def idle_seconds(self) -> float:
        saver = self._display.extension("MIT-SCREEN-SAVER").QueryInfo(self._display.root).reply()
        return 0 if self._person.is_anything_held() else int(saver.ms_since_user_input) / 1000

    def close(self) -> None:
        self._watchdog.close()
        self._display.close()
