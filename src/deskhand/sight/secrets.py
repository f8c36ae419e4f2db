"""Masks the known secrets that were misread, or are drawn in part, and so match no exact text."""

import itertools
import re
from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz

from deskhand.tree.lookalikes import shape
from deskhand.tree.nodes import Node, State
from deskhand.tree.redact import MASK, sounds_secret
from deskhand.tree.roles import TEXT_ENTRIES, Role

_SHORTEST, _SHORTEST_WITH_SLIPS = 4, 6
_ALIKE_PERCENT, _ALIKE_ACROSS_LINES = 74, 85
_LONGEST_LABEL = 4
# One word, unless it is such as Change, a row of dots or a hint.
_TOKEN = re.compile(r"(?![A-Z][a-z]+\W*$|\W+$|\W*(?:required|optional)\W*$)\S{4,}")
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


def without_wrapped_secrets(root: Node, secrets: Iterable[str]) -> Node:
    """The tree without the pieces of each secret that runs from one line of text into the next."""
    lines = [node for node in root.walk() if node.role is Role.STATIC_TEXT]
    starts = [0, *itertools.accumulate(len(line.name) for line in lines)]
    whole = shape("".join(line.name for line in lines))
    hidden = {
        place
        for secret in secrets
        if len(secret) >= _SHORTEST_WITH_SLIPS
        for joint in starts[1:-1]
        for place in _span_over(joint, whole, shape(secret))
    }
    if not hidden:
        return root

    def masked(line: Node, start: int) -> Node:
        runs = itertools.groupby(enumerate(line.name, start), lambda pair: pair[0] in hidden)
        name = "".join(MASK if hides else "".join(c for _, c in run) for hides, run in runs)
        if name == line.name:
            return line
        return line._replace(name=name, doubts=(*line.doubts, MASK)).adding(State.IN_CLEAR)

    new = {line.key: masked(line, start) for line, start in zip(lines, starts, strict=False)}
    return root.mapped(lambda node: new.get(node.key, node))


def _span_over(joint: int, text: str, secret: str) -> range:
    """Where a secret stands in a text, give or take a slip, if that is across a joint."""
    start = max(joint - len(secret) + 1, 0)
    near = text[start : joint + len(secret) - 1]
    if secret in text[max(start - 1, 0) : joint] or text.startswith(secret, joint):
        return range(0)
    found = fuzz.partial_ratio_alignment(secret, near, score_cutoff=_ALIKE_ACROSS_LINES)
    span = range(start + found.dest_start, start + found.dest_end) if found else range(0)
    return span if span.start < joint < span.stop and len(span) >= len(secret) * 0.8 else range(0)


def beside_secret_labels(root: Node) -> Iterator[str]:
    """The words that stand after a secret's label, whatever they have been taken to be in."""
    nodes = [(n, n.bounds) for n in root.walk() if n.bounds and not n.children]
    labels = [
        box
        for node, box in nodes
        if node.role is Role.STATIC_TEXT and len(node.name.split()) <= _LONGEST_LABEL
        if sounds_secret(node.name) and not node.name.endswith(("?", ".", "!"))
    ]
    for label in labels:
        # A label stands by the middle of a box of several lines.
        level = label.grown(0, 0, label.height, 0)
        right = (pair for pair in nodes if pair[1].x >= label.right)
        beside = (pair for pair in right if level.y < pair[1].bottom and pair[1].y < level.bottom)
        after = [
            node
            for node, box in sorted(
                beside, key=lambda pair: (not pair[1].level_with(label), pair[1].x)
            )
        ]
        others = [node for node in after if not node.name.startswith("(")]
        # A field that has the label for its name is secret already, and may be half typed.
        if others and not (others[0] is after[0] and others[0].role in TEXT_ENTRIES):
            if _TOKEN.fullmatch(text := others[0].value or others[0].name):
                yield text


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
