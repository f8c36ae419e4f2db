"""A private GNOME desktop: headless gnome-shell, XWayland, PipeWire and the portals.

`scripts/test-gnome` unpacks the portals, and names their folder in `DESKHAND_TEST_PORTALS`.
"""

import asyncio
import contextlib
import os
import re
import shutil
import subprocess
from pathlib import Path

from deskhand.drivers.linux.atspi.bus import ask_launcher
from deskhand.drivers.linux.x11.display import Display
from deskhand.headless.desktop import DEFAULT_SIZE, PrivateDesktop
from support.apps import APPS
from support.waiting import eventually

PORTALS = os.environ.get("DESKHAND_TEST_PORTALS")
XWAYLAND = {"GDK_BACKEND": "x11", "QT_QPA_PLATFORM": "xcb", "XDG_SESSION_TYPE": "x11"}
"""The variables that make an app an X11 client."""

# With no buttons in the title bars, a form's Close button is the only one of that name.
_SETTINGS = """
[org/gnome/shell]
welcome-dialog-last-shown-version='999'
enabled-extensions=['witness@deskhand.test']
disable-extension-version-validation=true
[org/gnome/desktop/interface]
enable-animations=false
enable-hot-corners=false
toolkit-accessibility=true
scaling-factor=uint32 {scale}
[org/gnome/desktop/wm/preferences]
button-layout='appmenu:'
[org/gnome/desktop/session]
idle-delay=uint32 0
[org/gnome/desktop/background]
picture-options='none'
primary-color='#204060'
[org/gnome/desktop/search-providers]
disable-external=true
"""
_BUS = """<busconfig><type>session</type><listen>unix:path={path}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/>
<allow own="*"/></policy></busconfig>"""
_WITNESS = "witness@deskhand.test"
# From GNOME 45 on, an extension is an ES module.
_SCRIPT = """const {{Gio}} = imports.gi; const Main = imports.ui.main;
{}
function init() {{ return new Witness(); }}"""
_MODULE = """import Gio from 'gi://Gio';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
{}
export default Witness;"""
_START_SECONDS = 90


def bus_config(socket):
    """The configuration file of a bus that starts no service on demand."""
    config = socket.with_suffix(".conf")
    config.write_text(_BUS.format(path=socket))
    return config


class GnomeDesktop(PrivateDesktop):
    def __init__(self, app_variables=(), size=DEFAULT_SIZE, scale=1, has_shell=True):
        """Without the shell it is bare Mutter, which tells as little as other compositors."""
        assert PORTALS, "run this through scripts/test-gnome"
        super().__init__(size)
        self._scale, self.has_shell = scale, has_shell
        self._app_variables = dict(app_variables)

    def _start_services(self, programs):
        self.env |= {
            "XDG_SESSION_TYPE": "wayland",
            "XDG_CURRENT_DESKTOP": "GNOME",
            "GDK_BACKEND": "wayland",
            "QT_QPA_PLATFORM": "wayland",
            "HOME": str(self.folder),
        }
        for name in ("DISPLAY", "XAUTHORITY"):
            self.env.pop(name, None)
        settings = self.folder / "config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        settings.write_text(_SETTINGS.format(scale=self._scale))
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = self._start_bus(programs, "system")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._start_bus(programs, "bus")
        self._serve(
            "org.a11y.Bus", programs["at-spi-bus-launcher"], "--launch-immediately", "--a11y=1"
        )
        self._start_pipewire()
        self._start_shell()
        self._advertise_accessibility()
        self._start_portals()
        self.env |= self._app_variables

    def _start_bus(self, programs, name):
        config = bus_config(self.folder / "runtime" / name)
        flags = ("--nofork", "--print-address=3", f"--config-file={config}")
        return self._start_and_read("dbus-daemon", programs["dbus-daemon"], *flags)

    def _serve(self, name, *argv, env=None):
        self.launch(argv, env=env)
        wait = ["gdbus", "wait", "--session", "--timeout", str(_START_SECONDS), name]
        assert not subprocess.run(wait, env=self.env).returncode, self._said()

    def _start_pipewire(self):
        self.launch(["pipewire"])
        eventually((self.folder / "runtime/pipewire-0").exists, _START_SECONDS)
        # With its policy alone, it leaves the machine's sound cards and cameras alone.
        has_file = Path("/usr/share/wireplumber/policy.conf").exists()
        policy = ("--config-file", "policy.conf") if has_file else ("--profile", "policy")
        self.launch(["wireplumber", *policy])

    def _install_witness(self):
        folder = self.folder / "data/gnome-shell/extensions" / _WITNESS
        shutil.copytree(APPS / "witness", folder)
        said = subprocess.check_output(["gnome-shell", "--version"], text=True)
        frame = _MODULE if int(re.search(r"\d+", said)[0]) >= 45 else _SCRIPT
        (folder / "extension.js").write_text(frame.format((folder / "witness.js").read_text()))

    def _start_shell(self):
        self._install_witness()
        monitor = "{}x{}".format(*self._size)
        flags = ("--headless", "--wayland", "--sm-disable", "--virtual-monitor", monitor)
        program = "gnome-shell" if self.has_shell else "mutter"
        self._serve("org.gnome.Mutter.RemoteDesktop", program, *flags)
        ready = "Shell started" if self.has_shell else "Using Wayland display"
        eventually(lambda: ready in self._said(), _START_SECONDS)
        self.env["DISPLAY"] = re.search(r"public X11 display (:\d+)", self._said())[1]
        self.env["XAUTHORITY"] = str(next(self.folder.glob("runtime/.mutter-Xwaylandauth.*")))
        self.env["WAYLAND_DISPLAY"] = "wayland-0"

    def _advertise_accessibility(self):
        """As GNOME's settings daemon does for XWayland. Qt looks for the bus there."""
        address = asyncio.run(ask_launcher(self.env))
        with contextlib.closing(Display(self.env)) as display:
            name, string = display.atom("AT_SPI_BUS"), display.atom("STRING")
            display.core.ChangeProperty(0, display.root, name, string, 8, len(address), address)
            display.sync()

    def _start_portals(self):
        root = Path(PORTALS) / "usr"
        env = {"XDG_DESKTOP_PORTAL_DIR": str(root / "share/xdg-desktop-portal/portals")}
        for name, program in (
            ("impl.portal.PermissionStore", "xdg-permission-store"),
            ("impl.portal.desktop.gnome", "xdg-desktop-portal-gnome"),
            ("impl.portal.desktop.gtk", "xdg-desktop-portal-gtk"),
            ("portal.Desktop", "xdg-desktop-portal"),
        ):
            self._serve(f"org.freedesktop.{name}", str(root / "libexec" / program), env=env)

    def _said(self):
        return (self.folder / "log").read_text(errors="replace")
