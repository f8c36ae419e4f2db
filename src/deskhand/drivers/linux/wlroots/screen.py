"""sway's windows, and as much of their pixels as the outputs show."""

from dataclasses import dataclass
from typing import Self

from deskhand.drivers.base import Monitor, Picture, Window
from deskhand.drivers.linux.atspi.native import NativeWindow
from deskhand.drivers.linux.atspi.popups import Popups
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.xwayland import XWayland
from deskhand.drivers.linux.wlroots.ipc import Sway
from deskhand.drivers.linux.wlroots.popup_locator import PopupLocator
from deskhand.drivers.linux.wlroots.screencopy import Screencopy
from deskhand.drivers.linux.wlroots.sway_tree import SwayTree, View
from deskhand.drivers.pictures import ImagePicture
from deskhand.errors import NoDesktop
from deskhand.tree.geometry import Rect


@dataclass(frozen=True)
class PartPicture(ImagePicture):
    """Anything may have changed where it is blanked, so it is like no other."""

    def __eq__(self, other: object) -> bool:
        return False

    def difference(self, other: Self) -> Rect:
        return Rect(0, 0, *self.rgb.size)


class SwayScreen:
    def __init__(
        self, outputs: Outputs, screencopy: Screencopy, sway: Sway, xwayland: XWayland
    ) -> None:
        self._outputs = outputs
        self._screencopy = screencopy
        self._sway = sway
        self._xwayland = xwayland
        self._finder = PopupLocator(screencopy)
        self.popups = Popups(self._finder.find)

    def windows(self, pid: int | None = None) -> list[Window]:
        layout = self._sway.layout()
        views = [view for view in layout.views if pid in {None, view.pid}]
        found = [self._window(view, layout) for view in views]
        if pid is not None:
            found[:0] = self.popups.of(pid) if views else []
            found[:0] = self._xwayland.popups(pid) if any(v.x_window for v in views) else []
        return found

    def everything(self) -> list[Window]:
        layout = self._sway.layout()
        return [*self.popups_in(layout), *(self._window(view, layout) for view in layout.visible)]

    def popups_in(self, layout: SwayTree) -> list[Window]:
        """Those that are known to be drawn. sway draws a native one only for the focused window."""
        native = self.popups.of(layout.focused.pid) if layout.focused else []
        has_x = any(view.x_window for view in layout.views)
        return [*(w for w in native if w.placed), *(self._xwayland.popups() if has_x else ())]

    def monitors(self) -> list[Monitor]:
        return self._outputs.monitors()

    async def capture_area(self, area: Rect) -> ImagePicture:
        if not (image := await self._screencopy.image(area)):
            raise NoDesktop("The display cannot be captured: it is off, or not 24-bit colour.")
        return ImagePicture(image)

    async def capture(self, window: Window) -> Picture | None:
        before = self._sway.layout()
        view = before.view(window.handle)
        if not isinstance(window, NativeWindow):
            handle = (view and view.x_window) or window.handle
            if picture := await self._xwayland.capture(window, handle):
                return picture
        if self._covers(window, before) is None:
            return None
        image = await self._screencopy.image(window.bounds)
        # A window may come or go during the capture, so those of before and after both count.
        early, late = (self._covers(window, layout) for layout in (before, self._sway.layout()))
        if not image or early is None or late is None:
            return None
        for cover in (*early, *late):
            box = cover.moved(-window.bounds.x, -window.bounds.y)
            image.paste("black", (box.x, box.y, box.right, box.bottom))
        if window.handle == before.focus and not self.popups.of(window.pid):
            self._finder.note(window, image)
        return PartPicture(image) if early or late else ImagePicture(image)

    def _covers(self, window: Window, layout: SwayTree) -> list[Rect] | None:
        """What lies over the window. None if nothing there is known to be its own."""
        if window.popup:
            return [] if window in self.popups_in(layout) else None
        view = layout.view(window.handle)
        if not (layout.focus and view and view.visible and view.frame == window.frame):
            return None
        others = [above.frame for above in layout.above(view)]
        others += [popup.surface for popup in self.popups_in(layout) if popup.pid != view.pid]
        covers = [part for other in others if (part := other.overlap(window.bounds))]
        seen = [window.bounds]
        for cover in covers:
            seen = [piece for part in seen for piece in part.without(cover)]
        return covers if seen else None

    def _window(self, view: View, layout: SwayTree) -> Window:
        facts = (view.id, view.pid, view.title, view.bounds, view.bounds, view.frame, view.program)
        if view.x_window:
            return self._xwayland.window(view, Window(*facts, minimized=view.stowed))
        return NativeWindow(*facts, minimized=view.stowed, focused=view.id == layout.focus)
