"""The file that a recording goes to, checked before the person spends any time."""

import itertools
import os
from pathlib import Path

from deskhand.errors import BadArgument
from deskhand.files import write_atomically
from deskhand.specs.lock_files import lock_path
from deskhand.specs.recording import refuse_to_replace_other_files


class Destination:
    """The spec file to write. Making one checks that it can be written."""

    def __init__(self, path: Path, *, replace: bool) -> None:
        self.path = path
        try:
            refuse_to_replace_other_files(path)
            self._old = self._contents()
            folder = Path(os.path.realpath(path)).parent
            if not folder.is_dir():
                raise BadArgument(f"There is no folder {folder}. Make it, or use another path.")
        except OSError as error:
            raise BadArgument(f"Cannot write {path}: {error.strerror}.") from None
        if self._old is not None and not replace:
            raise BadArgument(f"{path} exists. Use another path, or --force to replace it.")
        if not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
            raise BadArgument(f"Cannot write {path}: permission is denied. Use another path.")

    def write(self, text: str) -> Path:
        """Write the spec, and return its path.

        A file that was made or changed meanwhile stays, and the spec goes beside it.
        """
        path = self.path
        if self._contents() != self._old:
            others = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
            path = next(other for other in others if not os.path.lexists(other))
        write_atomically(path, text.encode())
        # It holds what the steps of another spec found.
        lock_path(path).unlink(missing_ok=True)
        return path

    def _contents(self) -> bytes | None:
        return self.path.read_bytes() if self.path.is_file() else None
