"""Asks which run of lines answers a question."""

from collections.abc import Sequence

from deskhand.judge.base import ACCEPTED, Passage
from deskhand.judge.jev import prompts
from deskhand.judge.jev.contest import contest, guesses
from deskhand.judge.jev.limits import MOST_OPTIONS, shortening
from deskhand.judge.jev.page import Page, is_spatial
from deskhand.judge.jev.questions import NONE, Answer, Ask, JevRequest, Question

_LONGEST_TEXT = 400


async def read(ask: Ask, page: Page, question: str) -> Passage:
    """The passage that answers the question.

    Its end is asked for after its start, so that it may cross from one part of the screen to the
    next.
    """
    spatial = is_spatial(question)

    def request(instructions: str, lines: Sequence[int], others: dict[str, str]) -> JevRequest:
        state = {
            "title": page.title,
            "question": page.mask(question),
            **({"geometry": prompts.BOUNDS} if spatial else {}),
            "screen": page.text(page.around(lines, reach=2), _LONGEST_TEXT, spatial),
        }
        options = others | {str(line): page.line(line, limit=60) for line in lines}
        return JevRequest(state, [Question(instructions, options)])

    async def find_end(lines: Sequence[int]) -> Answer:
        return (await ask(request(prompts.LAST_LINE.format(first=lines[0]), lines, {})))[0]

    lines = range(len(page.nodes))
    start = await contest(
        ask, lines, lambda part: request(prompts.FIRST_LINE, part, {NONE: prompts.NO_LINE})
    )
    best = guesses(page, start)
    if start.choice == NONE:
        return Passage(None, None, best[0].p if best else 0, best)
    if (confidence := _confidence(page, start)) < ACCEPTED:
        return Passage(None, None, confidence, best)
    first = last = int(start.choice)
    if first < lines[-1]:
        end = await shortening(lines[first : first + MOST_OPTIONS], find_end)
        last, confidence = int(end.choice), min(confidence, _confidence(page, end))
    if confidence < ACCEPTED:
        return Passage(None, None, confidence, best)
    return Passage(page.original(first), page.original(last), confidence, best)


def _confidence(page: Page, answer: Answer) -> float:
    """The confidence in a line, with the odds of its ancestors and descendants added.

    A row and its cell are the same answer, and would otherwise split the odds.
    """
    chosen = int(answer.choice)
    kin = set(page.lineage(chosen))
    kin.update(page.numbers[inner.key] for inner in page.nodes[chosen].walk())
    p = min(sum(answer.probabilities.get(str(line), 0) for line in kin), 1)
    # Measured against flat odds, or a window would be certain merely for holding everything.
    even = sum(str(line) in answer.probabilities for line in kin) / len(answer.probabilities)
    return max(answer.confidence, (p - even) / (1 - even) if even < 1 else 0)
