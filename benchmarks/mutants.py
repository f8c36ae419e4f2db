"""Plants bugs in three small products, and counts how many of them their specs catch in each mode.

    .venv/bin/python benchmarks/mutants.py [--jobs N] [--product NAME] [--bug NAME] [--mode M]

It measures whether a green run means that the app works. mutants/ has a folder for each product,
with specs that a model worded from screenshots before any bug existed: do not reword them to suit
the judge. mutants/bugs.csv names each bug and the one spec that covers it.

A bug is caught when its spec does not pass. Where that spec does not pass on the healthy product
either, the bug is not measured. It exits 1 if a bug survives or a healthy spec fails. It needs
Chromium, and PyQt6 and PyGObject with GTK 3 under /usr/bin/python3.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

PRODUCTS = Path(__file__).with_suffix("")
DESKHAND = str(Path(sys.executable).with_name("deskhand"))
RECORDING_MODE = "judge"
MODES = (RECORDING_MODE, "auto-healing", "no-judge")
TIMEOUT_MS = 3000


@dataclass(frozen=True)
class Spec:
    """One spec of a product's suite."""

    product: str
    name: str

    def __str__(self) -> str:
        return f"{self.product}/{self.name}.yaml"


@dataclass(frozen=True)
class Bug:
    """A planted bug, and the spec whose words cover it."""

    name: str
    kind: str
    spec: Spec
    effect: str


@dataclass(frozen=True)
class Run:
    """One spec in one mode, on the healthy product or with one bug."""

    spec: Spec
    mode: str
    bug: Bug | None = None


Stops = dict[Run, str | None]
"""What stopped each run, or None where it passed."""


def read_bugs() -> list[Bug]:
    with (PRODUCTS / "bugs.csv").open(encoding="utf-8", newline="") as file:
        bugs = [
            Bug(row["name"], row["kind"], Spec(row["product"], row["spec"]), row["effect"])
            for row in csv.DictReader(file)
        ]
    for bug in bugs:
        sources = (PRODUCTS / bug.spec.product).glob(f"{bug.spec.product}.*")
        if not any(f'bug("{bug.name}")' in source.read_text("utf-8") for source in sources):
            sys.exit(f'bugs.csv has "{bug.name}", but {bug.spec.product} has no such bug.')
        if not (PRODUCTS / str(bug.spec)).exists():
            sys.exit(f'bugs.csv gives "{bug.name}" the spec {bug.spec}, which does not exist.')
    return bugs


def run_in(folder: Path, run: Run) -> str | None:
    """Run a spec of the products in this folder. If it stops, give what the terminal says of it."""
    command = [DESKHAND, "run", str(run.spec), "--headless", "--reporter", "text"]
    command += ["--mode", run.mode, "--timeout", str(TIMEOUT_MS)]
    env = os.environ | {"MUTANT": run.bug.name if run.bug else ""}
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    if not done.stdout or "failed unexpectedly" in done.stdout:
        # Deskhand's own breakdown must not count as a catch.
        sys.exit(
            f"Deskhand gave no result for {run.spec} in {run.mode}:\n{done.stdout}{done.stderr}"
        )
    if not done.returncode:
        return None
    lines = (line.strip() for line in done.stdout.splitlines()[1:])
    return "".join(f"\n    {line}" for line in lines if line and not line.startswith("✔"))


