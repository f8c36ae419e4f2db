"""A wlroots compositor other than sway: it takes keys, but keeps its windows' places secret.

The windows are those that the apps tell of, as on a desktop with the portals.
"""

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager

import xcffib

from deskhand.drivers.base import Arrangement, Monitor, Picture, Quirks, Window
from deskhand.drivers.capabilities import Capability
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.portal.xwayland import XWayland
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.wayland.accessibility import WaylandAccessibility
from deskhand.drivers.linux.wayland.app_registry import AppRegistry
from deskhand.drivers.linux.wayland.input_target import Target
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.drivers.linux.wayland.wire import Wire, peer
from deskhand.drivers.linux.wlroots.devices import VirtualHands
from deskhand.drivers.linux.wlroots.driver import WlrootsDriver
from deskhand.drivers.linux.wlroots.input import WaylandInput
from deskhand.errors import NoDesktop, Refused
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.text import quoted

_NO_PLACES = "of the wlroots compositors, only sway tells where its windows are"
_UNSUPPORTED = dict.fromkeys(
    (Capability.POSITIONS, Capability.POINTER, Capability.CAPTURE, Capability.ACTIVATION),
    _NO_PLACES,
)


class UnplacedScreen:
    def __init__(self, census: WindowList, outputs: Outputs) -> None:
        self._census = census
        self._outputs = outputs

    def windows(self, pid: int | None = None) -> list[Window]:
        return self._census.windows(pid)

    def everything(self) -> list[Window]:
        return self._census.windows()

    def monitors(self) -> list[Monitor]:
        return self._outputs.monitors()

    async def capture_area(self, area: Rect) -> Picture:
        raise Refused(f"A guarded app could not be blanked in a screenshot: {_NO_PLACES}.")

    async def capture(self, window: Window) -> None:
        """Nothing says which pixels are its own."""


class UnplacedInput(WaylandInput):
    def __init__(
        self, wire: Wire, outputs: Outputs, watchdog: Watchdog, bus: AtspiBus, census: WindowList
    ) -> None:
        super().__init__(wire, outputs, watchdog, bus.catch_up)
        self._census = census

    def real(self, window: Window, quirks: Quirks, guard: Callable[[], None]) -> VirtualHands:
        return VirtualHands(self, window, guard)

    async def activate(self, window: Window) -> None:
        """It can only confirm that the window has the focus."""
        self.keyboard.take_back()
        await self.drained(window)
        if not await self.has_keyboard(window):
            raise Refused(f"{quoted(window.title)} lacks the focus. Ask the person to click it.")

    def arrangement(self) -> Arrangement:
        return Arrangement(self._census.active(), (), None)

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        """Nothing was taken."""

    def watching(self) -> AbstractContextManager[None]:
        return self.person.watching()

    def seconds_since_click(self) -> float:
        return math.inf

    async def has_keyboard(self, window: Window) -> bool:
        return await Target(self._census, window).has_keyboard()

    def is_under(self, window: Window, point: Point) -> bool:
        return False


class UnplacedDriver(WlrootsDriver):
    def __init__(self, env: Mapping[str, str], wire: Wire) -> None:
        super().__init__(env, wire)
        self.name = f"Wayland {env.get('WAYLAND_DISPLAY', '')}"
        outputs = Outputs(wire)
        self._xwayland = XWayland.open(env)
        self._roll = AppRegistry(peer(wire.socket)[0])
        census = WindowList(self._roll, self._xwayland)
        self.screen = UnplacedScreen(census, outputs)
        self._roll.bus = bus = AtspiBus(env, self.screen, self._watchdog, str, census.popups)
        self.accessibility = WaylandAccessibility(bus, census)
        self.input: UnplacedInput = UnplacedInput(wire, outputs, self._watchdog, bus, census)

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        return {**super().unsupported, **_UNSUPPORTED}

    @contextlib.contextmanager
    def connected(self) -> Iterator[None]:
        try:
            yield
        except xcffib.ConnectionException:
            self._wire.close("XWayland has stopped. Try again.")
            raise NoDesktop(self._wire.failure) from None

    def close(self) -> None:
        self._roll.close()
        self._roll.bus.close()
        if self._xwayland:
            self._xwayland.display.close()
        super().close()
