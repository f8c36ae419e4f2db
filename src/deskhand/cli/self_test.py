"""`deskhand doctor --self-test`: drives the system's own editor, and writes a report to attach."""

import collections
import contextlib
import importlib.metadata
import json
import platform
import re
import secrets
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from deskhand import files
from deskhand.api import App, Desktop
from deskhand.drivers.capabilities import Finding
from deskhand.errors import AppNotFound, DeskhandError, NoEffect
from deskhand.headless.installed import InstalledApp, find_installed

REPORT = "deskhand-self-test.json"
_SAVE = "File > Save"
_EDITORS = {
    "darwin": {"com.apple.TextEdit": _SAVE},
    "win32": {"Notepad": _SAVE},
    "linux": {
        "org.gnome.TextEditor": "Main Menu > Save",
        **dict.fromkeys(("kwrite", "kate", "mousepad", "featherpad", "pluma", "xed"), _SAVE),
    },
}
# Words that no editor would correct or capitalise.
_FILLED, _TYPED = "The quick brown fox", " jumps over 12345 dogs"
_SAVING_SECONDS = 5.0
# These findings name none of the person's apps or files.
_IMPERSONAL = {"limit", "positions", "pixels", "displays", "UI Automation", "rights"}


def self_test(
    env: Mapping[str, str], mode: str | None, findings: Sequence[Finding]
) -> Iterator[Finding]:
    """A finding for each step, up to the first that fails. The report is then written."""
    report: dict[str, Any] = {
        "deskhand": importlib.metadata.version("deskhand"),
        "system": platform.platform(),
        "python": platform.python_version(),
        "doctor": [[part, ok, detail] for part, ok, detail in findings if part in _IMPERSONAL],
        "steps": [],
    }
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        for name, step in _Trial(env, mode, Path(folder), stack, report).steps():
            began, failure = time.monotonic(), None
            try:
                detail = step()
            except DeskhandError as error:
                detail, failure = str(error), type(error).__name__
            milliseconds = round((time.monotonic() - began) * 1000)
            report["steps"].append({"step": name, "error": failure, "ms": milliseconds})
            yield Finding(f"self-test {name}", not failure, detail)
            if failure:
                break
    files.write_atomically(Path(REPORT), f"{json.dumps(report, indent=2)}\n".encode())
    yield Finding("self-test", None, f"wrote {REPORT}, which holds no text from the screen")


class _Trial:
    """The steps. Each makes sure first that the editor shows the test's own file."""

    def __init__(
        self,
        env: Mapping[str, str],
        mode: str | None,
        folder: Path,
        stack: contextlib.ExitStack,
        report: dict[str, Any],
    ) -> None:
        self._env, self._mode, self._stack, self._report = env, mode, stack, report
        self._mark = f"deskhand{secrets.token_hex(4)}"
        self._file = folder / f"{self._mark}.txt"

    def steps(self) -> list[tuple[str, Callable[[], str]]]:
        steps = (self.launch, self.fill, self.type, self.menu, self.save)
        return [(step.__name__, step) for step in steps]

    def launch(self) -> str:
        editor, self._save = _find_editor(self._env)
        self._report["editor"] = editor.entry
        self._file.write_text(self._mark, "utf-8")
        desktop = Desktop(input=self._mode, judge="local", env=self._env)  # type: ignore[arg-type]
        self._stack.callback(desktop.close)
        self._app = desktop.launch(editor.command(str(self._file)))
        roles = re.findall(r"^ *(\w+)", self._app.snapshot(), re.M)
        self._report["roles"] = collections.Counter(roles)
        return f"{editor.name} opened a temporary file"

    def fill(self) -> str:
        return self._app.fill(f"text_area[value=/{self._mark}/]", _FILLED).detail

    def type(self) -> str:
        return self._on_own_file().type(_TYPED).detail

    def menu(self) -> str:
        return self._on_own_file().menu(self._save).detail

    def save(self) -> str:
        deadline = time.monotonic() + _SAVING_SECONDS
        while (saved := self._file.read_text("utf-8-sig", "replace").strip()) != _FILLED + _TYPED:
            if time.monotonic() > deadline:
                raise NoEffect(f"The file holds {saved!r}, not {_FILLED + _TYPED!r}.")
            time.sleep(0.05)
        # An editor that was running already stays, so its tab or window is closed.
        with contextlib.suppress(DeskhandError):
            self._on_own_file().press("super+w" if sys.platform == "darwin" else "ctrl+w")
        return "the file holds what was filled in and typed"

    def _on_own_file(self) -> App:
        front = self._app.snapshot().splitlines()[1:2]
        if self._mark not in "".join(front):
            raise NoEffect(
                "The editor's front window is not the test's file, so it was left alone."
            )
        return self._app


def _find_editor(env: Mapping[str, str]) -> tuple[InstalledApp, str]:
    """The first editor that is installed, and the path to Save in its menus."""
    editors = _EDITORS.get(sys.platform, _EDITORS["linux"])
    for name, save in editors.items():
        with contextlib.suppress(AppNotFound):
            return find_installed(name, env), save
    raise AppNotFound(f"No editor was found. Install one of: {', '.join(editors)}.")
