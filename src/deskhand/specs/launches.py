"""How a spec starts an app: its `launch`, or an entry of its `apps`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from deskhand import yaml_files
from deskhand.errors import BadArgument, BadFile
from deskhand.parsing import one_of, to_phrase, to_text

MOST_APPS = 16
_KEYS = ("command", "env", "cwd", "home")


@dataclass(frozen=True)
class Launch:
    command: tuple[str, ...]
    env: Mapping[str, str] = field(default_factory=dict)
    cwd: str = ""
    """Taken from the spec's folder."""
    keeps_home: bool = False

    def rewritten(self, change: Callable[[str], str]) -> Self:
        env = {name: change(value) for name, value in self.env.items()}
        return replace(
            self, command=tuple(map(change, self.command)), env=env, cwd=change(self.cwd)
        )


def parse_launch(path: Path, value: Any) -> Launch:
    if not isinstance(value, Mapping):
        return Launch(_command(value))
    given = yaml_files.known_entries(path, value, _KEYS, "launch")
    if "command" not in given:
        raise BadArgument('launch needs "command", as in: {command: [mousepad], home: keep}')
    parts: dict[str, Any] = {}
    for key, part in given.items():
        with yaml_files.located_at(path, part):
            parts[key] = _PARSERS[key](part)
    return Launch(keeps_home=parts.pop("home", "") == "keep", **parts)


def parse_apps(path: Path, value: Any) -> dict[str, Launch]:
    if not (isinstance(value, Mapping) and 1 <= len(value) <= MOST_APPS):
        raise BadArgument(f"apps is a map of 1 to {MOST_APPS} names, each with what launch takes.")
    apps: dict[str, Launch] = {}
    for name, launch in value.items():
        if name.casefold() in map(str.casefold, apps):
            raise BadFile(path, name.line, "two apps differ only in their letter case.")
        with yaml_files.located_at(path, launch or name):
            apps[str(name)] = parse_launch(path, launch)
    return apps


def _command(value: Any) -> tuple[str, ...]:
    if isinstance(value, str) and " " in value.strip():
        raise BadArgument(f"launch is a list, as in: launch: [{', '.join(value.split())}]")
    words = value if isinstance(value, list) else [value]
    if not words or not all(isinstance(word, str) for word in words) or not words[0]:
        raise BadArgument("launch is a list of a command and its arguments.")
    return tuple(words)


def _variables(value: Any) -> dict[str, str]:
    if not isinstance(value, Mapping) or any("=" in name or not name for name in value):
        raise BadArgument("the env of launch is a map of variables' names to values.")
    return {str(name): to_text("" if v is None else v, name) for name, v in value.items()}


_PARSERS: dict[str, Callable[[Any], object]] = {
    "command": _command,
    "env": _variables,
    "cwd": lambda value: to_phrase(value, "cwd").replace("\\", "/"),
    "home": lambda value: one_of(("fresh", "keep"))(value, "home"),
}
