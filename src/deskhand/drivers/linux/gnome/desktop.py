"""Recognises GNOME, and puts its parts together."""

from collections.abc import Mapping

from deskhand.drivers.linux.gnome.idle_monitor import IdleMonitor
from deskhand.drivers.linux.gnome.overview import Overview
from deskhand.drivers.linux.gnome.shell import PROGRAM, Shell
from deskhand.drivers.linux.portal.desktop import PortalDesktop
from deskhand.drivers.linux.portal.input_monitor import NoInputMonitor
from deskhand.drivers.linux.wayland.app_registry import program

# Mutter's helper only draws title bars.
_WITHHELD = ("mutter-x11-fram",)


async def detect(env: Mapping[str, str], compositor: int) -> PortalDesktop | None:
    """GNOME's parts, or those of a Mutter without the shell. None on any other compositor."""
    monitor = await IdleMonitor.open(env)
    if program(compositor) != PROGRAM:
        return PortalDesktop(monitor=monitor, withheld=_WITHHELD) if monitor else None
    return PortalDesktop(
        "GNOME",
        window_source=lambda bus: Shell(bus, compositor),
        activator=lambda windows, remote: Overview(
            env, Shell(windows.bus, compositor), windows, remote
        ),
        monitor=monitor or NoInputMonitor(),
        withheld=_WITHHELD,
    )
