"""System programs: those that a private desktop needs, and how to start others accessibly."""

import os
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskhand.errors import NoDesktop
from deskhand.headless.installed import PACKAGED

_ACCESSIBILITY_ON = {
    "GTK_A11Y": "atspi",
    "NO_AT_BRIDGE": "0",
    "QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
    "ACCESSIBILITY_ENABLED": "1",
    "GNOME_ACCESSIBILITY": "1",
}
_JAVA_WRAPPER = "org.GNOME.Accessibility.AtkWrapper"
_JAVA_WRAPPERS = (
    "/usr/share/java/java-atk-wrapper.jar",
    "/usr/lib64/java-atk-wrapper/java-atk-wrapper.jar",
)
_BROWSERS = ("chromium", "google-chrome", "microsoft-edge", "brave", "vivaldi", "electron")
# Distributions keep the bus launcher off the PATH, each in a folder of its own.
_HELPER_FOLDERS = ("/usr/libexec", "/usr/lib/at-spi2-core", "/usr/lib", "/usr/libexec/at-spi2")
_INSTALLERS = {
    "apt-get": "sudo apt-get install",
    "dnf": "sudo dnf install",
    "pacman": "sudo pacman -S",
}


@dataclass(frozen=True)
class Program:
    """A program and its package for each installer in turn: apt-get, dnf, pacman."""

    name: str
    packages: tuple[str, str, str]
    folders: tuple[str, ...] = ()

    def find(self, path: str) -> str | None:
        return shutil.which(self.name, path=os.pathsep.join((path, *self.folders)))


_BUSES = (
    Program("dbus-daemon", ("dbus", "dbus-daemon", "dbus")),
    Program("at-spi-bus-launcher", ("at-spi2-core",) * 3, _HELPER_FOLDERS),
)
DESKTOP_PROGRAMS = (
    Program("Xvfb", ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb")),
    *_BUSES,
    Program("openbox", ("openbox",) * 3),
)
SWAY_PROGRAMS = (
    Program("sway", ("sway",) * 3),
    Program("Xwayland", ("xwayland", "xorg-x11-server-Xwayland", "xorg-xwayland")),
    *_BUSES,
)
SETPRIV = Program("setpriv", ("util-linux",) * 3)


def locate(programs: tuple[Program, ...], path: str) -> dict[str, str]:
    """Each program's file by name, or an error with one command that installs the missing."""
    found = {program.name: file for program in programs if (file := program.find(path))}
    missing = [program for program in programs if program.name not in found]
    if missing:
        names = ", ".join(program.name for program in missing)
        raise NoDesktop(f"Not installed: {names}. Run: {_install_command(missing)}")
    return found


def _install_command(programs: list[Program]) -> str:
    column = next((i for i, tool in enumerate(_INSTALLERS) if shutil.which(tool)), 0)
    packages = (program.packages[column] for program in programs)
    return " ".join((list(_INSTALLERS.values())[column], *packages))


def is_root() -> bool:
    return sys.platform == "linux" and os.geteuid() == 0


def launch_env(env: Mapping[str, str]) -> dict[str, str]:
    """An environment in which every toolkit that has a tree turns it on."""
    found = {**env, **_ACCESSIBILITY_ON}
    if sys.platform == "linux":
        # GTK 2 has its tree in these modules, and later versions ignore them.
        modules = [*env.get("GTK_MODULES", "").split(":"), "gail", "atk-bridge"]
        found["GTK_MODULES"] = ":".join(dict.fromkeys(filter(None, modules)))
    # Java stops at once if it is told to use a class that it cannot find.
    wrapper = next((jar for jar in _JAVA_WRAPPERS if os.path.exists(jar)), None)
    if wrapper and _JAVA_WRAPPER not in (options := env.get("JAVA_TOOL_OPTIONS", "")):
        found["JAVA_TOOL_OPTIONS"] = (
            f"{options} -Xbootclasspath/a:{wrapper} "
            f"-Djavax.accessibility.assistive_technologies={_JAVA_WRAPPER}"
        ).strip()
    return found


def accessible_command(argv: Sequence[str], env: Mapping[str, str], *, private: bool) -> list[str]:
    """The command, plus the flags that Chromium and Electron need in order to show a tree."""
    if argv[0].startswith(PACKAGED):
        starter = [sys.executable, "-P", "-m", "deskhand.win32.packaged"]
        return [*starter, argv[0].removeprefix(PACKAGED), *argv[1:]]
    file = Path(shutil.which(argv[0], path=env.get("PATH")) or argv[0]).resolve()
    has_chromium = any((d / "chrome_100_percent.pak").exists() for d in file.parents[:2])
    if not (has_chromium or Path(argv[0]).name.startswith(_BROWSERS)):
        return list(argv)
    flags = ["--force-renderer-accessibility"]
    if private:
        flags += ["--no-first-run", "--no-default-browser-check", "--password-store=basic"]
        flags += ["--disable-background-networking", "--disable-component-update"]
        flags += ["--ozone-platform=wayland"] if env.get("WAYLAND_DISPLAY") else []
        # Chromium will not start as root with its sandbox, and root is the rule in CI containers.
        flags += ["--no-sandbox", "--test-type"] if is_root() else []
    return [argv[0], *flags, *argv[1:]]
