"""The keys of a lock's entries. They go by a step's words, and so survive an inserted step."""

import json
from collections import Counter
from typing import Any

from deskhand.steps.step import Step

Keys = dict[str, str]
"""For each slot of one step, the key of its entry."""


def compact(data: Any) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def target_slot(words: str) -> str:
    return f"target:{words}"


def claims_slot(step: Step) -> str:
    return f"claims:{compact([step.claims, step.within] if step.within else step.claims)}"


def entry_key(kind: str, slot: str, turn: int = 1) -> str:
    """The key for the `turn`-th step of a file that has this kind and these words."""
    return compact([kind, slot] if turn == 1 else [kind, slot, turn])


class KeyGiver:
    """Gives each step of one file its keys, in the order of the steps."""

    def __init__(self) -> None:
        self._turns: Counter[tuple[str, str]] = Counter()

    def keys_for(self, step: Step) -> Keys:
        slots = [target_slot(words) for words in step.phrases if words]
        slots += [claims_slot(step)] if step.claims else []
        self._turns.update({(step.kind, slot) for slot in slots})
        return {slot: entry_key(step.kind, slot, self._turns[step.kind, slot]) for slot in slots}
