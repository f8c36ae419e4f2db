"""Keys and text for whatever has the focus."""

import re

from deskhand.engine import approving, readback
from deskhand.engine.action import Action
from deskhand.engine.effects import Effect, Outcome
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NotReady
from deskhand.keys import Chord, Modifier
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import PRESSABLE, TEXT_ENTRIES, Role
from deskhand.tree.text import mention

LONGEST_TEXT = 100_000
_RUN = 256
_RUNS = re.compile(f"\n|[^\n]{{1,{_RUN}}}")
_NEW_LINE = Chord("Return", (Modifier.SHIFT,))
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x0c\x0e-\x1f\x7f\ud800-\udfff]")
_BREAK = re.compile(r"\r\n|[\r\n\t]")


def check_text(text: str) -> None:
    if len(text) > LONGEST_TEXT:
        raise BadArgument(f"The text is over {LONGEST_TEXT:,} characters. Send it in parts.")
    if found := _UNWRITABLE.search(text):
        raise BadArgument(f"U+{ord(found[0]):04X} is not text. Remove it; press keys as keys.")


async def press_key(action: Action, chord: Chord) -> Outcome:
    action.engine.driver.input.check_key(chord)
    await _focused(action)
    await approving.before_key(action, chord)
    await (await action.keyboard(chord)).press(chord)
    return await action.finish(also=lambda now: _focus_moved(action.baseline, now))


async def type_text(action: Action, text: str) -> Outcome:
    """In a field of one line, a newline is the Return key and a tab is the Tab key."""
    check_text(text)
    outcomes = []
    while text:
        field = await _focused(action)
        takes_lines = field and field.role is Role.TEXT_AREA and State.EDITABLE in field.states
        line, key, text = (text, "", "") if takes_lines else _split(text)
        if line:
            outcomes.append(await _type_into(action, field, line))
        action.baseline = action.now
        if key:
            outcomes.append(await press_key(action, Chord("Tab" if key == "\t" else "Return")))
            action.baseline = action.now
    seen = [outcome for outcome in outcomes if outcome.effect is Effect.CONFIRMED]
    return action.confirmed(seen[-1].detail) if seen else action.unconfirmed()


async def type_in_runs(
    action: Action, field: Node, text: str, head: str = "", tail: str = ""
) -> None:
    """Type between `head` and `tail`, at the field's pace: a pause cannot stop queued keys."""
    hands, typed, keeps_pace = await action.keyboard(), head, True
    since_check = 0
    await hands.check_text(text)

    async def taken() -> None:
        nonlocal keeps_pace, since_check
        keeps_pace = keeps_pace and await readback.comes_to(action, field, typed + tail)
        since_check = 0

    for run in _RUNS.findall(re.sub(r"\r\n?", "\n", text)):
        if since_check >= _RUN:
            await taken()
        typed, since_check = typed + run, since_check + len(run)
        # A bare Return might send what is in the field.
        await (hands.press(_NEW_LINE) if run == "\n" else hands.type(run, taken))


def refuse_tabs(field: Node, text: str) -> None:
    if "\t" in text:
        raise BadArgument(
            f"{mention(field)} takes text only as keys, and the Tab key would leave it. Use spaces."
        )


def _split(text: str) -> tuple[str, str, str]:
    found = _BREAK.search(text)
    return (text[: found.start()], found[0], text[found.end() :]) if found else (text, "", "")


async def _focused(action: Action) -> Node | None:
    """Most toolkits say what has the focus only while their window is the active one."""
    if window := action.now.window:
        await action.give_focus(window, "This app shows its focus only in the active window")
    # GTK 4 does not announce it when a field takes the focus.
    front = (await action.look()).tree.root.children[:1]
    focused = [node for top in front for node in top.walk() if State.FOCUSED in node.states]
    return focused[-1] if focused else None


async def _type_into(action: Action, field: Node | None, text: str) -> Outcome:
    if field and field.role in PRESSABLE:
        raise NotReady(
            f"Nothing editable has the focus: {mention(field)} has. Click a field first."
        )
    if not (field and field.role in TEXT_ENTRIES and State.EDITABLE in field.states):
        await (await action.keyboard()).type(text)
        return await action.finish()
    if State.SECRET in field.states:
        action.engine.secrets.add(text)
    before, start, end = await action.controls.text_state(field)
    inserts = Verb.INSERT_TEXT in field.can
    if not (inserts and await action.sent(action.controls.insert_text(field, text))):
        refuse_tabs(field, text)
        await type_in_runs(action, field, text, before[:start], before[end:])
    return await readback.confirm_text(action, field, before, before[:start] + text + before[end:])


def _focus_moved(before: Snapshot, after: Snapshot) -> str | None:
    old, new = before.tree.focus, after.tree.focus
    if new and (not old or old.id != new.id):
        return f"the focus is on {mention(new)}"
    if old and new and (old.caret, old.selected_text) != (new.caret, new.selected_text):
        return f"the caret or selection moved in {mention(new)}"
    return None
