"""The Click command."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator
from dataclasses import replace
from functools import partial

from deskhand.drivers.base import Button
from deskhand.drivers.gestures import Gestures
from deskhand.engine import approval, settling
from deskhand.engine.actions import (
    aiming,
    drop_downs,
    hit_test,
    intents,
    pointer_choice,
    points,
    readiness,
)
from deskhand.engine.commands import Click, ClickMethod, ScreenPoint
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck
from deskhand.engine.engine import LastClick
from deskhand.engine.ids import follow
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import (
    Action,
    Prepared,
    Send,
    nothing_to_send,
    run,
    run_as_preparation,
)
from deskhand.engine.routes import Route
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, UnknownElement
from deskhand.keys import Chord
from deskhand.tree import shapes
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import TEXT_ENTRIES, TOGGLES, Role
from deskhand.tree.text import checked_word, mention

_LONGEST_BULLET = 8


async def prepare_click(context: Context, command: Click) -> Prepared:
    target = await points.ready_target(context, command.target)
    place = await hit_test.reach(context, target) if isinstance(target, Node) else target
    target = place.node if isinstance(place, hit_test.Reach) else place
    presses: approval.Presses = approval.nothing
    if command.button is Button.LEFT:
        presses = partial(approval.clicked, aiming.place_of(target))
    is_plain = (command.button, command.count, command.modifiers) == (Button.LEFT, 1, ())
    if isinstance(place, ScreenPoint) or not is_plain:
        if command.method is ClickMethod.ACCESSIBILITY:
            raise BadArgument("click_method 'accessibility' is for one left click on an element.")
        subject = target.text if isinstance(target, Node) else ""
        return Prepared(_pointer_actions(context, command, place), presses, subject)
    target = place.node
    if target.role in intents.OPENERS and State.EXPANDED in target.states:
        if context.latest.tree.within(target, State.POPUP):
            return nothing_to_send(confirmed(f"{mention(target)} is open already"))
        return Prepared(_closing_actions(context, target), presses)
    return Prepared(_element_actions(context, command, place), presses, target.name)


async def click(context: Context, node: Node) -> Conclusion:
    """Click an element, as the part of a composite command that is sent."""
    return await run(context, partial(prepare_click, context, Click(node.id)))


async def click_to_prepare(context: Context, node: Node) -> None:
    """Click an element on the way to something else, as to open a menu or to focus a field."""
    await run_as_preparation(context, partial(prepare_click, context, Click(node.id)))


async def prepare_focusing(context: Context, field: Node) -> Prepared:
    """A click that is to focus a field. If the field says that it has, no tree need be read."""
    prepared = await prepare_click(context, Click(field.id))

    async def verify(action: Action, check: EffectCheck) -> Conclusion | None:
        await settling.wait_until_quiet(context.observer)
        with contextlib.suppress(UnknownElement):
            if await context.controls.has_focus(field):
                return confirmed(f"{mention(field)} has the focus")
        return await action.verify(check)

    actions = (
        replace(a, verify=partial(verify, a), reads_back=True) async for a in prepared.actions
    )
    return replace(prepared, actions=actions)


async def caret_to_end(context: Context, field: Node) -> None:
    """Put the caret after a field's text. In a paragraph with a bullet, that falls short."""
    await context.write(lambda controls: controls.caret_to_end(field))
    if State.PARAGRAPH in field.states:
        text, _, caret = await context.controls.text_state(field)
        for _ in range(min(len(text) - caret, _LONGEST_BULLET)):
            await (await context.lease.keyboard()).press(Chord("Right"))


async def _element_actions(
    context: Context, command: Click, reach: hit_test.Reach
) -> AsyncIterator[Action]:
    """One left click on an element: by its own action where that does all a click would."""
    node = reach.node
    await _lead_up(context, node)
    window, item = context.latest.window_of(node), intents.item_of(context.latest.tree, node)
    if node.role is Role.COMBO_BOX or (node.role is Role.MENU_ITEM and intents.opens(node)):
        await context.lease.before_menu(window)
    if node.role is Role.COMBO_BOX and context.quirks.lists_need_front and window:
        await context.lease.bring_forward(window, "This app opens a list only while it is in front")
    reads_back = State.CHECKABLE in node.states and node.role is not Role.MENU_ITEM

    async def verify(check: EffectCheck, delay: float = 0) -> Conclusion:
        if box := drop_downs.offering(check.baseline.tree, node):
            return await drop_downs.verify_click(box, node, check)
        tree = check.baseline.tree
        conclusion = await check.conclude(intents.intended(tree, node), delay=delay)
        if (
            reads_back
            and node.role in TOGGLES
            and not intents.is_toggled(node, tree, context.latest)
        ):
            if follow(node, tree, context.latest.tree) and check.has_same_windows(context.latest):
                return unconfirmed(f"{mention(node)} is still {checked_word(node)}")
        if doubt := _doubt_of_aim(context, node, check):
            return doubt
        after = context.latest.tree.by_id.get(node.id)
        if node.role in TEXT_ENTRIES and after and State.FOCUSED in after.states:
            await caret_to_end(context, node)
        return conclusion

    verb = context.routes.click_verb(node, item, command.method)
    if (
        verb
        and command.method is ClickMethod.AUTO
        and await pointer_choice.needs_pointer(context, reach, verb)
    ):
        verb = None
    match verb:
        case Verb.PRESS:
            delay = context.quirks.press_seconds if node.role is Role.BUTTON else 0
            press = partial(context.write, lambda controls: controls.press(node))
            lacks = pointer_choice.what_a_press_lacks(context, node)
            if State.FOCUSABLE in node.states and not context.quirks.press_focuses:
                context.skip_focus(node)

            async def verify_press(check: EffectCheck) -> Conclusion:
                seen = await verify(check, delay)
                return unconfirmed(f"{seen.detail}, but {lacks}") if lacks else seen

            yield Action(press, verify_press, reads_back)
        case Verb.FOCUS:
            need = "A field takes the focus only in the active window"
            await context.lease.give_focus(window, need)
            yield Action(partial(context.write, lambda controls: controls.focus(node)), verify)
        case Verb.SELECT if item:
            select = partial(context.write, lambda controls: controls.select(item))
            yield Action(select, verify, reads_back)
    yield Action(await aim(context, command, reach), verify, reads_back)


