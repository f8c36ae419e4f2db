"""Checks a write of text by reading the field back."""

import math
import re
import time

from deskhand.drivers.base import TextState
from deskhand.drivers.capabilities import Capability
from deskhand.engine import settling
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.ids import follow
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.errors import BadArgument, NoEffect, UnknownElement
from deskhand.tree.meaning import may_be_another_size, means_the_same, reads_the_same
from deskhand.tree.nodes import Node, State
from deskhand.tree.redact import MASK
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted
from deskhand.waiting import poll_until

_STANDSTILL_SECONDS = 3.0
_LONGEST_QUOTE = 80
_SHORTEST_SECRET = 4
_MASK_MARKS = re.compile(r"[ ()./:_+-]+")


async def verify_text(field: Node, before: str, wanted: str, check: EffectCheck) -> Conclusion:
    """Read a field back, and raise unless it has taken the text."""
    return await _conclude(
        *await _settled_text(check, field, before, wanted), before, wanted, check
    )


async def verify_unless_unchanged(
    field: Node, before: str, wanted: str, check: EffectCheck
) -> Conclusion | None:
    """`verify_text`, but None if the field is just as it was, so that keys may be tried."""
    field, text = await _settled_text(check, field, before, wanted)
    if text == before and not holds(field, before, wanted):
        return None
    return await _conclude(field, text, before, wanted, check)


async def wait_for_text(
    context: Context, field: Node, wanted: str, seconds: float = _STANDSTILL_SECONDS
) -> bool:
    """Wait until a field holds a text. False once it has stood still as something else, or gone."""
    last, since, changes = None, time.monotonic(), 0

    async def is_over() -> bool:
        nonlocal last, since, changes
        state = await text_state(context, field)
        if not state or holds(field, state.text, wanted):
            last = state.text if state else None
            return True
        # More changes than characters are not the keys arriving.
        if state.text != last and changes <= len(wanted):
            last, since, changes = state.text, time.monotonic(), changes + 1
        patience = _STANDSTILL_SECONDS if context.observer.access.is_working() else seconds
        return time.monotonic() - since > patience

    await poll_until(is_over, math.inf, context.observer.pause)
    return last is not None and holds(field, last, wanted)


async def text_state(context: Context, field: Node) -> TextState | None:
    """A field's text and selection; None if it has gone."""
    try:
        return await context.controls.text_state(field)
    except UnknownElement:
        return None


def holds(field: Node, text: str, wanted: str) -> bool:
    """Whether a field that reads as `text` has what was written to it."""
    if (field.role is Role.TEXT_AREA or State.PARAGRAPH in field.states) and not field.is_hidden:
        return reads_the_same(text, wanted)
    if not field.is_hidden:
        return means_the_same(text, wanted, is_numeric=field.role is Role.SPIN_BUTTON)
    # Toolkits draw a bullet for each character, or for each UTF-16 unit.
    return len(text) in {len(wanted), len(wanted.encode("utf-16-le")) // 2}


def mismatch(context: Context, node: Node, shown: str, wanted: str, *, was: str | None) -> NoEffect:
    """The error for an element that shows something other than what it was given."""
    is_unchanged, is_cut = shown == was, shown and wanted.startswith(shown)
    # A quotation that is cut could hold a part of a secret, which would not be masked later.
    shown, wanted = map(context.engine.secrets.mask, (shown, wanted))
    # Of a long text, the part where the two begin to differ.
    same = next((n for n, (a, b) in enumerate(zip(shown, wanted, strict=False)) if a != b), None)
    same = min(len(shown), len(wanted)) if same is None else same
    start = max(same - _LONGEST_QUOTE // 2, 0) if same >= _LONGEST_QUOTE else 0
    one, other = (quoted("…" * bool(start) + text[start:]) for text in (shown, wanted))
    name = mention(node)
    if is_unchanged:
        return NoEffect(
            f"{other} did not take: {name} still reads {one}. The app may not allow it."
        )
    if is_cut:
        return NoEffect(
            f"Only part of the text took: {name} reads {one}, not {other}. It may have a length "
            "limit."
        )
    return NoEffect(f"The app changed the value: {name} reads {one}, not {other}.")


async def _settled_text(
    check: EffectCheck, field: Node, before: str, wanted: str
) -> tuple[Node, str | None]:
    """The field, which may have been rebuilt, and its text once that has arrived and settled."""
    context, seconds = check.context, settling.EFFECT_SECONDS + check.context.quirks.lag_seconds
    await wait_for_text(context, field, wanted, seconds)
    if not (shown := follow(field, check.baseline.tree, (await context.settled()).tree)):
        return field, None
    context.observer.edited, secrets = shown.key, context.engine.secrets
    text = (await context.controls.text_state(shown)).text
    # Some fields can be told to be secret only once they hold something.
    if State.SECRET in shown.states - field.states or (
        text != before and secrets.mask(text) == MASK
    ):
        secrets.add(wanted)
    # What the app has made of a secret is one too.
    is_secret = State.SECRET in shown.states or secrets.mask(wanted) == MASK
    if is_secret and not shown.is_hidden and text != before and len(text) >= _SHORTEST_SECRET:
        secrets.add(text)
    if State.SECRET not in shown.states and (shown.value or "") != text:
        await context.observer.snapshot(afresh=True)
    return shown, text


async def _conclude(
    field: Node, text: str | None, before: str, wanted: str, check: EffectCheck
) -> Conclusion:
    name, is_secret = mention(field), State.SECRET in field.states
    if text is None:
        return unconfirmed(f"it was sent, and {name} went away before it could be read")
    if holds(field, text, wanted):
        if is_secret or text.splitlines() == wanted.splitlines():
            what = "as many characters" if field.is_hidden else "the text"
            return confirmed(f"{name} holds {what}")
        shown = quoted(check.context.engine.secrets.mask(text))
        if may_be_another_size(text, wanted):
            return unconfirmed(f"{name} reads {shown}, which may be a thousand times off")
        return confirmed(f"the app reformatted it: {name} reads {shown}")
    if not (wanted or is_secret) and _MASK_MARKS.fullmatch(text):
        return unconfirmed(f"{name} reads {quoted(text)}, which may be what an empty mask shows")
    if not (text or before) and check.context.quirks.hides_text:
        return unconfirmed(f"it was sent, but {name} may not tell what it holds")
    if not is_secret:
        raise mismatch(check.context, field, text, wanted, was=before)
    if not text and not check.context.engine.supports(Capability.SECRET_LENGTH):
        return unconfirmed(f"it was sent, but {name} does not tell what it holds")
    what = "The text did not take" if text == before else "The app changed the value"
    if text != before and len(text) < len(wanted):
        what = "Only part of the text took"
    raise NoEffect(f"{what}: {name} holds {len(text)} characters, and was given {len(wanted)}.")


async def check_range(context: Context, node: Node, number: float) -> None:
    limits = await context.controls.number_range(node)
    if limits and not limits[0] <= number <= limits[1]:
        raise BadArgument(f"{mention(node)} takes a number from {limits[0]:g} to {limits[1]:g}.")
