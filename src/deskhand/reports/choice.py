"""Turns `--reporter` choices into listeners."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import TextIO

from deskhand.errors import BadArgument, DeskhandError, did_you_mean
from deskhand.files import write_atomically
from deskhand.reports.jsonl import JsonLinesReporter
from deskhand.reports.text import TextReporter
from deskhand.reports.wording import warn
from deskhand.specs.outcomes import Listener, Run
from deskhand.tree.text import quoted

_PRINTED = ("text", "jsonl")
# By name, so that a run imports only the libraries of the reporters that it uses.
_FILED = {
    "junit": ("deskhand.reports.junit:render", "junit.xml"),
    "json": ("deskhand.reports.json:render", "results.json"),
    "html": ("deskhand.reports.html.runs:render", "report.html"),
    "shard": ("deskhand.reports.shards:render", "results/1.shard"),
}
NAMES = (*_PRINTED, *_FILED)


@dataclass
class FileReporter(Listener):
    """A reporter that renders the whole run to one file when the run ends."""

    render: Callable[[Run], bytes]
    file: Path
    err: TextIO

    def run_ended(self, run: Run) -> None:
        try:
            write_atomically(self.file, self.render(run))
        except DeskhandError as error:
            warn(self.err, str(error))


def make_reporters(
    choices: Sequence[tuple[str, Path | None]], *, out: TextIO, err: TextIO
) -> list[Listener]:
    """The listeners for these choices. Nothing is printed or written until a run begins."""
    choices = choices or [("text" if out.isatty() else "jsonl", None)]
    for name, file in choices:
        _check(name, file)
    _check_together(choices)
    return [_make(name, file, out, err) for name, file in choices]


def _check(name: str, file: Path | None) -> None:
    if name not in NAMES:
        raise BadArgument(
            f"Unknown reporter {quoted(name)}.{did_you_mean(name, NAMES)} "
            f"The reporters are: {', '.join(NAMES)}."
        )
    if name in _PRINTED and file:
        raise BadArgument(
            f"The {name} reporter prints to standard output and takes no file. Redirect it instead."
        )
    if name in _FILED and not (file and file.name and "\0" not in str(file)):
        raise BadArgument(
            f"The {name} reporter needs a file, as in: --reporter {name}:{_FILED[name][1]}"
        )


def _check_together(choices: Sequence[tuple[str, Path | None]]) -> None:
    takers: dict[str, str] = {}
    for name, file in choices:
        place = os.path.realpath(file) if file else "standard output"
        if place in takers:
            advice = "Give each its own file" if file else "Choose one"
            raise BadArgument(
                f"The reporters {takers[place]} and {name} would both write to {place}. {advice}."
            )
        takers[place] = name


def _make(name: str, file: Path | None, out: TextIO, err: TextIO) -> Listener:
    if file:
        return FileReporter(resolve_name(_FILED[name][0]), file.absolute(), err)
    return TextReporter(out) if name == "text" else JsonLinesReporter(out, err)
