"""The keyboard focus, the stacking order and the devices of an X desktop."""

import itertools

from xcffib import xproto

from deskhand.drivers.base import Arrangement, Devices, Quirks, Window
from deskhand.drivers.linux.keysyms import keysym
from deskhand.drivers.linux.x11.cleanup import BUTTON_PRESS
from deskhand.drivers.linux.x11.context import X11Context
from deskhand.drivers.linux.x11.devices import AddressedDevices, RealDevices
from deskhand.drivers.linux.x11.keymap import Keymap
from deskhand.drivers.linux.x11.windows import AS_PAGER, WINDOW_MANAGER_SECONDS
from deskhand.errors import Refused
from deskhand.keys import Chord
from deskhand.tree.geometry import Point

_WATCHDOG_SECONDS = 20.0


class X11Input:
    def __init__(self, context: X11Context) -> None:
        self._context = context
        self._x, self._windows = context.x, context.windows
        self._lent: dict[int, int] = {}
        """By pid, the window that has been told that it has the focus."""

    def check_key(self, chord: Chord) -> None:
        keysym(chord.key)

    async def self_test(self, *, send: bool) -> str:
        watchdog, activity = self._context.watchdog, self._context.activity

        async def is_released() -> bool:
            return not await activity.is_anything_held()

        if not (spare := len((await Keymap.read(self._x, watchdog)).spare)):
            raise Refused("The keymap has no spare keycode to type with. Reset it with setxkbmap.")
        if not send:
            idle = await activity.idle_seconds()
            return f"XTEST is there, with {spare} spare keycodes; idle for {idle:.0f} s"
        await watchdog.register(buttons=(1,))
        await activity.fake((BUTTON_PRESS, 1))
        if await is_released():
            raise Refused("The X server ignores XTEST input. Enable that extension for this user.")
        await watchdog.close()
        if not await self._x.until(is_released, _WATCHDOG_SECONDS):
            raise Refused("The watchdog process did not release a button. Reinstall Deskhand.")
        return "a real press arrives, and the watchdog releases it"

    async def devices(self, window: Window, quirks: Quirks, *, addressed: bool) -> Devices:
        if addressed:
            return AddressedDevices(self._context, window, quirks, await self._x.server_time())
        return RealDevices(self._context, window, quirks)

    async def lend_focus(self, window: Window) -> None:
        if self._lent.get(window.pid) != window.handle:
            await self._recall_focus(window.pid)
        self._x.tell_focus(window.handle, has_it=True)
        self._lent[window.pid] = window.handle
        await self._x.ping(window.handle, WINDOW_MANAGER_SECONDS)

    async def recall_all_focus(self) -> None:
        """Tell each window that was lent the focus that it has lost it."""
        for pid in list(self._lent):
            await self._recall_focus(pid)

    async def activate(self, window: Window) -> None:
        if self._lent.get(window.pid) != window.handle:
            await self._recall_focus(window.pid)
        if not await self._activate(window.handle, raised=True):
            raise Refused(f'The window manager would not bring "{window.title}" to the front.')
        await self._x.ping(window.handle, WINDOW_MANAGER_SECONDS)

    async def arrangement(self) -> Arrangement:
        windows = self._windows
        return Arrangement(
            await windows.focused(), await windows.stacking(), await windows.pointer()
        )

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        if pointer and arrangement.pointer:
            await self.put_pointer(arrangement.pointer)
        if arrangement.active and arrangement.active in await self._windows.stacking():
            await self._activate(arrangement.active, raised=False)

        async def wanted_order() -> list[int]:
            """The windows that are left in their old order, or none if they are in it."""
            now = await self._windows.stacking()
            wanted = [handle for handle in arrangement.stacking if handle in now]
            return [] if wanted == [handle for handle in now if handle in wanted] else wanted

        async def is_in_order() -> bool:
            return not await wanted_order()

        if wanted := await wanted_order():
            for lower, upper in itertools.pairwise(wanted):
                await self._stack_above(upper, lower)
            await self._x.until(is_in_order, WINDOW_MANAGER_SECONDS)

    async def put_pointer(self, point: Point) -> None:
        self._x.core.WarpPointer(0, self._x.root, 0, 0, 0, 0, *point)
        await self._x.sync()

    async def _activate(self, handle: int, *, raised: bool) -> bool:
        x, windows = self._x, self._windows
        if await windows.focused() == handle and not (raised and await windows.covering(handle)):
            return True
        if not await windows.is_managed():
            x.core.ConfigureWindow(handle, xproto.ConfigWindow.StackMode, [xproto.StackMode.Above])
            x.core.SetInputFocus(xproto.InputFocus.Parent, handle, 0)
            return await windows.comes_to_focus(handle)
        if not await windows.ask_to_activate(handle):
            return False
        await self._wait_for_window_manager()
        return True

    async def _wait_for_window_manager(self) -> None:
        """Return once it has answered a harmless request, and so has done all before that."""
        x, extents, request = self._x, "_NET_FRAME_EXTENTS", "_NET_REQUEST_FRAME_EXTENTS"

        async def has_answered() -> bool:
            return bool(await x.numbers(x.own_window, extents))

        if x.atoms[request] in await x.numbers(x.root, "_NET_SUPPORTED"):
            x.core.DeleteProperty(x.own_window, x.atoms[extents])
            await x.ask_window_manager(x.own_window, request)
            await x.until(has_answered, WINDOW_MANAGER_SECONDS)

    async def _stack_above(self, upper: int, lower: int) -> None:
        x, above = self._x, xproto.StackMode.Above
        if await self._windows.is_managed():
            await x.ask_window_manager(upper, "_NET_RESTACK_WINDOW", AS_PAGER, lower, above)
        else:
            mask = xproto.ConfigWindow.Sibling | xproto.ConfigWindow.StackMode
            x.core.ConfigureWindow(upper, mask, [lower, above])

    async def _recall_focus(self, pid: int) -> None:
        handle, windows = self._lent.pop(pid, None), self._windows
        if handle and handle != await windows.focused() and await windows.pid(handle) == pid:
            self._x.tell_focus(handle, has_it=False)
            await self._x.sync()
