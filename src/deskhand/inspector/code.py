"""Steps as the lines of a spec or of a Python test, and a step from what a person typed."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from deskhand import yaml_files
from deskhand.errors import BadArgument, BadFile
from deskhand.steps.parsing import parse_step
from deskhand.steps.step import Step
from deskhand.tree.outline import literal

StepData = Mapping[str, Any]
_ONE_TEXT = {"click", "dblclick", "rightclick", "hover", "check", "uncheck", "type", "press"}
_ONE_TEXT |= {"menu", "paste", "choose_file", "expect", "wait"}
_PLAIN = re.compile(r'\w[\w ."/>+()%$@-]*(?<! )')
_VARIABLE = re.compile(r"\$\{env\.(\w+)\}")


def typed_step(text: str) -> Step:
    """The step of one line of a spec, with or without its dash."""
    try:
        data = yaml_files.parse(text, Path("step"))
    except BadFile as error:
        raise BadArgument(error.reason) from None
    if isinstance(data, list) and len(data) == 1:
        (data,) = data
    if not isinstance(data, Mapping):
        raise BadArgument("Write one step as in a spec, such as click: the Save button")
    return parse_step(data)


def yaml_line(step: StepData) -> str:
    """A step on one line."""
    return _inline(step) if len(step) > 1 else _inline(step)[1:-1]


def as_yaml(steps: Sequence[StepData], env: Mapping[str, str]) -> str:
    """The `steps` of a spec, after the `env` that stands for their secrets."""
    head = yaml_files.dump({"env": dict(env)}) if env else ""
    return head + "steps:\n" + "".join(f"  - {yaml_line(step)}\n" for step in steps)


def as_python(steps: Sequence[StepData], env: Mapping[str, str]) -> str:
    """Calls on an `App`. A secret comes from the variable that a spec would take it from."""
    return "".join(f"app.{_call(step, env)}\n" for step in steps)


def _inline(value: object) -> str:
    """YAML in braces. ruamel.yaml writes some texts there, such as `:0`, that it cannot read."""
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key}: {_inline(inner)}' for key, inner in value.items())}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    if not isinstance(value, str):
        return json.dumps(value)
    if _PLAIN.fullmatch(value):
        return value
    return (
        f"'{value}'"
        if '"' in value and "'" not in value and value.isprintable()
        else literal(value)
    )


def _call(step: StepData, env: Mapping[str, str]) -> str:
    (kind, body), *others = step.items()
    if not others and kind in _ONE_TEXT and isinstance(body, str | list):
        arguments = [body] if isinstance(body, str) else body
    elif not others and kind in {"fill", "select"}:
        arguments = [body["target"], body["value"]]
    else:
        kind, arguments = "step", [step]
    return f"{kind}({', '.join(_expression(argument, env) for argument in arguments)})"


def _expression(value: object, env: Mapping[str, str]) -> str:
    if isinstance(value, Mapping):
        entries = (f'"{key}": {_expression(inner, env)}' for key, inner in value.items())
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, list):
        return f"[{', '.join(_expression(inner, env) for inner in value)}]"
    if not isinstance(value, str):
        return repr(value)
    parts = []
    for number, part in enumerate(_VARIABLE.split(value)):
        if number % 2 and part in env:
            parts.append(f'os.environ["{env[part].removeprefix("$")}"]')
        elif part:
            parts.append(_literal(f"${{env.{part}}}" if number % 2 else part))
    return " + ".join(parts) or '""'


def _literal(text: str) -> str:
    is_plain = text.isprintable() and '"' not in text
    return json.dumps(text, ensure_ascii=False) if is_plain else repr(text)
