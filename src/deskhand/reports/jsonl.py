"""The `jsonl` reporter: a line for each spec that ran."""

import json
from pathlib import Path
from typing import TextIO

from deskhand.reports.wording import relative
from deskhand.specs.outcomes import Listener, Run, SpecOutcome
from deskhand.tree.text import safe_lines


class JsonLinesReporter(Listener):
    """Prints each spec's last attempt as JSON, and on `err` why a spec did not run."""

    def __init__(self, out: TextIO, err: TextIO) -> None:
        self._out, self._err = out, err
        self._cwd = Path()

    def run_began(self, run: Run) -> None:
        self._cwd = run.cwd

    def spec_ended(self, spec: SpecOutcome) -> None:
        if spec.attempts:
            print(json.dumps(spec.attempts[-1].as_json()), file=self._out, flush=True)
            return
        file = relative(spec.file, self._cwd)
        message = spec.load_error or f"skipped ({spec.skip_reason})"
        line = message if message.startswith(f"{file}:") else f"{file}: {message}"
        print(safe_lines(line), file=self._err, flush=True)
