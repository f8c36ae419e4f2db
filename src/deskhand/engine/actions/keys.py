"""The commands for whatever has the focus: Press and Type."""

import re
from collections.abc import AsyncIterator
from functools import partial

from deskhand.drivers.gestures import Gestures
from deskhand.engine import approval
from deskhand.engine.actions import readback
from deskhand.engine.commands import Press, Type
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, Effect, unconfirmed
from deskhand.engine.pipeline import Action, Prepared, QuitAfterSending, run, run_actions
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import AppGone, BadArgument, NotReady, NotResponding, OutcomeUnknown
from deskhand.keys import Chord, Modifier, check_text
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import PRESSABLE, TEXT_ENTRIES, Role
from deskhand.tree.text import mention, quoted

_RUN = 256
_RUNS = re.compile(f"\n|[^\n]{{1,{_RUN}}}")
_NEW_LINE = Chord("Return", (Modifier.SHIFT,))
_LINE_OR_BREAK = re.compile(r"\r\n|[\r\n\t]|[^\r\n\t]+")
_BREAKS = {"\t": Chord("Tab"), **dict.fromkeys(("\r\n", "\r", "\n"), Chord("Return"))}


async def prepare_press(context: Context, command: Press) -> Prepared:
    chord = command.chord
    context.engine.driver.input.check_key(chord)
    await _focused(context)

    async def verify(check: EffectCheck) -> Conclusion:
        return await check.conclude(lesser=partial(_focus_moved, check.baseline))

    async def actions() -> AsyncIterator[Action]:
        yield Action(partial((await context.lease.keyboard(chord)).press, chord), verify)

    return Prepared(actions(), partial(approval.keyed, chord))


async def type_text(context: Context, command: Type) -> Conclusion:
    """Type a line at a time, and press each break between as the key that it stands for."""
    check_text(text := command.text)
    conclusions: list[Conclusion] = []
    done = 0
    try:
        while found := _LINE_OR_BREAK.match(text, done):
            field = await _focused(context)
            part = text[done:] if _takes_lines(field) else found[0]
            done += len(part)
            if part in _BREAKS and not _takes_lines(field):
                conclusions.append(await _press(context, _BREAKS[part]))
            else:
                conclusions.append(await run_actions(context, _typing(context, field, part)))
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
    return seen[-1] if seen else unconfirmed()


async def type_in_runs(
    context: Context, gestures: Gestures, field: Node, text: str, head: str = "", tail: str = ""
) -> None:
    """Type between `head` and `tail`, at the field's pace: a pause cannot stop queued keys."""
    typed, keeps_pace, since_check = head, True, 0

    async def taken() -> None:
        nonlocal keeps_pace, since_check
        if keeps_pace:
            keeps_pace = await readback.wait_for_text(context, field, typed + tail)
        since_check = 0

    for piece in _RUNS.findall(re.sub(r"\r\n?", "\n", text)):
        if since_check >= _RUN:
            await taken()
        typed, since_check = typed + piece, since_check + len(piece)
        # A bare Return might send what is in the field.
        await (gestures.press(_NEW_LINE) if piece == "\n" else gestures.type(piece, taken))


async def keyboard_for(context: Context, field: Node, text: str) -> Gestures:
    """The keyboard that will type a text into a field. Raises if any of it could not be typed."""
    if "\t" in text:
        raise BadArgument(
            f"{mention(field)} takes text only as keys, and the Tab key would leave it. Use spaces."
        )
    gestures = await context.lease.keyboard()
    await gestures.check_text(text)
    return gestures


async def _press(context: Context, chord: Chord) -> Conclusion:
    return await run(context, partial(prepare_press, context, Press(chord)))


async def _focused(context: Context) -> Node | None:
    """What has the focus in the front window, which most apps say only while that is active."""
    need = "This app shows its focus only in the active window"
    await context.lease.give_focus(context.latest.window, need)
    front = (await context.current()).tree.root.children[:1]
    focused = [node for top in front for node in top.walk() if State.FOCUSED in node.states]
    return focused[-1] if focused else None


def _takes_lines(field: Node | None) -> bool:
    return bool(field and field.role is Role.TEXT_AREA and State.EDITABLE in field.states)


async def _typing(context: Context, field: Node | None, text: str) -> AsyncIterator[Action]:
    if field and field.role in PRESSABLE:
        raise NotReady(
            f"Nothing editable has the focus: {mention(field)} has. Click a field first."
        )
    if not (field and field.role in TEXT_ENTRIES and State.EDITABLE in field.states):
        yield Action(partial((await context.lease.keyboard()).type, text))
        return
    if State.SECRET in field.states:
        context.engine.secrets.add(text)
    before, start, end = await context.controls.text_state(field)
    head, tail = before[:start], before[end:]
    verify = partial(readback.verify_text, field, before, head + text + tail)
    if Verb.INSERT_TEXT in field.can:
        yield Action(partial(context.write, lambda c: c.insert_text(field, text)), verify)
    gestures = await keyboard_for(context, field, text)
    yield Action(partial(type_in_runs, context, gestures, field, text, head, tail), verify)


def _focus_moved(before: Snapshot, after: Snapshot) -> str | None:
    old, new = before.tree.focus, after.tree.focus
    if new and (not old or old.id != new.id):
        return f"the focus is on {mention(new)}"
    if old and new and (old.caret, old.selected_text) != (new.caret, new.selected_text):
        return f"the caret or selection moved in {mention(new)}"
    return None
