"""Scores the local judge on a folder of screens, targets and claims.

python benchmarks/judge.py benchmarks/judge-cases/ninth
"""

import argparse
import asyncio
import functools
import json
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from screens import load

from deskhand.judge.base import SURELY, SURELY_NOT, JudgeInput, Kind
from deskhand.judge.local import LocalJudge
from deskhand.judge.local.evaluation.claims import evaluate
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.evaluation.texts import text_of
from deskhand.judge.local.parsing.claims import parse_claim
from deskhand.judge.local.parsing.targets import parse_target
from deskhand.judge.queries import AnyClaim
from deskhand.judge.query_text import written
from deskhand.tree.nodes import Node, Tree
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

Case = dict[str, Any]
_TIMED_NODES = 500
_MOST_EXPLAINED = 4


class Result(NamedTuple):
    case: Case
    answer: int | str | None
    outcome: str
    """right, wrong or abstained. To abstain where nothing fits is right."""


def cases(folder: Path, name: str) -> list[Case]:
    path = folder / f"{name}.jsonl"
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return [json.loads(line) for line in lines if line.strip()]


@functools.cache
def input_of(folder: Path, screen: str) -> JudgeInput:
    return load(folder / "screens" / f"{screen}.json")


async def run_picks(folder: Path) -> list[Result]:
    results = []
    for case in cases(folder, "picks"):
        pick = await LocalJudge().pick(input_of(folder, case["screen"]), case["target"], Kind.HOVER)
        answer, expected = pick.node.id if pick.node else None, case.get("expect", [])
        if answer is None:
            results.append(Result(case, answer, "abstained" if expected else "right"))
        else:
            results.append(Result(case, answer, "right" if answer in expected else "wrong"))
    return results


async def run_claims(folder: Path) -> list[Result]:
    results = []
    for case in cases(folder, "claims"):
        (verdict,) = await LocalJudge().claims(input_of(folder, case["screen"]), [case["claim"]])
        answer = "yes" if verdict.p >= SURELY else "no" if verdict.p <= SURELY_NOT else "unsure"
        outcome = "right" if (answer == "yes") == case.get("expect") else "wrong"
        results.append(Result(case, answer, "abstained" if answer == "unsure" else outcome))
    return results


def crowded(screens: list[JudgeInput]) -> JudgeInput:
    """One screen of 500 nodes, made of the windows of as many screens as that takes."""
    windows: list[Node] = []
    room = _TIMED_NODES - 1

    def copy(node: Node) -> Node:
        nonlocal room
        room -= 1
        number = room
        children = tuple(copy(child) for child in node.children if room > 0)
        return node._replace(key=str(number), id=number, children=children)

    while room > 0:
        windows += [copy(w) for judged in screens for w in judged.tree.root.children if room > 0]
    return JudgeInput(Tree(Node("app", Role.APPLICATION, children=tuple(windows))))


async def pick_milliseconds(folder: Path) -> float:
    """The 95th percentile. Each pick indexes the screen afresh, with no text remembered."""
    picks = cases(folder, "picks")
    judged = crowded([input_of(folder, name) for name in sorted({c["screen"] for c in picks})])
    times = []
    for case in picks:
        text_of.cache_clear()
        start = time.perf_counter()
        await LocalJudge().pick(judged, case["target"], Kind.HOVER)
        times.append((time.perf_counter() - start) * 1000)
    return sorted(times)[len(times) * 95 // 100]


def explanation(judged: JudgeInput, case: Case) -> Iterator[str]:
    """A line for each of a target's best matches, or for each reading of a claim that applies."""
    finder = Finder(Screen(judged.tree), strict="claim" in case)
    if "target" in case:
        for match in finder.find(parse_target(case["target"]))[:_MOST_EXPLAINED]:
            notes = [flag.name or "" for flag in match.lenience]
            notes += ["BARRED"] if match.is_barred else []
            element = mention(match.entry.node)
            yield f"    {match.score:.2f} {element} {' '.join(notes)}: {written(match.query)}"
        return
    claim = parse_claim(case["claim"])
    for reading in claim.readings if isinstance(claim, AnyClaim) else [claim]:
        if found := evaluate(reading, finder):
            yield f"    {found.fit:.2f} {found.truth} {type(reading).__name__}: {found.reason}"


def report(title: str, results: list[Result]) -> None:
    kinds = sorted({result.case.get("kind", "") for result in results} - {""})
    groups = {f"  {k}": [r for r in results if r.case.get("kind") == k] for k in kinds}
    for name, group in ({title: results} | groups).items() if results else ():
        counts = Counter(result.outcome for result in group)
        shares = (f"{counts[o] / len(group):6.1%} {o}" for o in ("right", "wrong", "abstained"))
        print(f"{name:<14}{len(group):4}  {'  '.join(shares)}")


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--answers", action="store_true", help="print only the answers, as JSON")
    parser.add_argument("--misses", action="store_true", help="list the cases that were not right")
    parser.add_argument("--explain", action="store_true", help="with each, its readings' scores")
    arguments = parser.parse_args()
    picks, claims = await run_picks(arguments.folder), await run_claims(arguments.folder)
    if arguments.answers:
        print(
            json.dumps({"picks": [r.answer for r in picks], "claims": [r.answer for r in claims]})
        )
        return
    report("picks", picks)
    report("claims", claims)
    if picks:
        slowest = await pick_milliseconds(arguments.folder)
        print(f"95% of picks on a {_TIMED_NODES}-node screen take under {slowest:.1f} ms")
    for case, answer, outcome in [*picks, *claims] if arguments.misses else ():
        if outcome != "right":
            words = case.get("target") or case.get("claim")
            print(f"{outcome}: {case['screen']}: {words} -> {answer}, not {case.get('expect')}")
            if arguments.explain:
                print(*explanation(input_of(arguments.folder, case["screen"]), case), sep="\n")


if __name__ == "__main__":
    asyncio.run(main())
