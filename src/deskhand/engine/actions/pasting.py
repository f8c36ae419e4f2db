"""The Paste command."""

from collections.abc import AsyncIterator, Callable

from deskhand.drivers.capabilities import Capability
from deskhand.engine.actions import fields, keys, readback
from deskhand.engine.actions.typing import note_entry
from deskhand.engine.commands import Paste
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.outcome import Conclusion
from deskhand.engine.pipeline import Action, Send, run_actions
from deskhand.errors import NoEffect
from deskhand.keys import Chord, Modifier, check_text
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import TEXT_ENTRIES
from deskhand.tree.text import quoted
from deskhand.waiting import poll_until

_FETCH_SECONDS, _BUSY_SECONDS = 2.0, 15.0


async def paste(context: Context, command: Paste) -> Conclusion:
    context.engine.require(Capability.CLIPBOARD, "Type the text instead.")
    check_text(command.text)
    focus = await keys.focused_node(context)
    note_entry(context, focus, command.text)
    is_terminal = focus and State.TERMINAL in focus.states
    chord = Chord("v", (context.quirks.command, Modifier.SHIFT)[: 2 if is_terminal else 1])
    # The wait for the person comes first, so that their clipboard is away for only a moment.
    keyboard = await context.lease.keyboard(chord)
    clipboard, window = context.engine.driver.clipboard, context.latest.window
    assert clipboard
    assert window
    async with clipboard.holding(command.text, window) as was_fetched:

        async def send() -> None:
            await keyboard.press(chord)
            await _wait_for_fetch(context, was_fetched)

        with context.engine.ids.editing(focus):
            return await run_actions(context, _actions(context, focus, command.text, send))


async def _actions(
    context: Context, focus: Node | None, text: str, send: Send
) -> AsyncIterator[Action]:
    is_field = focus and focus.role in TEXT_ENTRIES and State.EDITABLE in focus.states
    state = await readback.text_state(context, focus) if focus and is_field else None
    # A word processor makes paragraphs of lines, and a terminal runs them.
    is_split = focus and State.PARAGRAPH in focus.states and "\n" in text
    is_unreadable = is_split or fields.would_be_garbled(context, text)
    if not (focus and state) or is_unreadable or State.TERMINAL in focus.states:
        yield Action(send)
        return
    wanted = state.text[: state.start] + text + state.text[state.end :]

    async def verify(check: EffectCheck) -> Conclusion:
        return await keys.verify_typing(focus, state.text, text, wanted, check)

    yield Action(send, verify)


async def _wait_for_fetch(context: Context, was_fetched: Callable[[], bool]) -> None:
    """An app that asked for the text later than this would be given the person's instead."""
    access, pause = context.observer.access, context.observer.pause
    if not await poll_until(was_fetched, _FETCH_SECONDS, pause):
        await poll_until(lambda: was_fetched() or not access.is_working(), _BUSY_SECONDS, pause)
    if not was_fetched():
        raise NoEffect(
            f"{quoted(context.app.name)} was sent its key for Paste, and never asked for the text. "
            "Click where it should go first, or type it."
        )
