"""The Fill command: it sets an element's value, in the way that its kind of element takes one."""

import math
import re
from collections.abc import AsyncIterator
from functools import partial

from deskhand.engine.actions import clicks, keys, readback, readiness, segments, select
from deskhand.engine.commands import Cell, Fill, Select, SetChecked
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, confirmed
from deskhand.engine.pipeline import Action, run_actions
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NoEffect
from deskhand.keys import Chord, check_text
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import COLLECTIONS, TEXT_ENTRIES, Role
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_SWITCH_WORDS = {
    **dict.fromkeys(("on", "true", "yes", "1", "checked"), True),
    **dict.fromkeys(("off", "false", "no", "0", "unchecked"), False),
}
_FOCUS_SECONDS = 3.0
_LEADING_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


async def fill(context: Context, command: Fill) -> Conclusion:
    node, value = await readiness.ready(context, command.target), command.value
    if State.SECRET in node.states:
        context.engine.secrets.add(value)
    check_text(value)
    context.show_cursor(node)
    if State.CHECKABLE in node.states:
        if (checked := _SWITCH_WORDS.get(value.strip().lower())) is None:
            raise BadArgument(f'{mention(node)} takes "on" or "off", not {quoted(value)}.')
        return await clicks.set_checked(context, SetChecked(node.id, checked))
    if node.role is Role.COMBO_BOX and State.EDITABLE not in node.states:
        if entry := next((c for c in node.children if State.EDITABLE in c.states), None):
            return await run_actions(context, _text_actions(context, entry, value))
        return await select.select(context, Select(node.id, value))
    if node.role in COLLECTIONS and State.SHEET not in node.states:
        return await select.select(context, Select(node.id, value))
    return await run_actions(context, _actions_for(context, node, value))


def _actions_for(context: Context, node: Node, value: str) -> AsyncIterator[Action]:
    if State.SHEET in node.states and node.role is Role.TABLE_CELL:
        return _cell_actions(context, node, value)
    if segments.segments_of(node):
        return _segment_actions(context, node, value)
    if Verb.SET_NUMBER in node.can and (value or State.EDITABLE not in node.states):
        return _number_actions(context, node, value)
    if State.EDITABLE not in node.states:
        kind = "read-only" if node.role in TEXT_ENTRIES else "not settable"
        raise BadArgument(f"{mention(node)} is {kind}. Choose an element that is marked settable.")
    return _text_actions(context, node, value)


async def _text_actions(context: Context, field: Node, text: str) -> AsyncIterator[Action]:
    if field.role is not Role.TEXT_AREA and ("\n" in text or "\r" in text):
        raise BadArgument(
            f"{mention(field)} holds one line, and the value has several. Remove the line break."
        )
    before = (await context.controls.text_state(field)).text
    if Verb.SET_TEXT in field.can:
        write = partial(context.write, lambda controls: controls.set_text(field, text))
        verify = partial(readback.verify_unless_unchanged, field, before, text)
        yield Action(write, verify, reads_back=True)
    # A text that cannot be typed is refused before the focus moves, perhaps to another window.
    await keys.keyboard_for(context, field, text)
    await _focus(context, field)
    typing = await context.lease.keyboard()
    select_all = Chord("a", (context.quirks.command,))
    shortcuts = await context.lease.keyboard(select_all)

    async def retype() -> None:
        await shortcuts.press(select_all)
        if text:
            await keys.type_in_runs(context, typing, field, text)
        else:
            await shortcuts.press(Chord("BackSpace"))

    yield Action(retype, partial(readback.verify_text, field, before, text), reads_back=True)


async def _segment_actions(context: Context, field: Node, value: str) -> AsyncIterator[Action]:
    wanted = list(zip(segments.segments_of(field), segments.split(field, value), strict=True))
    for segment, part in wanted:
        if part.isdecimal():
            await _check_range(context, segment, float(part))

    async def type_each() -> None:
        for segment, part in wanted:
            await _focus(context, segment)
            gestures = await context.lease.keyboard()
            await (gestures.type(part) if part else gestures.press(Chord("BackSpace")))

    def has_taken(now: Snapshot) -> bool:
        current = [(now.tree.by_id.get(segment.id), part) for segment, part in wanted]
        return all(segment and segments.shows(segment, part) for segment, part in current)

    async def verify(_: EffectCheck) -> Conclusion:
        taken = await context.wait_for(has_taken, context.quirks.lag_seconds)
        reads = f"{mention(field)} reads {quoted(_value(context.latest, field))}"
        if not taken:
            raise NoEffect(f"The value did not take: {reads}.")
        return confirmed(reads)

    yield Action(type_each, verify)


