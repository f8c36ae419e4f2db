"""What Jev is asked and what comes back, free of the SDK's types."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from deskhand.errors import DeskhandError

NONE = "none"
"""The option for absence. A choice always names some option."""


class JevError(DeskhandError):
    """The hosted judge gave no usable answer."""


class TooLarge(JevError):
    """The request is over the service's token budget."""


class Question(NamedTuple):
    """One question for Jev: a choice among options, or one of yes or no."""

    instructions: str
    options: Mapping[str, str] | None = None
    """Names and descriptions. Without them the question is one of yes or no."""


class Answer(NamedTuple):
    """Jev's answer to one question."""

    p: float
    """The probability of yes, or of `choice`."""
    choice: str = ""
    confidence: float = 0
    probabilities: Mapping[str, float] = {}


class JevRequest(NamedTuple):
    """The state that Jev is shown, and the questions about it."""

    state: dict[str, Any]
    questions: list[Question]


Ask = Callable[[JevRequest], Awaitable[list[Answer]]]
"""Gives one answer for each question, in order."""
