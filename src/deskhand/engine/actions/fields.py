"""Replaces the text of a field as a person does: with the focus in it, and by keys."""

import contextlib
import math
import re
from collections.abc import AsyncIterator
from functools import partial

from deskhand.engine.actions import clicks, completion, focus, hit_test, readback
from deskhand.engine.actions.typing import Typist, check_lines, check_typeable
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, Effect, unconfirmed
from deskhand.engine.pipeline import Action
from deskhand.errors import BadArgument, Refused
from deskhand.keys import Chord
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted

_NOT_TYPED = "but it could not be typed as a person would, so the app may not have taken it up"
PLAIN_NUMBER = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)\s*")


async def actions(context: Context, reach: hit_test.Reach, text: str) -> AsyncIterator[Action]:
    field = reach.node
    check_lines(field, text)
    check_not_garbled(context, text)
    can_write = Verb.SET_TEXT in field.can
    before = (await context.controls.text_state(field)).text

    async def write() -> bool:
        if not await context.write(lambda controls: controls.set_text(field, text)):
            return False
        await _commit_number(context, field, text)
        return True

    async def verify_write(check: EffectCheck, *, is_faithful: bool) -> Conclusion | None:
        conclusion = await readback.verify_unless_unchanged(field, before, text, check)
        if conclusion and is_faithful:
            if field.key in context.latest.tree.by_key:
                await clicks.caret_to_end(context, field)
        elif conclusion and conclusion.effect is Effect.CONFIRMED:
            return unconfirmed(f"{conclusion.detail}, {_NOT_TYPED}")
        return conclusion

    if can_write and not await can_type(context, field):
        yield Action(write, partial(verify_write, is_faithful=False), reads_back=True)
    elif can_write and await is_inserted(context, field, text):
        await focus.enter(context, reach)
        is_faithful = _is_pasted(field) or Verb.INSERT_TEXT in field.can
        is_faithful &= not context.quirks.echoes_writes
        yield Action(write, partial(verify_write, is_faithful=is_faithful), reads_back=True)
    # A text that cannot be typed is refused before the focus moves, perhaps to another window.
    await check_typeable(context, field, text)
    await focus.enter(context, reach)
    yield await _retyping(context, field, before, text)


def would_be_garbled(context: Context, text: str) -> bool:
    return context.quirks.garbles_emoji and max(text, default="") > "\uffff"


def check_not_garbled(context: Context, text: str) -> None:
    if would_be_garbled(context, text):
        raise Refused(
            f"{quoted(context.app.name)} would be given another character for {quoted(max(text))}, "
            "so nothing was sent. Paste the text instead."
        )


async def can_type(context: Context, field: Node) -> bool:
    """Whether the field can be given the focus and keys, without a long wait for the person."""
    window, routes = context.latest.window_of(field), context.routes
    if Verb.FOCUS not in field.can and State.FOCUSED not in field.states:
        if not await context.lease.can_use(window, routes.click()):
            return False
    return await context.lease.can_use(window, routes.keys)


async def is_inserted(context: Context, field: Node, text: str) -> bool:
    """Whether a text goes into a field that has the focus by the accessibility route."""
    if (_is_pasted(field) and not context.quirks.echoes_writes) or not await context.lease.can_use(
        context.latest.window_of(field), context.routes.keys
    ):
        return True
    is_composing = await context.engine.driver.is_composing()
    return is_composing or not await _is_typeable(context, field, text)


def _is_pasted(field: Node) -> bool:
    """Whether text is put in whole, as by a paste: an editor would indent what is typed."""
    return field.role is Role.TEXT_AREA or State.PARAGRAPH in field.states


async def _is_typeable(context: Context, field: Node, text: str) -> bool:
    with contextlib.suppress(BadArgument, Refused):
        await check_typeable(context, field, text)
        return True
    return False


async def _retyping(context: Context, field: Node, before: str, text: str) -> Action:
    select_all = Chord("a", (context.quirks.command,))
    # The shortcut may be the window's, or select a whole document.
    is_empty = not (before or context.quirks.hides_text)
    is_selected = is_empty or (bool(before) and await _select_old(context, field, before))
    if not is_selected and State.PARAGRAPH in field.states:
        raise BadArgument(f"The text of {mention(field)} cannot be selected, so nothing was sent.")
    shortcuts = None if is_selected else await context.lease.keyboard(select_all)
    typist = Typist(context, await context.lease.keyboard(), field)

    async def retype() -> None:
        if shortcuts:
            await typist.select_all(select_all, shortcuts)
        if text:
            await typist.type(text)
            await completion.drop(context, typist, text)
        elif not is_empty:
            # In a field that is empty, the key may delete what stands before it.
            await typist.press(Chord("BackSpace"))
        await _commit_number(context, field, text)

    read_back = partial(readback.verify_text, field, before, text)
    verify = partial(completion.verify_without_offer, typist, field, text, read_back)
    return Action(retype, verify, reads_back=True)


async def _select_old(context: Context, field: Node, text: str) -> bool:
    """Select what the keys are to replace, by the accessibility route. Says whether that worked."""
    # The shortcut leaves a spin button its unit.
    if field.role is Role.SPIN_BUTTON or Verb.SET_TEXT not in field.can:
        return False
    return await select_span(context, field, (0, len(text)))


async def select_span(context: Context, field: Node, span: tuple[int, int]) -> bool:
    if not await context.write(lambda controls: controls.select_text(field, *span)):
        return False
    return (await context.controls.text_state(field))[1:] == span


async def _commit_number(context: Context, field: Node, text: str) -> None:
    """Have a spin button take the number that it shows, where it would wait until it is left."""
    if context.quirks.spins_commit_late and Verb.SET_NUMBER in field.can:
        shown = await readback.text_state(context, field)
        if PLAIN_NUMBER.fullmatch(text) and shown and readback.holds(field, shown.text, text):
            # One that lies between two steps may be snapped when it is left, and must wait.
            steps = float(text) / (await context.controls.number_step(field) or math.inf)
            if math.isclose(steps, round(steps), abs_tol=1e-6):
                await context.write(lambda controls: controls.set_number(field, float(text)))
