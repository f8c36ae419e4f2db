"""Moves the focus inside an app as a person's clicks would. A field commits when it is left."""

import asyncio
from functools import partial

from deskhand.engine.actions import clicks, hit_test
from deskhand.engine.context import Context
from deskhand.engine.routes import Route
from deskhand.errors import NoEffect
from deskhand.tree.nodes import Node, Verb
from deskhand.tree.text import mention
from deskhand.waiting import poll_until

_FOCUS_SECONDS = 3.0
# An app may pass the focus on a moment after it came, which a person sees before they type.
_REACTION_SECONDS = 0.05


async def enter(context: Context, reach: hit_test.Reach) -> None:
    """Give a field the focus, and wait until it is seen to have it: keys go wherever that is."""
    node, tree = reach.node, context.latest.tree
    window, has_focus = context.latest.window_of(node), partial(context.controls.has_focus, node)
    await context.lease.give_focus(window, "This field takes text only from the keyboard")
    if await has_focus():
        return
    can_ask = Verb.FOCUS in node.can and not reach.needs_pointer
    if not (can_ask and await context.write(lambda controls: controls.focus(node))):
        await clicks.click_to_prepare(context, node)

    async def has_moved() -> bool:
        if await has_focus():
            return True
        focus = (await context.settled()).tree.focus
        return bool(focus and tree.focus and focus.key != tree.focus.key)

    await poll_until(has_moved, _FOCUS_SECONDS, context.observer.pause)
    await asyncio.sleep(_REACTION_SECONDS)
    if not await has_focus():
        focus = (await context.settled()).tree.focus
        where = f", which is on {mention(focus)}" if focus and focus.key != node.key else ""
        raise NoEffect(f"{mention(node)} would not take the focus{where}, so no text was sent.")


async def visit(context: Context, node: Node) -> None:
    """Before a write with no click, do what a click on the element would do to the focus."""
    window, lease = context.latest.window_of(node), context.lease
    is_editing = context.is_editing_other_than(node)
    if await lease.is_active(window) or (Verb.FOCUS in node.can and is_editing):
        if await context.write(lambda controls: controls.focus(node)):
            await context.current()
            return
    if not is_editing:
        return
    if context.routes.keys is Route.WINDOW:
        await clicks.leave_field(context)
    elif await lease.can_use(window, context.routes.click()):
        await clicks.click_to_prepare(context, node)
