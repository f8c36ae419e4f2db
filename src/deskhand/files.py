"""Writing a file whole or not at all."""

import contextlib
import os
import secrets
from pathlib import Path

from deskhand.errors import DeskhandError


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
