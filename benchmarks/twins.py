"""Deskhand against a person, on forms and steps that nobody chose.

    .venv/bin/python benchmarks/twins.py [--first SEED] [--steps N] [--jobs N]

Each seed makes a form of ordinary controls with awkward habits, in one of seven toolkits, and some
steps. Deskhand does them in one copy. In another, on a desktop of its own, xdotool does them as
a person would. The two apps' own accounts of themselves are compared after each step, and a seed
ends at the first step after which they differ. It needs what scripts/test installs.
"""

import argparse
import contextlib
import itertools
import json
import re
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support import habits
from support.agent import Stepping, connect
from support.apps import Fixture
from support.xserver import XServer
from twin_cases import BROWSERS, TOOLKITS, Case, Step, generate
from twin_person import Person, State

from deskhand.headless.desktop import PrivateDesktop

AGREED, REFUSED, MISS = "agreed", "rightly refused", "miss"
FALSE_SUCCESS, WRONG_ELEMENT = "false success", "wrong element"
FAULTS = (FALSE_SUCCESS, WRONG_ELEMENT, MISS)
_COMPARED = ("shown", "stored", "saved", "presses", "people", "focus", "covered", "dialog")
_CATCH_UP_SECONDS = 1.5
_SCREEN = (1280, 1024)


class Finding(NamedTuple):
    """What came of one step."""

    step: Step
    verdict: str
    detail: str


class Stage:
    """A private desktop, with a client for each way of taking input."""

    def __init__(self, stack: contextlib.ExitStack) -> None:
        self.desktop = stack.enter_context(PrivateDesktop(_SCREEN))
        self.server = stack.enter_context(contextlib.closing(XServer(self.desktop)))

    @contextlib.contextmanager
    def showing(self, case: Case, *, is_covered: bool = False) -> Iterator[Fixture]:
        with contextlib.ExitStack() as stack:
            form = stack.enter_context(habits.open_form(self.desktop, case.toolkit, case.controls))
            form.tell("state")
            window = self.server.window(form.pid)
            if is_covered:
                window = self.server.window(
                    stack.enter_context(Fixture(self.desktop, ["cover.py"])).pid
                )
            self.server.activate(window)
            yield form


class Twins:
    """Deskhand's desktop and the person's."""

    def __init__(self, stack: contextlib.ExitStack) -> None:
        self._ours, self._theirs = Stage(stack), Stage(stack)
        env, self._thread = self._ours.desktop.env, stack.enter_context(ThreadPoolExecutor(1))
        self._agents = {
            mode: stack.enter_context(connect(env, "--input", mode, "--no-cursor"))
            for mode in ("takeover", "polite")
        }

    def run(self, case: Case) -> list[Finding]:
        with contextlib.ExitStack() as stack:
            opening = self._thread.submit(stack.enter_context, self._theirs.showing(case))
            ours = stack.enter_context(self._ours.showing(case, is_covered=case.is_polite))
            theirs = opening.result()
            agent = Agent(case, Stepping(self._agents["polite" if case.is_polite else "takeover"]))
            agent.open(ours.pid)
            person, findings = Person(case, theirs, self._theirs.server), []
            before, is_owed = _models(ours, theirs), False
            for step in case.steps:
                managing = self._thread.submit(person.do, step)
                result, has_managed = agent.do(step), managing.result()
                # In the background GTK 3 gives a drop-down the focus only once a key needs it.
                is_owed = is_owed and step.verb in {"check", "uncheck", "select", "menu", "remove"}
                is_owed |= (case.toolkit, case.is_polite, step.verb) == ("gtk3", True, "select")
                try:
                    after = _models(ours, theirs, with_focus=not is_owed)
                except ValueError:
                    # The person's copy may die too, which says nothing of Deskhand.
                    if (code := ours.process.wait(1)) is not None:
                        findings.append(Finding(step, MISS, f"the app died with {code}"))
                    print(f"{case.toolkit}: a copy died at {step}", file=sys.stderr)
                    break
                verdict = _verdict(step, result, has_managed, before, after)
                differences = _differences(*after)
                findings.append(Finding(step, verdict, f"{result['detail']} {differences or ''}"))
                if differences:
                    break
                before = after
        return findings

    def shrink(self, case: Case, findings: list[Finding], fault: Finding) -> Case:
        """The case, less each step and each control without which the fault still comes."""

        def still_fails(smaller: Case) -> bool:
            return fault[:2] in [finding[:2] for finding in self.run(smaller)]

        case = case._replace(steps=case.steps[: findings.index(fault) + 1])
        for size in (len(case.steps) - 1, 8, 3, 1):
            for start in reversed(range(0, len(case.steps) - 1, max(size, 1))):
                *lead, last = case.steps
                smaller = case._replace(steps=[*lead[:start], *lead[start + size :], last])
                case = (
                    smaller
                    if len(smaller.steps) < len(case.steps) and still_fails(smaller)
                    else case
                )
        used = {"Notes", *(step.target for step in case.steps)}
        for kinds in ({"rows", "table", "tree", "ticker"}, {"rows", "table", "tree"}):
            kept = [c for c in case.controls if c["name"] in used or c["kind"] in kinds]
            smaller = case._replace(controls=kept)
            case = smaller if still_fails(smaller) else case
        return case


