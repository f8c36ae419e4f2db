"""Chooses the driver for a Linux desktop, and puts the one for X11 together."""

import contextlib
from collections.abc import Iterator, Mapping

import xcffib

from deskhand.drivers.base import Driver
from deskhand.drivers.capabilities import Capability, Finding
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.x11.devices import Rig
from deskhand.drivers.linux.x11.display import Display
from deskhand.drivers.linux.x11.input import X11Input
from deskhand.drivers.linux.x11.overlay import Overlay
from deskhand.drivers.linux.x11.screen import X11Screen
from deskhand.drivers.linux.x11.user_activity import Person
from deskhand.drivers.linux.x11.windows import Windows
from deskhand.errors import NoDesktop


def open_driver(env: Mapping[str, str]) -> Driver:
    """For an environment that `discovery` has completed."""
    if not env.get("WAYLAND_DISPLAY"):
        return X11Driver(env)
    from deskhand.drivers.linux.wlroots.driver import open_wayland

    return open_wayland(env)


class X11Driver:
    """Make it on the event loop that will use it."""

    def __init__(self, env: Mapping[str, str]) -> None:
        self.name = f"X11 {env.get('DISPLAY', '')}"
        self.unsupported: Mapping[Capability, str] = {}
        self._display = display = Display(env)
        if display.is_xwayland():
            display.close()
            raise NoDesktop(
                f"{env.get('DISPLAY')} is XWayland, which sees only a part of its desktop. Set "
                "WAYLAND_DISPLAY and XDG_RUNTIME_DIR as they are in that desktop's terminal."
            )
        display.listen()
        self._watchdog = Watchdog(env)
        windows = Windows(display)
        self.screen = X11Screen(display, windows)
        self.input = X11Input(Rig(display, windows, self._watchdog, Person(display)))
        self.cursor = Overlay(env)
        self.accessibility = AtspiBus(env, self.screen, self._watchdog, self._advertised_bus)

    async def findings(self) -> list[Finding]:
        return []

    async def recent_apps(self) -> tuple[()]:
        return ()

    @property
    def is_connected(self) -> bool:
        return not self._display.x.has_error()

    @contextlib.contextmanager
    def connected(self) -> Iterator[None]:
        try:
            yield
        except xcffib.ConnectionException:
            raise NoDesktop("The X server has stopped. Start the desktop again.") from None

    def close(self) -> None:
        with contextlib.suppress(xcffib.ConnectionException):
            self.input.recall_all_focus()
        self.accessibility.close()
        self.cursor.close()
        self._watchdog.close()
        self._display.close()

    def _advertised_bus(self) -> str:
        return self._display.properties(self._display.root, "AT_SPI_BUS")[0].decode()
