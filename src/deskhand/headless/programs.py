"""The system programs that a private desktop needs, and how to install a missing one."""

import os
import shutil
from dataclasses import dataclass

from deskhand.errors import NoDesktop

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


DESKTOP_PROGRAMS = (
    Program("Xvfb", ("xvfb", "xorg-x11-server-Xvfb", "xorg-server-xvfb")),
    Program("dbus-daemon", ("dbus", "dbus-daemon", "dbus")),
    Program("at-spi-bus-launcher", ("at-spi2-core",) * 3, _HELPER_FOLDERS),
    Program("openbox", ("openbox",) * 3),
)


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
