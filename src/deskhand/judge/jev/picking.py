"""Asks which element a target means."""

from collections.abc import Sequence

from deskhand.judge.base import ACCEPTED, Kind, Pick
from deskhand.judge.jev import prompts
from deskhand.judge.jev.candidates import LONGEST_TEXT, candidates
from deskhand.judge.jev.contest import contest, guesses
from deskhand.judge.jev.page import Page, is_spatial
from deskhand.judge.jev.questions import NONE, Ask, JevRequest, Question

_SMALL_SCREEN_BYTES = 24_000
_MOST_LANDMARKS = 10


async def pick(ask: Ask, page: Page, target: str, kind: Kind, goal: str) -> Pick:
    spatial = is_spatial(target)
    described = candidates(page, kind, spatial)
    if not described:
        return Pick(None, 0, reason=f"there is nothing to {prompts.PURPOSES[kind]}")
    instructions = prompts.PICK.format(purpose=prompts.PURPOSES[kind])
    screen = page.text(range(len(page.nodes)), LONGEST_TEXT, spatial)
    is_small = len(screen.encode()) <= _SMALL_SCREEN_BYTES
    landmarks = page.named_in(page.mask(target))[:_MOST_LANDMARKS]

    def context(part: Sequence[int]) -> str:
        if is_small and len(part) == len(described):
            return screen
        # A part of the candidates comes with a part of the screen, so halving shrinks both.
        return page.text(page.around([*part, *landmarks], reach=2), LONGEST_TEXT, spatial)

    def request(part: Sequence[int]) -> JevRequest:
        state = {
            "title": page.title,
            "target": page.mask(target),
            **({"goal": page.mask(goal)} if goal else {}),
            **({"geometry": prompts.BOUNDS} if spatial else {}),
            "screen": context(part),
        }
        options = {NONE: prompts.NO_ELEMENT} | {str(line): described[line] for line in part}
        return JevRequest(state, [Question(instructions, options)])

    answer = await contest(ask, list(described), request)
    best = guesses(page, answer)
    if answer.choice == NONE:
        return Pick(None, best[0].p if best else 0, best, "Jev finds no such element")
    if answer.confidence < ACCEPTED:
        return Pick(None, answer.confidence, best, "Jev is not sure which element is meant")
    return Pick(page.original(int(answer.choice)), answer.confidence, best, "picked by Jev")
