"""The user's config, the project's, and their `.env` files. A project's folder is not trusted."""

import io
import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from dotenv.parser import parse_stream

from deskhand import yaml_files
from deskhand.errors import BadArgument, BadFile, did_you_mean, shown_path
from deskhand.files import read_text
from deskhand.settings import Choices, Guards, InputMode
from deskhand.specs.replay import Mode
from deskhand.specs.spec import to_milliseconds
from deskhand.steps.step import phrase, to_boolean

NAMES = [f"{tool}.config.{suffix}" for tool in ("deskhand", "plain") for suffix in ("yaml", "yml")]
SCREENSHOTS = ("off", "on-failure", "always")
BROWSER_TRACES = {"on", "on-failure", "always"}
_FOR_THE_WEB = ("profile", "channel", "cdp", "timing", "server")
_PROJECT_MAY_SET = {"TYPESAFE_API_KEY", "AI_GATEWAY_API_KEY", "PLAIN_CHANGES", "PLAIN_READ"}
_NEVER_FROM_A_PROJECT = re.compile(r"DESKHAND_|OPEN_COMPUTER_USE_|JEV_PROVIDER$|TYPESAFE_BASE_URL$")


@dataclass
class Config:
    values: dict[str, Any] = field(default_factory=dict)
    """By config key; `artifacts.dir` is `artifacts` and `artifacts.screenshot` is `screenshot`."""
    env: dict[str, str] = field(default_factory=dict)
    """What Deskhand itself goes by, with the config's `input` and `judge` as defaults in it."""
    variables: dict[str, str] = field(default_factory=dict)
    """What specs and their hooks see: that, and the rest of the project's `.env`."""
    notes: list[str] = field(default_factory=list)

    def completed(self, choices: Choices) -> Choices:
        """The flags' guards with the config files'. A flag lifts none of those."""
        given, values = choices.guards, self.values
        guards = Guards(
            given.allowed or values.get("allowApps", ()),
            values.get("narrowedTo", ()),
            given.denied + values.get("denyApps", ()),
            given.read_only or values.get("readOnly", False),
        )
        return replace(choices, guards=guards)


def config_folder(environ: Mapping[str, str]) -> Path:
    """`~/.config` on every system. On Windows only some shells set HOME, so it is not asked."""
    home = environ.get("USERPROFILE" if sys.platform == "win32" else "HOME")
    return Path(environ.get("XDG_CONFIG_HOME") or Path(home or os.path.expanduser("~"), ".config"))


def load_config(environ: Mapping[str, str], project: Path, file: Path | None = None) -> Config:
    """`file` stands in for the project's config file."""
    home = config_folder(environ)
    config = Config()
    users = _dotenv(home / "plain/.env") | _dotenv(home / "deskhand/.env")
    theirs = {
        k: v for k, v in _dotenv(project / ".env").items() if not _NEVER_FROM_A_PROJECT.match(k)
    }
    config.env = users | {k: v for k, v in theirs.items() if k in _PROJECT_MAY_SET} | dict(environ)
    if (own := home / "deskhand/config.yaml").is_file():
        config.values = _read(own, config.notes, own=None)
    file = file or next((project / name for name in NAMES if (project / name).is_file()), None)
    if file:
        config.values |= _read(file.absolute(), config.notes, own=config.values)
    for key in ("input", "judge"):
        is_chosen = config.env.get(f"DESKHAND_{key.upper()}") or (
            key == "judge" and environ.get("JEV_PROVIDER")
        )
        if key in config.values and not is_chosen:
            config.env[f"DESKHAND_{key.upper()}"] = config.values[key]
    config.variables = config.env | theirs | dict(environ)
    return config


def one_of(options: tuple[str, ...]) -> Callable[[Any, str], str]:
    def convert(value: Any, name: str) -> str:
        if (word := str(value).strip().lower()) not in options:
            raise BadArgument(
                f"{name} must be one of {', '.join(options)}.{did_you_mean(word, options)}"
            )
        return word

    return convert


def at_least(lowest: int) -> Callable[[Any, str], int]:
    def convert(value: Any, name: str) -> int:
        if not re.fullmatch(r"\d{1,12}", str(value).strip(), re.ASCII) or int(value) < lowest:
            raise BadArgument(f"{name} must be a whole number from {lowest} up.")
        return int(value)

    return convert


