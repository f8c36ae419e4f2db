"""An X display's windows and monitors, and a window's own pixels, whatever covers it."""

import asyncio
import struct
from dataclasses import dataclass
from typing import Any, Self

from PIL import Image, ImageChops
from xcffib import composite, xproto

from deskhand.drivers.base import Monitor, Subwindow, Window
from deskhand.drivers.linux.x11.connection import XConnection, is_viewable, succeeded
from deskhand.drivers.linux.x11.display import raw
from deskhand.drivers.linux.x11.subwindows import subwindows_of
from deskhand.drivers.linux.x11.windows import Windows
from deskhand.errors import NoDesktop
from deskhand.tree.geometry import Rect

# Painted over what another window left behind, until the app has drawn there: all but black.
_UNPAINTED = 0x010203
_REPAINT_SECONDS = 1.0
# The server keeps a copy of each redirected window in memory.
_MOST_REDIRECTED = 16
_HEADER_BYTES = 32
_MONITOR = struct.Struct("=4x?xHhhHH8x")


@dataclass(frozen=True)
class Pixels:
    """A picture that is kept as the server's reply, so that comparing two decodes nothing."""

    size: tuple[int, int]
    reply: bytes

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Pixels)
            and self.size == other.size
            and self.reply.endswith(memoryview(other.reply)[_HEADER_BYTES:])
        )

    def __hash__(self) -> int:
        return hash(self.size)

    def image(self) -> Image.Image:
        return self._band(range(self.size[1]))

    def part(self, box: Rect) -> Image.Image:
        band = range(self.size[1])[max(box.y, 0) : max(box.bottom, 0)]
        return self._band(band).crop(
            (box.x, box.y - band.start, box.right, box.bottom - band.start)
        )

    def difference(self, other: Self) -> Rect | None:
        stride, mine = self.size[0] * 4, memoryview(self.reply)

        def differs(y: int) -> bool:
            start = _HEADER_BYTES + y * stride
            return not other.reply.startswith(mine[start : start + stride], start)

        rows = range(self.size[1])
        if (first := next(filter(differs, rows), None)) is None:
            return None
        band = range(first, next(filter(differs, reversed(rows))) + 1)
        box = ImageChops.difference(self._band(band), other._band(band)).getbbox()
        if not box:
            return None
        return Rect(box[0], band.start + box[1], box[2] - box[0], box[3] - box[1])

    def _rows(self, rows: range) -> memoryview:
        stride = self.size[0] * 4
        return memoryview(self.reply)[_HEADER_BYTES:][rows.start * stride : rows.stop * stride]

    def _band(self, rows: range) -> Image.Image:
        return Image.frombytes("RGB", (self.size[0], len(rows)), self._rows(rows), "raw", "BGRX")


