"""The entries of a recording, and the spec that they make."""

import dataclasses
import io
import re
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from deskhand import yaml_files
from deskhand.steps.placeholders import PLACEHOLDER, Placeholders
from deskhand.steps.step import Step, StepKind
from deskhand.tree.redact import Secrets
from deskhand.tree.text import one_line

_BRACE = "brace"
# A shorter password would be found in text that has nothing to do with it.
_SHORTEST_SOUGHT = 4
# The library adds single quotes where these need any. Other text is safest with escapes.
_PLAIN = re.compile(r'[\w"“”…+>@./ ,()=*×÷−-]+')


class Gap(NamedTuple):
    """Something that the person did and that no step says."""

    what: str


@dataclasses.dataclass(frozen=True)
class SecretFill(Step):
    """A fill whose value is a variable's name."""


ScriptEntry = Step | Gap


class Script:
    """The recorded steps and gaps, and the passwords that must stay out of them."""

    def __init__(self) -> None:
        self.lines: list[ScriptEntry] = []
        self._passwords: dict[str, str | None] = {}
        """Each password's text by its name, kept only to take it out of other steps."""

    def password(self, text: str | None, kind: str = "password") -> str:
        """The variable's name for a password. The same text gets the same name."""
        if not (name := next((n for n, t in self._passwords.items() if text and t == text), None)):
            count = sum(other.startswith(kind) for other in self._passwords)
            name = f"{kind}{count + 1 if count else ''}"
            self._passwords[name] = text
        return name

    @property
    def variables(self) -> dict[str, str]:
        """The spec's `env`: an environment variable for each password that is used."""
        used = {line.value for line in self.lines if isinstance(line, SecretFill)}
        texts = " ".join(str(self._written(line)) for line in self.lines)
        names = [name for name in self._passwords if name in used or f"${{env.{name}}}" in texts]
        return {name: "$" + re.sub(r"(\d+)", r"_\1", name).upper() for name in names}

    def shown(self, line: ScriptEntry) -> str:
        """An entry for the terminal, without typed text, which may turn out to be a password."""
        written = self._written(line)
        return f"Not recorded: {written.what}." if isinstance(written, Gap) else written.label

    def text(self, name: str, app: str, launch: Sequence[str]) -> str:
        """The spec, as YAML."""
        lines = [self._written(line) for line in self.lines]
        env = self.variables
        if any(isinstance(line, Step) and f"${{env.{_BRACE}}}" in str(line) for line in lines):
            env[_BRACE] = "{"
        head = {"name": name} | ({"launch": list(launch)} if launch else {"app": app})
        text = "".join(_entry(key, value) for key, value in head.items())
        text += yaml_files.dump({"env": env}) if env else ""
        return text + "steps:\n" + "".join(map(_as_yaml, lines))

    def _written(self, line: ScriptEntry) -> ScriptEntry:
        known = {n: t for n, t in self._passwords.items() if t and len(t) >= _SHORTEST_SOUGHT}
        if isinstance(line, Gap):
            secrets = Secrets()
            for text in known.values():
                secrets.add(text)
            return Gap(one_line(secrets.mask(line.what)))
        restore = Placeholders(env=known).restore
        step = line.rewritten(lambda text: restore(_literal(text)))
        if isinstance(line, SecretFill):
            return Step(step.kind, step.targets, f"${{env.{line.value}}}")
        return line if line.kind is StepKind.PRESS else step


def _literal(text: str) -> str:
    """The text with the brace of any placeholder in it made a placeholder: specs have no escape."""
    return PLACEHOLDER.sub(lambda found: f"$${{env.{_BRACE}}}{found[0][2:]}", text)


def _entry(key: str, value: Any) -> str:
    """An entry of a map on one line, as people write a step."""
    writer, stream = YAML(), io.StringIO()
    writer.width = sys.maxsize
    writer.dump({key: _inline(value)}, stream)
    return stream.getvalue()


def _inline(value: Any) -> Any:
    if isinstance(value, str) and re.fullmatch("0|[1-9][0-9]{0,17}", value):
        return int(value)
    if isinstance(value, str):
        return str(value) if _PLAIN.fullmatch(value) else DoubleQuotedScalarString(value)
    holder = (
        CommentedMap({key: _inline(inner) for key, inner in value.items()})
        if isinstance(value, dict)
        else CommentedSeq(map(_inline, value))
    )
    holder.fa.set_flow_style()
    return holder


def _as_yaml(line: ScriptEntry) -> str:
    if isinstance(line, Gap):
        return f"  # Not recorded: {line.what}.\n"
    ((kind, body),) = line.as_data().items()
    return f"  - {_entry(kind, body)}"
