"""Pixels from ScreenCaptureKit, one for each point."""

import asyncio
import concurrent.futures
import contextlib
import time
from collections.abc import Callable
from typing import Any

import objc
import Quartz
import ScreenCaptureKit as Kit
from PIL import Image

from deskhand.drivers.base import Window
from deskhand.drivers.macos import permissions
from deskhand.drivers.macos.displays import monitors
from deskhand.drivers.macos.native import pooled
from deskhand.errors import Refused
from deskhand.tree.geometry import Rect

DEADLINE_SECONDS = 5.0
# Every snapshot captures, and must not wait out the deadline each time while the service is stuck.
_REST_SECONDS = 30.0


def why_not() -> str:
    """Why the screen cannot be captured, if so. Trying without the permission would prompt."""
    if not hasattr(Kit, "SCScreenshotManager"):
        return "it needs macOS 14 or later"
    return "" if permissions.may_capture() else "the Screen Recording permission is missing"


class MacCapture:
    def __init__(self) -> None:
        self._displays: dict[int, Any] = {}
        self._windows: dict[int, Any] = {}
        self._stuck_until = 0.0

    async def area(self, area: Rect) -> Image.Image:
        return await self._capture(area, None)

    async def window(self, window: Window) -> Image.Image | None:
        if time.monotonic() >= self._stuck_until:
            with contextlib.suppress(Refused):
                return await self._capture(window.bounds, window.handle)
        return None

    async def _capture(self, area: Rect, handle: int | None) -> Image.Image:
        if reason := why_not():
            raise Refused(f"The screen cannot be captured: {reason}. Run: deskhand doctor")
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                return await self._compose(area, handle)
        except TimeoutError:
            self._stuck_until = time.monotonic() + _REST_SECONDS
            raise Refused(
                f"macOS gave no screenshot in {DEADLINE_SECONDS:g} s. Ask the person whether it "
                "is showing a question about recording the screen."
            ) from None

    async def _compose(self, area: Rect, handle: int | None) -> Image.Image:
        parts = {m: part for m in monitors() if (part := m.bounds.overlap(area))}

        def is_known() -> bool:
            has_window = handle is None or handle in self._windows
            return has_window and all(monitor.id in self._displays for monitor in parts)

        # Listing what can be captured takes longer than capturing it.
        if not is_known():
            self._note(
                await _answer(Kit.SCShareableContent.getShareableContentWithCompletionHandler_)
            )
        if not (parts and is_known()):
            raise Refused("That is on no display that is awake, so it has no pixels.")
        image = Image.new("RGB", (area.width, area.height))
        for monitor, part in parts.items():
            source = part.moved(-monitor.bounds.x, -monitor.bounds.y)
            shot = await _answer(
                Kit.SCScreenshotManager.captureImageWithFilter_configuration_completionHandler_,
                self._filter(monitor.id, handle),
                _configuration(source),
            )
            image.paste(_pixels(shot, part.width, part.height), (part.x - area.x, part.y - area.y))
        return image

    @pooled
    def _note(self, content: Any) -> None:
        self._displays = {display.displayID(): display for display in content.displays()}
        self._windows = {window.windowID(): window for window in content.windows()}

    @pooled
    def _filter(self, display_id: int, handle: int | None) -> Any:
        display, blank = self._displays[display_id], Kit.SCContentFilter.alloc()
        if handle is None:
            return blank.initWithDisplay_excludingApplications_exceptingWindows_(display, [], [])
        # The filter for a lone window shrinks it to make room for a sheet or popover that sticks
        # out. This one draws them in their places, and nothing that covers them.
        return blank.initWithDisplay_includingWindows_(display, [self._windows[handle]])


@pooled
def _configuration(source: Rect) -> Any:
    configuration = Kit.SCStreamConfiguration.alloc().init()
    configuration.setSourceRect_((source[:2], source[2:]))
    configuration.setWidth_(source.width)
    configuration.setHeight_(source.height)
    configuration.setShowsCursor_(False)
    return configuration


async def _answer(method: Callable[..., None], *arguments: Any) -> Any:
    future = concurrent.futures.Future[tuple[Any, Any]]()

    def completed(result: Any, error: Any) -> None:
        # This runs on a thread of the system's, where an exception would end the process.
        with contextlib.suppress(concurrent.futures.InvalidStateError):
            future.set_result((result, error))

    with objc.autorelease_pool():
        method(*arguments, completed)
    result, error = await asyncio.wrap_future(future)
    if result is None:
        said = "no reason" if error is None else error.localizedDescription()
        raise Refused(f"macOS refused the screenshot: {said}")
    return result


@pooled
def _pixels(shot: Any, width: int, height: int) -> Image.Image:
    """A CGImage as RGB. Drawing it leaves byte order, depth and colour profile to the system."""
    pixels = bytearray(4 * width * height)
    colours = Quartz.CGColorSpaceCreateWithName(Quartz.kCGColorSpaceSRGB)
    context = Quartz.CGBitmapContextCreate(
        pixels, width, height, 8, 4 * width, colours, Quartz.kCGImageAlphaNoneSkipLast
    )
    Quartz.CGContextDrawImage(context, ((0, 0), (width, height)), shot)
    return Image.frombytes("RGB", (width, height), bytes(pixels), "raw", "RGBX")
