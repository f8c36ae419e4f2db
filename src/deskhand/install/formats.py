"""What the editors of JSON and of TOML have in common."""

from typing import Any, Protocol

Keys = tuple[str | int, ...]
"""The way to a value: names in tables, and places in lists."""


class Malformed(Exception):
    """The reason that a text is not valid in its format, and the line if that is known."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class Format(Protocol):
    """Edits text that `load` accepts, and leaves all the rest of it as it was."""

    def load(self, text: str) -> dict[str, Any]: ...

    def put(self, text: str, keys: Keys, value: Any) -> str:
        """Add a table, and any missing above it; or set a string, or add one to a list."""

    def drop(self, text: str, keys: Keys) -> str: ...


def line_end(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"
