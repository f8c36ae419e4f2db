"""The local judge behind the interface of every judge: it parses, then evaluates."""

from collections.abc import Sequence

from deskhand.judge.base import Classification, JudgeInput, Kind, Passage, Pick, Usage, Verdict
from deskhand.judge.local.evaluation.claims import verdict
from deskhand.judge.local.evaluation.classifying import classify
from deskhand.judge.local.evaluation.finder import Finder
from deskhand.judge.local.evaluation.picking import pick
from deskhand.judge.local.evaluation.reading import read
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.parsing.claims import parse_claim
from deskhand.judge.local.parsing.questions import parse_question
from deskhand.judge.local.parsing.targets import parse_target
from deskhand.tree.nodes import Node


class LocalJudge:
    def __init__(self) -> None:
        self.usage = Usage()

    async def pick(self, judged: JudgeInput, target: str, kind: Kind, goal: str = "") -> Pick:
        """The goal is not used: a target that needs it to be told apart is left to the caller."""
        return pick(Finder(Screen(judged.tree)), parse_target(target), kind)

    async def claims(self, judged: JudgeInput, claims: Sequence[str]) -> list[Verdict]:
        screen = Screen(judged.tree)
        return [verdict(screen, parse_claim(claim)) for claim in claims]

    async def read(self, judged: JudgeInput, question: str) -> Passage:
        return read(Finder(Screen(judged.tree)), parse_question(question))

    async def classify(
        self, judged: JudgeInput, regions: Sequence[Node], intent: str = ""
    ) -> Classification:
        return classify(Screen(judged.tree), regions, intent)

    async def close(self) -> None:
        """There is nothing to release."""
