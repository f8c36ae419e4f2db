"""The screen's pixels: from the screen cast, or failing that from the Screenshot portal."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from dbus_fast import Variant
from PIL import Image

from deskhand.drivers.linux.portal import pipewire
from deskhand.drivers.linux.portal.requests import Portal, PortalError
from deskhand.drivers.linux.portal.session import REMOTE_DESKTOP, SCREEN_CAST, PortalSession, Share
from deskhand.errors import NoDesktop
from deskhand.tree.geometry import Rect


class PortalCapture:
    def __init__(self, portal: Portal, session: PortalSession) -> None:
        self._portal = portal
        self._session = session
        self._remote: tuple[Share, pipewire.Remote] | None = None

    async def can_stream(self) -> bool:
        versions = [await self._portal.read(portal) for portal in (REMOTE_DESKTOP, SCREEN_CAST)]
        return bool(all(versions) and pipewire.library())

    def is_shared(self, area: Rect) -> bool:
        share = self._session.share
        return bool(share and any(stream.bounds.overlap(area) for stream in share.streams))

    async def frame(self, area: Rect) -> Image.Image | None:
        """An area from the screen cast, black where no monitor is shared. None without a cast."""
        share, library = self._session.share, pipewire.library()
        if not (share and library and self.is_shared(area)):
            return None
        if not self._remote or self._remote[0] is not share:
            try:
                fd = await self._session.open_pipewire(share)
            except PortalError:
                self._session.drop(share.handle)
                return None
            self.close()
            self._remote = share, pipewire.Remote(library, fd)
        remote, image = self._remote[1], Image.new("RGB", area[2:])
        for node, bounds, _ in share.streams:
            if bounds.overlap(area):
                if not (frame := await remote.frame(node)):
                    self.close()
                    return None
                _paste(image, area, frame, bounds)
        return image

    async def screenshot(self, area: Rect, monitors: Sequence[Rect]) -> Image.Image:
        """An area from the Screenshot portal, which may ask first. Its file is deleted."""
        results = await self._portal.request(
            *("Screenshot", "Screenshot", "s", ""),
            options={"interactive": Variant("b", False)},
            what="take a screenshot",
        )
        file = Path(unquote(urlsplit(results.get("uri", "")).path))
        image = Image.new("RGB", area[2:])
        try:
            with Image.open(file) as whole:
                _paste(image, area, whole.convert("RGB"), monitors[0].union(*monitors))
        except OSError as error:
            raise NoDesktop(f"The portal's screenshot cannot be read: {error}.") from None
        finally:
            with contextlib.suppress(OSError):
                file.unlink()
        return image

    def close(self) -> None:
        if self._remote:
            self._remote[1].close()
            self._remote = None


def _paste(image: Image.Image, area: Rect, frame: Image.Image, bounds: Rect) -> None:
    """Copy a frame's part of an area. A scaled monitor has more pixels than units."""
    if part := bounds.overlap(area):
        across, down = frame.width / bounds.width, frame.height / bounds.height
        x, y, width, height = part.moved(-bounds.x, -bounds.y)
        box = (x * across, y * down, (x + width) * across, (y + height) * down)
        scaled = frame.resize((width, height), Image.Resampling.BOX, box)
        image.paste(scaled, (part.x - area.x, part.y - area.y))
