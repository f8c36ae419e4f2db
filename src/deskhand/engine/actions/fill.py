"""The Fill command: it sets an element's value, in the way that its kind of element takes one."""

import math

from deskhand.engine.actions import (
    blocks,
    cells,
    checking,
    dates,
    fields,
    hit_test,
    keys,
    readback,
    readiness,
    seen_fields,
    select,
    sliders,
)
from deskhand.engine.commands import Fill, Select, SetChecked, Type
from deskhand.engine.context import Context
from deskhand.engine.outcome import Conclusion
from deskhand.engine.pipeline import run_actions
from deskhand.errors import BadArgument
from deskhand.keys import check_text
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import COLLECTIONS, ROWS, TEXT_ENTRIES, Role
from deskhand.tree.shapes import segments_of
from deskhand.tree.text import mention, quoted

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
            return await run_actions(context, sliders.actions(context, node, number))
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
