"""What Jev is asked and what comes back, free of the SDK's types."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, NamedTuple

from deskhand.errors import DeskhandError

NONE = "none"
"""A choice always names an option, so absence needs one of its own."""


class JevError(DeskhandError):
    """The hosted judge gave no usable answer."""


class TooLarge(JevError):
    """The request is over the service's token budget."""


class Question(NamedTuple):
    instructions: str
    options: Mapping[str, str] | None = None
    """Names and descriptions. Without them the question is one of yes or no."""


class Answer(NamedTuple):
    p: float
    """The probability of yes, or of `choice`."""
    choice: str = ""
    confidence: float = 0
    probabilities: Mapping[str, float] = {}


class Request(NamedTuple):
    state: dict[str, Any]
    questions: list[Question]


Ask = Callable[[Request], Awaitable[list[Answer]]]
"""Gives one answer for each question, in order."""
