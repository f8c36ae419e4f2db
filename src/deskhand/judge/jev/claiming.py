"""Asks whether claims hold, and withholds the verdicts that what was sent cannot bear."""

import re
from collections.abc import Sequence

from deskhand.judge.base import SURELY, SURELY_NOT, Verdict
from deskhand.judge.jev import prompts
from deskhand.judge.jev.limits import in_parts, shortening
from deskhand.judge.jev.page import Page, is_spatial
from deskhand.judge.jev.questions import Ask, JevRequest, Question
from deskhand.tree.nodes import State
from deskhand.tree.redact import MASK

UNSURE = 0.5
_MOST_CLAIMS = 16
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_ABOUT_THE_WHOLE = re.compile(
    r"\b(no|not|none|nothing|nobody|nowhere|never|neither|without|cannot|lacks?|absent|missing|gone"
    r"|hidden|closed|dismissed|disappeared|vanished|removed|deleted|empty|all|every\w*|each|only"
    r"|exactly|fewer|less|most|last)\b|n['’]t\b"
    r"|\b(\d+|zero|one|two|three|four|five|six|seven|eight|nine|ten) (\w+ ){0,2}(?!is\b)\w+s\b",
    re.IGNORECASE,
)


async def judge_claims(ask: Ask, page: Page, claims: Sequence[str]) -> list[Verdict]:
    """A verdict for each claim."""

    async def judge_batch(batch: Sequence[str]) -> list[Verdict]:
        return await shortening(range(len(page.nodes)), lambda ns: _judge(ask, page, batch, ns))

    batches = await in_parts([page.mask(claim) for claim in claims], _MOST_CLAIMS, judge_batch)
    return [verdict for batch in batches for verdict in batch]


async def _judge(
    ask: Ask, page: Page, claims: Sequence[str], lines: Sequence[int]
) -> list[Verdict]:
    spatial = any(map(is_spatial, claims))
    whole = page.is_whole(len(lines))
    state = {
        "title": page.title,
        "claims": list(claims),
        **({"geometry": prompts.BOUNDS} if spatial else {}),
        "screen": page.text(lines, bounds=spatial),
    }
    wordings = [prompts.CLAIM] if whole else [prompts.CLAIM, prompts.CLAIM_IS_SHOWN]
    questions = [Question(w.format(index=i)) for w in wordings for i in range(len(claims))]
    answers = await ask(JevRequest(state, questions))
    has_secret = any(node.value for node in page.tree.having(State.SECRET))
    verdicts = []
    for index, claim in enumerate(claims):
        p = answers[index].p
        if MASK in claim and has_secret:
            verdict = Verdict(UNSURE, "Jev cannot tell one masked secret from another")
        elif whole or _stands_on_a_part(claim, p, shown=answers[len(claims) + index].p):
            verdict = Verdict(p, "judged by Jev")
        else:
            verdict = Verdict(UNSURE, "Jev saw only a part of the screen; narrow it with `within`")
        verdicts.append(verdict)
    return verdicts


def _stands_on_a_part(claim: str, p: float, shown: float) -> bool:
    """Whether a verdict holds though Jev saw only a part of the screen.

    A no never does: Jev gives no grounds, so it may mean only that the subject was cut.
    """
    if p < SURELY:
        return p > SURELY_NOT
    return shown >= SURELY and not _ABOUT_THE_WHOLE.search(_QUOTED.sub("", claim))
