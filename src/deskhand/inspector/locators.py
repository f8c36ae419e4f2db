"""The ways to name one element, and the steps that are usual for it."""

import contextlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.errors import BadArgument
from deskhand.judge.base import Kind
from deskhand.judge.selecting import matches_of, selector_of
from deskhand.record.phrases import claim, target
from deskhand.steps.step import Step, StepKind
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.redact import MASK
from deskhand.tree.roles import TEXT_ENTRIES, WINDOWS, Role

_MOST_HOLDERS = 8
_LONGEST_TEXT = 120


class Locators(NamedTuple):
    """Words and a selector that each pick one element and no other, where there are any."""

    words: str | None
    selector: str | None
    steps: list[Step]


def locators_for(tree: Tree, whole: Tree, node: Node) -> Locators:
    """`whole` is the tree that a selector is run on: with toolkit ids, and beyond the view."""
    selector = selector_for(whole, whole.by_key[node.key]) if node.key in whole.by_key else None
    kind, action = _usual_action(node)
    usable = target(tree, node, kind) if action else None
    steps = []
    if action and (words := usable or selector):
        is_entered = action in {StepKind.FILL, StepKind.SELECT} and State.SECRET not in node.states
        value = (node.value or "")[:_LONGEST_TEXT].partition("\n")[0] if is_entered else ""
        steps.append(Step(action, (words,), value))
    if said := claim(tree, node):
        steps.append(Step(StepKind.EXPECT, claims=(said,)))
    return Locators(usable or target(tree, node, Kind.REGION), selector, steps)


def selector_for(tree: Tree, node: Node) -> str | None:
    """The plainest selector that matches the node alone. An id comes before a name."""
    own = list(_simple_selectors(node))
    holders = list(tree.lineage(node))[1:-1][:_MOST_HOLDERS]
    outer = (part for holder in holders for part in _simple_selectors(holder))
    # A bare role matches alone only by luck, so it is the last resort.
    named, bare = own[:-1], own[-1:]
    scopes = ["", *outer]
    for parts in (named, bare):
        for text in (f"{scope} {part}".strip() for scope in scopes for part in parts):
            with contextlib.suppress(BadArgument):
                parsed = selector_of(text)
                if parsed and [found.key for found in matches_of(tree, parsed)] == [node.key]:
                    return text
    return None


def _simple_selectors(node: Node) -> Iterator[str]:
    """Selectors of one part that match the node. The last is its role alone."""
    texts = {
        "id": node.toolkit_id,
        "name": node.name,
        "placeholder": node.placeholder,
        "description": node.description,
    }
    for attribute, text in texts.items():
        if 0 < len(text) <= _LONGEST_TEXT and text.isprintable() and MASK not in text:
            escaped = re.sub(r'["\\]', r"\\\g<0>", text)
            yield f'{"" if attribute == "id" else node.role}[{attribute}="{escaped}"]'
    yield str(node.role)


def _usual_action(node: Node) -> tuple[Kind, StepKind | None]:
    if node.role in TEXT_ENTRIES | {Role.SLIDER}:
        return Kind.FILL, StepKind.FILL
    if node.role is Role.COMBO_BOX:
        return Kind.SELECT, StepKind.SELECT
    if State.CHECKABLE in node.states and node.role is not Role.MENU_ITEM:
        is_on = State.CHECKED in node.states and node.role is not Role.RADIO_BUTTON
        return Kind.CHECK, StepKind.UNCHECK if is_on else StepKind.CHECK
    is_container = node.role in WINDOWS | {Role.APPLICATION, Role.GROUP, Role.WEB_AREA}
    return Kind.CLICK, None if is_container else StepKind.CLICK
