"""Moves the focus inside an app as a person's clicks would. A field commits when it is left."""

import asyncio
from functools import partial

from deskhand.engine.actions import clicks, hit_test, readiness
from deskhand.engine.commands import Click, ScreenPoint
from deskhand.engine.context import Context
from deskhand.engine.pipeline import run_as_preparation
from deskhand.engine.routes import Route
from deskhand.errors import NoEffect, NotReady
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import PRESSABLE, Role
from deskhand.tree.text import mention
from deskhand.waiting import poll_until

_FOCUS_SECONDS = 3.0
# Asking the field costs far less than reading the window, so that goes first.
_PROMPT_SECONDS, _POLL_SECONDS = 0.15, 0.005
# An app may pass the focus on a moment after it came, which a person sees before they type.
_REACTION_SECONDS = 0.05


async def enter(context: Context, reach: hit_test.Reach) -> None:
    """Give a field the focus, and wait until it is seen to have it: keys go wherever that is."""
    node, tree = reach.node, context.latest.tree
    window, has_focus = context.latest.window_of(node), partial(context.controls.has_focus, node)
    context.observer.skipped_focus = None
    await context.lease.give_focus(window, "This field takes text only from the keyboard")
    if await has_focus():
        return
    can_ask = Verb.FOCUS in node.can and not reach.needs_pointer
    if not (can_ask and await context.write(lambda controls: controls.focus(node))):
        await run_as_preparation(context, partial(clicks.prepare_focusing, context, node))

    async def has_moved() -> bool:
        if await poll_until(has_focus, _PROMPT_SECONDS, _POLL_SECONDS):
            return True
        focus = (await context.settled()).tree.focus
        return bool(focus and tree.focus and focus.key != tree.focus.key)

    await poll_until(has_moved, _FOCUS_SECONDS, context.observer.pause)
    await asyncio.sleep(_REACTION_SECONDS)
    if not await has_focus():
        focus = (await context.settled()).tree.focus
        where = f", which is on {mention(focus)}" if focus and focus.key != node.key else ""
        raise NoEffect(f"{mention(node)} would not take the focus{where}, so no text was sent.")


async def visit(context: Context, node: Node, share: float = 0.5) -> None:
    """Before a write with no click, do what a click on the element would do to the focus.

    If only a click can, it is made at a `share` of the element's width.
    """
    window, lease = context.latest.window_of(node), context.lease
    is_editing = context.is_editing_other_than(node)
    if Verb.FOCUS in node.can and await lease.can_use(window, context.routes.keys, freely=True):
        await lease.give_focus(window, "A control takes the focus only in the active window")
    # In a window that is not active, GTK 3 would take the person's focus.
    is_lent = Verb.FOCUS in node.can and context.routes.keys is Route.WINDOW
    if is_lent or (State.FOCUSABLE in node.states and await lease.is_active(window)):
        if await context.write(lambda controls: controls.focus(node)):
            await context.current()
            return
    context.skip_focus(node)
    if node.role is Role.COMBO_BOX:
        # Its list would hold a person's keys for a moment.
        if not node.children and await lease.can_use(window, Route.FOREGROUND, freely=True):
            await _open_and_close(context, node)
        elif is_editing and context.routes.keys is Route.WINDOW:
            await (await lease.keyboard()).interrupt_focus()
            await context.current()
    elif State.FOCUSED not in node.states:
        if await lease.can_use(window, context.routes.click(), freely=not is_editing):
            await click_across(context, node, share)


async def click_across(context: Context, node: Node, share: float) -> None:
    """Focus an element by a click at a share of its width."""
    if box := node.bounds:
        across = min(max(round(box.width * share), 1), box.width - 2)
        point = ScreenPoint(Point(box.x + across, box.centre.y))
        await run_as_preparation(context, partial(clicks.prepare_click, context, Click(point)))


async def catch_up(context: Context, focus: Node | None) -> None:
    """Before a plain key, give the focus to the control that a person's last click would have.

    `focus` has it now. Unless that is as it was then, the app or the person has moved it since.
    """
    skipped, context.observer.skipped_focus = context.observer.skipped_focus, None
    node = context.latest.tree.by_key.get(skipped[0]) if skipped else None
    if not (skipped and node and focus) or skipped[1] not in {"", focus.key}:
        return
    if any(State.FOCUSED in part.states for part in node.walk()) or context.latest.popups:
        return
    if node.role is Role.COMBO_BOX:
        await _open_and_close(context, node)
        return
    # A button that acts on a field, as a toolbar's does, leaves the focus there.
    if focus.role in PRESSABLE and focus.key == skipped[1]:
        raise NotReady(
            f"The key would go to {mention(focus)}, since {mention(node)} was used without taking "
            "the focus. Nothing was sent. Click what the key is meant for."
        )


async def _open_and_close(context: Context, box: Node) -> None:
    """Focus a drop-down that only a click can."""
    await clicks.click_to_prepare(context, box)
    await readiness.close_popups(context)
