"""Deskhand's entry in a client's config file."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from deskhand.errors import BadFile
from deskhand.files import read_text
from deskhand.install.clients import NAME, AgentClient, Scope
from deskhand.install.formats import Keys, Malformed
from deskhand.tree.text import one_line

# Claude Code keeps history in its config file, which can grow to tens of megabytes.
_LARGEST_BYTES = {".toml": 1_000_000, ".json": 100_000_000}
_BOM = "\ufeff"


class ClientConfig:
    """A client's config file, edited in memory. One that does not exist is empty."""

    def __init__(self, client: AgentClient, path: Path) -> None:
        self.client, self.path, self.exists = client, path, os.path.exists(path)
        whole = _verbatim(path) if self.exists else ""
        self._text, self._has_bom = whole.removeprefix(_BOM), whole.startswith(_BOM)
        with self._as_bad_file():
            self._data = client.format.load(self._text)

    @property
    def text(self) -> str:
        return _BOM + self._text if self._has_bom else self._text

    def table(self, keys: Keys) -> dict[str, Any] | None:
        data: Any = self._data
        for key in keys:
            if key not in data:
                return None
            if not isinstance(data := data[key], dict):
                raise BadFile(self.path, None, f'"{key}" must hold names with their values.')
        return dict(data)

    def put(self, keys: Keys, value: Any) -> None:
        with self._as_bad_file():
            self._text = self.client.format.put(self._text, keys, value)
            self._data = self.client.format.load(self._text)

    def drop(self, keys: Keys) -> None:
        with self._as_bad_file():
            self._text = self.client.format.drop(self._text, keys)
            self._data = self.client.format.load(self._text)

    @contextlib.contextmanager
    def _as_bad_file(self) -> Iterator[None]:
        try:
            yield
        except Malformed as error:
            raise BadFile(self.path, error.line, f"{one_line(str(error))}.") from None


@dataclass(frozen=True)
class ServerEntry:
    """The place for Deskhand's server in one table of a config file, filled or not."""

    file: ClientConfig
    table: Keys

    @property
    def keys(self) -> Keys:
        return (*self.table, NAME)

    @property
    def fields(self) -> dict[str, Any] | None:
        return self.file.table(self.keys)

    @property
    def argv(self) -> list[str]:
        """The entry's command, or nothing if it has none that a client could start."""
        fields = self.fields or {}
        words = fields.get("command")
        if self.file.client.has_args:
            args = fields.get("args", [])
            words = [words, *args] if isinstance(args, list) else None
        return words if isinstance(words, list) and all(isinstance(w, str) for w in words) else []

    @property
    def env(self) -> dict[str, str]:
        given = self.file.table((*self.keys, self.file.client.env_key)) or {}
        return {name: str(value) for name, value in given.items()}

    @property
    def is_off(self) -> bool:
        fields = self.fields or {}
        return fields.get("enabled") is False or fields.get("disabled") is True

    def create(self, argv: Sequence[str]) -> None:
        client = self.file.client
        split = {"command": argv[0], "args": list(argv[1:])}
        command = split if client.has_args else {"command": list(argv)}
        self.file.put(self.keys, {**client.fixed, **command})

    def change(self, argv: Sequence[str]) -> None:
        """Set the command word by word, so that comments and layout between the words stay."""
        old = self.argv
        for index, word in enumerate(argv):
            if old[index : index + 1] != [word]:
                self.file.put(self._word(index), word)
        for index in reversed(range(len(argv), len(old))):
            self.file.drop(self._word(index))

    def _word(self, index: int) -> Keys:
        if not self.file.client.has_args:
            return (*self.keys, "command", index)
        return (*self.keys, "args", index - 1) if index else (*self.keys, "command")


def candidate_entries(client: AgentClient, scope: Scope) -> list[ServerEntry]:
    """Everywhere that the entry may be, with the best place for a new one first."""
    files = [ClientConfig(client, path) for path in scope.files]
    entries = [ServerEntry(file, table) for file in files for table in scope.tables]
    return sorted(
        entries,
        key=lambda e: (
            e.file.table(e.table) is None,
            not e.file.exists,
            e.file.table(e.table) is None and e.table != scope.tables[-1],
        ),
    )


def configured(client: AgentClient, scope: Scope) -> list[ServerEntry]:
    return [entry for entry in candidate_entries(client, scope) if entry.fields is not None]


def _verbatim(path: Path) -> str:
    """A file's text, with its byte-order mark and its line ends as they are."""
    if not path.is_file():
        raise BadFile(path, None, "it is not a file.")
    # That checks it, but drops its byte-order mark and its kind of line end.
    read_text(path, _LARGEST_BYTES.get(path.suffix, _LARGEST_BYTES[".json"]))
    return path.read_bytes().decode()
