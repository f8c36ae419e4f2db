"""A wlroots compositor other than sway: it takes keys, but keeps its windows' places secret.

The windows are those that the apps tell of, as on a desktop with the portals.
"""

from collections.abc import Mapping

from deskhand.drivers.base import Arrangement, Monitor, Picture, Window
from deskhand.drivers.capabilities import Capability
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.wayland.accessibility import WaylandAccessibility
from deskhand.drivers.linux.wayland.idle_timers import IdleTimers
from deskhand.drivers.linux.wayland.input_target import InputTarget
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wlroots.driver import WlrootsDriver
from deskhand.drivers.linux.wlroots.input import WlrootsInput
from deskhand.drivers.linux.wlroots.seat import Seat
from deskhand.errors import Refused
from deskhand.tree.geometry import Point, Rect
from deskhand.tree.text import quoted

_NO_PLACES = "of the wlroots compositors, only sway tells where its windows are"
_UNSUPPORTED = dict.fromkeys(
    (Capability.POSITIONS, Capability.POINTER, Capability.CAPTURE, Capability.ACTIVATION),
    _NO_PLACES,
) | {Capability.WINDOW_CONTROL: "only sway has a way to ask for that"}


class _GenericScreen:
    def __init__(self, windows: WindowList, outputs: Outputs, activity: IdleTimers) -> None:
        self._windows = windows
        self._outputs = outputs
        self._activity = activity

    async def windows(self, pid: int | None = None) -> list[Window]:
        # Whatever the caller goes on to do begins here, so `unsupported` is fresh for it.
        self._activity.probe()
        return await self._windows.windows(pid)

    async def everything(self) -> list[Window]:
        return await self._windows.windows()

    async def monitors(self) -> list[Monitor]:
        return await self._outputs.monitors()

    async def capture_area(self, area: Rect) -> Picture:
        raise Refused(f"A guarded app could not be blanked in a screenshot: {_NO_PLACES}.")

    async def capture(self, window: Window) -> None:
        """No picture, since nothing says which pixels are the window's own."""


class _GenericSeat(Seat):
    def __init__(
        self, wire: Wire, outputs: Outputs, watchdog: Watchdog, windows: WindowList
    ) -> None:
        super().__init__(wire, outputs, watchdog, windows.bus)
        self._windows = windows

    async def has_keyboard(self, window: Window) -> bool:
        return await InputTarget(self._windows, window).has_keyboard()

    async def is_under(self, window: Window, point: Point) -> bool:
        return False


class _GenericInput(WlrootsInput):
    def __init__(self, seat: Seat, windows: WindowList) -> None:
        super().__init__(seat)
        self._windows = windows

    async def activate(self, window: Window) -> None:
        """Confirm that the window has the focus, which is all that can be done."""
        await self._seat.keyboard()
        await self._seat.flush(window)
        if not await self._seat.has_keyboard(window):
            raise Refused(f"{quoted(window.title)} lacks the focus. Ask the person to click it.")

    async def arrangement(self) -> Arrangement:
        return Arrangement(await self._windows.active(), (), None)

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        """Do nothing, since nothing was taken."""


class GenericWlrootsDriver(WlrootsDriver):
    def __init__(self, env: Mapping[str, str], wire: Wire) -> None:
        super().__init__(env, wire, IdleTimers(wire))
        self.name = f"Wayland {env.get('WAYLAND_DISPLAY', '')}"
        outputs, windows = Outputs(wire), WindowList(env, self._watchdog, wire.pid)
        self.screen = _GenericScreen(windows, outputs, self.activity)
        self.accessibility = WaylandAccessibility(windows)
        self.input = _GenericInput(_GenericSeat(wire, outputs, self._watchdog, windows), windows)
        self._parts.callback(windows.close)

    @property
    def unsupported(self) -> Mapping[Capability, str]:
        return {**super().unsupported, **_UNSUPPORTED}
