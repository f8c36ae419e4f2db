"""Checks a write by reading the field back."""

from deskhand.engine.action import Action
from deskhand.engine.effects import Outcome
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NoEffect
from deskhand.tree.nodes import Node, State
from deskhand.tree.text import mention, quoted


async def confirm_text(action: Action, field: Node, before: str, wanted: str) -> Outcome:
    return await judge_text(
        action, field, before, wanted, await wait_for_text(action, field, wanted)
    )


async def judge_text(
    action: Action, field: Node, before: str, wanted: str, text: str | None
) -> Outcome:
    if text is None:
        return await action.finish()
    name, secret = mention(field), State.SECRET in field.states
    if is_same_text(field, text, wanted):
        return action.confirmed(f"{name} holds {'as many characters' if secret else 'the text'}")
    reads = f"holds {len(text)} characters" if secret else f"reads {quoted(text)}"
    if text == before and not is_same_number(text, wanted):
        raise NoEffect(f"The text did not take: {name} still {reads}. The app may not allow it.")
    if secret or (
        wanted.startswith(text) and text != wanted.rstrip() and not is_same_number(text, wanted)
    ):
        raise NoEffect(f"Only part of the text took: {name} {reads}. It may have a length limit.")
    return action.confirmed(f"the app reformatted it: {name} {reads}")


async def wait_for_text(action: Action, field: Node, wanted: str) -> str | None:
    """The field's text once it is the wanted one or has stopped changing; None if it is gone."""
    text: str | None = None

    async def arrived(now: Snapshot) -> str | None:
        nonlocal text
        current = now.tree.by_key.get(field.key)
        text = (await action.controls.text_state(field)).text if current else None
        return "arrived" if text is None or is_same_text(field, text, wanted) else None

    earlier = None
    while not await action.wait_for(arrived, action.habits.lag_seconds):
        # An app that is still working through a long run of keys has not finished.
        if not (text and len(earlier or "") < len(text) and wanted.startswith(text)):
            break
        earlier = text
    # The text may have arrived after the reading that is about to be reported.
    shown = action.now.tree.by_key.get(field.key)
    if shown and State.SECRET not in shown.states and (shown.value or "") != text:
        await action.look(afresh=True)
    return text


def is_same_number(one: str, other: str) -> bool:
    try:
        return float(one) == float(other)
    except ValueError:
        return False


def is_same_text(field: Node, text: str, wanted: str) -> bool:
    if State.SECRET not in field.states:
        return text in {wanted, wanted.replace("\r\n", "\n").replace("\r", "\n")}
    # Toolkits draw a bullet for each character, or for each UTF-16 unit.
    return len(text) in {len(wanted), len(wanted.encode("utf-16-le")) // 2}
