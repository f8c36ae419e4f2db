"""The folder in which the processes that share one user's desktop meet."""

import contextlib
import os
import re
import shutil
import stat
from collections.abc import Mapping
from pathlib import Path

from deskhand.errors import DeskhandError

TURN_ENDED = "turn-ended"
"""A file in the folder that is touched whenever an agent's turn ends."""


class UnsafeFolder(DeskhandError):
    """Someone else could read or replace what is in it."""


def desktop_folder(desktop: Mapping[str, str], *, create: bool = True) -> Path:
    """No variable moves it: an agent that could would escape a pause, the lock and the host."""
    # Not TMPDIR, and not XDG_RUNTIME_DIR, which some MCP clients strip and others keep.
    root = Path(f"/tmp/deskhand-{os.geteuid()}")
    display = re.sub(r"[^\w.-]", "", desktop.get("DISPLAY", "").removesuffix(".0"))[-32:]
    folder = root / f"{display}@{_started(display)}"
    for path in (root, folder):
        if create and not os.path.lexists(path):
            _make(path, display)
        _check(path, tighten=create)
    return folder


def is_paused(folder: Path) -> bool:
    return os.path.lexists(folder / "paused")


def set_paused(folder: Path, paused: bool) -> None:
    (folder / "paused").touch(0o600) if paused else (folder / "paused").unlink(missing_ok=True)


def last_turn_end(folder: Path) -> int:
    with contextlib.suppress(OSError):
        return (folder / TURN_ENDED).stat().st_mtime_ns
    return 0


def _started(display: str) -> str:
    """A display's number is used again by the next server, which must not inherit a pause."""
    with contextlib.suppress(OSError):
        return f"{os.stat(f'/tmp/.X11-unix/X{display}').st_mtime_ns:x}"
    return "0"


def _make(path: Path, display: str) -> None:
    try:
        path.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise UnsafeFolder(f"Cannot make {path}: {error.strerror}.") from None
    for earlier in set(path.parent.glob(f"{display}@*")) - {path} if "@" in path.name else ():
        shutil.rmtree(earlier, ignore_errors=True)


def _check(path: Path, *, tighten: bool) -> None:
    try:
        found = path.lstat()
    except FileNotFoundError:
        return
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.geteuid():
        raise UnsafeFolder(f"{path} is a link, a file or someone else's folder. Remove it.")
    if found.st_mode & 0o077:
        if not tighten:
            raise UnsafeFolder(f"{path} is open to other users. Run: chmod 700 {path}")
        path.chmod(0o700)
