"""A private X11 desktop: Xvfb, a session bus, the accessibility bus and openbox."""

import os
import secrets
import select
import struct
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from deskhand.errors import NoDesktop
from deskhand.headless.processes import Process, Processes
from deskhand.headless.programs import ACCESSIBILITY_ON, DESKTOP_PROGRAMS, locate
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE

DEFAULT_SIZE = (1280, 800)
_START_SECONDS = 30
# Any of these would send an app to the person's own screen, bus or input method.
_FOREIGN = {
    *("WAYLAND_DISPLAY", "WAYLAND_SOCKET", "SWAYSOCK", "AT_SPI_BUS_ADDRESS", "SESSION_MANAGER"),
    *("DBUS_STARTER_ADDRESS", "DBUS_SESSION_BUS_PID", "DESKTOP_STARTUP_ID", "DESKTOP_SESSION"),
    *("XDG_CURRENT_DESKTOP", "XDG_SESSION_DESKTOP", "NO_AT_BRIDGE", "CHROME_USER_DATA_DIR"),
    *("GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS", "GDK_SCALE", "QT_SCALE_FACTOR"),
}
_APP_VARIABLES = {
    "XDG_SESSION_TYPE": "x11",
    "GDK_BACKEND": "x11",
    "QT_QPA_PLATFORM": "xcb",
    "GSK_RENDERER": "cairo",
    "GTK_USE_PORTAL": "0",
    "GIO_USE_VFS": "local",
    "GSETTINGS_BACKEND": "keyfile",
    **ACCESSIBILITY_ON,
    "SAL_USE_VCLPLUGIN": "gtk3",
}
# Started on demand, these can hold up an app's launch for 25 s, or ask for a keyring password.
_MASKED_SERVICES = (
    "org.freedesktop.portal.Desktop",
    "org.freedesktop.portal.Documents",
    "org.freedesktop.secrets",
)
# With no key bindings, every chord reaches the app.
_OPENBOX_CONFIG = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<desktops><number>1</number></desktops><theme><animateIconify>no</animateIconify></theme>
<keyboard/><mouse><context name="Client"><mousebind button="Left" action="Press">
<action name="Focus"/><action name="Raise"/></mousebind></context></mouse></openbox_config>"""


class PrivateDesktop:
    """A desktop for as long as the `with` block lasts. `env` puts a program on it."""

    def __init__(
        self, size: tuple[int, int] = DEFAULT_SIZE, env: Mapping[str, str] | None = None
    ) -> None:
        inherited = os.environ if env is None else env
        self._size = size
        self.env = {name: value for name, value in inherited.items() if name not in _FOREIGN}

    def __enter__(self) -> Self:
        programs = locate(DESKTOP_PROGRAMS, self.env.get("PATH", os.defpath))
        self.folder = Path(tempfile.mkdtemp(prefix="deskhand-"))
        with ExitStack() as stack:
            self._processes = Processes(self.folder)
            stack.callback(self._processes.close)
            self._null = stack.enter_context(open(os.devnull, "rb")).fileno()
            self._log = stack.enter_context(open(self.folder / "log", "ab")).fileno()
            self._lay_out_folder()
            self._start_services(programs)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def launch(
        self,
        argv: Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        files: Sequence[int] | None = None,
    ) -> Process:
        """Start a program here. `files` are its descriptors from 0; by default it is silent."""
        files = files or (self._null, self._log, self._log)
        return self._processes.start(argv, {**self.env, **(env or {})}, files, cwd=cwd)

    def attach(self, argv: Sequence[str]) -> Process:
        """Start a command here that shares the caller's terminal, and so its Ctrl-C."""
        return self._processes.start(argv, self.env, (0, 1, 2), group=os.getpgrp())

    def _lay_out_folder(self) -> None:
        self.env |= _APP_VARIABLES | {PRIVATE_DESKTOP_VARIABLE: str(self.folder)}
        # Folders of its own give a single-instance app a profile apart from the person's.
        for kind in ("RUNTIME_DIR", "CONFIG_HOME", "DATA_HOME", "STATE_HOME", "CACHE_HOME"):
            folder = self.folder / kind.partition("_")[0].lower()
            folder.mkdir(mode=0o700)
            self.env[f"XDG_{kind}"] = str(folder)
        services = self.folder / "runtime/dbus-1/services"
        services.mkdir(parents=True)
        for name in _MASKED_SERVICES:
            entry = f"[D-BUS Service]\nName={name}\nExec=/bin/false\n"
            (services / f"{name}.service").write_text(entry)
        (self.folder / "openbox.xml").write_text(_OPENBOX_CONFIG)
        (self.folder / "Xauthority").write_bytes(_new_authority())
        self.env["XAUTHORITY"] = str(self.folder / "Xauthority")

    def _start_services(self, programs: Mapping[str, str]) -> None:
        width, height = self._size
        # Without -noreset the server forgets the accessibility bus when its last client leaves.
        display = self._start_and_read(
            *(programs["Xvfb"], "-displayfd", "3", "-noreset", "-nolisten", "tcp"),
            *("-auth", self.env["XAUTHORITY"], "-screen", "0", f"{width}x{height}x24"),
        )
        self.env["DISPLAY"] = f":{display}"
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._start_and_read(
            *(programs["dbus-daemon"], "--session", "--nofork", "--print-address=3"),
            f"--address=unix:path={self.folder}/runtime/bus",
        )
        self.launch([programs["at-spi-bus-launcher"], "--launch-immediately", "--a11y=1"])
        self._start_and_read(
            *(programs["openbox"], "--sm-disable"),
            *("--config-file", str(self.folder / "openbox.xml")),
            *("--startup", "/bin/sh -c 'echo ready > /proc/$PPID/fd/3'"),
        )

    def _start_and_read(self, *argv: str) -> str:
        """Start a service and return the line that it writes to descriptor 3 when it is ready."""
        ready, report = os.pipe()
        with open(ready, "rb") as pipe:
            with open(report, "wb"):
                self.launch(argv, files=(self._null, self._log, self._log, report))
            line = pipe.readline() if select.select([pipe], [], [], _START_SECONDS)[0] else b""
        if not line:
            said = (self.folder / "log").read_text(errors="replace").strip()[-600:]
            raise NoDesktop(f"{Path(argv[0]).name} did not start. It said: {said or 'nothing'}")
        return line.decode().strip()


def _new_authority() -> bytes:
    """An Xauthority entry with a fresh cookie, valid for whichever display number Xvfb takes."""
    any_family = struct.pack(">H", 0xFFFF)
    fields = (b"", b"", b"MIT-MAGIC-COOKIE-1", secrets.token_bytes(16))
    return any_family + b"".join(struct.pack(">H", len(field)) + field for field in fields)
