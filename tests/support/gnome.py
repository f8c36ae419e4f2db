"""A private GNOME desktop: headless gnome-shell, XWayland, PipeWire and the portals.

`scripts/test-gnome` unpacks the portals, and names their folder in `DESKHAND_TEST_PORTALS`.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

from deskhand.headless.desktop import DEFAULT_SIZE
from support.apps import APPS
from support.portal_host import START_SECONDS, PortalHost
from support.waiting import eventually

PORTALS = os.environ.get("DESKHAND_TEST_PORTALS")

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
_WITNESS = "witness@deskhand.test"
# From GNOME 45 on, an extension is an ES module.
_SCRIPT = """const {{Gio}} = imports.gi; const Main = imports.ui.main;
const Keyboard = imports.ui.status.keyboard;
{}
function init() {{ return new Witness(); }}"""
_MODULE = """import Gio from 'gi://Gio';
import * as Main from 'resource:///org/gnome/shell/ui/main.js';
import * as Keyboard from 'resource:///org/gnome/shell/ui/status/keyboard.js';
{}
export default Witness;"""


class GnomeDesktop(PortalHost):
    def __init__(self, app_variables=(), size=DEFAULT_SIZE, scale=1, has_shell=True):
        """Without the shell it is bare Mutter, which tells as little as other compositors."""
        assert PORTALS, "run this through scripts/test-gnome"
        super().__init__(size)
        self._scale, self.has_shell = scale, has_shell
        self._app_variables = dict(app_variables)

    def _start_services(self, programs):
        self.env["XDG_CURRENT_DESKTOP"] = "GNOME"
        settings = self.folder / "config/glib-2.0/settings/keyfile"
        settings.parent.mkdir(parents=True)
        settings.write_text(_SETTINGS.format(scale=self._scale))
        self._start_buses(programs)
        self._start_shell()
        self._advertise_accessibility()
        self._start_portals()
        self.env |= self._app_variables

    def _install_witness(self):
        folder = self.folder / "data/gnome-shell/extensions" / _WITNESS
        shutil.copytree(APPS / "witness", folder)
        said = subprocess.check_output(["gnome-shell", "--version"], text=True)
        frame = _MODULE if int(re.search(r"\d+", said)[0]) >= 45 else _SCRIPT
        (folder / "extension.js").write_text(frame.format((folder / "witness.js").read_text()))

    def _start_shell(self):
        self._install_witness()
        stand_in = ("/usr/bin/python3", str(APPS / "display_manager.py"))
        self._serve("org.gnome.DisplayManager", *stand_in, bus="--system")
        monitor = "{}x{}".format(*self._size)
        flags = ("--headless", "--wayland", "--sm-disable", "--virtual-monitor", monitor)
        program = "gnome-shell" if self.has_shell else "mutter"
        self._serve("org.gnome.Mutter.RemoteDesktop", program, *flags)
        ready = "Shell started" if self.has_shell else "Using Wayland display"
        eventually(lambda: ready in self._said(), START_SECONDS)
        self.env["DISPLAY"] = re.search(r"public X11 display (:\d+)", self._said())[1]
        self.env["XAUTHORITY"] = str(next(self.folder.glob("runtime/.mutter-Xwaylandauth.*")))
        self.env["WAYLAND_DISPLAY"] = "wayland-0"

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
