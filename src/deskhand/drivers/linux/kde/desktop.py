"""Recognises KDE Plasma, and puts its parts together."""

import functools
from collections.abc import Mapping

from deskhand.drivers.linux.kde.input_monitor import TimerMonitor
from deskhand.drivers.linux.kde.kwin import KWin, KWinWindowManager
from deskhand.drivers.linux.kde.scripting import Script
from deskhand.drivers.linux.portal.desktop import PortalDesktop
from deskhand.drivers.linux.wayland.app_registry import program
from deskhand.drivers.linux.wayland.wire import Wire

# The panels and their menus, the lock screen, and the prompts to log out or to authenticate.
_WITHHELD = ("plasmashell", "kscreenlocker", "ksmserver", "polkit-kde")
# KDE's portal passes the wheel's steps on as pixels.
_NOTCH = 15


async def detect(env: Mapping[str, str], wire: Wire) -> PortalDesktop | None:
    """KDE's parts, or None on any other compositor."""
    if not program(wire.pid).startswith("kwin_wayland"):
        return None
    script = Script(env)
    kwin = KWin(script)
    manager = functools.partial(KWinWindowManager, script)
    return PortalDesktop(
        "KDE",
        window_source=lambda _: kwin,
        activator=lambda windows, _: manager(windows),
        window_manager=manager,
        monitor=TimerMonitor(wire),
        pointer=kwin.pointer,
        notch=_NOTCH,
        why_no_pixels=await kwin.why_no_pixels(),
        withheld=_WITHHELD,
        close=script.close,
    )
