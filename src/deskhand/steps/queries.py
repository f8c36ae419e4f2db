"""Questions about an app that touch nothing: find, ask, read and snapshot."""

from collections.abc import Sequence
from typing import Any

from deskhand.errors import DeskhandError
from deskhand.judge.base import ACCEPTED, SURELY, SURELY_NOT, JudgeInput, Kind
from deskhand.steps import views
from deskhand.steps.asking import Asker, Unclear
from deskhand.tree.nodes import Node
from deskhand.tree.outline import describe, outline

_LONGEST_ANSWER = 6000
_MOST_CONTEXT = 4
_REGION_SECONDS = 2.0
Answer = dict[str, Any]


async def find(asker: Asker, target: str, kind: Kind) -> Answer:
    try:
        pick = await asker.find(target, kind, 0)
    except Unclear as error:
        return {"found": False, "detail": str(error)}
    assert pick.node
    number = f" #{pick.node.id}" if pick.node.id >= 0 else ""
    detail = f"→ {describe(pick.node, 100)}{number}"
    return {"found": True, "detail": detail, "confidence": round(pick.confidence, 3)}


async def ask(asker: Asker, claims: Sequence[str], within: str | None) -> Answer:
    region, scene = await _scene(asker, within)
    verdicts = await asker.verdicts(await asker.look(), claims, region)
    answers = []
    for claim, verdict in zip(claims, verdicts, strict=True):
        word = "yes" if verdict.p >= SURELY else "no" if verdict.p <= SURELY_NOT else "unsure"
        why = {"reason": verdict.reason} if word != "yes" and verdict.reason else {}
        answers.append({"claim": claim, "p": round(verdict.p, 3), "answer": word, **why})
    note = {"note": "Part of the tree is out of view."} if views.is_cut(scene.tree) else {}
    return {
        "answers": answers,
        "url": scene.url,
        "title": scene.title,
        **note,
        "ms": asker.result.ms,
    }


async def read(asker: Asker, question: str, within: str | None) -> Answer:
    _, scene = await _scene(asker, within)
    with asker.result.timing("jev"):
        reading = await asker.judge.read(scene, question)
    lines = list(outline(scene.tree.root))
    numbers = {line.node.key: number for number, line in enumerate(lines)}
    shared = {"confidence": round(reading.confidence, 3), "ms": asker.result.ms}
    shared |= {"scanned": {"lines": len(lines), "of": len(lines)}}
    if not (reading.first and reading.last and reading.confidence >= ACCEPTED):
        guesses = [(lines[numbers[node.key]].text.strip(), p) for node, p in reading.guesses[:3]]
        return {
            "found": False,
            "guesses": [{"line": t, "p": round(p, 3)} for t, p in guesses],
            **shared,
        }
    first, last = sorted((numbers[reading.first.key], numbers[reading.last.key]))
    answer = "\n".join(line.text for line in lines[first : last + 1])[:_LONGEST_ANSWER]
    holders = list(scene.tree.lineage(lines[first].node))[1 : _MOST_CONTEXT + 1]
    context = [describe(holder, 100) for holder in reversed(holders)]
    return {"found": True, "answer": answer, "context": context, **shared}


async def snapshot(
    asker: Asker, mode: str, budget: int, within: str | None, intent: str | None
) -> Answer:
    _, scene = await _scene(asker, within)
    head = {"url": scene.url, "title": scene.title}
    if mode == "raw":
        view = views.from_the_top(scene.tree, budget)
        return {**head, "aria": view.text, "truncated": view.truncated}
    inferred, relevant, unassessed = (
        await _infer(asker, scene, intent) if mode == "smart" else ({}, [], 0)
    )
    with asker.result.timing("projection"):
        view = views.most_telling(scene.tree, budget, relevant)
    smart = {"inferred": inferred} if inferred else {}
    coverage = view.coverage | ({"unassessedRegions": unassessed} if inferred else {})
    ms = {phase: asker.result.ms[phase] for phase in ("projection", "jev")}
    ms["total"] = asker.result.ms.total()
    return {**head, "mode": mode, "observed": {"aria": view.text}, **smart} | {
        "coverage": coverage,
        "truncated": view.truncated,
        "ms": ms,
    }


async def _scene(asker: Asker, within: str | None) -> tuple[Node | None, JudgeInput]:
    region = (await asker.find(within, Kind.REGION, _REGION_SECONDS)).node if within else None
    return region, asker.scene((await asker.look()).tree, region)


async def _infer(
    asker: Asker, scene: JudgeInput, intent: str | None
) -> tuple[Answer, list[Node], int]:
    every = views.regions(scene.tree) if intent else []
    regions = every[: views.MOST_REGIONS]
    try:
        with asker.result.timing("jev"):
            found = await asker.judge.classify(scene, regions, intent or "")
    except DeskhandError as error:
        fallback = {"selection": {"status": "fallback", "matchedRegions": 0, "uncertainRegions": 0}}
        return (
            {"status": "unavailable", "reason": str(error), **(fallback if intent else {})},
            [],
            len(every),
        )

    def signal(p: float) -> Answer:
        is_absent = p <= SURELY_NOT and not views.is_cut(scene.tree)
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
    return inferred, relevant and relevant + every[len(regions) :], len(every) - len(regions)
