"""What is to be written or deleted. All of it is worked out before any of it is done."""

import contextlib
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from deskhand.errors import DeskhandError
from deskhand.files import write_atomically


@dataclass(frozen=True)
class Write:
    """One file to write or delete."""

    path: Path
    text: str | None
    """The new text. None deletes the file."""
    mode: int = 0o666
    """The permissions, if the file is new."""
    replaces: str | None = None
    """What the file must still hold, since a running client writes to its own config."""


@dataclass(frozen=True)
class InstallChange:
    """One line of what `install` reports, with the writes that carry it out."""

    verb: str
    """add, update, remove, or keep for what is left as it is."""
    what: str
    writes: list[Write] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)
    """Folders to delete afterwards, if they are empty."""


def check_writable(changes: Iterable[InstallChange]) -> None:
    """Refuse the changes, before any is made, if one of them could not be written."""
    for write in (write for change in changes for write in change.writes):
        if re.search("[\ud800-\udfff]", f"{write.path}{write.text}"):
            raise DeskhandError("The name of Deskhand's folder, or of this one, is not UTF-8.")
        path = Path(os.path.realpath(write.path))
        folder = next(folder for folder in path.parents if os.path.exists(folder))
        if not folder.is_dir():
            raise DeskhandError(f"Cannot write {write.path}: {folder} is not a folder.")
        # Replacing a file needs no right to write to it, but its owner has said no.
        if not all(os.access(p, os.W_OK) for p in (folder, path) if os.path.exists(p)):
            raise DeskhandError(f"Cannot write {write.path}: it or its folder is read-only.")


def apply_change(change: InstallChange) -> None:
    for write in change.writes:
        if write.replaces is not None and _current_bytes(write.path) != write.replaces.encode():
            raise DeskhandError(f"{write.path} has just changed, so it was left alone. Try again.")
        if write.text is not None:
            write_atomically(write.path, write.text.encode(), write.mode)
            continue
        try:
            write.path.unlink()
        except OSError as error:
            raise DeskhandError(f"Cannot delete {write.path}: {error.strerror}.") from None
    for folder in change.folders:
        with contextlib.suppress(OSError):
            folder.rmdir()


def _current_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
