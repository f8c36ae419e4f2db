"""Windows and their pixels. Whatever is not known to be what was asked for comes out black."""

from collections.abc import Iterable, Sequence

from PIL.Image import Image

from deskhand.drivers.base import Monitor, Picture, Window
from deskhand.drivers.linux.portal.capture import Camera
from deskhand.drivers.linux.wayland.matching import uncovered
from deskhand.drivers.linux.wayland.outputs import Outputs
from deskhand.drivers.linux.wayland.window_list import StackedWindow, WindowList
from deskhand.drivers.linux.wlroots.screen import PartPicture
from deskhand.drivers.pictures import ImagePicture
from deskhand.errors import NoDesktop, Refused
from deskhand.tree.geometry import Rect

# A bar or a dock lies along a monitor's edge, and takes at most this much of it.
_THICKEST_BAR = 1 / 8


class PortalScreen:
    def __init__(self, census: WindowList, camera: Camera, outputs: Outputs) -> None:
        self._census = census
        self._camera = camera
        self._outputs = outputs

    def windows(self, pid: int | None = None) -> list[Window]:
        return self._census.windows(pid)

    def everything(self) -> list[Window]:
        census = self._census
        others = census.xwayland.windows.everything() if census.xwayland else []
        others = [window for window in others if not census.roll.is_withheld(window.pid)]
        stacked = [sheet.window or _nameless(sheet) for sheet in census.sheets()]
        if not stacked:
            return [*others, *census.lost()]
        return [*(window for window in others if window.popup), *stacked, *census.lost()]

    def monitors(self) -> list[Monitor]:
        return self._outputs.monitors()

    async def capture_area(self, area: Rect) -> Picture:
        monitors = [monitor.bounds for monitor in self.monitors()]
        before = await self._strangers(monitors)
        if await self._camera.can_stream():
            if not (image := await self._camera.frame(area)):
                raise NoDesktop(
                    "The screen cast gave no picture of that display. Ask the person to share it, "
                    "and check that PipeWire is running."
                )
        else:
            image = await self._camera.screenshot(area, monitors)
        return ImagePicture(_blanked(image, area, {*before, *await self._strangers(monitors)}))

    async def capture(self, window: Window) -> Picture | None:
        if xwayland := self._census.xwayland_of(window):
            return await xwayland.screen.capture(window)
        if not (window.placed and self._camera.is_shared(window.bounds)):
            return None
        # A window may come, go or move during the capture, so before and after both count.
        before = self._covers(window)
        if before is None or not uncovered(window.bounds, before):
            return None
        before += await self._census.roll.overlays()
        if not (image := await self._camera.frame(window.bounds)):
            return None
        await self._census.refresh(window.pid)
        if (after := self._covers(window)) is None:
            return None
        covers = {*before, *after, *await self._census.roll.overlays()}
        outside = uncovered(window.bounds, [monitor.bounds for monitor in self.monitors()])
        is_whole = not (outside or any(cover.overlap(window.bounds) for cover in covers))
        return (ImagePicture if is_whole else PartPicture)(_blanked(image, window.bounds, covers))

    def _covers(self, window: Window) -> list[Rect] | None:
        """What is stacked above it, but for its own popups. None if it is not on the screen."""
        covers: list[Rect] = []
        for surface, other in self._census.sheets() if self._census.scene.is_free else ():
            if other and (other.handle, other.bounds) == (window.handle, window.bounds):
                return covers
            if not (other and other.popup and other.pid == window.pid):
                covers.append(other.frame if other else surface)
        return None

    async def _strangers(self, monitors: Sequence[Rect]) -> list[Rect]:
        """What shows of the windows that are no known app's, and the shell's own notices."""
        await self._census.refresh()
        if not self._census.scene.is_free:
            raise Refused(
                "The desktop is showing its overview, a menu, a dialog or the lock screen, or will "
                "not tell where its windows are, so the screen was not captured. Try again later."
            )
        known = {window.surface for window in self.everything() if window.popup}
        overlays = (o for o in await self._census.roll.overlays() if o not in known)
        found = [overlay for overlay in overlays if not any(_is_bar(overlay, m) for m in monitors)]
        above: list[Rect] = []
        for surface, window in self._census.sheets():
            if not window:
                found += uncovered(surface, above)
            elif not window.popup:
                above.append(window.bounds)
        return found


def _nameless(sheet: StackedWindow) -> Window:
    """It passes for a popup, so that what lies below it is not taken to be hidden."""
    return Window(0, 0, "", sheet.surface, sheet.surface, sheet.surface, "unknown", popup=True)


def _is_bar(overlay: Rect, monitor: Rect) -> bool:
    if not (part := overlay.overlap(monitor)):
        return False
    if part.width > part.height:
        is_thin = part.height <= monitor.height * _THICKEST_BAR
        return is_thin and (part.y == monitor.y or part.bottom == monitor.bottom)
    is_thin = part.width <= monitor.width * _THICKEST_BAR
    return is_thin and (part.x == monitor.x or part.right == monitor.right)


def _blanked(image: Image, area: Rect, boxes: Iterable[Rect]) -> Image:
    for box in boxes:
        if part := box.overlap(area):
            part = part.moved(-area.x, -area.y)
            image.paste("black", (part.x, part.y, part.right, part.bottom))
    return image
