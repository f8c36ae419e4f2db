"""Turns the entries of a lock of version 2 or 3, which go by step number, into version 4's."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from deskhand.specs.lock_keys import entry_key
from deskhand.specs.spec import Placed


def migrated(written: Mapping[str, Any], steps: Sequence[Placed]) -> dict[str, Any]:
    """The entries under today's keys. Raises `ValueError`, with the key, for one that is damaged.

    Those versions kept the entries of steps that had moved, so several may have the same words.
    """
    by_words: dict[tuple[str, str], dict[int, Any]] = {}
    for key, entry in written.items():
        number, kind, slot = _parts_of(key)
        by_words.setdefault((kind, slot), {})[number] = _without_evidence(entry)
    wanted: dict[tuple[str, str], set[int]] = {}
    for placed in steps:
        for slot in placed.keys:
            wanted.setdefault((placed.step.kind, slot), set()).add(placed.number)
    entries = {}
    for words, by_number in by_words.items():
        numbers = wanted.get(words, set())
        if not numbers or not numbers <= by_number.keys():
            numbers = set(by_number)
        for turn, number in enumerate(sorted(numbers), start=1):
            entries[entry_key(*words, turn)] = by_number[number]
    return entries


def _parts_of(key: str) -> tuple[int, str, str]:
    try:
        match json.loads(key):
            case [int(number), str(kind), str(slot)]:
                return number, kind, slot
    except (ValueError, RecursionError):
        pass
    raise ValueError(key)


def _without_evidence(entry: Any) -> Any:
    """Version 3's facts could hold where the claim did not, so the words are parsed instead."""
    has_evidence = isinstance(entry, dict) and isinstance(entry.get("evidence"), list)
    return {"queries": []} if has_evidence else entry
