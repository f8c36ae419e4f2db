"""Pairs Codex's calls with Deskhand's. The two logs share no id, so content and time decide."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from deskhand.trace.reader import SPEC_TOOL, TracedCall
from deskhand.trace.rollout import CodexCall
from deskhand.tree.redact import MASK

_CLOCK_SLACK_SECONDS = 30
_LONGEST_WAIT_SECONDS = 3600
# Codex cuts the middle out of a long answer.
_COMPARED_CHARACTERS = 200


class Delivery(StrEnum):
    """How far a call got on its way from Codex to Deskhand and back."""

    DELIVERED = "delivered"
    NEVER_REACHED = "never reached Deskhand"
    NEVER_ANSWERED = "never answered"
    NEVER_RETURNED = "answer never got back"
    NOT_IN_ROLLOUT = "not in the rollout"


@dataclass(frozen=True)
class CallPair:
    """One call as the two logs show it. It holds no value from the rollout, so it may be shown."""

    time: datetime
    tool: str
    delivery: Delivery
    ours: TracedCall | None
    argument_names: tuple[str, ...] = ()

    @property
    def lost(self) -> bool:
        return self.delivery not in {Delivery.DELIVERED, Delivery.NOT_IN_ROLLOUT}

    @property
    def arguments(self) -> str:
        if self.ours and self.ours.answer:
            return json.dumps(self.ours.answer.arguments, ensure_ascii=False)
        return f"({', '.join(self.argument_names)})"


def pair_calls(ours: Sequence[TracedCall], theirs: Sequence[CodexCall]) -> list[CallPair]:
    """Every call that was meant for Deskhand or reached it, in order of time."""
    ours = sorted((c for c in ours if c.tool not in {"", SPEC_TOOL}), key=lambda call: call.time)
    servers = _our_servers(ours, theirs)
    theirs = [call for call in theirs if call.server in servers]
    partners: dict[int, TracedCall] = {}
    unpaired = dict(enumerate(ours))
    for _, their, our in sorted(_candidates(ours, theirs)):
        if their not in partners and our in unpaired:
            partners[their] = unpaired.pop(our)
    pairs = [_pair(partners.get(index), call) for index, call in enumerate(theirs)]
    pairs += [
        CallPair(call.time, call.tool, Delivery.NOT_IN_ROLLOUT, call) for call in unpaired.values()
    ]
    return sorted(pairs, key=lambda pair: pair.time)


def _our_servers(ours: Sequence[TracedCall], theirs: Sequence[CodexCall]) -> set[str]:
    """The names that Codex has for Deskhand's servers.

    The user chooses them. One without "deskhand" in it is known by the calls that it got.
    """
    named = {call.server for call in theirs if "deskhand" in call.server.lower()}
    return named or {theirs[their].server for _, their, _ in _candidates(ours, theirs)}


def _candidates(
    ours: Sequence[TracedCall], theirs: Sequence[CodexCall]
) -> Iterator[tuple[tuple[bool, float, float], int, int]]:
    """Each two calls that could be one, after a key that sorts the likeliest first."""
    times = [call.time.timestamp() for call in ours]
    for their, call in enumerate(theirs):
        began = call.time.timestamp()
        ended = call.ended.timestamp() if call.ended else began + _LONGEST_WAIT_SECONDS
        first = bisect_left(times, began - _CLOCK_SLACK_SECONDS)
        for our in range(first, bisect_right(times, ended + _CLOCK_SLACK_SECONDS)):
            answer, time = ours[our].answer, times[our]
            if ours[our].tool == call.tool and (
                not answer or matches_masked(answer.arguments, call.arguments)
            ):
                delivered = _delivery(ours[our], call) is Delivery.DELIVERED
                outside = max(began - time, time - ended, 0)
                yield (not delivered, outside, abs(time - began)), their, our


def _pair(ours: TracedCall | None, theirs: CodexCall) -> CallPair:
    return CallPair(
        theirs.time, theirs.tool, _delivery(ours, theirs), ours, tuple(theirs.arguments)
    )


def _delivery(ours: TracedCall | None, theirs: CodexCall) -> Delivery:
    if not ours:
        return Delivery.NEVER_REACHED
    if not ours.answer:
        return Delivery.NEVER_ANSWERED
    # Codex writes an output for a call that timed out too, so it has to be our answer.
    got_back = theirs.ended is not None and _contains_answer(theirs.output, ours.answer.text)
    return Delivery.DELIVERED if got_back else Delivery.NEVER_RETURNED


def _contains_answer(output: str, answer: str) -> bool:
    """Whether Codex's output holds our answer, after a header and perhaps as a JSON string."""
    cut = answer.find(MASK, _COMPARED_CHARACTERS - len(MASK), _COMPARED_CHARACTERS + len(MASK))
    start = answer[: _COMPARED_CHARACTERS if cut < 0 else cut]
    spellings = (start, json.dumps(start, ensure_ascii=False)[1:-1])
    return any(matches_masked(f"{MASK}{spelling}{MASK}", output) for spelling in spellings)


def matches_masked(masked: Any, clear: Any) -> bool:
    """Whether masking could have made the first of these JSON values from the second."""
    if isinstance(masked, dict) and isinstance(clear, dict):
        return masked.keys() == clear.keys() and all(
            matches_masked(masked[k], clear[k]) for k in masked
        )
    if isinstance(masked, list) and isinstance(clear, list):
        return len(masked) == len(clear) and all(map(matches_masked, masked, clear))
    if isinstance(masked, str) and isinstance(clear, str) and MASK in masked:
        return _text_matches_masked(masked, clear)
    return bool(masked in (MASK, clear))


def _text_matches_masked(masked: str, clear: str) -> bool:
    # A regular expression with many wildcards could backtrack for minutes.
    first, *middle, last = masked.split(MASK)
    at = len(first)
    for piece in middle:
        if (at := clear.find(piece, at)) < 0:
            return False
        at += len(piece)
    return clear.startswith(first) and clear[at:].endswith(last)
