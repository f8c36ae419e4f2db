"""The keyboard focus, the stacking order and the devices of a wlroots compositor."""

import re

from deskhand.drivers.base import Arrangement, Devices, Quirks, Window
from deskhand.drivers.linux.keysyms import keysym
from deskhand.drivers.linux.wlroots.devices import WlrootsDevices
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.seat import Seat
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree
from deskhand.drivers.linux.wlroots.user_activity import SwayUserActivity
from deskhand.errors import Refused
from deskhand.keys import Chord
from deskhand.tree.text import quoted

NO_WINDOW_INPUT = "Wayland gives input only to the window with the focus or under the pointer"
# sway's commands have no sure way to quote these.
_UNQUOTABLE = re.compile(r"""["'\\$;,\n]""")


class WlrootsInput:
    """The part of `Input` that any wlroots compositor offers."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat

    def check_key(self, chord: Chord) -> None:
        keysym(chord.key)

    async def self_test(self, *, send: bool) -> str:
        if not send:
            return "the compositor offers a virtual pointer and keyboard"
        await self._seat.try_out()
        return "the compositor accepts a virtual pointer and keyboard"

    async def devices(self, window: Window, quirks: Quirks, *, addressed: bool) -> Devices:
        if addressed:
            raise Refused(f"{NO_WINDOW_INPUT}.")
        return WlrootsDevices(self._seat, window)

    async def lend_focus(self, window: Window) -> None:
        raise Refused(f"{NO_WINDOW_INPUT}.")


class SwayInput(WlrootsInput):
    def __init__(self, seat: Seat, sway: Sway, activity: SwayUserActivity) -> None:
        super().__init__(seat)
        self._sway = sway
        self._activity = activity
        self._empty: dict[int, str] = {}
        """The workspaces that have had the focus themselves. sway deletes one that is left."""

    async def activate(self, window: Window) -> None:
        # A new keyboard makes the focused window lose the focus for a moment, which would close
        # a menu that a click had opened by then.
        await self._seat.keyboard()
        if (await self._focus(window.handle)).focus != window.handle:
            raise Refused(
                f"sway would not bring {quoted(window.title)} to the front. The screen may be "
                "locked, or a launcher open."
            )
        await self._seat.flush(window)

    async def arrangement(self) -> Arrangement:
        tree = await self._sway.tree()
        if tree.focus and tree.focus in tree.workspaces:
            self._empty[tree.focus] = tree.workspaces[tree.focus]
        return Arrangement(tree.focus, tuple(view.id for view in reversed(tree.visible)), None)

    async def restore(self, arrangement: Arrangement, *, pointer: bool) -> None:
        # sway raises a window, or shows its tab or workspace, only by giving it the focus.
        tree = await self._sway.tree()
        wanted = [handle for handle in arrangement.stacking if tree.view(handle)]
        actual = [view.id for view in reversed(tree.visible) if view.id in wanted]
        while wanted and wanted[0] in actual:
            actual = actual[actual.index(wanted.pop(0)) + 1 :]
        for handle in wanted:
            await self._focus(handle)
        if name := self._empty.get(arrangement.active or 0):
            if not _UNQUOTABLE.search(name):
                await self._sway.run(f'workspace --no-auto-back-and-forth "{name}"')
        elif arrangement.active:
            await self._focus(arrangement.active)

    async def _focus(self, handle: int) -> SwayTree:
        await self._sway.run(f"[con_id={handle}] focus")
        self._activity.as_left = tree = await self._sway.tree()
        return tree
