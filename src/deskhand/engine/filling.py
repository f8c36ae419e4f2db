"""Sets an element's value, whatever kind of element it is. It never submits anything."""

import math
import re
import time

from deskhand.engine import choosing, clicking, keying, readback, readiness, segments, settling
from deskhand.engine.action import Action
from deskhand.engine.effects import Outcome
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NoEffect
from deskhand.keys import Chord
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import COLLECTIONS, TEXT_ENTRIES, Role
from deskhand.tree.text import mention, quoted

_SWITCH_WORDS = {
    **dict.fromkeys(("on", "true", "yes", "1", "checked"), True),
    **dict.fromkeys(("off", "false", "no", "0", "unchecked"), False),
}
_FOCUS_SECONDS = 3.0
_LEADING_NUMBER = re.compile(r"-?\d+([.,]\d+)?")


async def set_value(action: Action, node: Node, value: str) -> Outcome:
    if State.SECRET in node.states:
        action.engine.secrets.add(value)
    keying.check_text(value)
    action.show(node)
    if State.CHECKABLE in node.states:
        if (checked := _SWITCH_WORDS.get(value.strip().lower())) is None:
            raise BadArgument(f'{mention(node)} takes "on" or "off", not {quoted(value)}.')
        return await clicking.set_checked(action, node, checked)
    if State.SHEET in node.states and node.role is Role.TABLE_CELL:
        return await _fill_cell(action, node, value)
    if node.role is Role.COMBO_BOX and State.EDITABLE not in node.states:
        entry = next((child for child in node.children if State.EDITABLE in child.states), None)
        return await (
            _fill(action, entry, value) if entry else choosing.choose(action, node, value)
        )
    if node.role in COLLECTIONS and State.SHEET not in node.states:
        return await choosing.choose(action, node, value)
    if segments.segments_of(node):
        return await _fill_segments(action, node, value)
    if Verb.SET_NUMBER in node.can and (value or State.EDITABLE not in node.states):
        return await _set_number(action, node, value)
    if State.EDITABLE not in node.states:
        kind = "read-only" if node.role in TEXT_ENTRIES else "not settable"
        raise BadArgument(f"{mention(node)} is {kind}. Choose an element that is marked settable.")
    return await _fill(action, node, value)


async def _fill(action: Action, field: Node, text: str) -> Outcome:
    if field.role is not Role.TEXT_AREA and ("\n" in text or "\r" in text):
        raise BadArgument(
            f"{mention(field)} holds one line, and the value has several. Remove the line break."
        )
    action.reads_back = True
    before = (await action.controls.text_state(field)).text
    if Verb.SET_TEXT in field.can and await action.sent(action.controls.set_text(field, text)):
        after = await readback.wait_for_text(action, field, text)
        if after != before or readback.is_same_text(field, before, text):
            return await readback.judge_text(action, field, before, text, after)
    keying.refuse_tabs(field, text)
    await _focus(action, field)
    select_all = Chord("a", (action.quirks.command,))
    hands = await action.keyboard(select_all)
    await hands.press(select_all)
    await (keying.type_in_runs(action, field, text) if text else hands.press(Chord("BackSpace")))
    return await readback.confirm_text(action, field, before, text)


async def _fill_segments(action: Action, field: Node, value: str) -> Outcome:
    wanted = list(zip(segments.segments_of(field), segments.split(field, value), strict=True))
    for segment, part in wanted:
        if part.isdecimal():
            await _check_range(action, segment, float(part))
    for segment, part in wanted:
        await _focus(action, segment)
        hands = await action.keyboard()
        await (hands.type(part) if part else hands.press(Chord("BackSpace")))

    def reads(now: Snapshot) -> str:
        return f"{mention(field)} reads {quoted(now.tree.by_id.get(field.id, field).value or '')}"

    async def taken(now: Snapshot) -> str | None:
        current = [(now.tree.by_id.get(segment.id), part) for segment, part in wanted]
        return reads(now) if all(s and segments.shows(s, part) for s, part in current) else None

    if detail := await action.wait_for(taken, action.quirks.lag_seconds):
        return action.confirmed(detail)
    raise NoEffect(f"The value did not take: {reads(action.now)}.")


async def _focus(action: Action, node: Node) -> None:
    """Keys go wherever the focus is, so none is sent until it is seen to be here."""
    if window := action.now.window_of(node):
        await action.give_focus(window, "This field takes text only from the keyboard")
    if await action.controls.has_focus(node):
        return
    if not (Verb.FOCUS in node.can and await action.sent(action.controls.focus(node))):
        await clicking.click(action, node)
    deadline = time.monotonic() + _FOCUS_SECONDS
    while not await action.controls.has_focus(node):
        if time.monotonic() > deadline:
            raise NoEffect(f"{mention(node)} would not take the focus, so no text was sent.")
        await action.observer.access.next_event(settling.QUIET_SECONDS)


async def _set_number(action: Action, node: Node, value: str) -> Outcome:
    try:
        number = float(value)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise BadArgument(f"{mention(node)} takes a number such as 2 or 0.5, not {quoted(value)}.")
    await _check_range(action, node, number)

    def reading(now: Snapshot) -> str:
        return now.tree.by_id.get(node.id, node).value or ""

    async def taken(now: Snapshot) -> str | None:
        shown = _LEADING_NUMBER.search(reading(now))
        is_it = shown and math.isclose(float(shown[0].replace(",", ".")), number, rel_tol=1e-6)
        changed = reading(now) != (node.value or "")
        return f"{mention(node)} reads {quoted(reading(now))}" if is_it or changed else None

    if await action.sent(action.controls.set_number(node, number)):
        if detail := await action.wait_for(taken, action.quirks.lag_seconds):
            return action.confirmed(detail)
    raise NoEffect(
        f"The number did not take: {mention(node)} still reads {quoted(reading(action.now))}."
    )


async def _check_range(action: Action, node: Node, number: float) -> None:
    limits = await action.controls.number_range(node)
    if limits and not limits[0] <= number <= limits[1]:
        raise BadArgument(f"{mention(node)} takes a number from {limits[0]:g} to {limits[1]:g}.")


async def _fill_cell(action: Action, cell: Node, text: str) -> Outcome:
    """A cell has no text to set: it is typed into, and the entry is committed."""
    if re.search(r"[\t\r\n]", text):
        raise BadArgument(f"{mention(cell)} takes one line with no tab. Fill each cell by itself.")
    cell = await readiness.ready(action, cell.name)
    hands = await action.keyboard()
    await hands.type(text)
    # This clears the cell, or drops the completion that the app has offered after the text.
    await hands.press(Chord("Delete"))
    # The app goes on reporting the old text for as long as the cursor stays on the cell.
    await hands.press(Chord("Return" if text else "Down"))

    async def committed(now: Snapshot) -> str | None:
        if (
            now.window
            and action.baseline.window
            and now.window.handle != action.baseline.window.handle
        ):
            raise NoEffect(
                f"The app answered the entry with {quoted(now.window.title)}. Read the state."
            )
        current = now.tree.by_id.get(cell.id)
        shown = (current.value or "") if current else ""
        left = not (current and State.FOCUSED in current.states)
        taken = shown == text or (shown and (shown != cell.value or text.startswith("=")))
        return (
            f"{mention(cell)} reads {quoted(shown)}"
            if left and (taken or readback.is_same_number(shown, text))
            else None
        )

    if detail := await action.wait_for(committed):
        return action.confirmed(detail)
    raise NoEffect(
        f"The entry did not take: {mention(cell)} still reads {quoted(cell.value or '')}."
    )
