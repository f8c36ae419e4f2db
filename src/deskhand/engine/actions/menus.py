"""The Menu command: it follows a path such as File > Save As, and presses the last entry."""

import time

from deskhand.engine import approval, saving
from deskhand.engine.actions import clicks, intents, readiness
from deskhand.engine.commands import Menu
from deskhand.engine.context import Context
from deskhand.engine.descriptions import describe
from deskhand.engine.effect_check import weigh
from deskhand.engine.outcome import Conclusion, Effect, confirmed
from deskhand.engine.pipeline import after_sending
from deskhand.errors import AppGone
from deskhand.judge.menus import entry_under, first_entry
from deskhand.tree.nodes import Node, State
from deskhand.tree.text import quoted

_ONLY_CLOSED = "the menu closed, and nothing else has changed yet"


async def follow(context: Context, command: Menu) -> Conclusion:
    await approval.obtain_ahead(context, command.path[-1])
    closed, began = (await context.current()).tree, time.time()
    first = await readiness.ready(context, first_entry(closed, command.path).id)
    async with readiness.closing_popups_on_failure(context):
        last = await _open_up_to_last(context, first, command)
        conclusion = await clicks.click(context, last)
    if context.latest.popups and not intents.opens(last):
        with after_sending(context):
            await context.wait_for(lambda now: not now.popups)
    if conclusion.effect is Effect.UNCONFIRMED or context.latest.popups:
        return conclusion
    # That the menu has closed again would drown what its entry did.
    evidence = weigh(context, closed, context.latest.tree, subject=command.path[-1])
    changes = evidence.solid or evidence.doubtful
    seen = describe(changes, command.path[-1]) if changes else None
    return confirmed(saving.written_since(context.latest, began) or seen or _ONLY_CLOSED)


async def _open_up_to_last(context: Context, entry: Node, command: Menu) -> Node:
    """Open each menu on the path, and give its last entry."""
    try:
        for name in command.path[1:]:
            if State.EXPANDED not in entry.states:
                await clicks.click_to_prepare(context, entry)
            inner = entry_under(context.latest.tree, entry, name)
            entry = await readiness.ready(context, inner.id, is_entry=True)
    except AppGone:
        raise AppGone(
            f"{quoted(context.app.name)} quit as {quoted(entry.name)} opened, so "
            f"{quoted(command.path[-1])} was never pressed."
        ) from None
    return entry
