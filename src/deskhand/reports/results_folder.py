"""A folder whose marker lists what Deskhand wrote there, so that nothing else is ever deleted."""

import contextlib
import hashlib
import itertools
import os
from collections.abc import Sequence
from pathlib import Path

from deskhand.errors import DeskhandError
from deskhand.files import write_atomically

MARKER = ".plain-results"


class ResultsFolder:
    """The folder for a run's artifacts.

    Each line of its marker is a file's SHA-256, a space, and its path in the folder.
    """

    def __init__(self, folder: Path, cwd: Path, spec_files: Sequence[Path]) -> None:
        """Claim the folder, and remove what an earlier run left in it."""
        self._root = _real(folder)
        self._marker = self._root / MARKER
        if reason := self._why_unsafe(folder, cwd, spec_files):
            raise DeskhandError(f"{folder} {reason}.")
        self._clean()
        write_atomically(self._marker, b"")

    def write(self, name: Path, data: bytes) -> Path:
        """Write a file and return its path, which gets a number if the name is taken."""
        wanted = self._root / name
        if _real(wanted.parent) != wanted.parent:
            raise DeskhandError(f"{wanted.parent} leads through a symbolic link.")
        numbered = (wanted.with_stem(f"{wanted.stem}-{n}") for n in itertools.count(2))
        file = next(itertools.filterfalse(os.path.lexists, itertools.chain([wanted], numbered)))
        with self._marker.open("a", encoding="utf-8") as marker:
            marker.write(f"{_digest(data)} {file.relative_to(self._root)}\n")
        write_atomically(file, data)
        return file

    def _why_unsafe(self, folder: Path, cwd: Path, spec_files: Sequence[Path]) -> str:
        if folder.is_symlink() or self._marker.is_symlink():
            return "is a symbolic link, or its marker is"
        if _real(cwd).is_relative_to(self._root):
            return "is the working folder or contains it"
        if _real(Path(os.path.expanduser("~"))) == self._root:
            return "is the home folder"
        places = (place for file in spec_files for place in (file, file.parent))
        if any(_real(cwd / place).is_relative_to(self._root) for place in places):
            return "has a spec in it"
        if self._root.exists() and not self._marker.is_file() and any(self._root.iterdir()):
            return f"is not empty and has no {MARKER} marker"
        return ""

    def _clean(self) -> None:
        listed = self._marker.read_text("utf-8", "replace") if self._marker.is_file() else ""
        for line in listed.splitlines():
            digest, _, name = line.partition(" ")
            # rmdir ends the climb at the first folder that still holds something.
            with contextlib.suppress(OSError, ValueError):
                file = self._root / name
                folders = file.relative_to(self._root).parents[:-1]
                if _real(file) == file and file.is_file() and _digest(file.read_bytes()) == digest:
                    file.unlink()
                    for folder in folders:
                        (self._root / folder).rmdir()


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
