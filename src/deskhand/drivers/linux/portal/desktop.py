"""What a desktop adds to the portals, which neither place windows nor raise them."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol

from deskhand.drivers.base import Window
from deskhand.drivers.linux.atspi.bus import AtspiBus
from deskhand.drivers.linux.portal.input_monitor import InputMonitor, NoInputMonitor
from deskhand.drivers.linux.portal.remote_desktop import RemoteDesktop
from deskhand.drivers.linux.wayland.window_source import WindowSource


class Activator(Protocol):
    """A desktop's way to bring a Wayland window to the front."""

    async def activate(self, window: Window, has_worked: Callable[[], Awaitable[bool]]) -> bool:
        """Try to, and say whether it came. `has_worked` waits for the focus to arrive."""


@dataclass(frozen=True)
class PortalDesktop:
    """A desktop's own parts. The driver declares as unsupported whatever needs a missing one."""

    name: str = "Wayland"
    window_source: Callable[[AtspiBus], WindowSource] | None = None
    activator: Callable[[AtspiBus, RemoteDesktop], Activator] | None = None
    monitor: InputMonitor = field(default_factory=NoInputMonitor)
    withheld: tuple[str, ...] = ()
    """The beginnings of the names of its own programs, which no agent may see or touch."""
