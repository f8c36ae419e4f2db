"""Runs whole jobs in real apps through `deskhand mcp`, and checks each from outside.

benchmarks/jobs/run installs what this needs. docs/scoreboard.md has the method.
"""

import argparse
import contextlib
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Collection
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[2] / "tests"))

import jobs
import tasks
from ruamel.yaml import YAML
from stage import SCREEN, Check, Stage, is_met
from support.agent import DESKHAND, Agent, connect

from deskhand.headless.desktop import PrivateDesktop

WORDINGS = YAML(typ="safe").load(Path(__file__).with_name("wordings.yaml"))
SCRIPTS = Path(__file__).with_name("scripts")
DONE, FALSE_SUCCESS, FAILED = "done", "**false success**", "**failed**"
WORST_FIRST = (FALSE_SUCCESS, FAILED, DONE)
Call = tuple[str, dict[str, Any]]


@dataclass
class Score:
    result: str = FAILED
    calls: int = 0
    seconds: float = 0
    read: int = 0
    written: int = 0


def calls_for(name: str, folder: Path, stepwise: bool) -> list[Call]:
    steps = json.loads(json.dumps(WORDINGS[name]).replace("FOLDER", str(folder)))
    calls: list[Call] = []
    for step in steps:
        if "open" in step:
            calls.append(("open", {"app": step["open"]}))
        elif "call" in step:
            calls += step["call"].items()
        elif stepwise:
            calls.append(("step", {"step": step}))
        elif calls[-1][0] == "batch":
            calls[-1][1]["steps"].append(step)
        else:
            calls.append(("batch", {"steps": [step]}))
    return calls


def play(agent: Agent, calls: list[Call], stage: Stage, score: Score, verbose: bool) -> bool:
    """Make the calls up to the first that does not pass, and say whether all did."""
    for tool, arguments in calls:
        began = time.perf_counter()
        reply = agent.attempt(tool, **arguments)
        score.seconds += time.perf_counter() - began
        score.calls += 1
        score.read += len(reply.text)
        score.written += len(json.dumps(arguments, ensure_ascii=False, separators=(",", ":")))
        answer = {"status": "error"} if reply.is_error else json.loads(reply.text)
        passed = answer.get("status", "pass") in {"pass", "skipped"} and answer.get("found", True)
        stage.answers += [answer[key] for key in ("text", "answer") if key in answer]
        if verbose or not passed:
            print(f"  {tool}: {reply.text}", file=sys.stderr)
        if not passed:
            return False
    return True


def play_script(name: str, stage: Stage, score: Score, verbose: bool) -> bool:
    """Run a job's shell script, and say whether it ended well."""
    script, began = SCRIPTS / f"{name}.sh", time.perf_counter()
    env = stage.desktop.env | {"PATH": f"{Path(DESKHAND).parent}:{stage.desktop.env['PATH']}"}
    done = subprocess.run([script], env=env, cwd=stage.folder, capture_output=True, text=True)
    score.seconds, score.read = time.perf_counter() - began, len(done.stdout + done.stderr)
    commands = [line for line in script.read_text().splitlines() if line.startswith("deskhand")]
    score.calls, score.written = len(commands), sum(map(len, commands))
    stage.answers.append(done.stdout)
    if verbose or done.returncode:
        print(done.stdout, done.stderr, file=sys.stderr)
    return not done.returncode


def set_up(name: str, stage: Stage) -> Check:
    check: Check = (vars(jobs) | vars(tasks))[name.replace("-", "_")](stage)
    if check[0]() == check[1]:
        sys.exit(f"The check of {name} passes on the untouched app, so it proves nothing.")
    return check


def run_job(name: str, options: argparse.Namespace) -> Score:
    score = Score()
    with PrivateDesktop(SCREEN) as desktop, Stage(desktop) as stage:
        check = set_up(name, stage)
        flags = ["--trace", str(options.trace.absolute() / name)] if options.trace else []
        flags += ["--input", options.input] if options.input else []
        with contextlib.ExitStack() as stack:
            if options.shell:
                has_passed = play_script(name, stage, score, options.verbose)
            else:
                agent = stack.enter_context(connect(desktop.env, *flags, cwd=stage.folder))
                agent.tools()
                calls = calls_for(name, stage.folder, options.stepwise)
                has_passed = play(agent, calls, stage, score, options.verbose)
            if has_passed:
                score.result = DONE if is_met(check) else FALSE_SUCCESS
    return score


def typical(scores: Collection[Score]) -> Score:
    """The worst result, with the median of each figure."""
    result = min((score.result for score in scores), key=WORST_FIRST.index)
    figures = ("calls", "seconds", "read", "written")
    return Score(result, *(statistics.median(getattr(s, f) for s in scores) for f in figures))


def print_table(scores: dict[str, Score]) -> None:
    def row(job: str, steps: float, result: str, score: Score) -> None:
        figures = (
            f"{score.calls:g} | {score.seconds:.1f} | {score.read:,.0f} | {score.written:,.0f}"
        )
        print(f"| {job} | {result} | {steps:g} | {figures} |")

    print("| Job | Result | Steps | Calls | Seconds | Characters read | Characters written |")
    print("|---|---|--:|--:|--:|--:|--:|")
    steps = {
        name: sum(not step.keys() & {"open", "call"} for step in WORDINGS[name]) for name in scores
    }
    for name, score in scores.items():
        row(name, steps[name], score.result, score)
    results = [score.result for score in scores.values()]
    total = f"**{results.count(DONE)} of {len(results)} done, "
    total += f"{results.count(FALSE_SUCCESS)} false successes**"
    row("**Median**", statistics.median(steps.values()), total, typical(scores.values()))


def main() -> bool:
    parser = argparse.ArgumentParser("benchmarks/jobs/run", description=__doc__.splitlines()[0])
    parser.add_argument("jobs", nargs="*", help="names, or patterns such as 'calc-*'; default: all")
    parser.add_argument("--rounds", type=int, default=1, help="a job must be done in each")
    parser.add_argument("--stepwise", action="store_true", help="one call a step, with no batch")
    parser.add_argument("--shell", action="store_true", help="run the jobs that have a script")
    parser.add_argument("--input", choices=("polite", "takeover"), help="the server's input mode")
    parser.add_argument("--trace", type=Path, help="keep each job's trace in this folder")
    parser.add_argument("--verbose", action="store_true", help="print every reply")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1.")
    for pattern in options.jobs:
        if not any(fnmatch(name, pattern) for name in WORDINGS):
            parser.error(f"no job is called {pattern}. There are: {', '.join(WORDINGS)}.")
    scores = {}
    for name in WORDINGS:
        if options.shell and not (SCRIPTS / f"{name}.sh").exists():
            continue
        if any(fnmatch(name, pattern) for pattern in options.jobs or "*"):
            print(name, file=sys.stderr)
            scores[name] = typical([run_job(name, options) for _ in range(options.rounds)])
    print_table(scores)
    return any(score.result != DONE for score in scores.values())


if __name__ == "__main__":
    sys.exit(main())
