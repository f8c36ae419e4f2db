"""Windows and their pixels. Whatever is not known to be what was asked for comes out black."""

from collections.abc import Sequence

from deskhand.drivers.base import Monitor, Picture, Window
from deskhand.drivers.linux.portal.capture import PortalCapture
from deskhand.drivers.linux.wayland.matching import uncovered
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.window_list import StackedWindow, WindowList
from deskhand.drivers.pictures import ImagePicture, PartPicture, black_out
from deskhand.errors import NoDesktop, Refused
from deskhand.tree.geometry import Point, Rect

# A bar or a dock lies along a monitor's edge, and takes at most this much of it.
_THICKEST_BAR = 1 / 8


class PortalScreen:
    def __init__(self, windows: WindowList, capture: PortalCapture, outputs: Outputs) -> None:
        self._windows = windows
        self._capture = capture
        self._outputs = outputs

    async def windows(self, pid: int | None = None) -> list[Window]:
        return await self._windows.windows(pid)

    async def everything(self) -> list[Window]:
        windows = self._windows
        others = [
            w for w in await windows.xwayland.everything() if not windows.apps.is_withheld(w.pid)
        ]
        stacked = [entry.window or _nameless(entry) for entry in windows.stacked()]
        if not stacked:
            return [*others, *windows.lost()]
        return [*(window for window in others if window.popup), *stacked, *windows.lost()]

    async def monitors(self) -> list[Monitor]:
        return await self._outputs.monitors()

    async def capture_area(self, area: Rect) -> Picture:
        monitors = [monitor.bounds for monitor in await self.monitors()]
        before = await self._unknown_areas(monitors)
        if await self._capture.can_stream():
            if not (image := await self._capture.frame(area)):
                raise NoDesktop(
                    "The screen cast gave no picture of that display. Ask the person to share it, "
                    "and check that PipeWire is running."
                )
        else:
            image = await self._capture.screenshot(area, monitors)
        black_out(image, {*before, *await self._unknown_areas(monitors)}, Point(area.x, area.y))
        return ImagePicture(image)

    async def capture(self, window: Window) -> Picture | None:
        if xwayland := self._windows.xwayland_of(window):
            # X keeps a window's pixels under the lock screen too.
            source = self._windows.source
            return None if source and not await source.order() else await xwayland.capture(window)
        if not (window.placed and self._capture.is_shared(window.bounds)):
            return None
        if window.handle in self._windows.estimated:
            await self._windows.refresh(window.pid)
            measured = (w for w in await self.windows(window.pid) if w.handle == window.handle)
            window = next(measured, window)
            if window.handle in self._windows.estimated:
                return None
        # A window may come, go or move during the capture, so before and after both count.
        before = self._covers(window)
        if before is None or not uncovered(window.bounds, before):
            return None
        before += await self._windows.overlays()
        if not (image := await self._capture.frame(window.bounds)):
            return None
        await self._windows.refresh(window.pid)
        if (after := self._covers(window)) is None:
            return None
        covers = {*before, *after, *await self._windows.overlays()}
        outside = uncovered(window.bounds, [monitor.bounds for monitor in await self.monitors()])
        is_whole = not (outside or any(cover.overlap(window.bounds) for cover in covers))
        black_out(image, covers, Point(window.bounds.x, window.bounds.y))
        return ImagePicture(image) if is_whole else PartPicture(image)

    def _covers(self, window: Window) -> list[Rect] | None:
        """What is stacked above it, but for its own popups. None if it is not on the screen."""
        covers: list[Rect] = []
        for surface, other in self._windows.stacked() if self._windows.stack.is_free else ():
            if other and (other.handle, other.bounds) == (window.handle, window.bounds):
                return covers
            if not (other and other.popup and other.pid == window.pid):
                is_exact = other and other.handle not in self._windows.estimated
                covers.append(other.frame if other and is_exact else surface)
        return None

    async def _unknown_areas(self, monitors: Sequence[Rect]) -> list[Rect]:
        """What shows of the windows that are no known app's, and the desktop's own notices."""
        await self._windows.refresh()
        if not self._windows.stack.is_free:
            raise Refused(
                "The desktop is showing its overview, a menu, a dialog or the lock screen, or will "
                "not tell where its windows are, so the screen was not captured. Try again later."
            )
        known = {window.surface for window in await self.everything() if window.popup}
        overlays = (o for o in await self._windows.overlays() if o not in known)
        found = [overlay for overlay in overlays if not any(_is_bar(overlay, m) for m in monitors)]
        above: list[Rect] = []
        for surface, window in self._windows.stacked():
            if not window or window.handle in self._windows.estimated:
                found += uncovered(surface, above)
            elif not window.popup:
                above.append(window.bounds)
        return found


def _nameless(entry: StackedWindow) -> Window:
    """A window for what has no owner: a popup, so that what lies below is not taken as hidden."""
    return Window(0, 0, "", entry.surface, entry.surface, entry.surface, "unknown", popup=True)


def _is_bar(overlay: Rect, monitor: Rect) -> bool:
    if not (part := overlay.overlap(monitor)):
        return False
    if part.width > part.height:
        is_thin = part.height <= monitor.height * _THICKEST_BAR
        return is_thin and (part.y == monitor.y or part.bottom == monitor.bottom)
    is_thin = part.width <= monitor.width * _THICKEST_BAR
    return is_thin and (part.x == monitor.x or part.right == monitor.right)
