"""Masks the known secrets that were misread, or are drawn in part, and so match no exact text."""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz

from deskhand.tree.lookalikes import shape
from deskhand.tree.nodes import Node, State
from deskhand.tree.redact import MASK, sounds_secret

_SHORTEST, _SHORTEST_WITH_SLIPS = 4, 6
_ALIKE_PERCENT = 74
_FIRST_WORD, _LAST_WORD = re.compile(r"\A\S{1,2}"), re.compile(r"\S{1,2}\Z")


def without_near_secrets(node: Node, secrets: Iterable[str]) -> Node:
    """The node with each masked. One that was read exactly stays, for verdicts to go by."""
    name, value = node.name, node.value
    is_cut = State.CLIPPED in node.states or bool(node.doubts)
    for secret in secrets:
        # The password "password" must not swallow its field's label.
        if len(secret) >= _SHORTEST and not (secret.isalpha() and sounds_secret(secret)):
            name, value = _masked(name, secret, is_cut), value and _masked(value, secret, is_cut)
    if (name, value) == (node.name, node.value):
        return node
    masked = node._replace(name=name, value=value, doubts=(*node.doubts, MASK))
    return masked.adding(State.IN_CLEAR)


def _masked(text: str, secret: str, is_cut: bool) -> str:
    if secret in text:
        return secret.join(_masked(piece, secret, False) for piece in text.split(secret))
    least = len(secret) * 0.8 if not is_cut else min(len(secret), _SHORTEST_WITH_SLIPS)
    percent = _ALIKE_PERCENT if len(secret) >= _SHORTEST_WITH_SLIPS else 100
    found = fuzz.partial_ratio_alignment(shape(secret), shape(text), score_cutoff=percent)
    if not found or found.dest_end - found.dest_start < least:
        return text
    # A slip may have made it longer, so what touches it goes too.
    before = _LAST_WORD.sub("", text[: found.dest_start])
    after = _FIRST_WORD.sub("", text[found.dest_end :])
    return f"{_masked(before, secret, False)}{MASK}{_masked(after, secret, False)}"
