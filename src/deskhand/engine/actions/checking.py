"""The SetChecked command, which clicks a box if it must."""

from collections.abc import AsyncIterator
from functools import partial

from deskhand.engine.actions import clicks, intents, readiness
from deskhand.engine.commands import SetChecked
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.ids import follow
from deskhand.engine.outcome import Conclusion, Effect, confirmed, unconfirmed
from deskhand.engine.pipeline import (
    Action,
    run_actions,
)
from deskhand.errors import BadArgument, NoEffect
from deskhand.keys import Chord
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import ROWS, Role
from deskhand.tree.text import mention


async def set_checked(context: Context, command: SetChecked) -> Conclusion:
    node = await readiness.ready(context, command.target)
    word = "on" if command.checked else "off"
    is_row = node.role in ROWS | {Role.TABLE_CELL}
    boxes = [part for part in node.walk() if State.CHECKABLE in part.states] if is_row else []
    if len(boxes) == 1 and boxes[0] is not node:
        return await set_checked(context, SetChecked(boxes[0].id, command.checked))
    if State.CHECKABLE not in node.states and not (is_row and context.quirks.hides_row_boxes):
        raise BadArgument(f"{mention(node)} cannot be checked. Click it instead.")
    if State.MIXED in node.states:
        raise BadArgument(f"{mention(node)} is neither on nor off. Click it, and see what it does.")
    if intents.on_or_off(node) == word:
        return confirmed(f"{mention(node)} was {word} already")
    if node.role is Role.RADIO_BUTTON and not command.checked:
        raise BadArgument(f"{mention(node)} turns off only when another of its group is chosen.")
    before = context.latest.tree
    conclusion = await clicks.click(context, node)
    after = follow(node, before, context.latest.tree)
    if after and intents.on_or_off(after) != word and is_row and Verb.PRESS not in node.can:
        conclusion = await _toggle_by_key(context, after)
        after = follow(node, before, context.latest.tree)
    if not (after and intents.on_or_off(after)):
        # A dialog may be asking whether to turn it on.
        seen = conclusion.detail if conclusion.effect is Effect.CONFIRMED else "it was clicked"
        return unconfirmed(f"{seen}, and {mention(node)} can no longer be read")
    if intents.on_or_off(after) != word:
        raise NoEffect(f"{mention(node)} was clicked, but did not turn {word}. Read the state.")
    return conclusion


async def _toggle_by_key(context: Context, box: Node) -> Conclusion:
    """Toggle the box of a row that a click has only selected. Qt does not say where it is."""
    if State.FOCUSED not in box.states:
        return unconfirmed()

    async def verify(check: EffectCheck) -> Conclusion:
        return await check.conclude(partial(intents.is_toggled, box, check.baseline.tree))

    async def actions() -> AsyncIterator[Action]:
        gestures = await context.lease.keyboard()
        yield Action(partial(gestures.press, Chord("space")), verify)

    return await run_actions(context, actions())
