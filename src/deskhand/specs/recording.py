"""The steps that passed in an agent's hands, saved as a spec with its lock."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from deskhand import yaml_files
from deskhand.errors import BadArgument, BadFile
from deskhand.files import write_atomically
from deskhand.specs.lock_entries import LockEntry, entry_as_json
from deskhand.specs.lock_files import Entries, lock_path, update_lock
from deskhand.specs.lock_keys import KeyGiver
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.step import Step, StepKind
from deskhand.tree.redact import Secrets


@dataclass
class Recording:
    """The steps that have passed since an app was opened, with their lock entries."""

    app: str
    launch: tuple[str, ...] = ()
    goal: str = ""
    hooks: Path | None = None
    folder: Path = Path()
    """Where the steps' paths were taken from."""
    steps: list[Step] = field(default_factory=list)
    entries: Entries = field(default_factory=dict)
    keys: KeyGiver = field(default_factory=KeyGiver)
    unworded: list[str] = field(default_factory=list)
    """The steps that used an id for which there are no words."""

    def add(self, step: Step, entries: Mapping[str, LockEntry]) -> None:
        """Add a step that passed, with the entries for its slots."""
        keys = self.keys.keys_for(step)
        self.steps.append(step)
        self.entries |= {keys[slot]: entry for slot, entry in entries.items()}

    def save(self, path: Path, name: str, secrets: Secrets) -> dict[str, Any]:
        if self.unworded:
            raise BadArgument(
                f"No words single out the element of {self.unworded[0]}, and a spec holds no ids. "
                "Open the app again, and reach that element another way."
            )
        if not self.steps:
            raise BadArgument("No step has passed since open, so there is nothing to save.")
        refuse_to_replace_other_files(path)
        steps, env = self.without_secrets(secrets, path.parent)
        hooks = Path(os.path.relpath(self.hooks, path.parent)).as_posix() if self.hooks else None
        extras = {"launch": list(self.launch), "goal": self.goal, "hooks": hooks, "env": env}
        spec = {"name": name, "app": self.app} | {k: v for k, v in extras.items() if v}
        text = yaml_files.dump(secrets.mask_data(spec) | {"steps": steps})
        write_atomically(path, text.encode())
        # A key holds its step's words and an entry the screen's, and either may quote a secret.
        stored = {key: [key, entry_as_json(entry)] for key, entry in self.entries.items()}
        entries = {
            k: e for k, e in self.entries.items() if secrets.mask_data(stored[k]) == stored[k]
        }
        if entries:
            update_lock(path, entries, afresh=True)
        else:
            lock_path(path).unlink(missing_ok=True)
        saved = {"lock": str(lock_path(path)) if entries else None, "env": env}
        return {"path": str(path), "steps": len(steps)} | {k: v for k, v in saved.items() if v}

    def without_secrets(
        self, secrets: Secrets, home: Path
    ) -> tuple[list[dict[str, Any]], dict[str, str]]:
        """The steps for a spec in the folder `home`, and the `env` that stands for the secrets."""
        typed = [step.value for step in self.steps if step.kind is not StepKind.PRESS]
        typed += [
            text for step in self.steps for text in (*step.targets, *step.claims, step.within)
        ]
        used = [
            text
            for text in secrets.texts
            if any(Placeholders(env={"a": text}).restore(t) != t for t in typed)
        ]
        numbers = ["", *map(str, range(2, len(used) + 1))]
        names = {f"password{n}": text for n, text in zip(numbers, used, strict=False)}
        restore = Placeholders(env=names).restore
        # The 3 of a PIN is not that of the field "Digit 3".
        in_targets = Placeholders(env={n: t for n, t in names.items() if len(t) > 1}).restore
        steps = [
            replace(step.rewritten(restore), targets=tuple(map(in_targets, step.targets))).as_data()
            for step in (self._rebased(step, home) for step in self.steps)
        ]
        return steps, {f"password{n}": f"$PASSWORD{n and '_'}{n}" for n in numbers[: len(used)]}

    def _rebased(self, step: Step, home: Path) -> Step:
        """A step whose relative path is taken from the spec's folder, as a run will take it."""
        is_fixed = os.path.isabs(step.value) or step.value.startswith(("~", "${"))
        if step.kind is not StepKind.CHOOSE_FILE or is_fixed:
            return step
        path = Path(os.path.relpath(self.folder / step.value, home))
        return replace(step, value=path.as_posix())


def refuse_to_replace_other_files(path: Path) -> None:
    if path.suffix.lower() not in {".yaml", ".yml"}:
        raise BadArgument("A spec's path ends in .yaml or .yml.")
    if path.exists():
        try:
            old = yaml_files.load(path)
        except BadFile:
            old = None
        if not (
            isinstance(old, dict)
            and {"name", "steps"} <= old.keys()
            and {"app", "launch", "apps"} & old.keys()
        ):
            raise BadArgument(
                f"{path.name} exists and is not a spec, so it stays. Use another path."
            )
