"""The Select command: it chooses an option of a drop-down, a list or a tab group by its text."""

import contextlib
import re
from collections.abc import AsyncIterator, Sequence
from functools import partial

from deskhand.drivers.base import Direction
from deskhand.engine.actions import (
    aiming,
    clicks,
    drop_downs,
    focus,
    hit_test,
    readiness,
    revealing,
)
from deskhand.engine.commands import Select
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.ids import follow
from deskhand.engine.outcome import Conclusion, Effect, confirmed, unconfirmed
from deskhand.engine.pipeline import Action, NoRouteTook, after_sending, run_actions
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NoEffect, did_you_mean
from deskhand.tree import shapes
from deskhand.tree.nodes import Node, State, Tree, Verb
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted

_MOST_NAMED = 20
_MOST_TURNS = 200


async def select(context: Context, command: Select) -> Conclusion:
    node, text = await readiness.ready(context, command.target), command.option
    if node.role is not Role.COMBO_BOX and State.EXPANDABLE not in node.states and node.children:
        return await _click_option(context, node, text)
    reach = await hit_test.reach(context, node)
    node = reach.node
    # Text that was typed into it is no choice yet.
    takes_text = any(State.EDITABLE in part.states for part in node.walk())
    if node.value == text and not takes_text:
        return confirmed(f"{mention(node)} shows {quoted(text)} already")
    can_choose = Verb.CHOOSE in node.can and not reach.needs_pointer
    if can_choose and any(names := await context.controls.options(node)):
        with contextlib.suppress(NoRouteTook):
            return await run_actions(context, _choosing(context, node, names, text))
    return await _open_and_click(context, node, text)


async def _click_option(context: Context, node: Node, text: str) -> Conclusion:
    """Choose in a list or a tab group, whose options are there to be clicked."""
    option = await _option(context, node, text, context.latest.tree)
    if option.role is Role.TAB or State.CHECKABLE in option.states:
        if _is_chosen(context, option):
            return confirmed(f"{mention(option)} is selected already")
    before = context.latest.tree
    conclusion = await _click(context, option)
    is_unmarked = not any(_is_chosen(context, each) for each in shapes.options(before, node))
    # A browser calls the tab that has the focus selected, where a page marks none.
    if option.role is Role.TAB and is_unmarked:
        return unconfirmed(f"{mention(option)} was clicked, but the app marks no tab as selected")
    tells = option.role is Role.TAB or option.states & {State.SELECTABLE, State.CHECKABLE}
    if tells and (found := await _read_back(context, option, before, conclusion)):
        return found
    if conclusion.effect is Effect.UNCONFIRMED or (tells and not is_unmarked):
        raise _not_selected(option)
    return (
        unconfirmed(f"{conclusion.detail}, but no option is marked as selected")
        if tells
        else conclusion
    )


def _not_selected(option: Node) -> NoEffect:
    return NoEffect(f"{mention(option)} was clicked, but is not selected. Read the state.")


async def _click(context: Context, option: Node) -> Conclusion:
    """Click an option. Where that takes a choice back, as in a list of several, click it again."""
    before = context.latest.tree
    conclusion = await clicks.click(context, option)
    after = follow(option, before, context.latest.tree)
    if after and _is_chosen(context, option) and not _is_chosen(context, after):
        with after_sending(context):
            return await clicks.click(context, after)
    return conclusion


def _is_chosen(context: Context, option: Node) -> bool:
    # A native list's row may have a box beside its being selected. A page's has one or the other.
    is_box = context.quirks.is_browser or State.SELECTABLE not in option.states
    if State.CHECKABLE in option.states and is_box:
        return State.CHECKED in option.states
    cells = (child for child in option.children if child.role is Role.TABLE_CELL)
    return any(State.SELECTED in part.states for part in (option, *cells))


async def _read_back(
    context: Context, option: Node, before: Tree, seen: Conclusion
) -> Conclusion | None:
    """Confirm a choice by the option's own state. What else followed may be a refusal."""

    def conclude(now: Snapshot) -> Conclusion | None:
        if not (after := follow(option, before, now.tree)):
            return unconfirmed(f"{seen.detail}, and {mention(option)} can no longer be read")
        return confirmed(f"{mention(option)} is selected") if _is_chosen(context, after) else None

    with after_sending(context):
        lag = context.quirks.lag_seconds
        return conclude(context.latest) or await context.wait_for(conclude, lag)


