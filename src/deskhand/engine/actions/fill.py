"""The Fill command: it sets an element's value, in the way that its kind of element takes one."""

import math
from collections.abc import AsyncIterator
from functools import partial

from deskhand.engine.actions import (
    blocks,
    cells,
    checking,
    dates,
    fields,
    focus,
    hit_test,
    keys,
    readback,
    readiness,
    seen_fields,
    select,
)
from deskhand.engine.commands import Fill, Select, SetChecked, Type
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.ids import follow
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import Action, run_actions
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument
from deskhand.keys import Chord, check_text
from deskhand.tree.meaning import means_the_same
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import COLLECTIONS, ROWS, TEXT_ENTRIES, Role
from deskhand.tree.shapes import segments_of
from deskhand.tree.text import mention, quoted

_MOST_ARROWS = 300
_SWITCH_WORDS = {
    **dict.fromkeys(("on", "true", "yes", "1", "checked"), True),
    **dict.fromkeys(("off", "false", "no", "0", "unchecked"), False),
}


async def fill(context: Context, command: Fill) -> Conclusion:
    node, value = await readiness.ready(context, command.target), command.value
    if State.SECRET in node.states:
        context.engine.secrets.add(value)
    check_text(value)
    context.show_cursor(node)
    if State.CHECKABLE in node.states:
        if (checked := _SWITCH_WORDS.get(value.strip().lower())) is None:
            raise BadArgument(f'{mention(node)} takes "on" or "off", not {quoted(value)}.')
        return await checking.set_checked(context, SetChecked(node.id, checked))
    if State.SEEN in node.states and (
        State.EDITABLE in node.states or node.role is Role.TABLE_CELL
    ):
        with context.engine.ids.editing(node):
            return await run_actions(context, seen_fields.fill_actions(context, node, value))
    if {State.SEEN, State.TERMINAL} <= node.states:
        raise BadArgument(f"{mention(node)} is a terminal, whose text stays. Use type.")
    if node.role is Role.COMBO_BOX and State.EDITABLE not in node.states:
        if not (entry := next((c for c in node.children if State.EDITABLE in c.states), None)):
            return await select.select(context, Select(node.id, value))
        node = entry
    if node.role in COLLECTIONS and State.SHEET not in node.states:
        return await select.select(context, Select(node.id, value))
    if node.role in ROWS | {Role.TABLE_CELL} and blocks.is_block(value):
        if all(part.role not in TEXT_ENTRIES for part in node.walk()):
            return await blocks.fill_block(context, node, value)
    if node.role is Role.TABLE_CELL and State.SHEET in node.states:
        return await cells.fill_sheet(context, node, value)
    if node.role in ROWS | {Role.TABLE_CELL}:
        node = next((part for part in node.walk() if part.role in TEXT_ENTRIES), node)
    if State.SECRET in node.states:
        context.engine.secrets.add(value)
    with context.engine.ids.editing(node):
        if node.role in ROWS | {Role.TABLE_CELL}:
            return await cells.fill_table(context, node, value)
        return await _write(context, await hit_test.reach(context, node), value)


async def _write(context: Context, reach: hit_test.Reach, value: str) -> Conclusion:
    node = reach.node
    if segments_of(node):
        return await run_actions(context, dates.segment_actions(context, node, value))
    if dates.is_written_in_one(node) and Verb.SET_TEXT in node.can:
        return await run_actions(context, dates.part_actions(context, reach, value))
    is_editable = State.EDITABLE in node.states
    if Verb.SET_NUMBER in node.can and (_takes_only_numbers(node, value) or not is_editable):
        await readback.check_range(context, node, number := _number(node, value))
        if not is_editable:
            return await run_actions(context, _number_actions(context, node, number))
    if not is_editable:
        kind = "is read-only" if node.role in TEXT_ENTRIES else "is not settable"
        raise BadArgument(f"{mention(node)} {kind}. Choose a field that can be edited.")
    first, *rest = value.splitlines() or [""]
    if State.PARAGRAPH in node.states and rest:
        await run_actions(context, fields.actions(context, reach, first))
        return await keys.type_text(context, Type("\n" + "\n".join(rest)))
    return await run_actions(context, fields.actions(context, reach, value))


def _takes_only_numbers(spin: Node, value: str) -> bool:
    """Whether a value is to be a plain number. A spin button may also take a date, or a unit."""
    if fields.PLAIN_NUMBER.fullmatch(value):
        return True
    return bool(value and fields.PLAIN_NUMBER.fullmatch(spin.value or "0"))


def _number(node: Node, value: str) -> float:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BadArgument(f"{mention(node)} takes a number such as 2 or 0.5, not {quoted(value)}.")
    return number


async def _number_actions(context: Context, node: Node, number: float) -> AsyncIterator[Action]:
    """A slider, or a spin button that takes no text."""
    wanted = f"{number:f}".rstrip("0").rstrip(".")

    def is_wanted(shown: str) -> bool:
        # A slider may keep its number in single precision.
        is_plain = fields.PLAIN_NUMBER.fullmatch(shown)
        is_close = is_plain and math.isclose(float(shown), number, rel_tol=1e-6)
        return bool(is_close) or means_the_same(shown, wanted, is_numeric=True)

    async def verify(check: EffectCheck, *, is_last: bool = True) -> Conclusion | None:
        def current(now: Snapshot) -> Node | None:
            found = follow(node, check.baseline.tree, now.tree)
            return found and now.tree.in_clear(found)

        def has_answered(now: Snapshot) -> bool:
            found = current(now)
            return not found or is_wanted(found.value or "")

        await context.wait_for(has_answered, context.quirks.lag_seconds)
        if not (found := current(context.latest)):
            return unconfirmed(f"it was sent, and {mention(node)} went away")
        if not is_wanted(shown := found.value or ""):
            if not is_last and shown == check.baseline.tree.in_clear(node).value:
                return None
            raise readback.mismatch(context, node, shown, wanted, was=node.value)
        return confirmed(f"{mention(node)} reads {quoted(shown)}")

    low, high = await context.controls.number_range(node) or (number - 1, number + 1)
    share = (number - low) / (high - low) if high > low else 0.5
    await focus.visit(context, node, share)
    write = partial(context.write, lambda controls: controls.set_number(node, number))
    yield Action(write, partial(verify, is_last=node.role is not Role.SLIDER))
    if await fields.can_type(context, node):
        if low <= number <= high and not await context.controls.has_focus(node):
            await focus.click_across(context, node, share)
        if await context.controls.has_focus(node):
            yield Action(partial(_slide_by_keys, context, node, number), verify)
    raise readback.mismatch(context, node, node.value or "", wanted, was=node.value or "")


async def _slide_by_keys(context: Context, slider: Node, number: float) -> None:
    """Press an arrow key once to learn its step, and then as often as it takes."""

    async def value() -> float:
        shown = (await context.settled()).tree.in_clear(slider).value or ""
        return float(shown) if fields.PLAIN_NUMBER.fullmatch(shown) else number

    keyboard, start = await context.lease.keyboard(), await value()
    key = Chord("Right" if number > start else "Left")
    await keyboard.press(key)
    now = await value()
    presses = round((number - now) / (now - start)) if now != start else 0
    if presses < 0:
        key, presses = Chord("Left" if number > start else "Right"), -presses
    for _ in range(presses if presses <= _MOST_ARROWS else 0):
        await keyboard.press(key)
