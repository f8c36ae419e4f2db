"""Chooses the driver for this platform, and imports no other."""

import sys
from collections.abc import Mapping

from deskhand.drivers.base import Driver
from deskhand.errors import NoDesktop


def find_desktop(env: Mapping[str, str]) -> dict[str, str]:
    """The environment of the desktop that `env` means."""
    if sys.platform != "linux":
        raise NoDesktop("Deskhand has a driver for Linux only.")
    from deskhand.drivers.linux import discovery

    return discovery.find_desktop(env)


def open_driver(desktop: Mapping[str, str]) -> Driver:
    try:
        from deskhand.drivers.linux.driver import LinuxDriver
    except OSError:
        raise NoDesktop("libxcb is not installed. Run: sudo apt-get install libxcb1") from None
    return LinuxDriver(desktop)
