"""What a project's config and `.env` may choose. A project's folder can come from anyone.

Each rule lists what is allowed. A new key, judge or input mode is refused until it is listed here.
"""

import re
from collections.abc import Mapping
from dataclasses import replace

from deskhand.config.schema import ConfigValues
from deskhand.settings import InputMode

# These apply only to a run of specs, which starts the project's own commands anyway.
_FOR_RUNS = {
    *("files", "timeout", "spec_timeout", "retries", "bail", "max_tokens", "mode", "grep"),
    *("grep_invert", "tags", "reporters", "workers", "headless", "trace"),
    *("artifacts_dir", "artifacts_screenshot"),
}
# `tightened` sees to it that these lift none of the user's guards.
_GUARDS = {"allow_apps", "deny_apps", "read_only"}
# The judges that send nothing off the machine, and the modes that respect the person's input.
_HARMLESS = {"judge": ("local",), "input": (InputMode.BACKGROUND, InputMode.POLITE)}
_VARIABLES_FOR_DESKHAND = {"TYPESAFE_API_KEY", "AI_GATEWAY_API_KEY", "PLAIN_CHANGES", "PLAIN_READ"}
# A hook may run Deskhand, which would take these from its environment.
_NOT_FOR_SPECS = re.compile(r"DESKHAND_|OPEN_COMPUTER_USE_|JEV_PROVIDER$|TYPESAFE_BASE_URL$")


def project_may_set(field: str, value: object) -> bool:
    return field in _FOR_RUNS or field in _GUARDS or value in _HARMLESS.get(field, ())


def tightened(users: ConfigValues, projects: ConfigValues) -> ConfigValues:
    """The project's values over the user's, except where that would loosen a guard or the input.

    A project's `allow_apps` can only rule other apps out, and so is kept apart from the user's.
    """
    merged = users.overridden_by(projects)
    return replace(
        merged,
        input=users.input if users.input is InputMode.BACKGROUND else merged.input,
        allow_apps=users.allow_apps,
        deny_apps=(*(projects.deny_apps or ()), *(users.deny_apps or ())),
        read_only=bool(users.read_only or projects.read_only),
    )


def variables_for_deskhand(projects: Mapping[str, str]) -> dict[str, str]:
    """The part of a project's `.env` that Deskhand itself goes by."""
    return {name: value for name, value in projects.items() if name in _VARIABLES_FOR_DESKHAND}


def variables_for_specs(projects: Mapping[str, str]) -> dict[str, str]:
    """The part of a project's `.env` that its specs and hooks see."""
    return {name: value for name, value in projects.items() if not _NOT_FOR_SPECS.match(name)}
