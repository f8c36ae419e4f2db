"""The local judge behind the interface of every judge."""

from collections.abc import Sequence

from deskhand.judge.base import Classification, JudgeInput, Kind, Passage, Pick, Usage, Verdict
from deskhand.judge.local.claims import verdict
from deskhand.judge.local.classifying import classify
from deskhand.judge.local.finding import Finder
from deskhand.judge.local.picking import pick
from deskhand.judge.local.reading import read
from deskhand.judge.local.screen import TreeIndex
from deskhand.tree.nodes import Node


class LocalJudge:
    def __init__(self) -> None:
        self.usage = Usage()

    async def pick(self, judged: JudgeInput, target: str, kind: Kind, goal: str = "") -> Pick:
        """The goal is not used: a target that needs it to be told apart is left to the caller."""
        return pick(Finder(TreeIndex(judged.tree)), target, kind)

    async def claims(self, judged: JudgeInput, claims: Sequence[str]) -> list[Verdict]:
        finder = Finder(TreeIndex(judged.tree))
        return [verdict(finder, claim) for claim in claims]

    async def read(self, judged: JudgeInput, question: str) -> Passage:
        return read(Finder(TreeIndex(judged.tree)), question)

    async def classify(
        self, judged: JudgeInput, regions: Sequence[Node], intent: str = ""
    ) -> Classification:
        return classify(TreeIndex(judged.tree), regions, intent)

    async def close(self) -> None:
        """There is nothing to release."""
