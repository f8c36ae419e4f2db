"""Reads and writes lock files, which record what each step's words meant when it last passed."""

import contextlib
import json
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from deskhand import runtime
from deskhand.errors import BadFile
from deskhand.files import read_text, write_atomically
from deskhand.specs.lock_entries import LockEntry, entry_as_json, parse_entry
from deskhand.specs.lock_migration import migrated
from deskhand.specs.spec import Placed

VERSION = 4
_LARGEST_BYTES = 32_000_000
_REMEDY = "Restore it from version control, or delete it to record afresh."
Entries = dict[str, LockEntry]


def lock_path(file: Path) -> Path:
    return file.with_name(f"{file.stem}.lock.json")


def read_lock(file: Path, steps: Sequence[Placed] = ()) -> Entries:
    """The entries for a spec or flow, by key. Its `steps` tell which of an older lock's count."""
    path = lock_path(file)
    return _parsed(path, _read_json_entries(file, steps))


def update_lock(
    file: Path,
    entries: Mapping[str, LockEntry],
    steps: Sequence[Placed] = (),
    *,
    afresh: bool = False,
) -> None:
    """Merge entries into the lock of a spec or flow, or with `afresh` replace all that it has.

    An entry that does not change stays as it was written, with any keys that this version does
    not know.
    """
    path = lock_path(file)
    with _folder_mutex(file.parent):
        written = {} if afresh else _read_json_entries(file, steps)
        old = _parsed(path, written)
        changed = {key: entry_as_json(new) for key, new in entries.items() if new != old.get(key)}
        if changed:
            merged = written | changed
            lock = {"version": VERSION, "entries": dict(sorted(merged.items()))}
            write_atomically(path, f"{json.dumps(lock, indent=2, ensure_ascii=False)}\n".encode())


def _read_json_entries(file: Path, steps: Sequence[Placed]) -> dict[str, Any]:
    path = lock_path(file)
    if not path.exists():
        return {}
    try:
        lock = json.loads(read_text(path, _LARGEST_BYTES))
    except json.JSONDecodeError as error:
        raise BadFile(path, error.lineno, f"the lock is damaged: {error.msg}. {_REMEDY}") from None
    except RecursionError:
        raise BadFile(path, None, f"the lock is damaged: it nests too deep. {_REMEDY}") from None
    except ValueError:
        raise BadFile(path, None, f"the lock is damaged: a number is too long. {_REMEDY}") from None
    version = lock.get("version") if isinstance(lock, dict) else None
    if version not in (2, 3, VERSION):
        raise BadFile(
            path, None, f"the lock has version {version!r}; 2 to {VERSION} are read. {_REMEDY}"
        )
    entries = lock.get("entries")
    if not isinstance(entries, dict):
        raise BadFile(path, None, f"the lock is damaged: it has no entries. {_REMEDY}")
    if version == VERSION:
        return entries
    try:
        return migrated(entries, [placed for placed in steps if placed.file == file])
    except ValueError as error:
        raise _damaged_at(path, str(error)) from None


def _parsed(path: Path, written: Mapping[str, Any]) -> Entries:
    entries = {}
    for key, data in written.items():
        try:
            entries[key] = parse_entry(data)
        except (ValueError, RecursionError):
            raise _damaged_at(path, key) from None
    return entries


def _damaged_at(path: Path, key: str) -> BadFile:
    return BadFile(path, None, f"the lock is damaged at the entry {key[:80]}. {_REMEDY}")


@contextlib.contextmanager
def _folder_mutex(folder: Path) -> Iterator[None]:
    """Hold a mutex on the folder itself, so that runs which share a flow take turns.

    That leaves no file in the project. Windows cannot lock a folder, so there all folders share
    one file in the runtime folder.
    """
    from filelock import FileLock, lock_descriptor

    with contextlib.ExitStack() as stack:
        if sys.platform == "win32":
            stack.enter_context(FileLock(runtime.user_folder() / "specs.lock"))
        else:
            stack.callback(os.close, descriptor := os.open(folder, os.O_RDONLY))
            lock_descriptor(descriptor, poll_interval=0.005)
        yield
