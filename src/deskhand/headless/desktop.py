"""A private desktop: a session bus, the accessibility bus, and Xvfb with openbox, or sway."""

import os
import secrets
import select
import struct
import sys
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from enum import StrEnum, auto
from pathlib import Path
from typing import Self

from deskhand.errors import BadArgument, NoDesktop
from deskhand.headless import sway
from deskhand.headless.processes import Process, SupervisorClient, require_linux
from deskhand.headless.programs import (
    DESKTOP_PROGRAMS,
    SETPRIV,
    SWAY_PROGRAMS,
    Program,
    is_root,
    launch_env,
    locate,
)
from deskhand.settings import COMPOSITOR_VARIABLE, PRIVATE_DESKTOP_VARIABLE

DEFAULT_SIZE = (1280, 800)
_START_SECONDS = 30
_COOKIE_SCHEME = b"MIT-MAGIC-COOKIE-1"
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
    "SAL_USE_VCLPLUGIN": "gtk3",
}
# Started on demand, these can hold up an app's launch for 25 s, or ask for a keyring password.
_MASKED_SERVICES = (
    "org.freedesktop.portal.Desktop",
    "org.freedesktop.portal.Documents",
    "org.freedesktop.secrets",
)
# It keeps only the chords that every desktop keeps. All others reach the app.
_OPENBOX_CONFIG = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<desktops><number>1</number></desktops><theme><animateIconify>no</animateIconify></theme>
<keyboard><keybind key="A-F4"><action name="Close"/></keybind>
<keybind key="A-Tab"><action name="NextWindow"/></keybind>
<keybind key="A-space"><action name="Focus"/></keybind></keyboard>
<mouse><context name="Client"><mousebind button="Left" action="Press">
<action name="Focus"/><action name="Raise"/></mousebind></context></mouse></openbox_config>"""


class Compositor(StrEnum):
    """The display server that a private desktop runs."""

    X11 = auto()
    SWAY = auto()


def choose_compositor(asked: str | None, env: Mapping[str, str]) -> Compositor:
    word = (asked or env.get(COMPOSITOR_VARIABLE, "")).strip()
    try:
        return Compositor(word.lower() or Compositor.X11)
    except ValueError:
        source, known = "--compositor" if asked else COMPOSITOR_VARIABLE, ", ".join(Compositor)
        raise BadArgument(f'{source} is "{word}". Use one of: {known}.') from None


class PrivateDesktop:
    """A desktop for as long as the `with` block lasts. `env` puts a program on it."""

    def __init__(
        self,
        size: tuple[int, int] = DEFAULT_SIZE,
        env: Mapping[str, str] | None = None,
        compositor: str | None = None,
    ) -> None:
        require_linux()
        self._inherited = inherited = os.environ if env is None else env
        self._size = size
        self._services: list[Process] = []
        self._cookie = secrets.token_bytes(16)
        self.compositor = choose_compositor(compositor, inherited)
        self.env = {name: value for name, value in inherited.items() if name not in _FOREIGN}

    def __enter__(self) -> Self:
        needed: tuple[Program, ...] = DESKTOP_PROGRAMS
        parent = None
        if self.compositor is Compositor.SWAY:
            # Root's sway runs as another user, to whom TMPDIR may be closed.
            as_root = is_root()
            needed, parent = (
                ((*SWAY_PROGRAMS, SETPRIV), "/tmp") if as_root else (SWAY_PROGRAMS, None)
            )
        programs = locate(needed, self.env.get("PATH", os.defpath))
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="deskhand-", dir=parent))
        except OSError as error:
            raise NoDesktop(
                f"A private desktop needs a temporary folder: {error.strerror}. Is the disk full?"
            ) from None
        with ExitStack() as stack:
            self._supervisor = SupervisorClient(self.folder)
            stack.callback(self._supervisor.close)
            self._null = stack.enter_context(open(os.devnull, "rb")).fileno()
            self._log = stack.enter_context(open(self.folder / "log", "ab")).fileno()
            self._lay_out_folder()
            self._start_services(programs)
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def has_stopped(self) -> bool:
        """Whether its display server, its bus or its window manager has ended."""
        return any(service.wait(0) is not None for service in self._services)

    def successor(self) -> "PrivateDesktop":
        """A desktop like this one, which has not been started."""
        return PrivateDesktop(self._size, self._inherited, self.compositor)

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
        return self._supervisor.start(argv, {**self.env, **(env or {})}, files, cwd=cwd)

    def attach(self, argv: Sequence[str]) -> Process:
        """Start a command here that shares the caller's terminal, and so its Ctrl-C."""
        group = 0
        if sys.platform == "linux":
            group = os.getpgrp()
        return self._supervisor.start(argv, self.env, (0, 1, 2), group=group)

    def _lay_out_folder(self) -> None:
        self.env = (
            launch_env(self.env) | _APP_VARIABLES | {PRIVATE_DESKTOP_VARIABLE: str(self.folder)}
        )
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
        (self.folder / "Xauthority").write_bytes(_authority(self._cookie))
        self.env["XAUTHORITY"] = str(self.folder / "Xauthority")

    def _start_services(self, programs: Mapping[str, str]) -> None:
        (self._start_sway if self.compositor is Compositor.SWAY else self._start_x11)(programs)

    def _start_x11(self, programs: Mapping[str, str]) -> None:
        width, height = self._size
        # Without -noreset the server forgets the accessibility bus when its last client leaves.
        display = self._start_and_read(
            "Xvfb",
            *(programs["Xvfb"], "-displayfd", "3", "-noreset", "-nolisten", "tcp"),
            *("-auth", self.env["XAUTHORITY"], "-screen", "0", f"{width}x{height}x24"),
        )
        self.env["DISPLAY"] = f":{display}"
        from deskhand.headless.tray import Tray

        Tray(f":{display}", _COOKIE_SCHEME + b":" + self._cookie)
        self._start_buses(programs)
        (self.folder / "openbox.xml").write_text(_OPENBOX_CONFIG)
        self._start_and_read(
            "openbox",
            *(programs["openbox"], "--sm-disable"),
            *("--config-file", str(self.folder / "openbox.xml")),
            *("--startup", "/bin/sh -c 'echo ready > /proc/$PPID/fd/3'"),
        )

    def _start_sway(self, programs: Mapping[str, str]) -> None:
        files = sway.SwaySetup(self.folder, self._size, programs)
        report = self._start_and_read("sway", *files.argv, env=files.env)
        self.env |= sway.APP_VARIABLES | files.variables(report, self.folder / "runtime")
        self._start_buses(programs)
        self._start_and_read("sway's keyboard", sys.executable, "-P", "-m", sway.DEVICES)

    def _start_buses(self, programs: Mapping[str, str]) -> None:
        self.env["DBUS_SESSION_BUS_ADDRESS"] = self._start_and_read(
            "dbus-daemon",
            *(programs["dbus-daemon"], "--session", "--nofork", "--print-address=3"),
            f"--address=unix:path={self.folder}/runtime/bus",
        )
        # With WAYLAND_DISPLAY it would not tell the X server, where a Qt 5 app on XWayland asks.
        env = {name: value for name, value in self.env.items() if name != "WAYLAND_DISPLAY"}
        launcher = (programs["at-spi-bus-launcher"], "--launch-immediately", "--a11y=1")
        self._supervisor.start(launcher, env, (self._null, self._log, self._log))

    def _start_and_read(self, name: str, *argv: str, env: Mapping[str, str] | None = None) -> str:
        """Start a service and return the line that it writes to descriptor 3 when it is ready."""
        ready, report = os.pipe()
        with open(ready, "rb") as pipe:
            with open(report, "wb"):
                files = (self._null, self._log, self._log, report)
                self._services.append(self._supervisor.start(argv, env or self.env, files))
            line = pipe.readline() if select.select([pipe], [], [], _START_SECONDS)[0] else b""
        if not line:
            said = (self.folder / "log").read_text(errors="replace").strip()[-600:]
            raise NoDesktop(f"{name} did not start. It said: {said or 'nothing'}")
        return line.decode().strip()


def _authority(cookie: bytes) -> bytes:
    """An Xauthority entry with a cookie, valid for whichever display the server takes."""
    any_family = struct.pack(">H", 0xFFFF)
    fields = (b"", b"", _COOKIE_SCHEME, cookie)
    return any_family + b"".join(struct.pack(">H", len(field)) + field for field in fields)
