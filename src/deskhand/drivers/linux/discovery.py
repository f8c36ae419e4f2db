"""Finds the desktop for a process whose MCP client has stripped its environment."""

import contextlib
import os
from collections.abc import Iterable, Mapping

import psutil

from deskhand.errors import NoDesktop
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE

_VARIABLES = (
    *("DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS"),
    *("XDG_RUNTIME_DIR", "WAYLAND_DISPLAY", PRIVATE_DESKTOP_VARIABLE),
)
_PRIVATE_HINT = "or get a private desktop with: deskhand desktop -- COMMAND"


def find_desktop(env: Mapping[str, str]) -> dict[str, str]:
    """`env`, completed with the variables of the one desktop that it can only mean."""
    if env.get("DISPLAY") and env.get("DBUS_SESSION_BUS_ADDRESS"):
        return dict(env)
    me = psutil.Process()
    others = (
        p
        for p in psutil.process_iter(["uids"])
        if p.info["uids"] and p.info["uids"].real == os.getuid()
    )
    return choose(env, map(_environment, me.parents()), map(_environment, others))


def choose(
    env: Mapping[str, str],
    ancestors: Iterable[Mapping[str, str]],
    others: Iterable[Mapping[str, str]],
) -> dict[str, str]:
    """The nearest ancestor's desktop; failing that, the user's own if they have just one."""
    display = _display(env)
    fitting = (e for e in ancestors if _display(e) and display in {"", _display(e)})
    found = next(fitting, None)
    if found is None:
        # A private desktop belongs to whoever started it, and is never picked up by chance.
        pool = [
            e
            for e in others
            if (
                _display(e) == display
                if display
                else _display(e) and PRIVATE_DESKTOP_VARIABLE not in e
            )
        ]
        displays = sorted({_display(e) for e in pool})
        if len(displays) > 1:
            raise NoDesktop(
                f"You have several desktops ({', '.join(displays)}). Set DISPLAY to the one you "
                f"mean, {_PRIVATE_HINT}"
            )
        if not (displays or display):
            raise NoDesktop(f"There is no desktop here. Set DISPLAY, {_PRIVATE_HINT}")
        found = max(pool, key=lambda e: sum(name in e for name in _VARIABLES), default={})
    given = {name: value for name, value in env.items() if value or name not in _VARIABLES}
    return {name: found[name] for name in _VARIABLES if found.get(name)} | given


def _display(env: Mapping[str, str]) -> str:
    return env.get("DISPLAY", "").removesuffix(".0")


def _environment(process: psutil.Process) -> Mapping[str, str]:
    with contextlib.suppress(psutil.Error):
        return process.environ()
    return {}