async def _number_actions(context: Context, node: Node, value: str) -> AsyncIterator[Action]:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BadArgument(f"{mention(node)} takes a number such as 2 or 0.5, not {quoted(value)}.")
    await _check_range(context, node, number)

    def has_taken(now: Snapshot) -> bool:
        shown = _LEADING_NUMBER.search(_value(now, node))
        if shown and math.isclose(float(shown[0].replace(",", ".")), number, rel_tol=1e-6):
            return True
        return _value(now, node) != (node.value or "")

    async def verify(_: EffectCheck) -> Conclusion | None:
        if await context.wait_for(has_taken, context.quirks.lag_seconds):
            return confirmed(f"{mention(node)} reads {quoted(_value(context.latest, node))}")
        return None

    yield Action(partial(context.write, lambda c: c.set_number(node, number)), verify)
    shown = quoted(_value(context.latest, node))
    raise NoEffect(f"The number did not take: {mention(node)} still reads {shown}.")


async def _cell_actions(context: Context, cell: Node, text: str) -> AsyncIterator[Action]:
    """A spreadsheet's cell has no text to set: it is typed into, and the entry is committed."""
    if re.search(r"[\t\r\n]", text):
        raise BadArgument(f"{mention(cell)} takes one line with no tab. Fill each cell by itself.")
    cell = await readiness.ready(context, Cell(cell.name))
    gestures = await context.lease.keyboard()

    async def enter() -> None:
        await gestures.type(text)
        # This clears the cell, or drops the completion that the app has offered after the text.
        await gestures.press(Chord("Delete"))
        # The app goes on reporting the old text for as long as the cursor stays on the cell.
        await gestures.press(Chord("Return" if text else "Down"))

    def committed(before: Snapshot, now: Snapshot) -> str | None:
        if now.window and before.window and now.window.handle != before.window.handle:
            title = quoted(now.window.title)
            raise NoEffect(f"The app answered the entry with {title}. Read the state.")
        current = now.tree.by_id.get(cell.id)
        if current and State.FOCUSED in current.states:
            return None
        shown = (current.value or "") if current else ""
        is_new = bool(shown) and (shown != cell.value or text.startswith("="))
        if shown == text or is_new or readback.is_same_number(shown, text):
            return f"{mention(cell)} reads {quoted(shown)}"
        return None

    async def verify(check: EffectCheck) -> Conclusion:
        if detail := await context.wait_for(partial(committed, check.baseline)):
            return confirmed(detail)
        shown = quoted(cell.value or "")
        raise NoEffect(f"The entry did not take: {mention(cell)} still reads {shown}.")

    yield Action(enter, verify)


async def _focus(context: Context, node: Node) -> None:
    """Give a field the focus, and wait until it is seen to have it: keys go wherever that is."""
    window, has_focus = context.latest.window_of(node), partial(context.controls.has_focus, node)
    await context.lease.give_focus(window, "This field takes text only from the keyboard")
    if await has_focus():
        return
    if not (Verb.FOCUS in node.can and await context.write(lambda c: c.focus(node))):
        await clicks.click_to_prepare(context, node)
    if not await poll_until(has_focus, _FOCUS_SECONDS, context.observer.pause):
        raise NoEffect(f"{mention(node)} would not take the focus, so no text was sent.")


async def _check_range(context: Context, node: Node, number: float) -> None:
    limits = await context.controls.number_range(node)
    if limits and not limits[0] <= number <= limits[1]:
        raise BadArgument(f"{mention(node)} takes a number from {limits[0]:g} to {limits[1]:g}.")


def _value(now: Snapshot, node: Node) -> str:
    return now.tree.by_id.get(node.id, node).value or ""
