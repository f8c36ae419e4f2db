import asyncio
import subprocess

import pytest
from support.agent import DESKHAND
from support.apps import running

from deskhand.drivers.linux.choice import open_driver
from deskhand.drivers.linux.discovery import choose, find_desktop
from deskhand.errors import NoDesktop
from deskhand.headless.desktop import PrivateDesktop

ONE = {"DISPLAY": ":1", "DBUS_SESSION_BUS_ADDRESS": "one", "SECRET": "not copied"}
TWO = {"DISPLAY": ":2", "DBUS_SESSION_BUS_ADDRESS": "two"}
PRIVATE = {"DISPLAY": ":9", "DESKHAND_PRIVATE_DESKTOP": "/somewhere"}


def test_the_nearest_ancestor_with_a_desktop_wins():
    found = choose({"HOME": "/h"}, [{}, ONE, TWO], [TWO])
    assert found == {"HOME": "/h", "DISPLAY": ":1", "DBUS_SESSION_BUS_ADDRESS": "one"}


def test_a_given_display_is_completed_only_from_processes_on_it():
    assert choose({"DISPLAY": ":2.0"}, [ONE], [ONE, TWO])["DBUS_SESSION_BUS_ADDRESS"] == "two"
    assert choose({"DISPLAY": ":3"}, [ONE], [ONE, TWO]) == {"DISPLAY": ":3"}


def test_the_users_only_desktop_is_found_and_a_private_one_is_not():
    assert choose({}, [], [PRIVATE, {"DISPLAY": ":2"}, TWO]) == TWO
    with pytest.raises(NoDesktop, match="no desktop here"):
        choose({}, [], [PRIVATE])


def test_it_never_guesses_between_desktops():
    with pytest.raises(NoDesktop, match=r"several desktops \(:1, :2\)"):
        choose({}, [], [ONE, TWO])


def test_a_stripped_environment_leads_back_to_the_parents_desktop(desktop, odd):
    script = f"env -i {DESKHAND} snapshot {odd.app}; true"
    done = subprocess.run(["sh", "-c", script], env=desktop.env, capture_output=True, text=True)
    assert "button Crash" in done.stdout, done.stderr


def test_a_compositor_and_its_xwayland_are_one_desktop():
    native = {"WAYLAND_DISPLAY": "wayland-0", "XDG_RUNTIME_DIR": "/run/me"}
    assert choose({}, [], [ONE, native, ONE | native])["WAYLAND_DISPLAY"] == "wayland-0"
    assert choose({"WAYLAND_DISPLAY": "wayland-0"}, [TWO], [TWO, native]) == native
    with pytest.raises(NoDesktop, match=r"several desktops \(/run/me/wayland-0, :2\)"):
        choose({}, [], [ONE | native, TWO])


@pytest.mark.desktop
def test_xwayland_leads_to_its_compositor_and_a_later_x_server_to_itself():
    with PrivateDesktop(compositor="sway") as sway, running(sway, "sleep", "60"):
        wayland = {name: sway.env[name] for name in ("WAYLAND_DISPLAY", "XDG_RUNTIME_DIR")}
        x11 = {n: sway.env[n] for n in ("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS")}
        assert find_desktop(x11).items() >= wayland.items()
        assert find_desktop(wayland)["DISPLAY"] == x11["DISPLAY"]
        with pytest.raises(NoDesktop, match="is XWayland"):
            asyncio.run(open_driver(x11))
        with PrivateDesktop() as inner:
            assert "WAYLAND_DISPLAY" not in find_desktop(inner.env | wayland)
            assert "WAYLAND_DISPLAY" not in find_desktop(inner.env | {"WAYLAND_DISPLAY": "ended"})
