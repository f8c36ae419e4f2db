"""`deskhand demo`: runs the Mousepad example on a private desktop, and leaves its report."""

import os
import sys
from importlib.resources import as_file, files
from pathlib import Path

from deskhand.cli.run import run_specs
from deskhand.files import write_atomically
from deskhand.headless.processes import require_linux
from deskhand.headless.programs import DESKTOP_PROGRAMS, Program, locate
from deskhand.reports.choice import make_reporters
from deskhand.specs.attempt import AttemptOptions
from deskhand.specs.runner import RunOptions
from deskhand.specs.spec import load_spec

_MOUSEPAD = Program("mousepad", ("mousepad",) * 3)


def demo(
    *, screenshot: Path = Path("deskhand-demo.png"), report: Path = Path("deskhand-demo.html")
) -> int:
    """Drive a real app on a private desktop, with nothing to configure.

    Args:
        screenshot: Where to save the picture of the result.
        report: Where to save the report of each step.
    """
    require_linux()
    locate((*DESKTOP_PROGRAMS, _MOUSEPAD), os.environ.get("PATH", os.defpath))
    listeners = make_reporters([("text", None), ("html", report)], out=sys.stdout, err=sys.stderr)
    # The spec's words are the English ones.
    env = {**os.environ, "LANGUAGE": "en"}
    plan = RunOptions(
        env, AttemptOptions(screenshots=True), headless=True, judge="local", uses_locks=False
    )
    with as_file(files("deskhand") / "demo/mousepad.yaml") as spec:
        run = run_specs(plan, [load_spec(spec, env)], listeners)
    attempts = run.specs[0].attempts
    if attempts and (png := attempts[-1].final_screenshot):
        write_atomically(screenshot, png)
        print(f"Screenshot: {screenshot}")
    print(f"Report: {report}")
    return int(not run.passed)
