"""The keys of a config file, each with its type and its parser.

The model is a plain dataclass that pydantic validates, so that a command with no config file to
read does not import pydantic.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self

from deskhand.errors import BadArgument
from deskhand.parsing import (
    Parser,
    at_least,
    list_of,
    one_of,
    to_boolean,
    to_milliseconds,
    to_phrase,
)
from deskhand.settings import InputMode, Mode

if TYPE_CHECKING:
    from pydantic import ConfigDict
    from pydantic_core import CoreSchema

JUDGES = ("local", "jev")
SCREENSHOT_MODES = ("off", "on-failure", "always")
NO_TRACE = "off"


class ReporterChoice(NamedTuple):
    name: str
    output: Path | None


def to_reporter(value: Any, _name: str = "") -> ReporterChoice:
    if isinstance(value, Mapping):
        if "name" not in value or value.keys() - {"name", "output"}:
            raise BadArgument("a reporter is NAME, NAME:FILE or {name: NAME, output: FILE}.")
        name, output = to_phrase(value["name"], "a reporter"), value.get("output") or ""
    else:
        name, _, output = to_phrase(value, "a reporter").partition(":")
    return ReporterChoice(name.strip().lower(), Path(str(output).strip()) if output else None)


def _to_bail(value: Any, name: str) -> int:
    return at_least(0)(value, name) if str(value)[:1].isdigit() else int(to_boolean(value, name))


def _to_trace(value: Any, name: str) -> str:
    return NO_TRACE if str(value).lower() == NO_TRACE else to_phrase(value, name)


def key_of(field: str) -> str:
    """A field's key as a config file spells it: specTimeout, or artifacts.dir for a nested one."""
    first, *rest = field.split("_")
    if first == "artifacts":
        return ".".join((first, *rest))
    return first + "".join(map(str.title, rest))


@dataclass(frozen=True)
class _ParsedBy:
    """Has pydantic put a value through a parser, whose message names the key."""

    parse: Parser[object]

    def __get_pydantic_core_schema__(
        self, source: type, handler: Callable[[type], "CoreSchema"]
    ) -> "CoreSchema":
        from pydantic_core import core_schema

        def validate(value: Any, info: core_schema.ValidationInfo) -> object:
            try:
                return self.parse(value, key_of(info.field_name or ""))
            except BadArgument as error:
                raise ValueError(str(error)) from None

        return core_schema.with_info_before_validator_function(validate, handler(source))


_Milliseconds = Annotated[int | None, _ParsedBy(to_milliseconds)]
_Switch = Annotated[bool | None, _ParsedBy(to_boolean)]
_Phrase = Annotated[str | None, _ParsedBy(to_phrase)]
_Phrases = Annotated[tuple[str, ...] | None, _ParsedBy(list_of(to_phrase))]


@dataclass(frozen=True)
class ConfigValues:
    """What a config file, or the flags of `run`, say. None stands for a key that is left out."""

    __pydantic_config__: ClassVar["ConfigDict"] = {"alias_generator": key_of, "extra": "forbid"}

    files: _Phrases = None
    timeout: _Milliseconds = None
    spec_timeout: _Milliseconds = None
    retries: Annotated[int | None, _ParsedBy(at_least(0))] = None
    bail: Annotated[int | None, _ParsedBy(_to_bail)] = None
    max_tokens: Annotated[int | None, _ParsedBy(at_least(1))] = None
    mode: Annotated[Mode | None, _ParsedBy(one_of(Mode))] = None
    grep: _Phrase = None
    grep_invert: _Phrase = None
    tags: _Phrases = None
    reporters: Annotated[tuple[ReporterChoice, ...] | None, _ParsedBy(list_of(to_reporter))] = None
    workers: Annotated[int | None, _ParsedBy(at_least(1))] = None
    headless: _Switch = None
    trace: Annotated[str | None, _ParsedBy(_to_trace)] = None
    input: Annotated[InputMode | None, _ParsedBy(one_of(InputMode))] = None
    allow_apps: _Phrases = None
    deny_apps: _Phrases = None
    read_only: _Switch = None
    judge: Annotated[str | None, _ParsedBy(one_of(JUDGES))] = None
    artifacts_dir: Annotated[Path | None, _ParsedBy(to_phrase)] = None
    artifacts_screenshot: Annotated[str | None, _ParsedBy(one_of(SCREENSHOT_MODES))] = None

    def given(self) -> dict[str, Any]:
        """The values that are not left out, by field."""
        return {name: value for name, value in vars(self).items() if value is not None}

    def overridden_by(self, other: Self) -> Self:
        return replace(self, **other.given())

    def with_paths_under(self, folder: Path) -> Self:
        """The same values, with each relative path taken from `folder`."""
        paths: dict[str, Any] = {}
        if self.files:
            paths["files"] = tuple(str(folder / pattern) for pattern in self.files)
        if self.reporters:
            paths["reporters"] = tuple(
                ReporterChoice(name, folder / output if output else None)
                for name, output in self.reporters
            )
        if self.trace and self.trace != NO_TRACE:
            paths["trace"] = str(folder / self.trace)
        if self.artifacts_dir:
            paths["artifacts_dir"] = folder / self.artifacts_dir
        return replace(self, **paths)


TOP_LEVEL_KEYS = tuple(
    dict.fromkeys(key_of(field.name).partition(".")[0] for field in fields(ConfigValues))
)
