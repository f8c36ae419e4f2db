"""Checks a write by reading the field back."""

import time

from deskhand.drivers.capabilities import Capability
from deskhand.engine import settling
from deskhand.engine.action import Action
from deskhand.engine.effects import Outcome
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import NoEffect
from deskhand.tree.nodes import Node, State
from deskhand.tree.text import mention, quoted

_STANDSTILL_SECONDS = 3.0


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
    if secret and not text and Capability.SECRET_LENGTH in action.engine.driver.unsupported:
        return action.unconfirmed(f"it was sent, but {name} does not tell what it holds")
    reads = f"holds {len(text)} characters" if secret else f"reads {quoted(text)}"
    if text == before and not is_same_number(text, wanted):
        raise NoEffect(f"The text did not take: {name} still {reads}. The app may not allow it.")
    if secret or (
        wanted.startswith(text) and text != wanted.rstrip() and not is_same_number(text, wanted)
    ):
        raise NoEffect(f"Only part of the text took: {name} {reads}. It may have a length limit.")
    return action.confirmed(f"the app reformatted it: {name} {reads}")


async def wait_for_text(action: Action, field: Node, wanted: str) -> str | None:
    """The field's text once it has arrived and the app has settled; None if the field is gone."""

    async def at_once(_: Snapshot) -> str:
        return "settled"

    await comes_to(action, field, wanted, settling.PATIENCE_SECONDS + action.quirks.lag_seconds)
    await action.wait_for(at_once)
    if not (shown := action.now.tree.by_key.get(field.key)):
        return None
    text = (await action.controls.text_state(field)).text
    if State.SECRET not in shown.states and (shown.value or "") != text:
        await action.look(afresh=True)
    return text


async def comes_to(
    action: Action, field: Node, wanted: str, seconds: float = _STANDSTILL_SECONDS
) -> bool:
    """False once its text has stood still as something else, as in a field that is full."""
    last, since, changes = None, time.monotonic(), 0
    while not is_same_text(field, text := (await action.controls.text_state(field)).text, wanted):
        # More changes than characters are not the keys arriving.
        if text != last and changes <= len(wanted):
            last, since, changes = text, time.monotonic(), changes + 1
        patience = _STANDSTILL_SECONDS if action.observer.access.is_working() else seconds
        if time.monotonic() - since > patience:
            return False
        await action.observer.access.next_event(settling.QUIET_SECONDS)
    return True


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
