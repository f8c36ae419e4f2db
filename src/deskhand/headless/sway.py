"""What a private Wayland desktop needs of sway: its files, its command and its variables."""

import contextlib
import os
import shlex
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from deskhand.errors import NoDesktop
from deskhand.headless.programs import is_root
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE

DEVICES = "deskhand.drivers.linux.wlroots.virtual_devices"
"""The program that gives it a keyboard and a pointer."""
APP_VARIABLES = {
    "XDG_SESSION_TYPE": "wayland",
    "GDK_BACKEND": "wayland,x11",
    "QT_QPA_PLATFORM": "wayland;xcb",
    "MOZ_ENABLE_WAYLAND": "1",
}
# With no key bindings, every chord reaches the app. `exec` runs once sway takes clients.
_CONFIG = """output HEADLESS-1 resolution {width}x{height} position 0 0
xwayland force
swaybg_command -
swaynag_command -
for_window [shell=".*"] floating enable
floating_minimum_size -1 x -1
focus_follows_mouse no
focus_on_window_activation focus
mouse_warping none
exec echo "$WAYLAND_DISPLAY $DISPLAY $SWAYSOCK" >&3
"""
_X_SOCKETS = Path("/tmp/.X11-unix")
# No distribution gives these out, and a rootless container still has them.
_SPARE_USERS = range(60_706, 61_184)


class SwaySetup:
    """sway's files, command and environment, laid out in the desktop's folder.

    sway refuses to run as root, and so gets a spare user.
    """

    def __init__(self, desktop: Path, size: tuple[int, int], programs: Mapping[str, str]) -> None:
        self.folder = folder = desktop / "sway"
        folder.mkdir(mode=0o700)
        (folder / "config").write_text(_CONFIG.format(width=size[0], height=size[1]))
        # Left to itself, Xwayland would admit sway's user alone.
        (folder / "Xauthority").write_bytes((desktop / "Xauthority").read_bytes())
        xwayland, authority = shlex.quote(programs["Xwayland"]), '"$XAUTHORITY"'
        (folder / "Xwayland").write_text(f'#!/bin/sh\nexec {xwayland} "$@" -auth {authority}\n')
        (folder / "Xwayland").chmod(0o700)
        self.argv = [programs["sway"], "--unsupported-gpu", "--config", str(folder / "config")]
        self.env = {
            **dict.fromkeys(("HOME", "XDG_RUNTIME_DIR"), str(folder)),
            PRIVATE_DESKTOP_VARIABLE: str(desktop),
            "PATH": os.defpath,
            "XAUTHORITY": str(folder / "Xauthority"),
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
            "WLR_XWAYLAND": str(folder / "Xwayland"),
        }
        if is_root():
            try:
                self._give_to(_spare_user(), programs["setpriv"])
            except OSError as error:
                raise NoDesktop(
                    "sway will not run as root, and root cannot hand it to another user here "
                    f"({error.strerror}). Run Deskhand as an ordinary user, or use x11."
                ) from None

    def variables(self, report: str, runtime: Path) -> dict[str, str]:
        """The variables that lead an app to sway, from the line that it wrote when ready."""
        socket, display, ipc = report.split(" ", 2)
        (runtime / socket).symlink_to(self.folder / socket)
        return {"WAYLAND_DISPLAY": socket, "DISPLAY": display, "SWAYSOCK": ipc}

    def _give_to(self, user: int, setpriv: str) -> None:
        for path in (*self.folder.iterdir(), self.folder):
            shutil.chown(path, user, user)
        shutil.chown(self.folder.parent, group=user)
        self.folder.parent.chmod(0o710)
        # sway would make this folder its own, and close it to every later X server.
        with contextlib.suppress(FileExistsError):
            _X_SOCKETS.mkdir()
            _X_SOCKETS.chmod(0o1777)
        identity = (f"--reuid={user}", f"--regid={user}", "--clear-groups")
        self.argv[:0] = (setpriv, *identity, "--no-new-privs", "--pdeathsig=TERM")


def _spare_user() -> int:
    taken: set[int] = set()
    if sys.platform == "linux":
        import pwd

        taken = {number for entry in pwd.getpwall() for number in (entry.pw_uid, entry.pw_gid)}
    return next(user for user in _SPARE_USERS if user not in taken)
