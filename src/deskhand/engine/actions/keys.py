"""The commands for whatever has the focus: Press and Type."""

import re
from collections.abc import AsyncIterator
from functools import partial

from deskhand.drivers.capabilities import Capability
from deskhand.engine import approval, settling
from deskhand.engine.actions import completion, fields, focus, hit_test, readback, seen_fields
from deskhand.engine.actions.typing import Typist, check_typeable, note_entry
from deskhand.engine.commands import Press, Type
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, Effect, unconfirmed
from deskhand.engine.pipeline import Action, Prepared, QuitAfterSending, run, run_actions
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import AppGone, NotResponding, OutcomeUnknown
from deskhand.keys import Chord, check_text
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import FIELDS, TEXT_ENTRIES, Role
from deskhand.tree.text import mention, quoted

_LINE_OR_BREAK = re.compile(r"\r\n|[\r\n\t]|[^\r\n\t]+")
_FOR_THE_FOCUS = {"Return", "KP_Enter", "space", "Up", "Down", "Left", "Right"}
_SUBMITTING = {Chord("Return"), Chord("KP_Enter")}
_BREAKS = {"\t": Chord("Tab"), **dict.fromkeys(("\r\n", "\r", "\n"), Chord("Return"))}


async def prepare_press(context: Context, command: Press) -> Prepared:
    chord = command.chord
    context.engine.driver.input.check_key(chord)
    if (focused := await focused_node(context)) and context.quirks.lag_seconds:
        await hit_test.refresh(context, focused)
    if not chord.modifiers and chord.key in _FOR_THE_FOCUS:
        await focus.catch_up(context, focused)
    if chord in _SUBMITTING:
        await _wait_for_default_button(context)

    async def verify(check: EffectCheck) -> Conclusion:
        return await check.conclude(lesser=partial(_focus_moved, check.baseline))

    async def actions() -> AsyncIterator[Action]:
        yield Action(partial((await context.lease.keyboard(chord)).press, chord), verify)

    # A shortcut is not about what has the focus, whose name a late answer to a click may bear.
    subject = focused.name if focused and not chord.modifiers else ""
    return Prepared(actions(), partial(approval.keyed, chord), subject)


async def type_text(context: Context, command: Type) -> Conclusion:
    """Type a line at a time, and press each break between as the key that it stands for."""
    check_text(text := command.text)
    conclusions: list[Conclusion] = []
    doubts: list[Conclusion] = []
    done = 0
    try:
        while found := _LINE_OR_BREAK.match(text, done):
            field = await focused_node(context)
            part = text[done:] if _takes_lines(field) else found[0]
            done += len(part)
            if part in _BREAKS and not _takes_lines(field):
                conclusions.append(await _press(context, _BREAKS[part]))
            else:
                with context.engine.ids.editing(field):
                    conclusions.append(await run_actions(context, _typing(context, field, part)))
                doubts += [c for c in conclusions[-1:] if c.effect is not Effect.CONFIRMED]
    except (AppGone, NotResponding) as error:
        is_sent = isinstance(error, QuitAfterSending)
        is_whole = is_sent and done == len(text) and not command.then_press
        if is_whole or not (is_sent or conclusions):
            raise
        what = "quit" if isinstance(error, AppGone) else "stopped responding"
        raise OutcomeUnknown(
            f"Only part of the text was sent, and then {quoted(context.app.name)} {what}."
        ) from None
    if command.then_press:
        return await _press(context, command.then_press)
    seen = [conclusion for conclusion in conclusions if conclusion.effect is Effect.CONFIRMED]
    # That a Tab has moved the focus does not show that the text before it arrived.
    return (doubts[:1] or seen or conclusions or [unconfirmed()])[-1]


async def _press(context: Context, chord: Chord) -> Conclusion:
    return await run(context, partial(prepare_press, context, Press(chord)))


async def focused_node(context: Context) -> Node | None:
    """What has the focus in the front window, which most apps say only while that is active."""
    need = "This app shows its focus only in the active window"
    await context.lease.give_focus(context.latest.window, need)
    front = (await context.current()).tree.root.children[:1]
    focused = [node for top in front for node in top.walk() if State.FOCUSED in node.states]
    return focused[-1] if focused else None


