"""Asks what sort of screen this is, and which of its regions matter."""

from collections.abc import Sequence
from itertools import islice

from deskhand.judge.base import SURELY_NOT, Classification
from deskhand.judge.jev import prompts
from deskhand.judge.jev.claiming import UNSURE
from deskhand.judge.jev.limits import in_parts, shortening
from deskhand.judge.jev.page import Page
from deskhand.judge.jev.questions import Answer, Ask, JevRequest, Question
from deskhand.tree.nodes import Node

_MOST_REGIONS = 64
_REGION_LINES, _LONGEST_TEXT = 40, 200


async def classify(ask: Ask, page: Page, regions: Sequence[Node], intent: str) -> Classification:
    questions = [Question(prompts.SCREEN, prompts.SCREENS)]
    questions += map(Question, prompts.SIGNALS.values())

    async def attempt(lines: Sequence[int]) -> tuple[list[Answer], bool]:
        state = {"title": page.title, "screen": page.text(lines)}
        return await ask(JevRequest(state, questions)), page.is_whole(len(lines))

    (screen, *answers), whole = await shortening(range(len(page.nodes)), attempt)
    signals = {
        name: answer.p if whole or answer.p > SURELY_NOT else UNSURE
        for name, answer in zip(prompts.SIGNALS, answers, strict=True)
    }
    relevance = await _relevance(ask, page, regions, intent) if intent else ()
    return Classification(screen.choice, screen.p, screen.confidence, signals, relevance)


async def _relevance(
    ask: Ask, page: Page, regions: Sequence[Node], intent: str
) -> tuple[float, ...]:
    async def attempt(part: Sequence[Node]) -> list[Answer]:
        excerpts = [_excerpt(page, region) for region in part]
        state = {"title": page.title, "intent": page.mask(intent), "screen": excerpts}
        questions = [Question(prompts.RELEVANCE.format(index=i)) for i in range(len(part))]
        return await ask(JevRequest(state, questions))

    parts = await in_parts(regions, _MOST_REGIONS, attempt)
    return tuple(answer.p for answers in parts for answer in answers)


def _excerpt(page: Page, region: Node) -> str:
    """The region's first lines, taken from the page because the caller's nodes are not masked."""
    lines = (page.numbers[node.key] for node in region.walk() if node.key in page.numbers)
    return page.text(page.around(islice(lines, _REGION_LINES), reach=0), _LONGEST_TEXT)