async def _choosing(
    context: Context, node: Node, names: Sequence[str], text: str
) -> AsyncIterator[Action]:
    """Choose by the accessibility route, which leaves the drop-down closed."""
    index = _match(node, names, text)
    await focus.visit(context, node)

    async def verify(check: EffectCheck) -> Conclusion:
        return await drop_downs.confirm(context, node, names[index], names, check.baseline)

    yield Action(partial(context.write, lambda controls: controls.choose(node, index)), verify)


async def _open_and_click(context: Context, node: Node, text: str) -> Conclusion:
    closed = context.latest.tree
    if State.EXPANDED not in node.states:
        await clicks.click_to_prepare(context, node)
    async with readiness.closing_popups_on_failure(context):
        option = await _option(context, node, text, closed)
        opened = context.latest
        is_toggle = node.role is not Role.COMBO_BOX and State.CHECKABLE in option.states
        if is_toggle and State.CHECKED in option.states:
            await readiness.close_popups(context)
            return confirmed(f"{mention(option)} is on already")
        conclusion = await _click(context, option)
    if node.role is not Role.COMBO_BOX:
        opener = follow(node, opened.tree, context.latest.tree)
        shows = re.compile(rf"(?<!\w){re.escape(option.text)}(?!\w)").search
        if opener and shows(opener.name) and not shows(node.name):
            return confirmed(f"{mention(opener)} shows {quoted(option.text)}")
        if option.role is Role.MENU_ITEM and not is_toggle:
            return conclusion
        if found := await _read_back(context, option, opened.tree, conclusion):
            return found
        raise _not_selected(option)
    if node.value == option.text:
        return unconfirmed(f"{quoted(option.text)} was chosen, which {mention(node)} showed before")
    names = [other.text for other in shapes.options(opened.tree, node, closed)]
    with after_sending(context):
        return await drop_downs.confirm(context, node, option.text, names, opened)


async def _option(context: Context, node: Node, text: str, closed: Tree) -> Node:
    options = shapes.options(context.latest.tree, node, closed)
    if State.SEEN in node.states:
        options = await _scrolled_through(context, node, text, closed)
    elif not any(option.text == text for option in options):
        options = shapes.options(await context.observer.tree_beyond_view(), node, closed)
    chosen = options[_match(node, [option.text for option in options], text)]
    return await readiness.ready(context, chosen.id, is_entry=True)


async def _scrolled_through(context: Context, node: Node, text: str, closed: Tree) -> list[Node]:
    """The options of a seen list once one has a text, or else all that scrolling showed."""
    passed: dict[str, Node] = {}
    for direction in (Direction.DOWN, Direction.UP):
        for _ in range(_MOST_TURNS):
            tree = context.latest.tree
            options = shapes.options(tree, node, closed)
            if any(option.text.casefold() == text.strip().casefold() for option in options):
                return options
            passed |= {option.text: option for option in options}
            view = (tree.parent(options[0]) if options else None) or node
            # In a Tk menu, which has no scroll bar, a turn of the wheel chooses an entry.
            if not (State.CLIPPED in view.states or len(passed) > len(options)):
                return options
            gestures, point = await aiming.reach(
                context, options[0] if options else view, context.routes.wheel
            )
            # A notch is up to five rows, and none may be passed over.
            await gestures.wheel(point, direction, max(len(options) // 6, 1))
            if not await revealing.wait_for_rest(context, tree):
                break
    return list(passed.values())


def _match(node: Node, names: Sequence[str], text: str) -> int:
    for fold in (str, lambda name: name.strip().casefold()):
        found = [index for index, name in enumerate(names) if fold(name) == fold(text)]
        if len(found) == 1:
            return found[0]
        if found:
            raise BadArgument(
                f"{mention(node)} has {len(found)} options {quoted(text)}. Click one."
            )
    listing = ", ".join(map(quoted, names[:_MOST_NAMED]))
    if len(names) > _MOST_NAMED:
        listing += ", …"
    raise BadArgument(
        f"{mention(node)} has no option {quoted(text)}.{did_you_mean(text, names)} "
        f"It offers: {listing or 'none that the app reveals; open it and use the arrow keys'}."
    )
