"""Questions about an app that touch nothing: find, ask, read and snapshot."""

from collections.abc import Sequence
from typing import Any

from deskhand.errors import BadArgument, DeskhandError, Unclear
from deskhand.judge.base import ACCEPTED, SURELY, SURELY_NOT, JudgeInput, Kind
from deskhand.judge.selecting import matches_of, needs_toolkit_ids, selector_of
from deskhand.steps import views
from deskhand.steps.resolver import Resolver, reaches_beyond_view
from deskhand.steps.results import Timing
from deskhand.steps.verdicts import verdicts_on
from deskhand.tree.nodes import Node
from deskhand.tree.outline import describe, outline

_LONGEST_ANSWER = 6000
_MOST_CONTEXT = 4
_UNREAD = "A part of the app was not read. The text tool reads further."
Answer = dict[str, Any]
"""A tool's answer, as the JSON that it is documented to be."""


async def find(resolver: Resolver, target: str, kind: Kind) -> Answer:
    try:
        pick = await resolver.find(target, kind, 0)
    except Unclear as error:
        return {"found": False, "detail": str(error)}
    assert pick.node
    number = f" #{pick.node.id}" if pick.node.id >= 0 else ""
    lenience = f" (lenient: {pick.lenience})" if pick.lenience else ""
    detail = f"→ {describe(pick.node, 100)}{number}{lenience}"
    return {"found": True, "detail": detail, "confidence": round(pick.confidence, 3)}


async def find_all(resolver: Resolver, words: str) -> list[Node]:
    """Every element that a selector matches now, also out of view."""
    if not (selector := selector_of(words)):
        raise BadArgument("find_all takes a selector, such as check_box[name=/Match/].")
    tree = await resolver.widest((await resolver.snapshot(closely=True)).tree)
    if views.is_cut(tree):
        raise Unclear("a part of the app could not be read, so some matches may be missing")
    return matches_of(await resolver.tree_for(tree, words), selector)


async def ask(resolver: Resolver, claims: Sequence[str], within: str | None) -> Answer:
    region, judge_input = await _judge_input(resolver, within)
    verdicts = await verdicts_on(resolver, await resolver.snapshot(), claims, region)
    answers = []
    for claim, verdict in zip(claims, verdicts, strict=True):
        word = {True: "yes", False: "no", None: "unsure"}[verdict.truth]
        why = {"reason": verdict.reason} if word != "yes" and verdict.reason else {}
        answers.append({"claim": claim, "p": round(verdict.p, 3), "answer": word, **why})
    note = {"note": "Part of the tree is out of view."} if views.is_cut(judge_input.tree) else {}
    return {
        "answers": answers,
        "url": judge_input.url,
        "title": judge_input.title,
        **note,
        "ms": resolver.result.ms,
    }


async def read(resolver: Resolver, question: str, within: str | None) -> Answer:
    with_ids = needs_toolkit_ids(question)
    region, judge_input = await _judge_input(resolver, within, with_ids=with_ids)
    if reaches_beyond_view(judge_input.tree):
        # What is in view may hold a worse answer than what is not.
        with_ids = with_ids or bool(region and region.id < 0)
        wider = await resolver.tree_for(await resolver.beyond_view(question), with_ids=with_ids)
        judge_input = resolver.judge_input(wider, region)
    with resolver.result.timing(Timing.JUDGE):
        reading = await resolver.judge.read(judge_input, question)
    lines = list(outline(judge_input.tree.root))
    numbers = {line.node.key: number for number, line in enumerate(lines)}
    shared = {"confidence": round(reading.confidence, 3), "ms": resolver.result.ms}
    shared |= {"scanned": {"lines": len(lines), "of": len(lines)}}
    shared |= {"note": _UNREAD} if views.is_cut(judge_input.tree) else {}
    if not (reading.first and reading.last and reading.confidence >= ACCEPTED):
        guesses = [(lines[numbers[node.key]].text.strip(), p) for node, p in reading.guesses[:3]]
        return {
            "found": False,
            "guesses": [{"line": t, "p": round(p, 3)} for t, p in guesses],
            **shared,
        }
    first, last = sorted((numbers[reading.first.key], numbers[reading.last.key]))
    answer = "\n".join(line.text for line in lines[first : last + 1])[:_LONGEST_ANSWER]
    holders = list(judge_input.tree.lineage(lines[first].node))[1 : _MOST_CONTEXT + 1]
    context = [describe(holder, 100) for holder in reversed(holders)]
    return {"found": True, "answer": answer, "context": context, **shared}


