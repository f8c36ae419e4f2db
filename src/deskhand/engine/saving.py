"""Finds the sign of a save in an app that shows none: the file that it has open was written."""

import contextlib
import re
from pathlib import Path
from urllib.parse import unquote

import psutil

from deskhand.engine.snapshot import Snapshot
from deskhand.tree.roles import WINDOWS, Role
from deskhand.tree.text import quoted

_FILE_URL = re.compile(r"file://(/\S+)")


def written_since(now: Snapshot, moment: float) -> str | None:
    """Says which of the files that the app's titles name was written since a time of day."""
    titles = " ".join(node.name for node in now.tree.root.children if node.role in WINDOWS)
    for file in _documents(now):
        if file.name in titles and is_written(file, moment):
            return f"the file {quoted(file.name)} was written"
    return None


def is_written(file: Path, since: float) -> bool:
    with contextlib.suppress(OSError, ValueError):
        return file.is_file() and file.stat().st_mtime >= since
    return False


def _documents(now: Snapshot) -> list[Path]:
    """The files that the app was started with, and those that it names its documents after."""
    holders = (node for node in now.tree.nodes if node.role in {Role.GROUP, Role.WEB_AREA})
    found = [Path(unquote(url[1])) for node in holders if (url := _FILE_URL.match(node.name))]
    with contextlib.suppress(psutil.Error):
        process = psutil.Process(now.app.pid)
        found += (Path(process.cwd(), word) for word in process.cmdline()[1:])
    return found