def run_in_copy(folder: Path, run: Run) -> str | None:
    """Run on a fresh copy of the healthy locks, since a run that passes may rewrite them."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(folder / run.spec.product, Path(copy, run.spec.product))
        return run_in(Path(copy), run)


def measure(specs: list[Spec], bugs: list[Bug], modes: list[str], jobs: int) -> Stops:
    """Record the locks, replay them, then try each bug wherever its spec passes when healthy."""
    stops: Stops = {}
    with tempfile.TemporaryDirectory() as temporary, ThreadPoolExecutor(jobs) as pool:
        ignored = shutil.ignore_patterns("*.lock.json", "__pycache__", ".plain")
        folder = shutil.copytree(PRODUCTS, Path(temporary, "products"), ignore=ignored)

        runs = [Run(spec, RECORDING_MODE) for spec in specs]
        stops.update(zip(runs, pool.map(lambda run: run_in(folder, run), runs), strict=True))

        def run_copies(runs: list[Run]) -> Iterable[tuple[Run, str | None]]:
            return zip(runs, pool.map(lambda run: run_in_copy(folder, run), runs), strict=True)

        replays = [Run(spec, mode) for spec in specs for mode in modes if mode != RECORDING_MODE]
        stops.update(run_copies(replays))
        mutants = [Run(bug.spec, mode, bug) for bug in bugs for mode in modes]
        stops.update(run_copies([run for run in mutants if not stops[Run(run.spec, run.mode)]]))
    return stops


def table(specs: list[Spec], bugs: list[Bug], modes: list[str], stops: Stops) -> Iterator[str]:
    """A row for each product. Catches are out of the bugs that were measured."""
    titles = [f"Healthy, {mode}" for mode in modes]
    if bugs:
        titles += ["Bugs", *(f"Caught, {mode}" for mode in modes)]
    yield f"| Product | {' | '.join(titles)} |"
    yield "|---|" + "--:|" * len(titles)
    suites = {spec.product: [s for s in specs if s.product == spec.product] for spec in specs}
    for product, suite in (suites | {"all": specs}).items():
        cells = [
            f"{sum(not stops[Run(spec, mode)] for spec in suite)} of {len(suite)}" for mode in modes
        ]
        if bugs:
            planted = [bug for bug in bugs if bug.spec in suite]
            cells += [str(len(planted)), *(catches(planted, mode, stops) for mode in modes)]
        yield f"| {product} | {' | '.join(cells)} |"


def catches(bugs: list[Bug], mode: str, stops: Stops) -> str:
    measured = [run for bug in bugs if (run := Run(bug.spec, mode, bug)) in stops]
    return f"{sum(bool(stops[run]) for run in measured)} of {len(measured)}"


def findings(bugs: list[Bug], modes: list[str], stops: Stops, verbose: bool) -> Iterator[str]:
    """A line for each healthy failure, and for each bug that survived or was not measured."""
    for run, stop in stops.items():
        if stop and not run.bug:
            yield f"- Healthy failure: {run.spec} in {run.mode}:{stop}"
    for bug in bugs:
        runs = [Run(bug.spec, mode, bug) for mode in modes]
        title = f"{bug.name} ({bug.kind}, {bug.spec})"
        if survived := [run.mode for run in runs if run in stops and not stops[run]]:
            yield f"- Survived: {title} in {', '.join(survived)}: {bug.effect}"
        if unmeasured := [run.mode for run in runs if run not in stops]:
            yield f"- Not measured: {title} in {', '.join(unmeasured)}"
        if verbose:
            for run in filter(stops.get, runs):
                yield f"- Caught: {title} in {run.mode}: {bug.effect}{stops[run]}"


def parse_options(specs: list[Spec], bugs: list[Bug]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    products, names = sorted({spec.product for spec in specs}), [bug.name for bug in bugs]
    parser.add_argument("--jobs", type=int, default=2, metavar="N", help="runs side by side")
    parser.add_argument("--product", action="append", choices=products, help="repeatable")
    parser.add_argument(
        "--bug", action="append", choices=names, metavar="NAME", help="with its spec; repeatable"
    )
    parser.add_argument(
        "--mode", action="append", choices=MODES, help="repeatable; judge always records the locks"
    )
    parser.add_argument("--healthy", action="store_true", help="plant no bugs")
    parser.add_argument("--verbose", action="store_true", help="say what stopped each bug")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    for bug in bugs:
        if bug.name in (options.bug or []) and bug.spec.product not in (
            options.product or products
        ):
            parser.error(f"{bug.name} is in {bug.spec.product}, which --product leaves out")
    return options


def main() -> None:
    specs = [Spec(file.parent.name, file.stem) for file in sorted(PRODUCTS.glob("*/*.yaml"))]
    bugs = read_bugs()
    options = parse_options(specs, bugs)
    if options.product:
        specs = [spec for spec in specs if spec.product in options.product]
    if options.bug:
        bugs = [bug for bug in bugs if bug.name in options.bug]
        specs = [spec for spec in specs if any(bug.spec == spec for bug in bugs)]
    bugs = [] if options.healthy else [bug for bug in bugs if bug.spec in specs]
    modes = [mode for mode in MODES if mode in (options.mode or MODES)]

    stops = measure(specs, bugs, modes, options.jobs)
    print(*table(specs, bugs, modes, stops), sep="\n")
    if lines := list(findings(bugs, modes, stops, options.verbose)):
        print("", *lines, sep="\n")
    has_failure = any(stop for run, stop in stops.items() if not run.bug)
    has_survivor = any(not stop for run, stop in stops.items() if run.bug)
    sys.exit(1 if has_failure or has_survivor else 0)


if __name__ == "__main__":
    main()
