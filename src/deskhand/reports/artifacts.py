"""`--artifacts`: the screenshots and trees of each attempt, as files."""

import itertools
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TextIO

from deskhand.errors import DeskhandError
from deskhand.reports.results_folder import MARKER, ResultsFolder
from deskhand.reports.wording import FAILURES, output_lines, relative, warn
from deskhand.specs.outcomes import Artifact, Attempt, Listener, Run, SpecOutcome
from deskhand.tree.text import quoted

_LONGEST_NAME = 200


class _ArtifactFile(NamedTuple):
    """A file to keep for an attempt."""

    kind: str
    name: str
    data: bytes
    step: int | None


class Artifacts(Listener):
    """Writes each attempt's files, and lists them in `attempt.artifacts`.

    It must come before the reporters, which show that list.
    """

    def __init__(
        self, folder: Path, screenshot: str, cwd: Path, spec_files: Sequence[Path], err: TextIO
    ) -> None:
        self._path, self._screenshot = cwd / folder, screenshot
        self._cwd, self._spec_files, self._err = cwd, spec_files, err
        self._folder: ResultsFolder | None = None
        self._names: dict[int, str] = {}

    def run_began(self, run: Run) -> None:
        # Named now, so that which of two alike gets the plain name does not depend on the workers.
        taken = {MARKER}
        for spec in run.specs:
            name = re.sub(r"[^A-Za-z0-9._-]", "-", relative(spec.file, self._cwd))[-_LONGEST_NAME:]
            names = itertools.chain([name], (f"{name}-{n}" for n in itertools.count(2)))
            self._names[id(spec)] = next(free for free in names if free.lower() not in taken)
            taken.add(self._names[id(spec)].lower())
        try:
            self._folder = ResultsFolder(self._path, self._cwd, self._spec_files)
        except (DeskhandError, OSError) as error:
            warn(self._err, f"No artifacts are kept: {_cause(error)} Choose a new or empty folder.")

    def attempt_ended(self, spec: SpecOutcome, attempt: Attempt) -> None:
        if not self._folder:
            return
        place = Path(self._names[id(spec)], f"attempt-{attempt.number}")
        try:
            for kind, name, data, step in self._files(attempt):
                file = self._folder.write(place / name, data)
                attempt.artifacts.append(Artifact(kind, file, step))
        except (DeskhandError, OSError) as error:
            warn(self._err, f"Artifacts of {quoted(spec.name)} are missing: {_cause(error)}")

    def _files(self, attempt: Attempt) -> Iterator[_ArtifactFile]:
        failed = {n: step for n, step in enumerate(attempt.steps) if step.status in FAILURES}
        first = min(failed, default=None)
        if self._screenshot != "off":
            for index, step in failed.items():
                for title, picture in step.comparison.items():
                    yield _ArtifactFile("screenshot", f"step-{index}-{title}.png", picture, index)
                # A step that was cut short took no picture, but the attempt ended on its screen.
                if png := step.screenshot or (attempt.final_screenshot if index == first else None):
                    yield _ArtifactFile("screenshot", f"step-{index}-{step.status}.png", png, index)
        if self._screenshot == "always" and attempt.final_screenshot:
            yield _ArtifactFile("screenshot", "final.png", attempt.final_screenshot, None)
        if attempt.status in FAILURES and (lines := output_lines(attempt)):
            written = "".join(f"{line}\n" for line in lines)
            yield _ArtifactFile("dump", "output.txt", written.encode(), None)
        if attempt.status in FAILURES and attempt.final_tree:
            name = "final-state.json" if first is None else f"step-{first}-state.json"
            dump = json.dumps(
                {"tree": attempt.final_tree.split("\n")}, indent=2, ensure_ascii=False
            )
            yield _ArtifactFile("dump", name, dump.encode(errors="backslashreplace") + b"\n", first)


def _cause(error: Exception) -> str:
    if not isinstance(error, OSError):
        return str(error)
    return ": ".join(filter(None, (str(error.filename or ""), f"{error.strerror}.")))
