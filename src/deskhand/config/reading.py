"""Reads one config file or one `.env` file. Each library is imported only if there is a file."""

import functools
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deskhand import yaml_files
from deskhand.config import trust
from deskhand.config.schema import TOP_LEVEL_KEYS, ConfigValues, key_of
from deskhand.errors import BadFile, shown_path
from deskhand.files import read_text

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_FOR_THE_WEB = ("profile", "channel", "cdp", "timing", "server")


@dataclass(frozen=True)
class ConfigFile:
    """The contents of one config file."""

    values: ConfigValues = field(default_factory=ConfigValues)
    notes: tuple[str, ...] = ()
    """Messages for the user about keys that were ignored."""


def read_config_file(path: Path, *, is_trusted: bool) -> ConfigFile:
    """A file's values, with its paths made absolute. A project's file is not trusted."""
    keys = (*TOP_LEVEL_KEYS, *_FOR_THE_WEB)
    given = yaml_files.known_entries(path, yaml_files.load(path) or {}, keys, "a config")
    lines = {key: value.line for key, value in given.items()}
    nested = given.pop("artifacts", {})
    artifacts = yaml_files.known_entries(path, nested, ("dir", "screenshot", "trace"), "artifacts")
    given |= {f"artifacts.{key}": value for key, value in artifacts.items()}
    ignored = _drop_web_keys(given)
    values = _validated(path, given, lines)
    if not is_trusted:
        _refuse_untrusted(path, values, lines)
    note = f"{shown_path(path)}: ignored for desktop apps: {', '.join(ignored)}"
    return ConfigFile(values.with_paths_under(path.parent), (note,) if ignored else ())


def read_env_file(path: Path) -> dict[str, str]:
    """The variables in a `.env` file, if there is one. A $ in a password expands nothing."""
    if not path.is_file():
        return {}
    from dotenv.parser import parse_stream

    values = {}
    for binding in parse_stream(io.StringIO(read_text(path))):
        if binding.error:
            blank = len(binding.original.string) - len(binding.original.string.lstrip("\n"))
            raise BadFile(path, binding.original.line + blank, "this line is not NAME=value.")
        if binding.key and binding.value is not None:
            values[binding.key] = binding.value
    return values


def _drop_web_keys(given: dict[str, Any]) -> list[str]:
    """Remove the settings that plain has only for browsers, and return their keys."""
    ignored = [key for key in _FOR_THE_WEB if given.pop(key, None) is not None]
    if given.get("timeout") == "0":
        del given["timeout"]
        ignored.append("timeout")
    if str(given.pop("artifacts.trace", "off")).lower() != "off":
        ignored.append("artifacts.trace")
    return ignored


@functools.cache
def _adapter() -> "TypeAdapter[ConfigValues]":
    from pydantic import TypeAdapter

    return TypeAdapter(ConfigValues)


def _validated(path: Path, given: dict[str, Any], lines: dict[str, int]) -> ConfigValues:
    """The values, or a `BadFile` for the mistake that is nearest the top of the file."""
    from pydantic import ValidationError

    try:
        return _adapter().validate_python(given)
    except ValidationError as invalid:
        line, message = min(
            (lines[str(error["loc"][0]).partition(".")[0]], error["msg"])
            for error in invalid.errors()
        )
        raise BadFile(path, line, message.removeprefix("Value error, ")) from None


def _refuse_untrusted(path: Path, values: ConfigValues, lines: dict[str, int]) -> None:
    for name, value in values.given().items():
        if not trust.project_may_set(name, value):
            key = key_of(name)
            reason = f"a project's config cannot set {key} to {value}. Use --{key}, or your own."
            raise BadFile(path, lines.get(key), reason)