class X11Screen:
    def __init__(self, x: XConnection, windows: Windows) -> None:
        self._x = x
        self._windows = windows
        self._composite = x.extension("Composite")
        self._redirected: dict[int, list[Rect]] = {}
        """The windows that Deskhand has redirected, each with the parts still to be repainted."""
        self._redirecting = asyncio.Lock()

    async def windows(self, pid: int | None = None) -> list[Window]:
        return await self._windows.all(pid)

    async def everything(self) -> list[Window]:
        return await self._windows.everything()

    async def subwindows(self, window: Window) -> list[Subwindow]:
        return await subwindows_of(self._x, window)

    async def monitors(self) -> list[Monitor]:
        x = self._x
        answer, size = await x.ask(
            raw(x.extension("RANDR").GetMonitors(x.root, True)), x.core.GetGeometry(x.root)
        )
        found, offset = [], _HEADER_BYTES
        while offset < len(answer or b""):
            primary, outputs, *bounds = _MONITOR.unpack_from(answer, offset)
            found.append((Rect(*bounds), primary))
            offset += _MONITOR.size + 4 * outputs
        found = found or [(Rect(0, 0, size.width, size.height), True)]
        return [Monitor(number, *monitor) for number, monitor in enumerate(sorted(found), start=1)]

    async def capture_area(self, area: Rect) -> Pixels:
        if not (pixels := await self._pixels(self._x.root, area)):
            raise NoDesktop(
                "The display cannot be captured: it has changed, or is not 24-bit colour."
            )
        return pixels

    async def capture(self, window: Window) -> Pixels | None:
        x, handle = self._x, window.handle
        naming = self._name_pixmap(handle)
        attributes, compositor = await x.ask(
            x.core.GetWindowAttributes(handle), x.core.GetSelectionOwner(x.compositor_selection)
        )
        has_own_pixels = succeeded(naming) and handle in self._redirected
        if not is_viewable(attributes):
            return None
        if not (compositor.owner or has_own_pixels):
            async with self._redirecting:
                if not (handle in self._redirected and await self._is_redirected(handle)):
                    await self._redirect(window)
        if unpainted := self._redirected.get(handle):
            if not await self._repainted(window, unpainted):
                return None
            unpainted.clear()
        return await self._pixels(handle, window.bounds.moved(-window.surface.x, -window.surface.y))

    async def _is_redirected(self, handle: int) -> bool:
        """Whether Deskhand or another client keeps this window's pixels off the screen."""
        naming = self._name_pixmap(handle)
        await self._x.sync()
        return succeeded(naming)

    def _name_pixmap(self, handle: int) -> Any:
        """Queue a request that succeeds only for a window that is redirected."""
        naming = self._composite.NameWindowPixmapChecked(handle, self._x.scratch_id)
        self._x.core.FreePixmap(self._x.scratch_id)
        return naming

    async def _redirect(self, window: Window) -> None:
        """Give the window a store of its own. It starts as a copy of the screen, cover and all."""
        core, surface, pen = self._x.core, window.surface, self._x.scratch_id
        core.GrabServer()
        try:
            is_whole = await self._is_redirected(window.handle)
            covers = [] if is_whole else await self._hidden_parts(window)
            covered = [part.moved(-surface.x, -surface.y) for part in covers]
            self._composite.RedirectWindow(window.handle, composite.Redirect.Automatic)
            mask = xproto.GC.Foreground | xproto.GC.SubwindowMode
            core.CreateGC(
                pen, window.handle, mask, [_UNPAINTED, xproto.SubwindowMode.IncludeInferiors]
            )
            shapes = [xproto.RECTANGLE.synthetic(*part) for part in covered]
            core.PolyFillRectangle(window.handle, pen, len(shapes), shapes)
            core.FreeGC(pen)
            # A window with a shaped or see-through cover was not hidden all over; have it redrawn.
            for part in covered:
                core.SendEvent(False, window.handle, 0, _exposure(window.handle, part))
        finally:
            core.UngrabServer()
            self._x.flush()
        self._redirected[window.handle] = covered
        if len(self._redirected) > _MOST_REDIRECTED:
            oldest = next(iter(self._redirected))
            del self._redirected[oldest]
            self._composite.UnredirectWindow(oldest, composite.Redirect.Automatic)
        # The pixels come by another connection, which must not overtake these requests.
        await self._x.sync()

    async def _hidden_parts(self, window: Window) -> list[Rect]:
        covers = await self._windows.covering(window.handle)
        return [part for cover in covers if (part := cover.overlap(window.bounds))]

    async def _repainted(self, window: Window, parts: list[Rect]) -> bool:
        marker = _UNPAINTED.to_bytes(3, "little")
        corners = [c for p in parts for c in ((p.x, p.y), (p.right - 1, p.bottom - 1))]

        async def is_painted() -> bool:
            for corner in corners:
                sample = await self._pixels(window.handle, Rect(*corner, 1, 1))
                if sample and sample.reply.startswith(marker, _HEADER_BYTES):
                    return False
            return True

        return await self._x.until(is_painted, _REPAINT_SECONDS)

    async def _pixels(self, handle: int, area: Rect) -> Pixels | None:
        answer = await self._x.images.get(handle, area)
        if not answer or len(answer) != _HEADER_BYTES + area.area * 4:
            return None
        return Pixels((area.width, area.height), answer)


def _exposure(handle: int, part: Rect) -> bytes:
    event = xproto.ExposeEvent.synthetic(handle, *part, 0)
    return bytes(event.pack())
