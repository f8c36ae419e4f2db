"""One choice among more lines than a request can hold."""

from collections.abc import Callable, Sequence

from deskhand.judge.base import SURELY, Guess
from deskhand.judge.jev.limits import MOST_OPTIONS, in_parts
from deskhand.judge.jev.page import Page
from deskhand.judge.jev.questions import NONE, Answer, Ask, JevRequest, TooLarge

# More than one goes on from a heat, or two equally good lines in it would pass for a clear winner.
_BEST = 3


async def contest(
    ask: Ask, lines: Sequence[int], request: Callable[[Sequence[int]], JevRequest]
) -> Answer:
    """The best of the lines, by heats and a run-off. `request` offers some lines, and "none"."""

    async def heat(part: Sequence[int]) -> Answer:
        return (await ask(request(part)))[0]

    answers = await in_parts(lines, MOST_OPTIONS, heat)
    contested = [answer for answer in answers if answer.choice != NONE or answer.p < SURELY]
    if len(contested) < 2:
        return contested[0] if contested else min(answers, key=lambda answer: answer.p)
    finalists = sorted(line for answer in contested for line, _ in _best(answer))
    if not finalists:
        return contested[0]
    if len(finalists) == len(lines):
        raise TooLarge(
            "The likeliest elements are too large for Jev to compare. Confine the step to a region "
            "with `within`."
        )
    return await contest(ask, finalists, request)


def guesses(page: Page, answer: Answer) -> tuple[Guess, ...]:
    """The likeliest elements of an answer."""
    return tuple(Guess(page.original(line), p) for line, p in _best(answer))


def _best(answer: Answer) -> list[tuple[int, float]]:
    odds = [(int(name), p) for name, p in answer.probabilities.items() if name != NONE and p > 0]
    return sorted(odds, key=lambda pair: -pair[1])[:_BEST]
