"""The keyboard focus, the stacking order and the devices of a sway desktop."""

import asyncio
import contextlib
import math
import re
import time
from collections.abc import Awaitable, Callable, Iterator
from functools import cached_property

from deskhand.drivers.base import Arrangement, Hands, Quirks, Window
from deskhand.drivers.linux import cpu
from deskhand.drivers.linux.watchdog import Watchdog
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.wire import Wire
from deskhand.drivers.linux.wayland.xwayland import XWayland
from deskhand.drivers.linux.wlroots.devices import VirtualHands
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.screen import SwayScreen
from deskhand.drivers.linux.wlroots.user_activity import Person
from deskhand.drivers.linux.wlroots.virtual_devices import Keyboard, Pointer
from deskhand.drivers.linux.x11.keymap import keysym
from deskhand.errors import AppGone, Refused
from deskhand.keys import Chord
from deskhand.tree.geometry import Point
from deskhand.tree.text import quoted

NO_WINDOW_INPUT = "Wayland gives input only to the window with the focus or under the pointer"
_DRAIN_SECONDS = 3.0
_BUSY_SECONDS = 0.25
_POLL_SECONDS = 0.002
# sway's commands have no sure way to quote these.
_UNQUOTABLE = re.compile(r"""["'\\$;,\n]""")


class WaylandInput:
    """What any wlroots compositor offers. A device is plugged in when it is first needed."""

    def __init__(
        self,
        wire: Wire,
        outputs: Outputs,
        watchdog: Watchdog,
        catch_up: Callable[[int], Awaitable[None]],
    ) -> None:
        self.watchdog = watchdog
        self._wire = wire
        self._outputs = outputs
        self._catch_up = catch_up
        self._seat = wire.bind("wl_seat")
        self.person = Person(wire, self._seat)

    @cached_property
    def pointer(self) -> Pointer:
        return Pointer(self._wire, self._seat, self._outputs)

    @cached_property
    def keyboard(self) -> Keyboard:
        self.watchdog.owe(keyboard=True)
        return Keyboard(self._wire, self._seat)

    def check_key(self, chord: Chord) -> None:
        keysym(chord.key)

    async def self_test(self, *, send: bool) -> str:
        if not send:
            return "the compositor offers a virtual pointer and keyboard"
        self.keyboard.take_back()
        self.pointer.move(self._outputs.all()[0].bounds.centre)
        self._wire.sync()
        return "the compositor accepts a virtual pointer and keyboard"

    def addressed(self, window: Window, quirks: Quirks, guard: Callable[[], None]) -> Hands:
        raise Refused(f"{NO_WINDOW_INPUT}.")

    async def lend_focus(self, window: Window) -> None:
        raise Refused(f"{NO_WINDOW_INPUT}.")

    def idle_seconds(self) -> float:
        return self.person.idle_seconds()

    async def drained(self, window: Window) -> None:
        """Wayland has no ping between clients. The app answers AT-SPI, then comes to rest."""
        self._wire.sync()
        with contextlib.suppress(AppGone):
            await self._catch_up(window.pid)
        deadline = time.monotonic() + _BUSY_SECONDS
        while cpu.is_working(window.pid) and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_SECONDS)


class SwayInput(WaylandInput):
    def __init__(
        self,
        wire: Wire,
        outputs: Outputs,
        watchdog: Watchdog,
        catch_up: Callable[[int], Awaitable[None]],
        sway: Sway,
        screen: SwayScreen,
        xwayland: XWayland,
    ) -> None:
        super().__init__(wire, outputs, watchdog, catch_up)
        self._sway = sway
        self._screen = screen
        self._xwayland = xwayland
        self._as_left = sway.layout()
        self._empty: dict[int, str] = {}
        """The workspaces that have had the focus themselves. sway deletes one that is left."""

    def real(self, window: Window, quirks: Quirks, guard: Callable[[], None]) -> VirtualHands:
        return VirtualHands(self, window, guard)

    async def activate(self, window: Window) -> None:
        # A new keyboard makes the focused window lose the focus for a moment, which would close
        # a menu that a click had opened by then.
        self.keyboard.take_back()
        self._focus(window.handle)
        if self._as_left.focus != window.handle:
            raise Refused(
                f"sway would not bring {quoted(window.title)} to the front. The screen may be "
                "locked, or a launcher open."
            )
        await self.drained(window)

    def arrangement(self) -> Arrangement:
        layout = self._sway.layout()
        if layout.focus and layout.focus in layout.workspaces:
            self._empty[layout.focus] = layout.workspaces[layout.focus]
        return Arrangement(layout.focus, tuple(v.id for v in reversed(layout.visible)), None)

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        """sway raises a window, or shows its tab or workspace, only by giving it the focus."""
        layout = self._sway.layout()
        wanted = [handle for handle in arrangement.stacking if layout.view(handle)]
        actual = [view.id for view in reversed(layout.visible) if view.id in wanted]
        while wanted and wanted[0] in actual:
            actual = actual[actual.index(wanted.pop(0)) + 1 :]
        for handle in wanted:
            self._focus(handle)
        if name := self._empty.get(arrangement.active or 0):
            if not _UNQUOTABLE.search(name):
                self._sway.run(f'workspace --no-auto-back-and-forth "{name}"')
        elif arrangement.active:
            self._focus(arrangement.active)

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        self._as_left = self._sway.layout()
        with self.person.watching():
            yield

    def seconds_since_click(self) -> float:
        """A click cannot be told from other input, but one that chose a window moved the focus."""
        then, now = self._as_left, self._sway.layout()
        fell_back = then.focused and not now.view(then.focus)
        is_new = now.focused and not then.view(now.focus)
        return math.inf if now.focus == then.focus or fell_back or is_new else self.idle_seconds()

    async def has_keyboard(self, window: Window) -> bool:
        focused = self._sway.layout().focused
        return bool(focused and focused.pid == window.pid)

    def is_under(self, window: Window, point: Point) -> bool:
        layout = self._sway.layout()
        if not (layout.focus and any(o.bounds.holds(point) for o in self._outputs.all())):
            return False
        popups = (popup for popup in self._screen.popups_in(layout) if popup.bounds.holds(point))
        top = next(popups, None) or layout.at(point)
        return bool(top and top.pid == window.pid)

    async def drained(self, window: Window) -> None:
        self._wire.sync()
        views = self._sway.layout().views
        handle = next((view.x_window for view in views if view.pid == window.pid), None)
        if not (handle and await self._xwayland.drained(handle, _DRAIN_SECONDS)):
            await super().drained(window)

    def _focus(self, handle: int) -> None:
        self._sway.run(f"[con_id={handle}] focus")
        self._as_left = self._sway.layout()
