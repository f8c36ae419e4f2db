"""Parses the subject of a claim about a value: an element, its value or a window's title."""

from collections.abc import Iterator

from deskhand.judge.local.parsing.cutting import after, before, is_all
from deskhand.judge.local.parsing.readings import any_target
from deskhand.judge.local.parsing.targets import container, target
from deskhand.judge.local.tokens import Tokens
from deskhand.judge.queries import (
    Claim,
    HasTitle,
    HasValue,
    Target,
    Test,
    UnlikelyClaim,
    UnlikelyTarget,
    Value,
)

_VALUE = "value|text|contents?|amount|count|total|number|figure"


def valued(subject: Tokens, test: Test, value: Value) -> Iterator[Claim]:
    """The readings of a claim that the subject's value passes a test."""
    if is_all("(?:the )?(?:(?:main )?(?:window|app)(?: 's)? title(?: ?bar)?|title ?bar)", subject):
        yield HasTitle(test, value)
        return
    owner = before("(?:'s )?title", subject) or after("(?:the )?title of", subject)
    if is_all("(?:the )?title", subject):
        yield UnlikelyClaim(HasTitle(test, value))
    elif owner and not subject[-1].is_literal:
        yield HasTitle(test, value, target(owner))
    yield HasValue(value_holder(subject), test, value)


def value_holder(subject: Tokens) -> Target:
    """The element whose value some words mean: the Name field, for "the Name field's text"."""
    readings = [container(subject)]
    if inner := after("(?:the )?(?:current )?(?:value|text|contents?) (?:of|in)", subject):
        readings.append(target(inner))
    shorter = before(f"(?:'s )?(?:{_VALUE})", subject) or after(
        "the (?:selected|current|chosen)", subject
    )
    if (
        shorter
        and not is_all("the", shorter)
        and not (subject[-1].is_literal and shorter[0] is subject[0])
    ):
        readings.append(UnlikelyTarget(target(shorter)))
    return any_target(readings)