async def _pointer_actions(
    context: Context, command: Click, target: hit_test.Reach | ScreenPoint
) -> AsyncIterator[Action]:
    """A click that only the pointer can make: at a point, double, or with a key or button."""
    await _lead_up(context, target.node if isinstance(target, hit_test.Reach) else target)
    if command.button is Button.RIGHT:
        await context.lease.before_menu(None)

    async def verify(check: EffectCheck) -> Conclusion:
        conclusion = await replace(check, is_double_click=command.count == 2).conclude()
        if isinstance(target, hit_test.Reach) and not command.modifiers:
            return _doubt_of_aim(context, target.node, check) or conclusion
        return conclusion

    yield Action(await aim(context, command, target), verify)


def _doubt_of_aim(context: Context, node: Node, check: EffectCheck) -> Conclusion | None:
    """The conclusion if another row took the click, as one does that lies over it untold."""
    other = intents.selected_instead(node, check.baseline.tree, context.latest)
    return other and unconfirmed(f"{mention(other)} is selected, and {mention(node)} is not")


async def _closing_actions(context: Context, opener: Node) -> AsyncIterator[Action]:
    """A click on the title of an open menu, which closes it."""
    await _lead_up(context, opener)
    yield Action(partial(readiness.close_popups, context))


async def _lead_up(context: Context, target: Node | ScreenPoint) -> None:
    """Show the cursor, and wait out the time in which a new dialog ignores clicks."""
    context.show_cursor(aiming.place_of(target), pulse=True)
    if isinstance(target, Node) and (deaf := context.quirks.dialog_deaf_seconds):
        holders = list(context.latest.tree.lineage(target))
        dialog = next((h for h in holders if h.role in {Role.DIALOG, Role.ALERT}), None)
        # A dialog within a page is the page's own.
        if dialog and all(holder.role is not Role.WEB_AREA for holder in holders):
            await asyncio.sleep(deaf - context.observer.noise.seconds_open(dialog))


async def aim(context: Context, command: Click, place: hit_test.Reach | ScreenPoint) -> Send:
    """Bring the pointer to a target, and give what then sends the click."""
    route = context.routes.click(command.method)
    target, offset = place[:2] if isinstance(place, hit_test.Reach) else (place, None)
    await aiming.keep_clicks_apart(context, aiming.point_of(context, target))
    gestures, point = await aiming.reach(context, target, route, offset)
    if context.lease.route is Route.FOREGROUND:
        # The pointer arrives first, as a person's does, and what that changes is no effect.
        await gestures.move(point)
        await settling.wait_until_quiet(context.observer)
        if isinstance(target, Node) and context.quirks.chooses_highlighted:
            await _highlight(context, gestures, target, point)
    await aiming.keep_clicks_apart(context, point)
    if isinstance(target, Node) and State.SEEN in target.states:
        await hit_test.look_again(context, target, point)

    async def send() -> None:
        async with gestures.holding(command.modifiers):
            await gestures.click(point, command.button, command.count)
        context.observer.skipped_focus = None
        context.observer.just_clicked = target.key if isinstance(target, Node) else ""
        context.engine.last_click = LastClick(point, time.monotonic())
        if not isinstance(target, Node) or context.is_editing_other_than(target):
            # The field has now been left, or stays as it would for a person.
            context.observer.edited = ""

    return send


async def _highlight(context: Context, gestures: Gestures, node: Node, point: Point) -> None:
    """Have a drop-down's list highlight the option under the pointer, if the node is one."""
    tree = context.latest.tree
    if not (box := drop_downs.offering(tree, node)):
        return

    def is_highlighted(now: Snapshot) -> bool:
        return State.SELECTED in now.tree.by_id.get(node.id, node).states

    if await context.wait_for(is_highlighted):
        return
    # Only the pointer's entry highlights, and it may have been there before the list was.
    others = (other.bounds for other in shapes.options(tree, box) if other.key != node.key)
    for place in (next((bounds.centre for bounds in others if bounds), point), point):
        await gestures.move(place)
        await settling.wait_until_quiet(context.observer)
