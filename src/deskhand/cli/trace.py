"""`deskhand trace`."""

import contextlib
import os
import sys
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from deskhand.errors import BadArgument
from deskhand.files import OWNER_ONLY, write_atomically
from deskhand.reports.html.traces import render
from deskhand.reports.wording import counted, warn
from deskhand.trace.pairing import CallPair, Delivery, pair_calls
from deskhand.trace.reader import TraceContents, layer_files, read_trace
from deskhand.trace.rollout import read_rollout
from deskhand.tree.text import one_line

_POLL_SECONDS = 0.5
_LONGEST_ARGUMENTS = 100


def trace(
    folder: Path,
    /,
    *,
    output: Path | None = None,
    follow: Annotated[bool, Parameter(negative=())] = False,
    rollout: Path | None = None,
) -> None:
    """Render a trace as one HTML file, and print that file's path.

    Args:
        folder: The folder that was given to --trace.
        output: The file to write, instead of report.html in that folder.
        follow: Rewrite the file whenever the trace grows, until Ctrl-C. The page reloads itself.
        rollout: A Codex rollout log, whose tool calls are set beside the trace's.
    """
    sources = [*layer_files(folder), *([rollout] if rollout else [])]
    report = _Report(folder, rollout, output or folder / "report.html")
    if not output and os.path.islink(report.file):
        raise BadArgument(f"{report.file} is a symbolic link. Remove it, or give --output.")
    if os.path.realpath(report.file) in map(os.path.realpath, sources):
        raise BadArgument(f"{report.file} is one of the logs being read. Give another --output.")
    if not follow:
        report.write(live=False)
        return
    with contextlib.suppress(KeyboardInterrupt):
        for _ in _changes(sources):
            report.write(live=True)
    report.write(live=False)


@dataclass
class _Report:
    """A trace's HTML file, which may be written many times. Each message is printed once."""

    folder: Path
    rollout: Path | None
    file: Path
    _printed: set[str] = field(default_factory=set)

    def write(self, *, live: bool) -> None:
        # Read first, so that every answer in it is already in the trace.
        theirs = read_rollout(self.rollout) if self.rollout else None
        ours = read_trace(self.folder)
        pairs = pair_calls(ours.calls, theirs.calls) if theirs else None
        problems = [*ours.problems, *(theirs.problems if theirs else [])]
        if pairs is not None and all(pair.delivery is Delivery.NOT_IN_ROLLOUT for pair in pairs):
            problems.append(f"{self.rollout} has no call to Deskhand. Is it of the same session?")
        with contextlib.suppress(OSError):
            if self.file.is_file():
                self.file.chmod(OWNER_ONLY)
        write_atomically(
            self.file, render(TraceContents(ours.calls, problems), pairs, live), OWNER_ONLY
        )
        for problem in self._not_yet_printed(problems):
            warn(sys.stderr, problem)
        # A call that is under way looks lost, so the table waits for the last writing.
        if pairs and not live:
            print(*_table(pairs), sep="\n")
        for path in self._not_yet_printed([str(self.file.absolute())]):
            print(one_line(path), flush=True)

    def _not_yet_printed(self, lines: Iterable[str]) -> list[str]:
        new = [line for line in dict.fromkeys(lines) if line not in self._printed]
        self._printed.update(new)
        return new


def _table(pairs: list[CallPair]) -> Iterator[str]:
    width = max(len(pair.delivery) for pair in pairs)
    for pair in pairs:
        icon = "✘" if pair.lost else "✔" if pair.delivery is Delivery.DELIVERED else "?"
        cut = "…" if len(pair.arguments) > _LONGEST_ARGUMENTS else ""
        call = f"{pair.tool} {pair.arguments[:_LONGEST_ARGUMENTS]}{cut}"
        yield one_line(f"{icon} {pair.time:%H:%M:%S}  {pair.delivery:{width}}  {call}")
    yield f"{sum(pair.lost for pair in pairs)} of {counted(len(pairs), 'call')} lost"


def _changes(files: list[Path]) -> Iterator[None]:
    """Yield at once, and then whenever one of the files has changed its size."""
    seen = None
    while True:
        if (sizes := [_size(file) for file in files]) != seen:
            seen = sizes
            yield
        time.sleep(_POLL_SECONDS)


def _size(file: Path) -> int:
    try:
        return file.stat().st_size
    except OSError:
        return -1
