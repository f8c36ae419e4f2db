"""Keeps the masking of secrets from changing a verdict.

A judge is given trees and claims with their secrets masked, and all masks look alike. Where that
could matter, the local judge, which sends nothing anywhere, is asked again without them.
"""

from collections.abc import Sequence
from dataclasses import replace

from deskhand.judge.base import UNSURE, JudgeInput, Verdict
from deskhand.judge.local import LocalJudge

_WITH_SECRETS = "so it is with the secrets that are masked here"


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
        if blind.truth != seeing.truth:
            found.append(replace(seeing, reason=_WITH_SECRETS, subjects=(), query=None))
        elif names_one and seeing.truth is None and verdict.truth is not None:
            found.append(Verdict(UNSURE, "one masked secret cannot be told from another"))
        else:
            found.append(verdict)
    return found
