"""Reading a file that a person wrote, and writing one whole or not at all."""

import contextlib
import os
import secrets
from pathlib import Path

from deskhand.errors import BadFile, DeskhandError

LARGEST_BYTES = 1_000_000


def read_text(path: Path, largest: int = LARGEST_BYTES) -> str:
    try:
        if path.stat().st_size > largest:
            raise BadFile(path, None, f"the file is larger than {largest / 1e6:g} MB. Split it.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise BadFile(path, None, f"it cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise BadFile(path, line, "the file is not UTF-8. Save it as UTF-8.") from None


def write_atomically(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Replace `path`, or the file that it links to, keeping an existing file's permissions."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with open(scratch, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(data)
        with contextlib.suppress(FileNotFoundError):
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    except OSError as error:
        with contextlib.suppress(OSError):
            scratch.unlink()
        raise DeskhandError(f"Cannot write {path}: {error.strerror}.") from None
