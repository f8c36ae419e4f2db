"""Windows, displays and their pixels. All are in points from the main display's top left."""

import asyncio
import time
from typing import Any

import Quartz

from deskhand.drivers.base import Monitor, Picture, Window
from deskhand.drivers.macos import apps, elements, stacking
from deskhand.drivers.macos.capture import MacCapture
from deskhand.drivers.macos.displays import monitors
from deskhand.drivers.macos.native import pooled
from deskhand.drivers.macos.stacking import NO_LISTING, Surface, WindowListing
from deskhand.drivers.pictures import ImagePicture
from deskhand.tree.geometry import Point, Rect

# An app that has missed a deadline is left alone for this long, or each listing would wait for it.
_REST_SECONDS = 2.0


class MacScreen:
    def __init__(self) -> None:
        self._capture = MacCapture()
        self._bundle_ids: dict[int, str] = {}
        self._listings: dict[int, WindowListing] = {}
        self._busy_until: dict[int, float] = {}

    async def windows(self, pid: int | None = None) -> list[Window]:
        if pid is None:
            return [window for window in await self.everything() if not window.popup]
        own = [surface for surface in self._on_screen() if surface.pid == pid]
        listing = await self._listing(pid, own)
        found = stacking.windows_of_app(own, listing)
        if away := listing.listed - {surface.handle for surface in own}:
            every = self._surfaces(Quartz.kCGWindowListOptionAll)
            found += [s.window(minimized=True) for s in every if s.handle in away]
        return found

    async def everything(self) -> list[Window]:
        displays = [monitor.bounds for monitor in monitors()]
        surfaces = [surface for surface in self._on_screen() if not surface.is_veil(displays)]
        may_have_sheets = {s.pid for s in surfaces if stacking.lies_on(s, surfaces)}
        return stacking.layers(
            surfaces, {p: await self._listing(p, surfaces) for p in may_have_sheets}
        )

    async def monitors(self) -> list[Monitor]:
        return monitors()

    async def capture_area(self, area: Rect) -> Picture:
        return ImagePicture(await self._capture.area(area))

    async def capture(self, window: Window) -> Picture | None:
        image = None if window.minimized else await self._capture.window(window)
        return ImagePicture(image) if image else None

    def owners(self) -> set[int]:
        """The pids that have a window. Every app keeps some off the screen, even with none open."""
        return {surface.pid for surface in self._surfaces(Quartz.kCGWindowListOptionAll)}

    async def front_pid(self) -> int | None:
        if pid := await asyncio.to_thread(elements.front_pid):
            return pid
        # The system does not say while the app in front has its tree turned off.
        top = next((surface for surface in self._on_screen() if surface.level == 0), None)
        if not top:
            return None
        return top.pid if await asyncio.to_thread(elements.is_in_front, top.pid) else None

    async def active(self) -> int | None:
        if not (pid := await self.front_pid()):
            return None
        own = (s.handle for s in self._on_screen() if s.pid == pid and s.is_ordinary)
        return await asyncio.to_thread(elements.key_window, pid) or next(own, None)

    async def pid_at(self, point: Point) -> int | None:
        """The app that a click there would reach."""
        displays = [monitor.bounds for monitor in monitors()]
        if not any(display.holds(point) for display in displays):
            return None
        there = [surface for surface in self._on_screen() if surface.bounds.holds(point)]
        veils = {surface.pid for surface in there if surface.is_veil(displays)}
        if veils and (hit := await asyncio.to_thread(elements.pid_at, point)) in veils:
            return hit
        return next((surface.pid for surface in there if not surface.is_veil(displays)), None)

    async def _listing(self, pid: int, surfaces: list[Surface]) -> WindowListing:
        if time.monotonic() >= self._busy_until.get(pid, 0):
            if (listed := await asyncio.to_thread(elements.window_numbers, pid)) is None:
                self._busy_until[pid] = time.monotonic() + _REST_SECONDS
            else:
                self._listings[pid] = WindowListing(listed, frozenset(s.handle for s in surfaces))
        return self._listings.get(pid, NO_LISTING)

    def _on_screen(self) -> list[Surface]:
        """The surfaces that show, from the top down. Only this list is in order."""
        surfaces = self._surfaces(Quartz.kCGWindowListOptionOnScreenOnly)
        return [surface for surface in surfaces if surface.is_seen and surface.level >= 0]

    @pooled
    def _surfaces(self, option: int) -> list[Surface]:
        option |= Quartz.kCGWindowListExcludeDesktopElements
        infos = Quartz.CGWindowListCopyWindowInfo(option, Quartz.kCGNullWindowID) or ()
        pids = [int(info[Quartz.kCGWindowOwnerPID]) for info in infos]
        # Only while a process stays in the list is its pid sure to be the same app's.
        known = {pid: self._bundle_ids.get(pid) or apps.bundle_id(pid) for pid in set(pids)}
        self._bundle_ids = {pid: identifier for pid, identifier in known.items() if identifier}
        return [self._surface(pid, info) for pid, info in zip(pids, infos, strict=True)]

    def _surface(self, pid: int, info: Any) -> Surface:
        box = info[Quartz.kCGWindowBounds]
        return Surface(
            int(info[Quartz.kCGWindowNumber]),
            pid,
            str(info.get(Quartz.kCGWindowOwnerName) or ""),
            self._bundle_ids.get(pid, ""),
            str(info.get(Quartz.kCGWindowName) or ""),
            Rect(*(int(box[part]) for part in ("X", "Y", "Width", "Height"))),
            int(info[Quartz.kCGWindowLayer]),
            float(info[Quartz.kCGWindowAlpha]),
        )
