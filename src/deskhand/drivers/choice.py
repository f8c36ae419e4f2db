"""Chooses the driver for this platform, and imports no other."""

import sys
from collections.abc import Mapping

from deskhand.drivers.base import Driver
from deskhand.drivers.xa11y.system import System
from deskhand.errors import BadArgument, NoDesktop

_DRIVERS = ("auto", "xa11y")


def find_desktop(env: Mapping[str, str]) -> dict[str, str]:
    """The environment of the desktop that `env` means."""
    if sys.platform == "linux":
        from deskhand.drivers.linux import discovery

        return discovery.find_desktop(env)
    else:  # noqa: RET505 - mypy tells platforms apart only by branches
        return dict(env)


def open_driver(desktop: Mapping[str, str]) -> Driver:
    chosen = desktop.get("DESKHAND_DRIVER", "").strip().lower() or "auto"
    if chosen not in _DRIVERS:
        raise BadArgument(f'DESKHAND_DRIVER is "{chosen}". Use one of: {", ".join(_DRIVERS)}.')
    if sys.platform == "linux":
        try:
            from deskhand.drivers.linux.x11.driver import open_driver as open_linux
        except OSError:
            raise NoDesktop("libxcb is not installed. Run: sudo apt-get install libxcb1") from None
        if chosen == "auto":
            return open_linux(desktop)
        if desktop.get("WAYLAND_DISPLAY"):
            raise NoDesktop("On Linux, DESKHAND_DRIVER=xa11y needs X11. Unset it on Wayland.")
    from deskhand.drivers.xa11y.driver import Xa11yDriver

    return Xa11yDriver(desktop, _system(desktop))


def _system(desktop: Mapping[str, str]) -> System:
    if sys.platform == "linux":
        from deskhand.drivers.linux.x11.system import X11System

        return X11System(desktop)
    if sys.platform == "darwin":
        from deskhand.drivers.macos.system import MacSystem

        return MacSystem(desktop)
    if sys.platform == "win32":
        from deskhand.drivers.windows.system import WindowsSystem

        return WindowsSystem(desktop)
    raise NoDesktop(f"Deskhand has no driver for {sys.platform}.")
