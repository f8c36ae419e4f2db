"""Puts readings together."""

from collections.abc import Iterable

from deskhand.judge.queries import AnyClaim, AnyTarget, Claim, Not, Target


def any_target(readings: Iterable[Target]) -> Target:
    found = [
        inner
        for reading in readings
        for inner in (reading.readings if isinstance(reading, AnyTarget) else (reading,))
    ]
    return found[0] if len(found) == 1 else AnyTarget(tuple(found))


def any_claim(readings: Iterable[Claim]) -> Claim:
    found = tuple(readings)
    return found[0] if len(found) == 1 else AnyClaim(found)


def negated(claim: Claim, is_negated: bool = True) -> Claim:
    if not is_negated:
        return claim
    return claim.claim if isinstance(claim, Not) else Not(claim)
