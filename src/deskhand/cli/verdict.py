"""The exit code of a run, with `--fail-on`."""

import sys
from collections.abc import Sequence

from deskhand.parsing import one_of
from deskhand.settings import Blemish
from deskhand.specs.outcomes import Run
from deskhand.tree.text import one_line


def parse_fail_on(given: Sequence[str] | None) -> set[Blemish]:
    return {one_of(Blemish)(word, "--fail-on") for text in given or () for word in text.split(",")}


def exit_code(run: Run, refused: set[Blemish]) -> int:
    """0 or 1. It also says which passes are refused."""
    blemished = [spec for spec in run.specs if spec.blemishes & refused]
    for spec in blemished:
        what = " and ".join(sorted(spec.blemishes & refused))
        print(one_line(f"deskhand: --fail-on: {spec.name} passed, but {what}."), file=sys.stderr)
    return int(bool(blemished) or not run.passed)
