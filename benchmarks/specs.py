"""Runs the example specs many times with every core kept busy, and times a ten-step spec.

    .venv/bin/python benchmarks/specs.py [--runs N] [--examples FILE...] [--artifacts DIR]

It needs what scripts/test installs. Half of the runs use the judge and half replay without it.
"""

import argparse
import contextlib
import ctypes
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

ROOT = Path(__file__).parent.parent
DESKHAND = str(Path(sys.executable).with_name("deskhand"))
SET_CHILD_SUBREAPER = 36
TEN_STEPS = f"""name: ten steps
launch: [/usr/bin/python3, {ROOT / "tests/apps/form_gtk.py"}, 3]
steps:
  - fill: {{target: the Name field, value: Ada}}
  - fill: {{target: the Email field, value: ada@example.org}}
  - check: Subscribe
  - fill: {{target: Quantity, value: 3}}
  - select: {{target: Size, value: Large}}
  - click: Banana
  - click: the Save button
  - expect: The text "Save 1" is shown
  - menu: File > Export
  - expect: The Name field contains "Ada"
"""


def time_ten_steps(folder: Path, timings: int) -> None:
    (folder / "ten.yaml").write_text(TEN_STEPS)
    seconds = []
    for _ in range(timings):
        began = time.perf_counter()
        command = [DESKHAND, "run", "ten.yaml", "--headless"]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        seconds.append(time.perf_counter() - began)
    median = statistics.median(seconds)
    print(f"Ten steps, from command to exit: median {median:.2f} s of {timings}.")


@contextlib.contextmanager
def busy_cores() -> Iterator[None]:
    spinners = [
        subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in os.sched_getaffinity(0)
    ]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def repeat_examples(folder: Path, specs: list[str], runs: int, artifacts: Path | None) -> None:
    examples = Path(shutil.copytree(ROOT / "examples", folder / "examples"))
    results: list[dict[str, Any]] = []
    began = time.perf_counter()
    # Whatever a run leaves behind is adopted by this process, whose children are then counted.
    with busy_cores():
        while len(results) < runs:
            mode = "no-judge" if len(results) // len(specs) % 2 else "auto-healing"
            command = [DESKHAND, "run", *specs, "--headless", "--workers", "2", "--mode", mode]
            if artifacts:
                command += ["--artifacts", str(artifacts.absolute() / str(len(results)))]
            done = subprocess.run(command, cwd=examples, capture_output=True, text=True)
            lines = [json.loads(line) for line in done.stdout.splitlines()]
            assert len(lines) == len(specs), done.stderr
            results += lines
            for failure in (line for line in lines if line["status"] != "pass"):
                print(f"{failure['name']}: {failure['steps'][-1]}", flush=True)
    left = [p for p in psutil.Process().children(recursive=True) if is_still_there(p)]
    failed = sum(result["status"] != "pass" for result in results)
    minutes = (time.perf_counter() - began) / 60
    print(f"{len(results)} runs in {minutes:.1f} min: {failed} failed, {len(left)} processes left.")


def is_still_there(process: psutil.Process) -> bool:
    """Whether a process outlasts a short wait. A watchdog outlives its Deskhand by a moment."""
    with contextlib.suppress(psutil.TimeoutExpired, psutil.NoSuchProcess):
        process.wait(5)
    return process.is_running()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    examples = sorted(file.name for file in (ROOT / "examples").glob("*.yaml"))
    parser.add_argument("--examples", nargs="+", choices=examples, default=examples)
    parser.add_argument("--timings", type=int, default=7, help="runs of the ten-step spec")
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--artifacts", type=Path)
    options = parser.parse_args()
    ctypes.CDLL(None).prctl(SET_CHILD_SUBREAPER, 1)
    with tempfile.TemporaryDirectory() as folder:
        time_ten_steps(Path(folder), options.timings)
        repeat_examples(Path(folder), options.examples, options.runs, options.artifacts)


if __name__ == "__main__":
    main()
