"""Finds the user's and the project's config and `.env` files, and combines them."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from deskhand.config import trust
from deskhand.config.reading import ConfigFile, read_config_file, read_env_file
from deskhand.config.schema import ConfigValues
from deskhand.settings import Choices, Guards

PROJECT_FILE_NAMES = tuple(
    f"{tool}.config.{suffix}" for tool in ("deskhand", "plain") for suffix in ("yaml", "yml")
)


@dataclass(frozen=True)
class Config:
    """All that the environment, the config files and the `.env` files say together."""

    values: ConfigValues
    narrowed_to: tuple[str, ...]
    """The project's `allowApps`."""
    env: Mapping[str, str]
    """The variables that Deskhand goes by, with the config's `input` and `judge` as defaults."""
    variables: Mapping[str, str]
    """The variables that specs and their hooks see: `env`, and the rest of the project's `.env`."""
    notes: tuple[str, ...]
    """Messages for the user about keys that were ignored."""

    def completed(self, choices: Choices) -> Choices:
        """The flags' choices with the config files' guards added. A flag lifts none of those."""
        given, values = choices.guards, self.values
        guards = Guards(
            given.allowed or values.allow_apps or (),
            self.narrowed_to,
            given.denied + (values.deny_apps or ()),
            given.read_only or bool(values.read_only),
        )
        return replace(choices, guards=guards)


def config_folder(environ: Mapping[str, str]) -> Path:
    """`~/.config` on every system. On Windows only some shells set HOME, so it is not asked."""
    home = environ.get("USERPROFILE" if sys.platform == "win32" else "HOME")
    return Path(environ.get("XDG_CONFIG_HOME") or Path(home or os.path.expanduser("~"), ".config"))


def load_config(environ: Mapping[str, str], project: Path, file: Path | None = None) -> Config:
    """The config for work in the folder `project`. `file` stands in for its config file."""
    home = config_folder(environ)
    users_env = read_env_file(home / "plain/.env") | read_env_file(home / "deskhand/.env")
    projects_env = read_env_file(project / ".env")
    users, projects = _users_file(home), _projects_file(project, file)
    values = trust.tightened(users.values, projects.values)
    env = users_env | trust.variables_for_deskhand(projects_env) | dict(environ)
    if values.input and not env.get("DESKHAND_INPUT"):
        env["DESKHAND_INPUT"] = str(values.input)
    if values.judge and not (env.get("DESKHAND_JUDGE") or environ.get("JEV_PROVIDER")):
        env["DESKHAND_JUDGE"] = values.judge
    variables = env | trust.variables_for_specs(projects_env) | dict(environ)
    narrowed_to = projects.values.allow_apps or ()
    return Config(values, narrowed_to, env, variables, users.notes + projects.notes)


def _users_file(home: Path) -> ConfigFile:
    file = home / "deskhand/config.yaml"
    return read_config_file(file, is_trusted=True) if file.is_file() else ConfigFile()


def _projects_file(project: Path, named: Path | None) -> ConfigFile:
    usual = (project / name for name in PROJECT_FILE_NAMES)
    file = named or next(filter(Path.is_file, usual), None)
    return read_config_file(file.absolute(), is_trusted=False) if file else ConfigFile()
