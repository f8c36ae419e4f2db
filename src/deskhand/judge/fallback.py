"""A judge that passes on to a second one only what the first leaves unsure."""

from collections.abc import Sequence
from dataclasses import replace

from deskhand.judge.base import (
    SURELY,
    SURELY_NOT,
    Classification,
    Judge,
    Kind,
    Pick,
    Reading,
    Scene,
    Verdict,
)
from deskhand.tree.nodes import Node


class FallbackJudge:
    """Where both are unsure, the first one's guesses and reasons are kept."""

    def __init__(self, first: Judge, second: Judge) -> None:
        self._first, self._second = first, second
        self.usage = second.usage

    async def pick(self, scene: Scene, target: str, kind: Kind, goal: str = "") -> Pick:
        first = await self._first.pick(scene, target, kind, goal)
        if first.node is not None:
            return first
        second = await self._second.pick(scene, target, kind, goal)
        if second.node is not None:
            return second
        return replace(first if first.guesses else second, reason=_reasons(first, second))

    async def claims(self, scene: Scene, claims: Sequence[str]) -> list[Verdict]:
        verdicts = list(await self._first.claims(scene, claims))
        if unsure := [index for index, verdict in enumerate(verdicts) if _is_unsure(verdict)]:
            seconds = await self._second.claims(scene, [claims[index] for index in unsure])
            for index, second in zip(unsure, seconds, strict=True):
                reason = _reasons(verdicts[index], second) if _is_unsure(second) else second.reason
                verdicts[index] = replace(second, reason=reason)
        return verdicts

    async def read(self, scene: Scene, question: str) -> Reading:
        first = await self._first.read(scene, question)
        if first.first is not None:
            return first
        second = await self._second.read(scene, question)
        return first if second.first is None and first.guesses else second

    async def classify(
        self, scene: Scene, regions: Sequence[Node], intent: str = ""
    ) -> Classification:
        first = await self._first.classify(scene, regions, intent)
        if min(first.probability, first.confidence) >= SURELY:
            return first
        return await self._second.classify(scene, regions, intent)

    async def close(self) -> None:
        try:
            await self._first.close()
        finally:
            await self._second.close()


def _is_unsure(verdict: Verdict) -> bool:
    return SURELY_NOT < verdict.p < SURELY


def _reasons(*answers: Pick | Verdict) -> str:
    return "; ".join(answer.reason.rstrip(".") for answer in answers if answer.reason)
