"""Loads a spec and the flows that it includes. Every mistake is found before anything runs."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from deskhand import yaml_files
from deskhand.errors import BadArgument, BadFile, shown_path
from deskhand.judge.selecting import check_words
from deskhand.parsing import to_milliseconds, to_text
from deskhand.specs.launches import Launch, parse_apps, parse_launch
from deskhand.specs.lock_keys import KeyGiver, Keys
from deskhand.steps.parsing import folded, parse_step, phrase
from deskhand.steps.placeholders import PLACEHOLDER, Placeholders, names_a_secret
from deskhand.steps.step import APP_KINDS, Step, StepKind
from deskhand.tree.redact import sounds_secret
from deskhand.tree.text import quoted

MOST_STEPS = 10_000
DEEPEST_INCLUDE = 16
MOST_EXAMPLES = 1000
KEYS = (
    "name",
    "app",
    "steps",
    "launch",
    "apps",
    "env",
    "examples",
    "hooks",
    "goal",
    "tags",
    "timeout",
)
_LONGEST_ROW = 60
HOOK_SUFFIXES = (".py", ".mjs", ".js", ".cjs")


class Placed(NamedTuple):
    """A step, and where it is written."""

    step: Step
    file: Path
    number: int
    keys: Keys
    """The keys of its entries in that file's lock."""
    prefix: str = ""
    """The includes that led to it, for its label."""
    line: int | None = None


@dataclass
class Spec:
    """A loaded spec, with its flows' steps in place of its includes."""

    file: Path
    name: str
    app: str = ""
    apps: dict[str, Launch] = field(default_factory=dict)
    """The apps that it starts, of which the first is in use. A lone one goes by its command."""
    steps: list[Placed] = field(default_factory=list)
    env: dict[str, Any] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    """The values of variables with a secret-looking name."""
    hooks: Path | None = None
    goal: str = ""
    tags: tuple[str, ...] = ()
    timeout_ms: int | None = None
    warnings: list[str] = field(default_factory=list)
    examples: list[dict[str, str]] = field(default_factory=list)
    example: dict[str, str] = field(default_factory=dict)
    """The row of `examples` that this test is for."""

    @property
    def launch(self) -> tuple[str, ...]:
        """The command of the first app that it starts."""
        return next((launch.command for launch in self.apps.values()), ())

    def tests(self) -> list["Spec"]:
        """A spec for each row of its examples, or else itself."""

        fills = (placed.step for placed in self.steps if placed.step.kind is StepKind.FILL)
        entered = (step.value for step in fills if sounds_secret(step.targets[0]))
        secret = {name for value in entered for name in PLACEHOLDER.findall(value)}

        def name_for(number: int, row: dict[str, str]) -> str:
            hidden = {name for name in row if names_a_secret(name) or f"example.{name}" in secret}
            shown = (value for name, value in row.items() if name not in hidden)
            return f"{self.name} [{number}: {', '.join(shown)[:_LONGEST_ROW]}]".replace(": ]", "]")

        rows = enumerate(self.examples, 1)
        return [replace(self, name=name_for(*r), examples=[], example=r[1]) for r in rows] or [self]

    def as_json(self) -> dict[str, Any]:
        """The spec as its hooks see it."""
        return {
            "name": self.name,
            "app": self.app,
            "launch": self.launch,
            "env": self.env,
            **({"example": self.example} if self.example else {}),
            "dir": str(self.file.parent),
            "hooks": str(self.hooks) if self.hooks else None,
            "goal": self.goal or None,
            "tags": self.tags,
            "timeout": self.timeout_ms,
            "steps": [placed.step.as_data() for placed in self.steps],
        }


def load_spec(path: Path, variables: Mapping[str, str], *, need_variables: bool = True) -> Spec:
    """Load and check a spec. Without `need_variables`, an unset variable is only a warning."""
    return _Loader(path.absolute(), variables, need_variables).load()


def is_flow(path: Path) -> bool:
    """Whether the file holds only steps, to be included by specs."""
    try:
        data = yaml_files.load(path)
    except BadFile:
        return False
    return isinstance(data, Mapping) and [key.lower() for key in data] == ["steps"]


