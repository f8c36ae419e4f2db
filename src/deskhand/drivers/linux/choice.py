"""Chooses the driver for a Linux desktop, and imports no other."""

from collections.abc import Mapping

from deskhand.drivers.base import Driver
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.errors import NoDesktop


async def open_driver(env: Mapping[str, str]) -> Driver:
    """The driver for an environment that `discovery` has completed."""
    return await (_open_wayland(env) if env.get("WAYLAND_DISPLAY") else _open_x11(env))


async def _open_x11(env: Mapping[str, str]) -> Driver:
    from deskhand.drivers.linux.x11.driver import X11Driver

    x = await XConnection.open(env)
    if x.is_xwayland:
        x.close()
        raise NoDesktop(
            f"{env.get('DISPLAY')} is XWayland, which sees only a part of its desktop. Set "
            "WAYLAND_DISPLAY and XDG_RUNTIME_DIR as they are in that desktop's terminal."
        )
    return X11Driver(env, x)


async def _open_wayland(env: Mapping[str, str]) -> Driver:
    from deskhand.drivers.linux.wayland.wire import Wire
    from deskhand.drivers.linux.wlroots.driver import PROTOCOLS, SwayDriver
    from deskhand.drivers.linux.wlroots.ipc import Sway

    wire = await Wire.open(env)
    try:
        if not all(map(wire.offered, PROTOCOLS)):
            from deskhand.drivers.linux.gnome.desktop import detect as detect_gnome
            from deskhand.drivers.linux.kde.desktop import detect as detect_kde
            from deskhand.drivers.linux.portal.desktop import PortalDesktop
            from deskhand.drivers.linux.portal.driver import PortalDriver

            desktop = await detect_kde(env, wire) or await detect_gnome(env, wire.pid)
            return PortalDriver(env, wire, desktop or PortalDesktop())
        if sway := await Sway.behind(wire, env):
            return SwayDriver(env, wire, sway)
        from deskhand.drivers.linux.wlroots.generic import GenericWlrootsDriver

        return GenericWlrootsDriver(env, wire)
    except BaseException:
        wire.close()
        raise