async def _wait_for_default_button(context: Context) -> None:
    """Wait for the button that Return presses, which a dialog may enable a moment after an edit."""

    def is_ready(now: Snapshot) -> bool:
        field, front = now.tree.focus, now.tree.root.children[:1]
        if not field or field.key != context.observer.edited or _takes_lines(field):
            return True
        buttons = [n for top in front for n in top.walk() if n.role is Role.BUTTON]
        defaults = [button for button in buttons if State.DEFAULT in button.states]
        # GTK 3 names no default while that is disabled.
        maybe = defaults or (buttons if front[0].role is Role.DIALOG else [])
        return not any(State.DISABLED in button.states for button in maybe)

    if not is_ready(context.latest):
        await context.wait_for(is_ready)


def _takes_lines(field: Node | None) -> bool:
    return bool(field and field.role is Role.TEXT_AREA and State.EDITABLE in field.states)


async def _typing(context: Context, field: Node | None, text: str) -> AsyncIterator[Action]:
    note_entry(context, field, text)
    fields.check_not_garbled(context, text)
    front = context.latest.tree.root.children[:1]
    is_read = not field and any(
        n.role in FIELDS and State.SEEN in n.states for t in front for n in t.walk()
    )
    if is_read or (field and State.SEEN in field.states):
        async for action in seen_fields.type_actions(context, text):
            yield action
        return
    if not (field and field.role in TEXT_ENTRIES and State.EDITABLE in field.states):
        yield Action(partial((await context.lease.keyboard()).type, text))
        return
    before, start, end = await context.controls.text_state(field)
    head, tail = before[:start], before[end:]
    verify = partial(verify_typing, field, before, text, head + text + tail)
    if Verb.INSERT_TEXT in field.can and await fields.is_inserted(context, field, text):
        yield Action(partial(context.write, lambda c: c.insert_text(field, text)), verify)
    await check_typeable(context, field, text)
    typist = Typist(context, await context.lease.keyboard(), field)

    async def type_in() -> None:
        await typist.type(text, head, tail)
        await completion.drop(context, typist, head + text)

    verify_at_end = partial(completion.verify_without_offer, typist, field, head + text, verify)
    # What stood after the caret before is no offer.
    yield Action(type_in, verify if tail else verify_at_end)


async def verify_typing(
    field: Node, before: str, text: str, wanted: str, check: EffectCheck
) -> Conclusion:
    """Read a field back. Where its caret was not known, the text may be anywhere in it."""
    context = check.context
    is_rich = context.quirks.is_browser and field.role is Role.TEXT_AREA
    if is_rich or not context.engine.supports(Capability.TEXT_SELECTION):
        if not await readback.wait_for_text(context, field, wanted, settling.EFFECT_SECONDS):
            now = await readback.text_state(context, field)
            wanted = now.text if now and _is_inserted(before, text, now.text) else wanted
    conclusion = await readback.verify_text(field, before, wanted, check)
    # One more zero after a point means the same, and yet was not typed.
    now = await readback.text_state(context, field)
    if now and now.text == before != wanted and State.SECRET not in field.states:
        raise readback.mismatch(context, field, before, wanted, was=before)
    return conclusion


def _is_inserted(before: str, text: str, after: str) -> bool:
    """Whether `after` is `before` with a text in place of some part of it, or of none."""
    if after == before or len(after) - len(text) > len(before):
        return False
    starts = (found.start() for found in re.finditer(f"(?={re.escape(text)})", after))
    return any(
        before.startswith(after[:start]) and before.endswith(after[start + len(text) :])
        for start in starts
    )


def _focus_moved(before: Snapshot, after: Snapshot) -> str | None:
    old, new = before.tree.focus, after.tree.focus
    # A caret that was seen may only have blinked.
    if new and (old.id != new.id if old else State.SEEN not in new.states):
        return f"the focus is on {mention(new)}"
    if old and new and (old.caret, old.selected_text) != (new.caret, new.selected_text):
        return f"the caret or selection moved in {mention(new)}"
    return None
