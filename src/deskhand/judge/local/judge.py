"""The local judge behind the interface of every judge."""

from collections.abc import Sequence

from deskhand.judge.base import Classification, Kind, Pick, Reading, Scene, Usage, Verdict
from deskhand.judge.local.claims import verdict
from deskhand.judge.local.classifying import classify
from deskhand.judge.local.finding import Finder
from deskhand.judge.local.picking import pick
from deskhand.judge.local.reading import read
from deskhand.judge.local.screen import Screen
from deskhand.tree.nodes import Node


class LocalJudge:
    def __init__(self) -> None:
        self.usage = Usage()

    async def pick(self, scene: Scene, target: str, kind: Kind, goal: str = "") -> Pick:
        """The goal is not used: a target that needs it to be told apart is left to the caller."""
        return pick(Finder(Screen(scene.tree)), target, kind)

    async def claims(self, scene: Scene, claims: Sequence[str]) -> list[Verdict]:
        finder = Finder(Screen(scene.tree))
        return [verdict(finder, claim) for claim in claims]

    async def read(self, scene: Scene, question: str) -> Reading:
        return read(Finder(Screen(scene.tree)), question)

    async def classify(
        self, scene: Scene, regions: Sequence[Node], intent: str = ""
    ) -> Classification:
        return classify(Screen(scene.tree), regions, intent)

    async def close(self) -> None:
        """There is nothing to release."""