class _Loader:
    """Builds one `Spec` from its file and the flows that it includes."""

    def __init__(self, path: Path, variables: Mapping[str, str], need_variables: bool) -> None:
        self._path = path
        self._variables = variables
        self._need_variables = need_variables
        self._flows: dict[Path, Any] = {}
        self._remembered: dict[str, str] = {}
        self._spec = Spec(path, "")

    def load(self) -> Spec:
        path, spec = self._path, self._spec
        given = yaml_files.known_entries(path, yaml_files.load(path), KEYS, "a spec")
        if {"launch", "apps"} <= given.keys():
            raise BadFile(path, given["apps"].line, "give launch or apps, not both.")
        for key in ("name", "steps", next((k for k in ("launch", "apps") if k in given), "app")):
            if key not in given:
                other = ', or "launch" to start one' if key == "app" else ""
                raise BadFile(path, 1, f'a spec needs "{key}"{other}.')
        with yaml_files.located_at(path, given.get("env")):
            spec.env = self._env(given.get("env", {}), "env")
        if "examples" in given:
            spec.examples = self._examples(given["examples"])
        example = {"example": spec.examples[0]} if spec.examples else {}
        self._placeholders = Placeholders(env=spec.env, hooks={}, **example)
        for key in ("name", "app", "goal", "hooks", "launch", "apps", "tags", "timeout"):
            if key in given:
                with yaml_files.located_at(path, given[key]):
                    self._set(key, given[key])
        for placed in self._steps(path, given["steps"], (path.resolve(),), ""):
            spec.steps.append(placed)
            if len(spec.steps) > MOST_STEPS:
                raise BadFile(
                    path, given["steps"].line, f"there are more than {MOST_STEPS:,} steps."
                )
        return spec

    def _set(self, key: str, value: Any) -> None:
        spec = self._spec
        if key == "timeout":
            spec.timeout_ms = to_milliseconds(value, key)
        elif key == "tags":
            spec.tags = tuple(
                phrase(tag, "a tag") for tag in (value if isinstance(value, list) else [value])
            )
        elif key == "launch":
            launch = parse_launch(self._path, value).rewritten(self._checked)
            spec.apps = {Path(launch.command[0]).name: launch}
        elif key == "apps":
            apps = parse_apps(self._path, value)
            spec.apps = {name: launch.rewritten(self._checked) for name, launch in apps.items()}
        elif key == "hooks":
            spec.hooks = check_hooks(self._path.parent / _relative(phrase(value, key)))
        else:
            setattr(
                spec, key, self._checked(phrase(value, key)) if key == "app" else phrase(value, key)
            )

    def _examples(self, data: Any) -> list[dict[str, str]]:
        if not (isinstance(data, list) and 1 <= len(data) <= MOST_EXAMPLES):
            reason = f"examples is a list of 1 to {MOST_EXAMPLES:,} rows, such as: - {{item: Bolt}}"
            raise BadFile(self._path, data.line, reason)
        rows: list[dict[str, str]] = []
        for row in data:
            with yaml_files.located_at(self._path, row or data):
                if not (isinstance(row, Mapping) and row):
                    raise BadArgument("an example is a map of names to values.")
                rows.append({str(k): to_text("" if v is None else v, k) for k, v in row.items()})
                if odd := sorted(rows[0].keys() ^ row.keys()):
                    raise BadArgument(
                        f"this example and the first differ in having {quoted(odd[0])}."
                    )
        return rows

    def _env(self, data: Any, name: str) -> dict[str, Any]:
        if not isinstance(data, Mapping):
            raise BadArgument("env is a map of names to values.")
        return {str(key): self._env_value(value, f"{name}.{key}") for key, value in data.items()}

    def _env_value(self, value: Any, name: str) -> Any:
        if isinstance(value, Mapping):
            return self._env(value, name)
        if not isinstance(value, str):
            return "" if value is None else value
        if not value.startswith("$"):
            if names_a_secret(name):
                self._warn(self._path, value, f"{name} holds a secret. Use a $VARIABLE instead.")
            return str(value)
        variable = value[1:].removeprefix("{").removesuffix("}")
        if not (found := self._variables.get(variable, "")):
            # What follows a $ may be a password that was never meant as a name.
            is_name = re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable) or not names_a_secret(name)
            shown = value if is_name else "that it names"
            reason = f"{name} needs the variable {shown}, which is not set."
            if self._need_variables:
                raise BadFile(self._path, getattr(value, "line", 1), reason)
            self._warn(self._path, value, reason)
        if names_a_secret(variable):
            self._spec.secrets.append(found)
        return found

    def _steps(
        self, path: Path, data: Any, chain: tuple[Path, ...], prefix: str
    ) -> Iterator[Placed]:
        if not (isinstance(data, yaml_files.YamlList) and data):
            raise BadFile(path, getattr(data, "line", 1), "steps is a list of at least one step.")
        giver = KeyGiver()
        for index, entry in enumerate(data):
            with yaml_files.located_at(path, entry or data):
                if isinstance(entry, Mapping) and "include" in (entries := folded(entry)):
                    yield from self._include(path, entries, chain, prefix)
                    continue
                try:
                    step = parse_step(entry, is_in_spec=True)
                except BadArgument as error:
                    raise BadArgument(f"step {index}: {error}") from None
                step.rewritten(self._checked)
                step = self._noted(step)
                for words in (*step.targets, *step.claims, step.within):
                    check_words(PLACEHOLDER.sub("x", words))
                if (
                    step.kind is StepKind.FILL
                    and sounds_secret(step.targets[0])
                    and _is_literal(step.value)
                ):
                    self._warn(path, entry, "a secret is written out. Use ${env.…} instead.")
            yield Placed(step, path, index, giver.keys_for(step), prefix, entry.line)

    def _include(
        self, path: Path, entries: dict[str, Any], chain: tuple[Path, ...], prefix: str
    ) -> Iterator[Placed]:
        if len(entries) > 1:
            raise BadArgument("include stands alone, and cannot be optional.")
        written = phrase(entries["include"], "the path of include")
        flow = (path.parent / _relative(written)).resolve()
        if flow in chain:
            names = " → ".join(file.name for file in (*chain[chain.index(flow) :], flow))
            raise BadArgument(f"the includes go round in a circle: {names}.")
        if len(chain) > DEEPEST_INCLUDE:
            raise BadArgument(f"includes are nested more than {DEEPEST_INCLUDE} deep.")
        if not flow.is_file():
            raise BadArgument(f"there is no file {shown_path(flow)} to include.")
        if flow not in self._flows:
            self._flows[flow] = yaml_files.known_entries(
                flow, yaml_files.load(flow), ("steps",), "a flow"
            )
        steps = self._flows[flow].get("steps")
        yield from self._steps(flow, steps, (*chain, flow), f"{prefix}{written} › ")

    def _noted(self, step: Step) -> Step:
        """The step, with its app under its proper name. What it remembers may be used after it."""
        if step.kind is StepKind.REMEMBER:
            self._remembered[step.value] = ""
            self._placeholders = self._placeholders.with_more(remembered=self._remembered)
        if step.kind not in APP_KINDS:
            return step
        apps = self._spec.apps
        if name := next((name for name in apps if name.casefold() == step.value.casefold()), None):
            return replace(step, value=name)
        known = f"The apps are: {', '.join(apps)}." if apps else "Name the apps under apps."
        raise BadArgument(f"{step.kind} names no app {quoted(step.value)} of this spec. {known}")

    def _checked(self, text: str) -> str:
        """The text, once its placeholders are known to resolve. The hooks' cannot be yet."""
        for match in PLACEHOLDER.finditer(text):
            if match[1].startswith("remembered.") and not self._remembered:
                raise BadArgument(f"{match[0]} is used before any remember step.")
            if not match[1].startswith("hooks."):
                self._placeholders.resolve(match[0])
        return str(text)

    def _warn(self, path: Path, value: Any, text: str) -> None:
        where = "" if path == self._path else f"{shown_path(path)} "
        if (warning := f"{where}line {value.line}: {text}") not in self._spec.warnings[-50:]:
            self._spec.warnings.append(warning)


def check_hooks(path: Path) -> Path:
    if path.suffix.lower() not in HOOK_SUFFIXES:
        raise BadArgument("hooks is a Python file (.py) or a JavaScript module (.mjs).")
    if not path.is_file():
        raise BadArgument(f"there is no hooks file {shown_path(path)}.")
    return path


def _relative(written: str) -> str:
    """A path with forward slashes, so that a spec written on Windows works elsewhere."""
    return written.replace("\\", "/")


def _is_literal(text: str) -> bool:
    return bool(text) and not PLACEHOLDER.search(text)
