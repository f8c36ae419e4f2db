"""Finds the desktop for a process whose MCP client has stripped its environment."""

import contextlib
import os
import socket
import struct
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import psutil

from deskhand.errors import NoDesktop
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE

_VARIABLES = (
    *("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS"),
    *("XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", "SWAYSOCK", "XDG_CURRENT_DESKTOP", "XDG_STATE_HOME"),
    PRIVATE_DESKTOP_VARIABLE,
)
_PRIVATE_HINT = "or get a private desktop with: deskhand desktop -- COMMAND"


def find_desktop(env: Mapping[str, str]) -> dict[str, str]:
    """`env`, completed with the variables of the one desktop that it can only mean.

    The result has WAYLAND_DISPLAY if that desktop is a Wayland one, and not otherwise.
    """
    found = _innermost(env)
    if not (_name(found) and found.get("DBUS_SESSION_BUS_ADDRESS")):
        found = _innermost(choose(found, _environments(psutil.Process().parents()), _users()))
    if not found.get("WAYLAND_DISPLAY") and _x_server(found) == "compositor":
        on_wayland = (e for e in _users() if e.get("WAYLAND_DISPLAY"))
        found = choose(found, (), on_wayland)
    return found


def private_desktops(env: Mapping[str, str]) -> list[dict[str, str]]:
    """`env` as it would be on each of the user's private desktops, the newest last."""
    own = {name: value for name, value in env.items() if name not in _VARIABLES}
    found: dict[str, dict[str, str]] = {}
    for other in _users():
        folder = other.get(PRIVATE_DESKTOP_VARIABLE, "")
        # A desktop's first processes were started before it had a display or a bus of its own.
        is_whole = folder and folder in other.get("DBUS_SESSION_BUS_ADDRESS", "")
        if is_whole and _display(other) and os.path.isdir(folder):
            found[folder] = found.get(folder, own) | {n: other[n] for n in _VARIABLES if n in other}
    return sorted(found.values(), key=lambda desktop: _started(_x_socket(desktop)))


def choose(
    env: Mapping[str, str],
    ancestors: Iterable[Mapping[str, str]],
    others: Iterable[Mapping[str, str]],
) -> dict[str, str]:
    """The nearest ancestor's desktop; failing that, the user's own if they have just one."""
    is_named = bool(_display(env) or env.get("WAYLAND_DISPLAY"))
    found = next((e for e in ancestors if _fits(e, env)), None)
    if found is None:
        # A private desktop belongs to whoever started it, and is never picked up by chance.
        pool = [e for e in others if _fits(e, env)]
        pool = [e for e in pool if PRIVATE_DESKTOP_VARIABLE not in e or _name(env)]
        xwaylands = {_display(e) for e in pool if e.get("WAYLAND_DISPLAY")}
        names = sorted({_name(e) for e in pool} - xwaylands)
        if len(names) > 1:
            raise NoDesktop(
                f"You have several desktops ({', '.join(names)}). Set DISPLAY or WAYLAND_DISPLAY "
                f"to the one you mean, {_PRIVATE_HINT}"
            )
        if not (names or is_named):
            raise NoDesktop(
                f"There is no desktop here. Set DISPLAY or WAYLAND_DISPLAY, {_PRIVATE_HINT}"
            )
        found = max(pool, key=lambda e: sum(name in e for name in _VARIABLES), default={})
    given = {name: value for name, value in env.items() if value or name not in _VARIABLES}
    return {name: found[name] for name in _VARIABLES if found.get(name)} | given


def _fits(other: Mapping[str, str], env: Mapping[str, str]) -> bool:
    if not (wayland := env.get("WAYLAND_DISPLAY")):
        return bool(_name(other)) and _display(env) in {"", _display(other)}
    if _name(env):
        return _name(env) == _name(other)
    return wayland == other.get("WAYLAND_DISPLAY") and _display(env) in {"", _display(other)}


def _name(env: Mapping[str, str]) -> str:
    """A compositor's socket or an X display. Empty where `env` does not say enough."""
    if not env.get("WAYLAND_DISPLAY"):
        return _display(env)
    path = Path(env.get("XDG_RUNTIME_DIR", ""), env["WAYLAND_DISPLAY"])
    return str(path) if path.is_absolute() else ""


def _display(env: Mapping[str, str]) -> str:
    return env.get("DISPLAY", "").removesuffix(".0")


def _innermost(env: Mapping[str, str]) -> dict[str, str]:
    """`env`, less a WAYLAND_DISPLAY that has ended, or that a later X server has inherited."""
    outer = not env.get("WAYLAND_DISPLAY")
    if not outer and _display(env) and (compositor := _name(env)):
        started = _started(compositor)
        outer = not started or (started < _started(_x_socket(env)) and _x_server(env) == "own")
    return {name: value for name, value in env.items() if not (outer and name == "WAYLAND_DISPLAY")}


def _x_server(env: Mapping[str, str]) -> str | None:
    """Whether the display has a server of its "own" or is a "compositor"'s; None if unknown."""
    with contextlib.suppress(OSError, ValueError, psutil.Error):
        name = psutil.Process(_x_owner(env)).name()
        return "own" if name.startswith("X") and name != "Xwayland" else "compositor"
    return None


def _x_owner(env: Mapping[str, str]) -> int:
    # A compositor always writes the lock, and would start XWayland for a connection.
    with contextlib.suppress(OSError, ValueError):
        pid = int(Path(f"/tmp/.X{_display(env).removeprefix(':')}-lock").read_text())
        if psutil.pid_exists(pid):
            return pid
    with socket.socket(socket.AF_UNIX) as connection:
        connection.setblocking(False)
        connection.connect(_x_socket(env))
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    return int(struct.unpack_from("=i", credentials)[0])


def _x_socket(env: Mapping[str, str]) -> str:
    return f"/tmp/.X11-unix/X{_display(env).removeprefix(':')}"


def _started(path: str) -> int:
    with contextlib.suppress(OSError):
        return os.stat(path).st_mtime_ns
    return 0


def _users() -> Iterator[Mapping[str, str]]:
    everyone = psutil.process_iter(["uids"])
    return _environments(
        p for p in everyone if p.info["uids"] and p.info["uids"].real == os.getuid()
    )


def _environments(processes: Iterable[psutil.Process]) -> Iterator[Mapping[str, str]]:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            yield _innermost(process.environ())
