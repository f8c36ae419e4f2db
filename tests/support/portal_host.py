"""What the private GNOME and KDE desktops have in common: the buses and PipeWire."""

import asyncio
import contextlib
import subprocess
from pathlib import Path

from deskhand.drivers.linux.atspi.bus import ask_launcher
from deskhand.drivers.linux.x11.display import Display
from deskhand.headless.desktop import PrivateDesktop
from support.waiting import eventually

XWAYLAND = {"GDK_BACKEND": "x11", "QT_QPA_PLATFORM": "xcb", "XDG_SESSION_TYPE": "x11"}
"""The variables that make an app an X11 client."""
START_SECONDS = 90
_BUS = """<busconfig><type>session</type><listen>unix:path={path}</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/>
<allow own="*"/></policy></busconfig>"""


def bus_config(socket):
    """The configuration file of a bus that starts no service on demand."""
    config = socket.with_suffix(".conf")
    config.write_text(_BUS.format(path=socket))
    return config


class PortalHost(PrivateDesktop):
    def _start_buses(self, programs):
        self.env |= {
            "XDG_SESSION_TYPE": "wayland",
            "GDK_BACKEND": "wayland",
            "QT_QPA_PLATFORM": "wayland",
            "HOME": str(self.folder),
        }
        for name in ("DISPLAY", "XAUTHORITY"):
            self.env.pop(name, None)
        self.env["DBUS_SYSTEM_BUS_ADDRESS"] = self._start_bus(programs, "system")
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._start_bus(programs, "bus")
        self._serve(
            "org.a11y.Bus", programs["at-spi-bus-launcher"], "--launch-immediately", "--a11y=1"
        )
        self._start_pipewire()

    def _start_bus(self, programs, name):
        config = bus_config(self.folder / "runtime" / name)
        flags = ("--nofork", "--print-address=3", f"--config-file={config}")
        return self._start_and_read("dbus-daemon", programs["dbus-daemon"], *flags)

    def _serve(self, name, *argv, env=None, bus="--session"):
        self.launch(argv, env=env)
        wait = ["gdbus", "wait", bus, "--timeout", str(START_SECONDS), name]
        assert not subprocess.run(wait, env=self.env).returncode, self._said()

    def _start_pipewire(self):
        self.launch(["pipewire"])
        eventually((self.folder / "runtime/pipewire-0").exists, START_SECONDS)
        # With its policy alone, it leaves the machine's sound cards and cameras alone.
        has_file = Path("/usr/share/wireplumber/policy.conf").exists()
        policy = ("--config-file", "policy.conf") if has_file else ("--profile", "policy")
        self.launch(["wireplumber", *policy])

    def _advertise_accessibility(self):
        """As GNOME's settings daemon does for XWayland. Qt looks for the bus there."""
        address = asyncio.run(ask_launcher(self.env))
        with contextlib.closing(Display(self.env)) as display:
            name, string = display.atom("AT_SPI_BUS"), display.atom("STRING")
            display.core.ChangeProperty(0, display.root, name, string, 8, len(address), address)
            display.sync()

    def _said(self):
        return (self.folder / "log").read_text(errors="replace")
