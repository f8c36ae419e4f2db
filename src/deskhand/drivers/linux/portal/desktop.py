"""What a desktop adds to the portals, which neither place windows nor raise them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol

from deskhand.drivers.base import Window, WindowManager
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.portal.input_monitor import InputMonitor, NoInputMonitor
from deskhand.drivers.linux.portal.remote_desktop import RemoteDesktop
from deskhand.drivers.linux.wayland.window_list import WindowList
from deskhand.drivers.linux.wayland.window_source import WindowSource
from deskhand.tree.geometry import Point


class Activator(Protocol):
    """A desktop's way to bring a Wayland window to the front."""

    async def activate(self, window: Window, has_worked: Callable[[], Awaitable[bool]]) -> bool:
        """Try to, and say whether it came. `has_worked` waits for the focus to arrive."""


@dataclass(frozen=True)
class PortalDesktop:
    """A desktop's own parts. The driver declares as unsupported whatever needs a missing one."""

    name: str = "Wayland"
    window_source: Callable[[AtspiBus], WindowSource] | None = None
    activator: Callable[[WindowList, RemoteDesktop], Activator] | None = None
    window_manager: Callable[[WindowList], WindowManager] | None = None
    monitor: InputMonitor = field(default_factory=NoInputMonitor)
    withheld: tuple[str, ...] = ()
    """The beginnings of the names of its own programs, which no agent may see or touch."""
    pointer: Callable[[], Awaitable[Point]] | None = None
    """Says where the pointer is."""
    notch: int = 1
    """How many of the portal's steps make one notch of the wheel."""
    why_no_pixels: str = ""
    """Why the desktop cannot cast its screen, if it is known that it cannot."""
    close: Callable[[], None] = lambda: None