async def snapshot(
    resolver: Resolver,
    mode: str,
    budget: int,
    within: str | None,
    intent: str | None,
    *,
    with_ids: bool = False,
) -> Answer:
    region, judge_input = await _judge_input(resolver, within, with_ids=with_ids)
    assert resolver.result.after
    note = "" if region else await resolver.session.blindness_note(resolver.result.after)
    head = {"url": judge_input.url, "title": judge_input.title}
    head |= {"note": note} if note else {}
    if mode == "raw":
        view = views.from_the_top(judge_input.tree, budget)
        return {**head, "aria": view.text, "truncated": view.truncated}
    inferred, relevant, unassessed = (
        await _infer(resolver, judge_input, intent) if mode == "smart" else ({}, [], 0)
    )
    with resolver.result.timing(Timing.PROJECTION):
        view = views.most_telling(judge_input.tree, budget, relevant)
    smart = {"inferred": inferred} if inferred else {}
    coverage = view.coverage | ({"unassessedRegions": unassessed} if inferred else {})
    ms = {phase.value: resolver.result.ms[phase] for phase in (Timing.PROJECTION, Timing.JUDGE)}
    ms["total"] = resolver.result.ms.total()
    return {**head, "mode": mode, "observed": {"aria": view.text}, **smart} | {
        "coverage": coverage,
        "truncated": view.truncated,
        "ms": ms,
    }


async def _judge_input(
    resolver: Resolver, within: str | None, *, with_ids: bool = False
) -> tuple[Node | None, JudgeInput]:
    region = await resolver.region(within)
    with_ids = with_ids or bool(region and region.id < 0)
    tree = await resolver.tree_for((await resolver.snapshot(closely=True)).tree, with_ids=with_ids)
    return region, resolver.judge_input(tree, region)


async def _infer(
    resolver: Resolver, judge_input: JudgeInput, intent: str | None
) -> tuple[Answer, list[Node], int]:
    every = views.regions(judge_input.tree) if intent else []
    regions = every[: views.MOST_REGIONS]
    try:
        with resolver.result.timing(Timing.JUDGE):
            found = await resolver.judge.classify(judge_input, regions, intent or "")
    except DeskhandError as error:
        fallback = {"selection": {"status": "fallback", "matchedRegions": 0, "uncertainRegions": 0}}
        return (
            {"status": "unavailable", "reason": str(error), **(fallback if intent else {})},
            [],
            len(every),
        )

    def signal(p: float) -> Answer:
        is_absent = p <= SURELY_NOT and not views.is_cut(judge_input.tree)
        status = "present" if p >= SURELY else "absent" if is_absent else "inconclusive"
        return {"status": status, "probability": round(p, 3)}

    kind = found.screen if found.probability >= SURELY else "unknown"
    screen = {
        "type": kind,
        "probability": round(found.probability, 3),
        "confidence": round(found.confidence, 3),
    }
    inferred: Answer = {"status": "available", "screen": screen}
    inferred["signals"] = {name: signal(p) for name, p in found.signals.items()}
    relevant = [
        region for region, p in zip(regions, found.relevance, strict=False) if p >= ACCEPTED
    ]
    if intent:
        inferred["selection"] = {
            "status": "focused" if relevant else "no-confident-match",
            "matchedRegions": len(relevant),
            "uncertainRegions": sum(SURELY_NOT < p < ACCEPTED for p in found.relevance),
        }
    # What was never assessed cannot be ruled out.
    unassessed = every[len(regions) :]
    return inferred, relevant + unassessed if relevant else [], len(unassessed)
