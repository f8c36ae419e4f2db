"""Deletes the text with which an app offers to complete what was typed."""

from collections.abc import Awaitable, Callable

from deskhand.engine import settling
from deskhand.engine.actions import readback
from deskhand.engine.actions.typing import Typist
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion
from deskhand.errors import NoEffect
from deskhand.keys import Chord
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role
from deskhand.waiting import poll_until

_CATCH_UP_SECONDS = 1.0
_POLL_SECONDS = 0.01


async def drop(context: Context, typist: Typist, typed: str) -> bool:
    """Delete the selected offer after the typed text. Says whether there was one."""
    await settling.wait_until_quiet(context.observer)

    async def has_caught_up() -> bool:
        # While an offer is being typed over, the text stays the same and only the selection moves.
        text, start, end = await typist.selection()
        return not (0 < start < end and (start < len(typed) or end > len(text)))

    await poll_until(has_caught_up, _CATCH_UP_SECONDS, _POLL_SECONDS)
    text, start, end = await typist.selection()
    if is_offer := bool(typed) and len(typed) == start < end == len(text):
        await typist.press(Chord("Delete"))
    return is_offer


async def verify_without_offer(
    typist: Typist,
    field: Node,
    typed: str,
    verify: Callable[[EffectCheck], Awaitable[Conclusion]],
    check: EffectCheck,
) -> Conclusion:
    """Verify, and again if an offer was in the way. One may come late, or lose its selection."""
    try:
        return await verify(check)
    except NoEffect:
        if not await _drop_leftover(check.context, typist, field, typed):
            raise
    return await verify(check)


async def _drop_leftover(context: Context, typist: Typist, field: Node, typed: str) -> bool:
    now = await readback.text_state(context, field)
    if not (typed and now and now.text.startswith(typed) and now.text != typed):
        return False
    may_be_lost = context.quirks.unselects_offers and field.role is not Role.TEXT_AREA
    if may_be_lost and now.start == now.end == len(typed):
        await context.write(lambda controls: controls.select_text(field, now.start, len(now.text)))
    return await drop(context, typist, typed)
