"""The keyboard focus, the stacking order and the devices of an X desktop."""

import itertools
import struct
from collections.abc import Callable
from contextlib import AbstractContextManager

from xcffib import xproto

from deskhand.drivers.base import Arrangement, Quirks, Window
from deskhand.drivers.linux.x11.cleanup import BUTTON_PRESS
from deskhand.drivers.linux.x11.devices import AddressedHands, RealHands, Rig
from deskhand.drivers.linux.x11.keymap import Keymap, keysym
from deskhand.errors import Refused
from deskhand.keys import Chord
from deskhand.tree.geometry import Point

_FOCUS_IN, _FOCUS_OUT, _NONLINEAR = 9, 10, 3
# A request in a pager's name counts as the person's wish, and is not second-guessed.
_AS_PAGER = 2
_WINDOW_MANAGER_SECONDS = 5.0
_WATCHDOG_SECONDS = 20.0


class X11Input:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._lent: dict[int, int] = {}

    def check_key(self, chord: Chord) -> None:
        keysym(chord.key)

    async def self_test(self, *, send: bool) -> str:
        rig = self._rig
        if not (spare := len(Keymap(rig.display, rig.watchdog).spare)):
            raise Refused("The keymap has no spare keycode to type with. Reset it with setxkbmap.")
        if not send:
            return (
                f"XTEST is there, with {spare} spare keycodes; idle for {self.idle_seconds():.0f} s"
            )
        rig.watchdog.owe(buttons=(1,))
        rig.person.fake(BUTTON_PRESS, 1)
        if not rig.person.is_anything_held():
            raise Refused("The X server ignores XTEST input. Enable that extension for this user.")
        rig.watchdog.close()
        if not await rig.display.until(
            lambda: not rig.person.is_anything_held(), _WATCHDOG_SECONDS
        ):
            raise Refused("The watchdog process did not release a button. Reinstall Deskhand.")
        return "a real press arrives, and the watchdog releases it"

    def addressed(
        self, window: Window, quirks: Quirks, guard: Callable[[], None]
    ) -> AddressedHands:
        return AddressedHands(self._rig, window, quirks, guard)

    def real(self, window: Window, quirks: Quirks, guard: Callable[[], None]) -> RealHands:
        return RealHands(self._rig, window, quirks, guard)

    async def lend_focus(self, window: Window) -> None:
        if self._lent.get(window.pid) != window.handle:
            self._recall_focus(window.pid)
        self._tell(window.handle, _FOCUS_IN)
        self._lent[window.pid] = window.handle
        await self._rig.display.drained(window.handle, _WINDOW_MANAGER_SECONDS)

    def recall_all_focus(self) -> None:
        for pid in list(self._lent):
            self._recall_focus(pid)

    async def activate(self, window: Window) -> None:
        if self._lent.get(window.pid) != window.handle:
            self._recall_focus(window.pid)
        if not await self._activate(window.handle, raised=True):
            raise Refused(f'The window manager would not bring "{window.title}" to the front.')
        await self._rig.display.drained(window.handle, _WINDOW_MANAGER_SECONDS)

    def arrangement(self) -> Arrangement:
        display, windows = self._rig.display, self._rig.windows
        pointer = display.core.QueryPointer(display.root).reply()
        place = Point(pointer.root_x, pointer.root_y)
        return Arrangement(windows.focused(), windows.stacking(), place)

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        display, windows = self._rig.display, self._rig.windows
        if pointer and arrangement.pointer:
            display.core.WarpPointer(0, display.root, 0, 0, 0, 0, *arrangement.pointer)
        if arrangement.active and arrangement.active in windows.stacking():
            await self._activate(arrangement.active, raised=False)

        def orders() -> tuple[list[int], list[int]]:
            now = windows.stacking()
            wanted = [handle for handle in arrangement.stacking if handle in now]
            return wanted, [handle for handle in now if handle in wanted]

        wanted, actual = orders()
        if wanted != actual:
            for lower, upper in itertools.pairwise(wanted):
                self._stack_above(upper, lower)
            await display.until(
                lambda: len(set(map(tuple, orders()))) == 1, _WINDOW_MANAGER_SECONDS
            )
        display.sync()

    def watching(self) -> AbstractContextManager[None]:
        return self._rig.person.watching()

    def idle_seconds(self) -> float:
        return self._rig.person.idle_seconds()

    def seconds_since_click(self) -> float:
        return self._rig.person.seconds_since_click()

    async def _activate(self, handle: int, *, raised: bool) -> bool:
        display, windows = self._rig.display, self._rig.windows
        if windows.focused() == handle and not (raised and windows.covering(handle)):
            return True
        if windows.is_managed:
            display.ask_window_manager(
                handle, "_NET_ACTIVE_WINDOW", _AS_PAGER, display.server_time()
            )
        else:
            stack = xproto.ConfigWindow.StackMode
            display.core.ConfigureWindow(handle, stack, [xproto.StackMode.Above])
            display.core.SetInputFocus(xproto.InputFocus.Parent, handle, 0)
        if not await display.until(lambda: windows.focused() == handle, _WINDOW_MANAGER_SECONDS):
            return False
        if windows.is_managed:
            await self._window_manager_caught_up()
        return True

    async def _window_manager_caught_up(self) -> None:
        """It handles requests in order, so its answer to a harmless one shows the rest are done."""
        display = self._rig.display
        probe, extents = display.own_window, "_NET_FRAME_EXTENTS"
        request = "_NET_REQUEST_FRAME_EXTENTS"
        if display.atom(request) in display.numbers(display.root, "_NET_SUPPORTED"):
            display.core.DeleteProperty(probe, display.atom(extents))
            display.ask_window_manager(probe, request)
            await display.until(
                lambda: bool(display.numbers(probe, extents)), _WINDOW_MANAGER_SECONDS
            )

    def _stack_above(self, upper: int, lower: int) -> None:
        display, above = self._rig.display, xproto.StackMode.Above
        if self._rig.windows.is_managed:
            display.ask_window_manager(upper, "_NET_RESTACK_WINDOW", _AS_PAGER, lower, above)
        else:
            mask = xproto.ConfigWindow.Sibling | xproto.ConfigWindow.StackMode
            display.core.ConfigureWindow(upper, mask, [lower, above])

    def _recall_focus(self, pid: int) -> None:
        handle = self._lent.pop(pid, None)
        windows = self._rig.windows
        if handle and handle != windows.focused() and windows.pid(handle) == pid:
            self._tell(handle, _FOCUS_OUT)

    def _tell(self, handle: int, kind: int) -> None:
        event = struct.pack("=BBHIB23x", kind, _NONLINEAR, 0, handle, 0)
        self._rig.display.core.SendEvent(False, handle, 0, event)
        self._rig.display.sync()
