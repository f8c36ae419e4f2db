"""The commands that run an element's named action, Raise among them."""

from collections.abc import AsyncIterator

from deskhand.engine.actions import clicks, hit_test, readiness
from deskhand.engine.approval import Control
from deskhand.engine.commands import Click, ClickMethod, Invoke, Raise
from deskhand.engine.context import Context
from deskhand.engine.outcome import confirmed
from deskhand.engine.pipeline import Action, Prepared, nothing_to_send
from deskhand.errors import BadArgument, NoEffect, NotReady, did_you_mean
from deskhand.tree.nodes import RAISE, Verb
from deskhand.tree.text import mention, one_line, quoted


async def prepare_invoke(context: Context, command: Invoke) -> Prepared:
    node, name = await readiness.ready(context, command.target), command.name
    names = node.actions if node.window is None else (RAISE, *node.actions)
    offered = {action.casefold(): action for action in names}
    if Verb.PRESS in node.can and name.casefold() in {"press", "click"} - offered.keys():
        return await clicks.prepare_click(context, Click(node.id, method=ClickMethod.ACCESSIBILITY))
    if not (chosen := offered.get(name.strip().casefold())):
        raise BadArgument(
            f"{mention(node)} has no action {quoted(name)}.{did_you_mean(name, offered.values())} "
            f"It offers: {one_line(', '.join(offered.values())) or 'none; click it instead'}."
        )
    if chosen == RAISE:
        return await prepare_raise(context, Raise(node.id))

    node = (await hit_test.reach(context, node)).node

    async def actions() -> AsyncIterator[Action]:
        context.show_cursor(node, pulse=True)
        yield Action(lambda: context.write(lambda controls: controls.perform(node, chosen)))
        raise NoEffect(
            f"The app refused {quoted(chosen)} on {mention(node)}. Read the state again."
        )

    return Prepared(
        actions(), lambda tree: [Control(tree.by_id.get(node.id, node), chosen)], node.name
    )


async def prepare_raise(context: Context, command: Raise) -> Prepared:
    """Taking the foreground is all that it asks for, so nothing is left to send."""
    node = None if command.target is None else await readiness.ready(context, command.target)
    if not (window := context.latest.window_of(node) if node else context.latest.window):
        raise NotReady(f"{quoted(context.app.name)} has no window to bring to the front.")
    await context.lease.bring_forward(window, "Raising a window takes the focus")
    context.lease.keep_focus()
    return nothing_to_send(confirmed(f"{mention(node) if node else 'it'} is in front"))
