"""Checks a write of text by reading the field back."""

import math
import time

from deskhand.drivers.capabilities import Capability
from deskhand.engine import settling
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.errors import NoEffect
from deskhand.tree.nodes import Node, State
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_STANDSTILL_SECONDS = 3.0


async def verify_text(field: Node, before: str, wanted: str, check: EffectCheck) -> Conclusion:
    """Read a field back, and raise unless it has taken the text."""
    text = await _settled_text(check.context, field, wanted)
    return await _conclude(field, before, wanted, text, check)


async def verify_unless_unchanged(
    field: Node, before: str, wanted: str, check: EffectCheck
) -> Conclusion | None:
    """`verify_text`, but None if the field is just as it was, so that keys may be tried."""
    text = await _settled_text(check.context, field, wanted)
    if text == before and not is_same_text(field, before, wanted):
        return None
    return await _conclude(field, before, wanted, text, check)


async def wait_for_text(
    context: Context, field: Node, wanted: str, seconds: float = _STANDSTILL_SECONDS
) -> bool:
    """Wait until a field holds a text. False once it has stood still as something else."""
    last, since, changes = None, time.monotonic(), 0

    async def is_over() -> bool:
        nonlocal last, since, changes
        text = (await context.controls.text_state(field)).text
        if is_same_text(field, text, wanted):
            last = text
            return True
        # More changes than characters are not the keys arriving.
        if text != last and changes <= len(wanted):
            last, since, changes = text, time.monotonic(), changes + 1
        patience = _STANDSTILL_SECONDS if context.observer.access.is_working() else seconds
        return time.monotonic() - since > patience

    await poll_until(is_over, math.inf, context.observer.pause)
    return last is not None and is_same_text(field, last, wanted)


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


async def _settled_text(context: Context, field: Node, wanted: str) -> str | None:
    """The field's text once it has arrived and the app has settled; None if the field is gone."""
    await wait_for_text(
        context, field, wanted, settling.EFFECT_SECONDS + context.quirks.lag_seconds
    )
    if not (shown := (await context.settled()).tree.by_key.get(field.key)):
        return None
    text = (await context.controls.text_state(field)).text
    if State.SECRET not in shown.states and (shown.value or "") != text:
        await context.observer.snapshot(afresh=True)
    return text


async def _conclude(
    field: Node, before: str, wanted: str, text: str | None, check: EffectCheck
) -> Conclusion:
    if text is None:
        return await check.conclude()
    name, secret = mention(field), State.SECRET in field.states
    if is_same_text(field, text, wanted):
        return confirmed(f"{name} holds {'as many characters' if secret else 'the text'}")
    if secret and not text and not check.context.engine.supports(Capability.SECRET_LENGTH):
        return unconfirmed(f"it was sent, but {name} does not tell what it holds")
    reads = f"holds {len(text)} characters" if secret else f"reads {quoted(text)}"
    if text == before and not is_same_number(text, wanted):
        raise NoEffect(f"The text did not take: {name} still {reads}. The app may not allow it.")
    if secret or (
        wanted.startswith(text) and text != wanted.rstrip() and not is_same_number(text, wanted)
    ):
        raise NoEffect(f"Only part of the text took: {name} {reads}. It may have a length limit.")
    return confirmed(f"the app reformatted it: {name} {reads}")
