"""A judge that passes on to a second one only what the first leaves unsure."""

from collections.abc import Sequence
from dataclasses import replace

from deskhand.judge.base import (
    SURELY,
    Classification,
    Judge,
    JudgeInput,
    Kind,
    Passage,
    Pick,
    Verdict,
)
from deskhand.tree.nodes import Node


class FallbackJudge:
    """Asks the first judge, then the second. Where both are unsure, the first's guesses stay."""

    def __init__(self, first: Judge, second: Judge) -> None:
        self._first, self._second = first, second
        self.usage = second.usage

    async def pick(self, judged: JudgeInput, target: str, kind: Kind, goal: str = "") -> Pick:
        first = await self._first.pick(judged, target, kind, goal)
        if first.node is not None or first.is_final:
            return first
        second = await self._second.pick(judged, target, kind, goal)
        if second.node is not None:
            return second
        return replace(first if first.guesses else second, reason=_reasons(first, second))

    async def claims(self, judged: JudgeInput, claims: Sequence[str]) -> list[Verdict]:
        verdicts = list(await self._first.claims(judged, claims))
        if unsure := [index for index, verdict in enumerate(verdicts) if _is_unsure(verdict)]:
            seconds = await self._second.claims(judged, [claims[index] for index in unsure])
            for index, second in zip(unsure, seconds, strict=True):
                reason = _reasons(verdicts[index], second) if _is_unsure(second) else second.reason
                verdicts[index] = replace(second, reason=reason)
        return verdicts

    async def read(self, judged: JudgeInput, question: str) -> Passage:
        first = await self._first.read(judged, question)
        if first.first is not None:
            return first
        second = await self._second.read(judged, question)
        return first if second.first is None and first.guesses else second

    async def classify(
        self, judged: JudgeInput, regions: Sequence[Node], intent: str = ""
    ) -> Classification:
        first = await self._first.classify(judged, regions, intent)
        if min(first.probability, first.confidence) >= SURELY:
            return first
        return await self._second.classify(judged, regions, intent)

    async def close(self) -> None:
        try:
            await self._first.close()
        finally:
            await self._second.close()


def _is_unsure(verdict: Verdict) -> bool:
    return verdict.truth is None and not verdict.is_final


def _reasons(*answers: Pick | Verdict) -> str:
    return "; ".join(answer.reason.rstrip(".") for answer in answers if answer.reason)
