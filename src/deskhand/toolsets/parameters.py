"""Tool parameters. Each declares one JSON type, and accepts how else clients spell it."""

import contextlib
import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from deskhand.errors import BadArgument, did_you_mean
from deskhand.parsing import LONGEST_PHRASE
from deskhand.tree.text import one_line


@dataclass(frozen=True)
class Parameter:
    """One argument of a tool."""

    kind: str
    description: str
    convert: Callable[[Any], Any]
    """Turns what was given into a value, or raises `ValueError` with what it must be."""
    required: bool = False
    default: Any = None
    constraints: Mapping[str, Any] = field(default_factory=dict)

    def schema(self) -> dict[str, Any]:
        described = {"description": self.description} if self.description else {}
        return {"type": self.kind, **self.constraints, **described}


def invalid(reason: str) -> BadArgument:
    return BadArgument(f"invalidArguments({reason})")


def parse_arguments(
    parameters: Mapping[str, Parameter], given: Mapping[str, Any]
) -> dict[str, Any]:
    for name in given.keys() - parameters.keys():
        raise invalid(
            f'unknown argument "{one_line(name[:80])}".{did_you_mean(name, parameters)} '
            f"This tool takes: {', '.join(parameters) or 'no arguments'}."
        )
    arguments = {}
    for name, parameter in parameters.items():
        if (value := given.get(name)) is None:
            if parameter.required:
                raise BadArgument(f"Missing required argument: {name}")
            arguments[name] = parameter.default
            continue
        try:
            arguments[name] = parameter.convert(value)
        except ValueError as error:
            raise invalid(f"{name} must be {error}.") from None
    return arguments


def text(description: str, *, required: bool = False, may_be_empty: bool = False) -> Parameter:
    def convert(value: Any) -> str:
        if isinstance(value, list | dict):
            raise ValueError("a string")
        if value == "" and not may_be_empty:
            raise ValueError("given, not empty")
        return value if isinstance(value, str) else json.dumps(value)

    return Parameter("string", description, convert, required)


def phrase(description: str, *, required: bool = False) -> Parameter:
    """A parameter that takes words for the judge."""

    def convert(value: Any) -> str:
        if not 0 < len(words := text("").convert(value).strip()) <= LONGEST_PHRASE:
            raise ValueError(f"from 1 to {LONGEST_PHRASE} characters")
        return str(words)

    return Parameter("string", description, convert, required)


def flag(description: str) -> Parameter:
    def convert(value: Any) -> bool:
        if (word := str(value).strip().lower()) not in {"true", "false"}:
            raise ValueError("true or false")
        return word == "true"

    return Parameter("boolean", description, convert)


def structure(kind: str, description: str, *, items: str = "") -> Parameter:
    """A required object or array, which some clients send as a string of JSON."""

    def convert(value: Any) -> Any:
        with contextlib.suppress(TypeError, ValueError, RecursionError):
            value = json.loads(value)
        if kind == "array":
            return value if isinstance(value, list) else [value]
        if not isinstance(value, dict):
            raise ValueError("a JSON object")
        return value

    return Parameter(
        kind, description, convert, True, None, {"items": {"type": items}} if items else {}
    )


def to_number(value: Any) -> float:
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and math.isfinite(found := float(value)):
            return found
    raise ValueError("a number")


def number(description: str, *, required: bool = False) -> Parameter:
    return Parameter("number", description, to_number, required)


def to_integer(value: Any, low: int, high: int | None = None) -> int:
    with contextlib.suppress(ValueError):
        found = to_number(value)
        if found.is_integer() and low <= found <= (math.inf if high is None else high):
            return int(found)
    raise ValueError(f"a whole number from {low}" + (" up" if high is None else f" to {high}"))


def integer(
    description: str,
    low: int,
    high: int | None = None,
    *,
    required: bool = False,
    default: int | None = None,
) -> Parameter:
    limits = {"minimum": low} | ({} if high is None else {"maximum": high})
    return Parameter(
        "integer", description, lambda v: to_integer(v, low, high), required, default, limits
    )


def choice(
    description: str, options: Iterable[str], *, required: bool = False, default: str | None = None
) -> Parameter:
    by_word = {str(option): option for option in options}

    def convert(value: Any) -> str:
        if (word := str(value).strip().lower()) not in by_word:
            raise ValueError(f'one of {", ".join(by_word)}, not "{one_line(str(value)[:40])}"')
        return by_word[word]

    return Parameter("string", description, convert, required, default, {"enum": list(by_word)})