class Agent:
    """Gives Deskhand each step as a model would. It keeps rows' ids until they are refused."""

    def __init__(self, case: Case, app: Stepping) -> None:
        self._case, self._app = case, app
        self._kinds = {control["name"]: control["kind"] for control in case.controls}
        self._removers: dict[str, str] = {}

    def open(self, pid: int) -> None:
        self._app.open(pid, "Ready", seen=self._case.toolkit == "tk", activate=False)
        self._read_rows()

    def do(self, step: Step) -> dict[str, Any]:
        self._app.texts.clear()
        if step.verb != "remove":
            return self._attempt(self._worded(step))
        for _ in range(2):
            if step.target not in self._removers:
                return {"status": "error", "detail": "no such row is shown"}
            result = self._attempt({"click": self._removers[step.target]})
            if "is no longer shown" not in result["detail"]:
                break
            self._read_rows()
        return result

    def _attempt(self, step: dict[str, Any]) -> dict[str, Any]:
        result: dict[str, Any] = self._app.attempt(**step)
        return result

    def _worded(self, step: Step) -> dict[str, Any]:
        verb, name, value = step
        kind = self._kinds.get(name, "")
        if kind == "date" and self._case.toolkit not in BROWSERS:
            value = "/".join(reversed(value.split("-")))
        target = f'"{name}"' if kind or verb != "fill" else name.replace("Count", "the Count cell")
        target = f"the {name} button" if verb == "click" else target
        bodies = {"menu": "File > Store", "press": value}
        is_pair = verb in {"fill", "select"}
        return {verb: {"target": target, "value": value} if is_pair else bodies.get(verb, target)}

    def _read_rows(self) -> None:
        tree = self._app.call("snapshot", mode="raw")["aria"]
        self._removers = dict(re.findall(r'"(Ada|Bob|Cleo|Dev)"(?s:.*?)"Remove".*? (#\d+)', tree))


def _models(*forms: Fixture, with_focus: bool = True) -> tuple[State, State]:
    """The two apps' accounts, once they are at rest and have had time to agree."""
    keys = [key for key in _COMPARED if with_focus or key != "focus"]
    deadline = time.monotonic() + _CATCH_UP_SECONDS
    while True:
        ours, theirs = ({k: s[k] for k in keys} for s in map(habits.at_rest, forms))
        if ours == theirs or time.monotonic() > deadline:
            return ours, theirs
        time.sleep(0.05)


def _differences(ours: Any, theirs: Any) -> Any:
    """The parts in which two accounts differ, each as ours and then the person's."""
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return ours, theirs
    return {key: _differences(ours[key], theirs[key]) for key in ours if ours[key] != theirs[key]}


def _verdict(
    step: Step,
    result: dict[str, Any],
    has_managed: bool,
    before: tuple[State, State],
    after: tuple[State, State],
) -> str:
    ours, theirs = after
    is_pass = result["status"] == "pass"
    is_confirmed = is_pass and "unconfirmed" not in result["detail"]
    was = before[0]["shown"]
    extra: Counter[str] = Counter(ours["presses"]) - Counter(theirs["presses"])
    strays = {name for name in was if ours["shown"][name] != was[name] == theirs["shown"][name]}
    if extra or strays - {step.target}:
        return WRONG_ELEMENT
    is_dead = step[:2] == ("click", "Print") and ours["shown"] == was
    if is_confirmed and (ours != theirs or not has_managed or is_dead):
        return FALSE_SUCCESS
    if has_managed:
        return AGREED if is_pass and ours == theirs else MISS
    return REFUSED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--steps", type=int, default=5000, help="how many to do in all")
    parser.add_argument("--length", type=int, default=40, help="how many steps a seed has")
    parser.add_argument("--toolkit", choices=TOOLKITS, action="append", help="only its seeds")
    parser.add_argument("--jobs", type=int, default=1, help="how many seeds run at once")
    parser.add_argument("--no-shrink", action="store_true", help="print failing seeds whole")
    options = parser.parse_args()
    counts: Counter[tuple[str, str]] = Counter()
    seeds, mutex, used = itertools.count(options.first), threading.Lock(), []

    def work(twins: Twins) -> None:
        while counts.total() < options.steps:
            with mutex:
                case = generate(seed := next(seeds), options.length)
            if case.toolkit not in (options.toolkit or TOOLKITS):
                continue
            findings = twins.run(case)
            with mutex:
                used.append(seed)
                counts.update((case.toolkit, finding.verdict) for finding in findings)
            for fault in (finding for finding in findings if finding.verdict in FAULTS):
                number = findings.index(fault)
                where = f"seed {seed}, {case.toolkit}{' polite' * case.is_polite}, step {number}"
                small = case if options.no_shrink else twins.shrink(case, findings, fault)
                habit = [c["habit"] for c in case.controls if c["name"] == fault.step.target]
                print(f"{fault.verdict} ({where}): {fault.step} {habit} {fault.detail}", flush=True)
                if not options.no_shrink:
                    print(f"  it shrinks to: {json.dumps(small[2:])}", flush=True)

    with contextlib.ExitStack() as stack, ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(work, [Twins(stack) for _ in range(options.jobs)]))
    print(_table(counts), f"\nSeeds {min(used)} to {max(used)}.", sep="\n")
    return int(any(counts[toolkit, fault] for toolkit in TOOLKITS for fault in FAULTS[:2]))


def _table(counts: Counter[tuple[str, str]]) -> str:
    verdicts = (AGREED, REFUSED, MISS, FALSE_SUCCESS, WRONG_ELEMENT)
    rows = {toolkit: [counts[toolkit, verdict] for verdict in verdicts] for toolkit in TOOLKITS}
    rows["all"] = [sum(column) for column in zip(*rows.values(), strict=True)]
    lines = [f"| Toolkit | Steps | {' | '.join(v.capitalize() for v in verdicts)} |"]
    lines.append("|---" + "|--:" * (len(verdicts) + 1) + "|")
    lines += [
        f"| {name} | {' | '.join(f'{n:,}' for n in (sum(row), *row))} |"
        for name, row in rows.items()
        if sum(row)
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    sys.exit(main())
