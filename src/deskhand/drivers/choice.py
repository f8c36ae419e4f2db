"""Chooses the driver and the input listener for this platform, and imports no others."""

import sys
from collections.abc import Mapping, Sequence

from deskhand.drivers.base import Driver
from deskhand.drivers.input_listener import InputListener, not_x11
from deskhand.drivers.xa11y.system import System
from deskhand.errors import BadArgument, NoDesktop
from deskhand.keys import Chord

_DRIVERS = ("auto", "xa11y")


def find_desktop(env: Mapping[str, str]) -> dict[str, str]:
    """The environment of the desktop that `env` means."""
    if sys.platform == "linux":
        from deskhand.drivers.linux import discovery

        return discovery.find_desktop(env)
    else:  # noqa: RET505 - mypy tells platforms apart only by branches
        return dict(env)


def private_desktops(env: Mapping[str, str]) -> list[dict[str, str]]:
    """`env` as it would be on each of the user's private desktops, the newest last."""
    if sys.platform == "linux":
        from deskhand.drivers.linux import discovery

        return discovery.private_desktops(env)
    else:  # noqa: RET505 - mypy tells platforms apart only by branches
        raise NoDesktop("A private desktop needs Linux.")


async def open_driver(desktop: Mapping[str, str]) -> Driver:
    """Connect to a desktop, on the event loop that will use the driver."""
    chosen = desktop.get("DESKHAND_DRIVER", "").strip().lower() or "auto"
    if chosen not in _DRIVERS:
        raise BadArgument(f'DESKHAND_DRIVER is "{chosen}". Use one of: {", ".join(_DRIVERS)}.')
    if sys.platform == "linux":
        try:
            from deskhand.drivers.linux.choice import open_driver as open_linux
        except OSError:
            raise NoDesktop("libxcb is not installed. Run: sudo apt-get install libxcb1") from None
        if chosen == "auto":
            return await open_linux(desktop)
        if desktop.get("WAYLAND_DISPLAY"):
            raise NoDesktop("On Linux, DESKHAND_DRIVER=xa11y needs X11. Unset it on Wayland.")
    from deskhand.drivers.xa11y.driver import Xa11yDriver
    from deskhand.drivers.xa11y.worker_client import WorkerClient

    return Xa11yDriver(WorkerClient(desktop), await _open_system(desktop))


async def open_listener(desktop: Mapping[str, str], hotkeys: Sequence[Chord]) -> InputListener:
    """This desktop's listener. Until it is closed, no app receives the hotkeys."""
    if sys.platform != "linux" or desktop.get("WAYLAND_DISPLAY"):
        raise not_x11("Wayland" if sys.platform == "linux" else "another system")
    from deskhand.drivers.linux.x11.input_listener import X11InputListener

    return await X11InputListener.open(desktop, hotkeys)


async def _open_system(desktop: Mapping[str, str]) -> System:
    if sys.platform == "linux":
        from deskhand.drivers.linux.x11.system import X11System

        return await X11System.open(desktop)
    if sys.platform == "darwin":
        from deskhand.drivers.macos.system import MacSystem

        return MacSystem(desktop)
    if sys.platform == "win32":
        from deskhand.drivers.windows.system import WindowsSystem

        return WindowsSystem(desktop)
    raise NoDesktop(f"Deskhand has no driver for {sys.platform}.")
