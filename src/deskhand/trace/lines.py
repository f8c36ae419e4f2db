"""Reads a JSON Lines file that may be damaged, or still being written."""

import json
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from deskhand.errors import BadArgument

T = TypeVar("T")
JsonObject = dict[str, Any]
_DEEPEST = 100


class DamagedLine(Exception):
    """What is wrong with a line. It never quotes the line: a rollout's lines hold secrets."""


def read_lines(file: Path, take: Callable[[JsonObject], None]) -> list[str]:
    """Give each line to `take`, and return `file:line: what is wrong` for each damaged one."""
    problems = []
    try:
        with file.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        take(parse_object(line))
                except DamagedLine as damage:
                    if line.endswith(b"\n"):
                        problems.append(f"{file}:{number}: {damage}; the line is left out.")
    except OSError as error:
        raise BadArgument(f"Cannot read {file}: {error.strerror}.") from None
    return problems


def parse_object(text: str | bytes) -> JsonObject:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise DamagedLine("not valid JSON") from None
    if not isinstance(data, dict):
        raise DamagedLine("not a JSON object")
    if not _shallow(data, _DEEPEST):
        raise DamagedLine(f"nested more than {_DEEPEST} deep")
    return data


def member(line: JsonObject, name: str, kind: type[T], default: T | None = None) -> T:
    """A member of a line, checked to be of this type. It is required unless it has a default."""
    value = default if line.get(name) is None else line[name]
    if not isinstance(value, kind):
        raise DamagedLine(f'"{name}" is {"missing" if value is None else "of the wrong type"}')
    return value


def time_member(line: JsonObject, name: str) -> datetime:
    try:
        time = datetime.fromisoformat(member(line, name, str))
        return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError):
        raise DamagedLine(f'"{name}" is not a time') from None


def _shallow(data: Any, depth: int) -> bool:
    if not isinstance(data, dict | list):
        return True
    items = data.values() if isinstance(data, dict) else data
    return depth > 0 and all(_shallow(item, depth - 1) for item in items)
