"""The SelectText command."""

from collections.abc import AsyncIterator

from deskhand.drivers.capabilities import Capability
from deskhand.engine.actions import fields, focus, hit_test, readback, readiness
from deskhand.engine.commands import Caret, SelectText
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion, confirmed
from deskhand.engine.pipeline import Action, Prepared
from deskhand.errors import BadArgument, NoEffect
from deskhand.keys import Chord, Modifier
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES, Role
from deskhand.tree.text import mention, occurrences, quoted
from deskhand.waiting import poll_until

_TEXTS = {Role.STATIC_TEXT, Role.HEADING}
_ANSWER_SECONDS = 0.5
_MOST_KEYS = 2000


async def prepare(context: Context, command: SelectText) -> Prepared:
    context.engine.require(Capability.TEXT_SELECTION, "Select it with Shift and the arrow keys.")
    holder = await readiness.ready(context, command.target)
    node, start = await _the_place(context, holder, command.text)
    reach, end = await hit_test.reach(context, node), start + len(command.text)
    span = {None: (start, end), Caret.BEFORE: (start, start), Caret.AFTER: (end, end)}[
        command.caret
    ]
    what = quoted(command.text)
    done = f"the caret is {command.caret} {what}" if command.caret else f"{what} is selected"

    async def is_there() -> bool:
        state = await readback.text_state(context, node)
        return bool(state and state[1:] == span)

    async def write() -> bool:
        if command.caret:
            return await context.write(lambda controls: controls.set_caret(node, span[0]))
        return await context.write(lambda controls: controls.select_text(node, *span))

    async def extend() -> None:
        await context.write(lambda controls: controls.set_caret(node, start))
        keyboard = await context.lease.keyboard()
        for _ in command.text:
            await keyboard.press(Chord("Right", (Modifier.SHIFT,)))

    async def verify(_: EffectCheck) -> Conclusion | None:
        seconds = _ANSWER_SECONDS + context.quirks.lag_seconds
        if not await poll_until(is_there, seconds, context.observer.pause):
            return None
        shown = (await context.settled()).tree.by_key.get(node.key)
        # A rich text's numbers may count its paragraphs, and not its characters.
        if shown and "\N{OBJECT REPLACEMENT CHARACTER}" in shown.selected_text:
            return None
        return confirmed(f"{done} in {mention(node)}") if await is_there() else None

    async def actions() -> AsyncIterator[Action]:
        context.show_cursor(node)
        if node.role in TEXT_ENTRIES:
            await focus.enter(context, reach)
        yield Action(write, verify, reads_back=True)
        is_typed_in = node.role in TEXT_ENTRIES and await fields.can_type(context, node)
        if is_typed_in and not command.caret and len(command.text) <= _MOST_KEYS:
            yield Action(extend, verify, reads_back=True)
        raise NoEffect(f"{mention(node)} would not take that selection. Drag over the text.")

    return Prepared(actions())


async def _the_place(context: Context, holder: Node, wanted: str) -> tuple[Node, int]:
    """The one field or text that has the wanted text, and where in it. A whole word comes first."""
    parts = [n for n in holder.walk() if n.role in TEXT_ENTRIES or (n.role in _TEXTS and n.name)]
    if holder.role in TEXT_ENTRIES and State.SECRET in holder.states:
        raise BadArgument(f"The text of {mention(holder)} is secret, so no part can be selected.")
    texts = []
    for part in (part for part in parts if State.SECRET not in part.states):
        if state := await readback.text_state(context, part):
            # Whether a guess is selected would tell whether it is a part of a secret.
            is_masked = context.engine.secrets.mask(state.text) != state.text
            if not is_masked or wanted in context.engine.secrets.mask(state.text):
                texts.append((part, state.text))
    if len(found := occurrences(wanted, [text for _, text in texts])) == 1:
        return texts[found[0][0]][0], found[0][1]
    if found:
        raise BadArgument(
            f"{quoted(wanted)} is in {mention(holder)} {len(found)} times, so nothing was "
            "selected. Give more of the text around it."
        )
    is_other_case = any(wanted.casefold() in text.casefold() for _, text in texts)
    hint = " It is there in another letter case." if is_other_case else ""
    if not hint and any(node.is_partial for node in holder.walk()):
        hint = " Only what is in view was searched; scroll to it first."
    raise BadArgument(f"{quoted(wanted)} is not in {mention(holder)}.{hint}")
