"""sway's windows, and as much of their pixels as the outputs show."""

import asyncio
import dataclasses

from deskhand.drivers.base import Monitor, Picture, Window
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.atspi.wayland_placement import WaylandWindow
from deskhand.drivers.linux.wayland.idle_timers import IdleTimers
from deskhand.drivers.linux.wayland.matching import uncovered
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.xwayland import XWayland
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.popup_locator import PopupLocator
from deskhand.drivers.linux.wlroots.screencopy import Screencopy
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree, SwayView
from deskhand.drivers.linux.wlroots.transactions import Transactions
from deskhand.drivers.pictures import ImagePicture, PartPicture, black_out
from deskhand.errors import NoDesktop
from deskhand.tree.geometry import Point, Rect
from deskhand.waiting import POLL_SECONDS, poll_until

# The longest wait for windows to stop changing size.
_RESTLESS_SECONDS = 2.0


class SwayScreen:
    def __init__(
        self,
        outputs: Outputs,
        screencopy: Screencopy,
        sway: Sway,
        xwayland: XWayland,
        activity: IdleTimers,
    ) -> None:
        self._outputs = outputs
        self._screencopy = screencopy
        self._sway = sway
        self._xwayland = xwayland
        self._activity = activity
        self._transactions = Transactions()
        self._locator = PopupLocator(screencopy)
        self.popups = Popups(self._locator.find)

    async def windows(self, pid: int | None = None) -> list[Window]:
        # Whatever the caller goes on to do begins here, so `unsupported` is fresh for it.
        self._activity.probe()
        tree = await self._tree()
        views = [view for view in tree.views if pid in {None, view.pid}]
        found = [await self._window(view, tree) for view in views]
        if pid is not None and views:
            found[:0] = self.popups.of(pid)
            if any(view.x_window for view in views):
                found[:0] = [window for window in await self._xwayland.windows(pid) if window.popup]
        return found

    async def everything(self) -> list[Window]:
        tree = await self._tree()
        return await self.popups_in(tree) + [await self._window(v, tree) for v in tree.visible]

    async def popups_in(self, tree: SwayTree) -> list[Window]:
        """The popups that are known to be drawn: a native one only for the focused window."""
        native = self.popups.of(tree.focused.pid) if tree.focused else []
        found = [popup for popup in native if popup.placed]
        if any(view.x_window for view in tree.views):
            found += [window for window in await self._xwayland.everything() if window.popup]
        return found

    async def monitors(self) -> list[Monitor]:
        return await self._outputs.monitors()

    async def capture_area(self, area: Rect) -> ImagePicture:
        async def is_drawn() -> bool:
            await self._tree()
            return not self._transactions.is_pending

        await poll_until(is_drawn, _RESTLESS_SECONDS)
        if not (image := await self._screencopy.image(area)):
            raise NoDesktop("The display cannot be captured: it is off, or not 24-bit colour.")
        return ImagePicture(image)

    async def capture(self, window: Window) -> Picture | None:
        before = await self._tree()
        view = before.view(window.handle)
        if not isinstance(window, WaylandWindow):
            handle = view.x_window if view and view.x_window else window.handle
            if picture := await self._xwayland.capture(dataclasses.replace(window, handle=handle)):
                return picture
        if (early := await self._covers_once_drawn(window, before)) is None:
            return None
        image = await self._screencopy.image(window.bounds)
        # A window may come or go during the capture, so those of before and after both count.
        late = await self._covers(window, await self._tree())
        if not image or late is None or self._transactions.may_show_others(window, [*early, *late]):
            return None
        black_out(image, (*early, *late), Point(window.bounds.x, window.bounds.y))
        if window.handle == before.focus and not self.popups.of(window.pid):
            self._locator.note(window, image)
        return PartPicture(image) if early or late else ImagePicture(image)

    async def _tree(self) -> SwayTree:
        self._transactions.note(tree := await self._sway.tree())
        return tree

    async def _covers_once_drawn(self, window: Window, tree: SwayTree) -> list[Rect] | None:
        """`_covers`, once no other app can be left in the window's place from an older layout."""
        covers = await self._covers(window, tree)

        def is_sure() -> bool:
            return covers is None or not self._transactions.may_show_others(window, covers)

        async def look_again() -> None:
            nonlocal covers
            await asyncio.sleep(POLL_SECONDS)
            covers = await self._covers(window, await self._tree())

        await poll_until(is_sure, _RESTLESS_SECONDS, look_again)
        return covers

    async def _covers(self, window: Window, tree: SwayTree) -> list[Rect] | None:
        """What lies over the window. None if nothing there is known to be its own."""
        if window.popup:
            return [] if window in await self.popups_in(tree) else None
        view = tree.view(window.handle)
        if not (tree.focus and view and view.visible and view.frame == window.frame):
            return None
        others = [above.frame for above in tree.above(view)]
        others += [popup.surface for popup in await self.popups_in(tree) if popup.pid != view.pid]
        covers = [part for other in others if (part := other.overlap(window.bounds))]
        return covers if uncovered(window.bounds, covers) else None

    async def _window(self, view: SwayView, tree: SwayTree) -> Window:
        fields = (view.id, view.pid, view.title, view.bounds, view.bounds, view.frame, view.program)
        if not view.x_window:
            return WaylandWindow(
                *fields,
                minimized=view.stowed,
                maximized=view.fullscreen,
                focused=view.id == tree.focus,
            )
        window = Window(*fields, minimized=view.stowed, maximized=view.fullscreen)
        # Only the X server knows of an X11 window's shadow and modality.
        for known in await self._xwayland.describe(view.x_window, view.pid):
            # One on another workspace keeps the place that it was last told.
            bounds = known.bounds if known.surface == view.bounds else view.bounds
            window = dataclasses.replace(window, bounds=bounds, modal=known.modal)
        return window
