"""The service's limits, which its SDK does not check, and the ways to stay within them."""

import asyncio
import json
from collections.abc import Callable, Coroutine, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from deskhand.judge.jev.questions import JevRequest, TooLarge

T = TypeVar("T")
R = TypeVar("R")

MOST_OPTIONS = 254
"""The most lines in one choice. The service takes 255, and one is kept for "none"."""
MOST_AT_ONCE = 4
# The service allows 32k tokens for the state with its longest question, and 64k with all of them.
# Its tokeniser is not published, so these leave room for a poor estimate.
_WITH_LONGEST, _WITH_ALL = 28_000, 56_000
_BYTES_PER_TOKEN, _PER_REQUEST, _PER_ITEM = 3, 260, 8


@dataclass(frozen=True)
class RequestTimes:
    """How long the service is waited for, in seconds."""

    attempt: float = 60
    """For one request. A large pick has been seen to take 49."""
    judgement: float = 90
    """For all the requests and retries behind one answer."""
    retries: int = 3
    backoff: float = 0.5
    """Before the first retry. It doubles, and a `retry-after` header replaces it."""


def fits(request: JevRequest) -> bool:
    """Whether the request is within the service's token budget, by estimate."""
    state = _PER_REQUEST + _tokens(request.state)
    each = [_tokens(q) + _PER_ITEM * (1 + len(q.options or ())) for q in request.questions]
    return state + max(each) <= _WITH_LONGEST and state + sum(each) <= _WITH_ALL


async def in_parts(
    items: Sequence[T], most: int, attempt: Callable[[Sequence[T]], Coroutine[Any, Any, R]]
) -> list[R]:
    """The results for even parts of at most `most` items. A part that is too large is halved."""

    async def halving(part: Sequence[T]) -> list[R]:
        try:
            return [await attempt(part)]
        except TooLarge:
            if len(part) == 1:
                raise
        return await in_parts(part, (len(part) + 1) // 2, attempt)

    total, count = len(items), -(-len(items) // most)
    parts = (items[total * i // count : total * (i + 1) // count] for i in range(count))
    return [result for results in await _together(map(halving, parts)) for result in results]


async def shortening(
    items: Sequence[T], attempt: Callable[[Sequence[T]], Coroutine[Any, Any, R]]
) -> R:
    """The result for all the items, or else their first half, quarter and so on."""
    while len(items) > 1:
        try:
            return await attempt(items)
        except TooLarge:
            items = items[: len(items) // 2]
    return await attempt(items)


async def _together(work: Iterable[Coroutine[Any, Any, R]]) -> list[R]:
    """The results of all the work. A failure stops the rest, which would be paid for unread."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(each) for each in work]
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return [task.result() for task in tasks]


def _tokens(content: object) -> int:
    return len(json.dumps(content, ensure_ascii=False).encode()) // _BYTES_PER_TOKEN
