"""The `shard` reporter, which keeps a run whole, and the merging of such runs into one."""

import dataclasses
import json
from collections.abc import Sequence
from datetime import timedelta
from itertools import islice, zip_longest
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from deskhand.errors import BadArgument, BadFile, shown_path
from deskhand.files import read_text
from deskhand.reports.wording import relative
from deskhand.specs.outcomes import Run, SpecOutcome

SUFFIX = ".shard"
_LARGEST_BYTES = 1_000_000_000
_MOST_NAMED = 10


class _ShardFile(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", extra="forbid")

    version: Literal[1]
    run: Run


def render(run: Run) -> bytes:
    return json.dumps(_ShardFile(version=1, run=run).model_dump(mode="json")).encode()


def parse(text: str) -> Run:
    return _ShardFile.model_validate(json.loads(text)).run


def merge(paths: Sequence[Path]) -> Run:
    """The run of a whole suite, from the shard files at or under these paths."""
    files = dict.fromkeys(file.resolve() for path in paths for file in _files_at(path))
    runs = _in_order({file: _read(file) for file in files})
    began = min(run.started_at for run in runs)
    ended = max(run.started_at + timedelta(milliseconds=run.duration_ms) for run in runs)
    # The specs were dealt out in turn.
    rounds = zip_longest(*([_moved(spec, run, runs[0]) for spec in run.specs] for run in runs))
    return dataclasses.replace(
        runs[0],
        started_at=began,
        specs=[spec for dealt in rounds for spec in dealt if spec],
        duration_ms=round((ended - began).total_seconds() * 1000),
        stopped=next((run.stopped for run in runs if run.stopped), ""),
        shard=(1, 1),
    )


def _files_at(path: Path) -> list[Path]:
    files = sorted(path.rglob(f"*{SUFFIX}")) if path.is_dir() else [path]
    if not files:
        raise BadArgument(
            f"There is no {SUFFIX} file in {shown_path(path)}. "
            f"A run writes one with: --reporter shard:results/1{SUFFIX}"
        )
    return files


def _read(file: Path) -> Run:
    try:
        run = parse(read_text(file, _LARGEST_BYTES))
    except (ValueError, RecursionError):
        run = None
    if not (run and run.started_at.tzinfo and 1 <= run.shard[0] <= run.shard[1]):
        raise BadFile(file, None, "this shard is damaged, or of another version of Deskhand.")
    return run


def _in_order(runs: dict[Path, Run]) -> list[Run]:
    """One run for each shard. A suite that lacks one must not be reported as passed."""
    files: dict[int, Path] = {}
    first = next(iter(runs))
    count = runs[first].shard[1]
    for file, run in runs.items():
        number, total = run.shard
        if total != count:
            raise BadFile(file, None, f"it is one of {total}, but {shown_path(first)} of {count}.")
        if (other := files.setdefault(number, file)) != file:
            raise BadFile(file, None, f"it is shard {number}/{count}, as {shown_path(other)} is.")
    missing = (f"{number}/{count}" for number in range(1, count + 1) if number not in files)
    if named := list(islice(missing, _MOST_NAMED)):
        raise BadArgument(f"No report was written, since shards are missing: {', '.join(named)}.")
    return [runs[files[number]] for number in sorted(files)]


def _moved(spec: SpecOutcome, source: Run, target: Run) -> SpecOutcome:
    """A spec as another machine's run would have it. Its artifacts stayed behind."""
    attempts = [dataclasses.replace(attempt, artifacts=[]) for attempt in spec.attempts]
    file = target.cwd / relative(spec.file, source.cwd)
    return dataclasses.replace(spec, file=file, attempts=attempts)
