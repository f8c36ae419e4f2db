"""Keeps a result's pictures out of a terminal."""

import base64
import contextlib
import hashlib

from deskhand import runtime
from deskhand.files import write_atomically
from deskhand.host.wire import Message

_MOST_KEPT = 100


def with_pictures_in_files(result: Message) -> Message:
    """The result with a `path` in place of each picture's `data`. Only the latest files stay."""
    return result | {
        "content": [_filed(p) if p["type"] == "image" else p for p in result["content"]]
    }


def _filed(part: Message) -> Message:
    data, folder = base64.b64decode(part["data"]), runtime.own_folder("pictures")
    path = folder / f"{hashlib.sha256(data).hexdigest()[:16]}.{part['mimeType'].partition('/')[2]}"
    write_atomically(path, data, 0o600)
    with contextlib.suppress(FileNotFoundError):
        for old in sorted(folder.iterdir(), key=lambda file: file.stat().st_mtime)[:-_MOST_KEPT]:
            old.unlink()
    return {"type": "image", "mimeType": part["mimeType"], "path": str(path)}
