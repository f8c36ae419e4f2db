"""`deskhand merge-reports`."""

import sys
from pathlib import Path

from deskhand.cli.options import Repeated
from deskhand.cli.verdict import exit_code, parse_fail_on
from deskhand.config.schema import to_reporter
from deskhand.errors import BadArgument
from deskhand.reports import shards
from deskhand.reports.choice import make_reporters


def merge_reports(*paths: Path, reporter: Repeated = None, fail_on: Repeated = None) -> int:
    """Make one report of a suite's shards, and exit as the whole run would have.

    Args:
        paths: Files of the shard reporter, or folders that hold them.
        reporter: text, jsonl, junit:FILE, json:FILE or html:FILE. Repeatable.
        fail_on: Exit with 1 if a spec passed but was flaky, healed or unconfirmed.
    """
    if not paths:
        raise BadArgument("Name the shards' files, or the folders that hold them.")
    choices = [to_reporter(text) for text in reporter or ["text"]]
    listeners = make_reporters(choices, out=sys.stdout, err=sys.stderr)
    refused, run = parse_fail_on(fail_on), shards.merge(paths)
    for listener in listeners:
        listener.run_began(run)
        for spec in run.specs:
            listener.spec_ended(spec)
        listener.run_ended(run)
    return exit_code(run, refused)
