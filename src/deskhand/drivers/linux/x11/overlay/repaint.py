"""Waits until nothing is left of the cursor in the screen's pixels."""

from xcffib import xproto

from deskhand.drivers.linux.x11.display import ALL_BITS, Display, raw_reply
from deskhand.drivers.overlay.sprite import FILL
from deskhand.tree.geometry import Rect
from deskhand.waiting import poll_until_sync

_REPAINT_SECONDS = 0.75
_POLL_SECONDS = 0.004
_FILL_PIXEL = bytes(reversed(FILL))


def screen_area(display: Display) -> Rect:
    """The whole screen as it is now: monitors come and go."""
    size = display.core.GetGeometry(display.root).reply()
    return Rect(0, 0, size.width, size.height)


def wait_until_clear(display: Display, area: Rect | None = None) -> None:
    """Wait for the cursor's colour to leave an area: no compositor says when it has repainted."""
    screen = screen_area(display)
    visible = screen.overlap(area or screen)
    if visible:
        poll_until_sync(
            lambda: not _shows_cursor(display, visible), _REPAINT_SECONDS, _POLL_SECONDS
        )


def _shows_cursor(display: Display, area: Rect) -> bool:
    request = display.core.GetImage(xproto.ImageFormat.ZPixmap, display.root, *area, ALL_BITS)
    return _FILL_PIXEL in (raw_reply(request) or b"")
