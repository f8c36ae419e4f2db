"""The app to record, and the command that a spec can start it with."""

import contextlib
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

import psutil

from deskhand.drivers.base import App
from deskhand.engine import Session, match_app
from deskhand.errors import AppNotFound
from deskhand.headless.installed import find_installed

_LAUNCH_SECONDS = 60.0
_SWITCH = re.compile(r"--[a-z]+(-[a-z]+)*")
# With these an app waits in the background, and shows no window.
_SERVICE_SWITCHES = {"--gapplication-service", "--daemon"}


async def find_or_start(session: Session, query: str) -> tuple[App, list[str]]:
    """The app that a name means, started if need be, and a command that starts it.

    An installed app of that name comes before a window that only has it in its title.
    """
    desktop, names, installed = session.desktop, {query.strip()}, None
    with contextlib.suppress(AppNotFound):
        installed = find_installed(query, desktop)
        names |= {installed.entry, installed.name}
        names |= {Path(installed.argv[0]).name} if len(installed.argv) == 1 else set()
    wanted, running = set(map(str.casefold, names)), await session.running_apps()
    named = [e for e in running if e.windows and wanted & set(map(str.casefold, e.names))]
    if installed and not named:
        return await session.launch(installed.argv, _LAUNCH_SECONDS, lasting=True), installed.argv
    # A terminal shows this very command in its title.
    terminals = {str(parent.pid) for parent in psutil.Process().parents()} - {query}
    others = [entry for entry in running if str(entry.app.pid) not in terminals]
    app = named[0].app if len(named) == 1 else match_app(query, named or others)
    return app, _command_of(app, desktop)


def safe_command(argv: list[str], executable: str, path: str | None) -> list[str]:
    """A running app's command line as a spec may hold it, or nothing.

    It is empty unless the program is on the path, and no argument could be a file or a secret.
    """
    name, switches = Path(argv[0]).name if argv else "", argv[1:]
    found = shutil.which(name, path=path)
    if not (found and Path(found).samefile(executable) and all(map(_SWITCH.fullmatch, switches))):
        return []
    return [name, *(switch for switch in switches if switch not in _SERVICE_SWITCHES)]


def _command_of(app: App, desktop: Mapping[str, str]) -> list[str]:
    with contextlib.suppress(psutil.Error, OSError):
        process = psutil.Process(app.pid)
        return safe_command(process.cmdline(), process.exe(), desktop.get("PATH"))
    return []
