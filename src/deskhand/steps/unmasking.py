"""Keeps the masking of secrets from changing a verdict.

A judge is given trees and claims with their secrets masked, and all masks look alike. Where that
could matter, the local judge, which sends nothing anywhere, is asked again without them.
"""

from collections.abc import Sequence

from deskhand.judge.base import SURELY, SURELY_NOT, JudgeInput, Verdict
from deskhand.judge.local import LocalJudge

_UNSURE = 0.5


async def corrected(
    verdicts: Sequence[Verdict],
    masked: tuple[JudgeInput, Sequence[str]],
    clear: tuple[JudgeInput, Sequence[str]],
) -> list[Verdict]:
    """The verdicts on some masked claims, with each that the masks have changed put right."""
    judge = LocalJudge()
    answers = zip(await judge.claims(*masked), await judge.claims(*clear), strict=True)
    has_secret = (one != other for one, other in zip(masked[1], clear[1], strict=True))
    found = []
    for verdict, (blind, seeing), names_one in zip(verdicts, answers, has_secret, strict=True):
        # The reason of the judge that saw the secrets may quote a part of one.
        if _truth(blind) != _truth(seeing):
            found.append(Verdict(seeing.p, "so it is with the secrets that are masked here"))
        elif names_one and _truth(seeing) is None and _truth(verdict) is not None:
            found.append(Verdict(_UNSURE, "one masked secret cannot be told from another"))
        else:
            found.append(verdict)
    return found


def _truth(verdict: Verdict) -> bool | None:
    return True if verdict.p >= SURELY else False if verdict.p <= SURELY_NOT else None