def to_reporter(value: Any, folder: Path) -> tuple[str, Path | None]:
    if isinstance(value, Mapping):
        if "name" not in value or value.keys() - {"name", "output"}:
            raise BadArgument("a reporter is NAME, NAME:FILE or {name: NAME, output: FILE}.")
        name, output = phrase(value["name"], "a reporter"), value.get("output") or ""
    else:
        name, _, output = phrase(value, "a reporter").partition(":")
    return name.strip().lower(), folder / str(output).strip() if output else None


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _bail(value: Any, name: str) -> int:
    return at_least(0)(value, name) if str(value)[:1].isdigit() else int(to_boolean(value, name))


def _read(path: Path, notes: list[str], own: Mapping[str, Any] | None) -> dict[str, Any]:
    """`own` is the user's config, when this is a project's."""
    folder = path.parent
    converters: dict[str, Callable[[Any, str], Any]] = {
        "files": lambda v, n: [str(folder / phrase(item, n)) for item in _listed(v)],
        "timeout": to_milliseconds,
        "specTimeout": to_milliseconds,
        "retries": at_least(0),
        "bail": _bail,
        "maxTokens": at_least(1),
        "mode": one_of(tuple(Mode)),
        "grep": phrase,
        "grepInvert": phrase,
        "tags": lambda v, n: [phrase(tag, n) for tag in _listed(v)],
        "reporters": lambda v, _: [to_reporter(item, folder) for item in _listed(v)],
        "workers": at_least(1),
        "headless": to_boolean,
        "trace": lambda v, n: "off" if str(v).lower() == "off" else str(folder / phrase(v, n)),
        "input": one_of(tuple(InputMode)),
        "allowApps": lambda v, n: tuple(phrase(name, n) for name in _listed(v)),
        "denyApps": lambda v, n: tuple(phrase(name, n) for name in _listed(v)),
        "readOnly": to_boolean,
        "judge": one_of(("local", "jev")),
    }
    keys = (*converters, "artifacts", *_FOR_THE_WEB)
    given = yaml_files.known_entries(path, yaml_files.load(path) or {}, keys, "a config")
    ignored = [key for key in _FOR_THE_WEB if given.pop(key, None) is not None]
    ignored += ["timeout"] if given.get("timeout") == "0" and given.pop("timeout") else []
    values = _artifacts(path, given.pop("artifacts", {}), ignored)
    for key, value in given.items():
        with yaml_files.located_at(path, value):
            values[key] = converters[key](value, key)
            if own is not None:
                _only_tighten(key, values, own)
    if ignored:
        notes.append(f"{shown_path(path)}: ignored for desktop apps: {', '.join(ignored)}")
    return values


def _only_tighten(key: str, values: dict[str, Any], own: Mapping[str, Any]) -> None:
    if (key, values[key]) in (("judge", "jev"), ("input", InputMode.TAKEOVER)):
        raise BadArgument(
            f"a project's config cannot set {key} to {values[key]}. Use --{key}, or your own."
        )
    if key == "input" and own.get(key) == InputMode.BACKGROUND:
        values[key] = own[key]
    elif key == "allowApps":
        values["narrowedTo"] = values.pop(key)
    elif key == "denyApps":
        values[key] += own.get(key, ())
    elif key == "readOnly":
        values[key] |= own.get(key, False)


def _artifacts(path: Path, data: Any, ignored: list[str]) -> dict[str, Any]:
    given = yaml_files.known_entries(path, data, ("dir", "screenshot", "trace"), "artifacts")
    ignored += ["artifacts.trace"] * (str(given.get("trace", "off")).lower() != "off")
    values: dict[str, Any] = {}
    with yaml_files.located_at(path, data):
        if "dir" in given:
            values["artifacts"] = path.parent / phrase(given["dir"], "artifacts.dir")
        if "screenshot" in given:
            values["screenshot"] = one_of(SCREENSHOTS)(given["screenshot"], "artifacts.screenshot")
    return values


def _dotenv(path: Path) -> dict[str, str]:
    """Values are taken as they stand: a $ in a password expands nothing."""
    if not path.is_file():
        return {}
    values = {}
    for binding in parse_stream(io.StringIO(read_text(path))):
        if binding.error:
            blank = len(binding.original.string) - len(binding.original.string.lstrip("\n"))
            raise BadFile(path, binding.original.line + blank, "this line is not NAME=value.")
        if binding.key and binding.value is not None:
            values[binding.key] = binding.value
    return values
