"""Which specs a run takes: by path, name, tag, last result and shard."""

import contextlib
import glob
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from deskhand.config.loading import PROJECT_FILE_NAMES
from deskhand.errors import BadArgument, BadFile, shown_path
from deskhand.files import write_atomically
from deskhand.specs.outcomes import Run, SpecOutcome
from deskhand.specs.spec import Spec, is_flow, load_spec

LAST_RUN = Path(".plain/last-run.json")


@dataclass(frozen=True)
class Filter:
    """What the flags and the config ask of the specs that are to run."""

    grep: str | None = None
    grep_invert: str | None = None
    tags: Sequence[str] = ()
    last_failed: bool = False
    shard: str | None = None


def load_all(
    paths: Sequence[str], variables: Mapping[str, str], *, need_variables: bool = True
) -> list[Spec | SpecOutcome]:
    """Each spec, or the outcome of one that does not load. A flow found by a search is no spec."""
    loaded: list[Spec | SpecOutcome] = []
    for file, was_named in _files(paths).items():
        try:
            loaded += load_spec(file, variables, need_variables=need_variables).tests()
        except BadFile as error:
            if was_named or not is_flow(file):
                loaded.append(SpecOutcome(file, file.name, load_error=str(error)))
    if not loaded:
        raise BadArgument(f"No spec is in {', '.join(paths)}. Specs end in .yaml or .yml.")
    return loaded


def select(specs: Sequence[Spec | SpecOutcome], wanted: Filter) -> list[Spec | SpecOutcome]:
    """The specs that pass the filter, and those that did not load: nothing is known of them."""
    grep, invert = _pattern(wanted.grep, "--grep"), _pattern(wanted.grep_invert, "--grep-invert")
    failed = _last_failed() if wanted.last_failed else None

    def is_wanted(spec: Spec) -> bool:
        texts = (spec.name, shown_path(spec.file))
        return (
            (not grep or any(map(grep.search, texts)))
            and not (invert and any(map(invert.search, texts)))
            and set(wanted.tags) <= set(spec.tags)
            and (failed is None or str(spec.file) in failed)
        )

    chosen = [spec for spec in specs if isinstance(spec, SpecOutcome) or is_wanted(spec)]
    number, count = parse_shard(wanted.shard)
    return chosen[number - 1 :: count]


def parse_shard(text: str | None) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,6})/(\d{1,6})", (text or "1/1").strip())
    if not (match and 1 <= int(match[1]) <= int(match[2])):
        raise BadArgument(f'--shard is "{text}". Write it like 2/5, counting from 1.')
    return int(match[1]), int(match[2])


def remember(run: Run) -> None:
    """Write the run's statuses to the file that --last-failed reads."""
    specs = [{"file": str(s.file), "status": s.status, "flaky": s.flaky} for s in run.specs]
    finished = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    record = {"schemaVersion": 1, "finishedAt": finished, "engine": "desktop", "specs": specs}
    write_atomically(LAST_RUN, json.dumps(record, indent=2).encode() + b"\n")


def _files(paths: Sequence[str]) -> dict[Path, bool]:
    """Each file, and whether it was named outright."""
    found: dict[Path, bool] = {}
    for written in paths:
        if Path(written).is_file():
            found[Path(written).resolve()] = True
            continue
        matches = [written] if Path(written).is_dir() else glob.glob(written, recursive=True)
        if not matches:
            raise BadArgument(f"There is no file or folder {written}.")
        for file in sorted(file for match in matches for file in _below(Path(match))):
            found.setdefault(file.resolve(), False)
    return found


def _below(path: Path) -> Iterable[Path]:
    everything = glob.glob("**", root_dir=path, recursive=True) if path.is_dir() else [""]
    files = (path / name for name in everything if "node_modules" not in Path(name).parts)
    named = (
        f
        for f in files
        if f.suffix.lower() in {".yaml", ".yml"} and f.name not in PROJECT_FILE_NAMES
    )
    return filter(Path.is_file, named)


def _pattern(text: str | None, flag: str) -> re.Pattern[str] | None:
    try:
        # JavaScript spells a named group without the P.
        return re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", text)) if text else None
    except (re.error, RecursionError, OverflowError) as error:
        raise BadArgument(f"{flag} is no regular expression: {error}.") from None


def _last_failed() -> set[str] | None:
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        specs = json.loads(LAST_RUN.read_bytes())["specs"]
        return {spec["file"] for spec in specs if spec["status"] != "pass"}
    return None
