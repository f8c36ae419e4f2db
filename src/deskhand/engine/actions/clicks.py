"""The commands that click: Click, and SetChecked, which clicks if it must."""

import asyncio
import time
from collections.abc import AsyncIterator
from functools import partial

from deskhand.drivers.base import Button
from deskhand.drivers.gestures import Gestures
from deskhand.engine import approval, settling
from deskhand.engine.actions import aiming, drop_downs, hit_test, readiness
from deskhand.engine.commands import Click, ClickMethod, ScreenPoint, SetChecked
from deskhand.engine.context import Context
from deskhand.engine.effect_check import EffectCheck, Expectation
from deskhand.engine.engine import LastClick
from deskhand.engine.ids import follow
from deskhand.engine.outcome import Conclusion, confirmed, unconfirmed
from deskhand.engine.pipeline import (
    Action,
    Prepared,
    Send,
    nothing_to_send,
    run,
    run_actions,
    run_as_preparation,
)
from deskhand.engine.routes import Route
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NoEffect
from deskhand.keys import Chord
from deskhand.tree import shapes
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State, Tree, Verb
from deskhand.tree.roles import CONTROLS, ROWS, TEXT_ENTRIES, TOGGLES, Role
from deskhand.tree.text import checked_word, mention

_LONGEST_BULLET = 8
_OPENERS = {Role.MENU_ITEM, Role.COMBO_BOX}


async def prepare_click(context: Context, command: Click) -> Prepared:
    target = await readiness.ready_target(context, command.target)
    reach = await hit_test.reach(context, target) if isinstance(target, Node) else None
    target = reach.node if reach else target
    presses: approval.Presses = approval.nothing
    if command.button is Button.LEFT:
        presses = partial(approval.clicked, aiming.place_of(target))
    if not reach or (command.button, command.count) != (Button.LEFT, 1):
        if command.method is ClickMethod.ACCESSIBILITY:
            raise BadArgument("click_method 'accessibility' is for one left click on an element.")
        return Prepared(_pointer_actions(context, command, reach or target), presses)
    target = reach.node
    if target.role in _OPENERS and State.EXPANDED in target.states:
        if context.latest.tree.within(target, State.POPUP):
            return nothing_to_send(confirmed(f"{mention(target)} is open already"))
        return Prepared(_closing_actions(context, target), presses)
    return Prepared(_element_actions(context, command, reach), presses)


async def click(context: Context, node: Node) -> Conclusion:
    """Click an element, as the part of a composite command that is sent."""
    return await run(context, partial(prepare_click, context, Click(node.id)))


async def click_to_prepare(context: Context, node: Node) -> None:
    """Click an element on the way to something else, as to open a menu or to focus a field."""
    await run_as_preparation(context, partial(prepare_click, context, Click(node.id)))


async def set_checked(context: Context, command: SetChecked) -> Conclusion:
    node = await readiness.ready(context, command.target)
    word = "on" if command.checked else "off"
    is_row = node.role in ROWS | {Role.TABLE_CELL}
    boxes = [part for part in node.walk() if State.CHECKABLE in part.states] if is_row else []
    if len(boxes) == 1 and boxes[0] is not node:
        return await set_checked(context, SetChecked(boxes[0].id, command.checked))
    if State.CHECKABLE not in node.states and not (is_row and context.quirks.hides_row_boxes):
        raise BadArgument(f"{mention(node)} cannot be checked. Click it instead.")
    if State.MIXED in node.states:
        raise BadArgument(f"{mention(node)} is neither on nor off. Click it, and see what it does.")
    if _word(node) == word:
        return confirmed(f"{mention(node)} was {word} already")
    if node.role is Role.RADIO_BUTTON and not command.checked:
        raise BadArgument(f"{mention(node)} turns off only when another of its group is chosen.")
    before = context.latest.tree
    conclusion = await click(context, node)
    after = follow(node, before, context.latest.tree)
    if after and _word(after) != word and is_row and Verb.PRESS not in node.can:
        conclusion = await _toggle_by_key(context, after)
        after = follow(node, before, context.latest.tree)
    if after and _word(after) != word:
        raise NoEffect(f"{mention(node)} was clicked, but did not turn {word}. Read the state.")
    return conclusion


async def caret_to_end(context: Context, field: Node) -> None:
    """Put the caret after a field's text. In a paragraph with a bullet, that falls short."""
    await context.write(lambda controls: controls.caret_to_end(field))
    if State.PARAGRAPH in field.states:
        text, _, caret = await context.controls.text_state(field)
        for _ in range(min(len(text) - caret, _LONGEST_BULLET)):
            await (await context.lease.keyboard()).press(Chord("Right"))


async def leave_field(context: Context) -> None:
    """Have the app commit the field that has the focus, where the focus cannot be moved."""
    await (await context.lease.keyboard()).interrupt_focus()
    await context.current()


async def _toggle_by_key(context: Context, box: Node) -> Conclusion:
    """Toggle the box of a row that a click has only selected. Qt does not say where it is."""
    if State.FOCUSED not in box.states:
        return unconfirmed()

    async def verify(check: EffectCheck) -> Conclusion:
        return await check.conclude(partial(_is_toggled, box, check.baseline.tree))

    async def actions() -> AsyncIterator[Action]:
        gestures = await context.lease.keyboard()
        yield Action(partial(gestures.press, Chord("space")), verify)

    return await run_actions(context, actions())


async def _element_actions(
    context: Context, command: Click, reach: hit_test.Reach
) -> AsyncIterator[Action]:
    """One left click on an element: by its own action where that does all a click would."""
    node = reach.node
    await _lead_up(context, node)
    window, item = context.latest.window_of(node), _item(context.latest.tree, node)
    if node.role is Role.COMBO_BOX or (node.role is Role.MENU_ITEM and _opens(node)):
        await context.lease.before_menu(window)
    reads_back = State.CHECKABLE in node.states and node.role is not Role.MENU_ITEM

    async def verify(check: EffectCheck, delay: float = 0) -> Conclusion:
        if box := drop_downs.offering(check.baseline.tree, node):
            return await drop_downs.verify_click(box, node, check)
        tree = check.baseline.tree
        conclusion = await check.conclude(_intended(tree, node), delay=delay)
        if reads_back and node.role in TOGGLES and not _is_toggled(node, tree, context.latest):
            if follow(node, tree, context.latest.tree) and check.has_same_windows(context.latest):
                return unconfirmed(f"{mention(node)} is still {checked_word(node)}")
        after = context.latest.tree.by_id.get(node.id)
        if node.role in TEXT_ENTRIES and after and State.FOCUSED in after.states:
            await caret_to_end(context, node)
        return conclusion

    verb = context.routes.click_verb(node, item, command.method)
    if verb and command.method is ClickMethod.AUTO and await _needs_pointer(context, reach, verb):
        verb = None
    match verb:
        case Verb.PRESS:
            if node.role is Role.MENU_ITEM and context.is_editing_other_than(node):
                if not context.latest.popups and context.routes.keys is Route.WINDOW:
                    await leave_field(context)
            delay = context.quirks.press_seconds if node.role is Role.BUTTON else 0
            press = partial(context.write, lambda controls: controls.press(node))
            lacks = _what_a_press_lacks(context, node)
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
    yield Action(await _aim(context, command, reach), verify, reads_back)


def _what_a_press_lacks(context: Context, node: Node) -> str:
    """What the app misses, if an element's own action must stand in for a click that does more."""
    if node.role is Role.MENU_ITEM or context.latest.tree.within(node, State.POPUP):
        return ""
    if context.quirks.toggles_quietly and State.CHECKABLE in node.states:
        return "the app was not told of a click, which needs the pointer"
    if context.is_editing_other_than(node) and not context.quirks.press_focuses:
        return "the field that was filled was not left, so the app may not have taken its value"
    return ""


async def _needs_pointer(context: Context, reach: hit_test.Reach, verb: Verb) -> bool:
    """Whether a click would do more than the element's own action, which moves no focus."""
    node, now = reach.node, context.latest
    window, route = now.window_of(node), context.routes.click()
    if reach.needs_pointer:
        return True
    is_in_menu = node.role is Role.MENU_ITEM or now.tree.within(node, State.POPUP)
    if verb is Verb.FOCUS or is_in_menu or not (window and window.placed and node.bounds):
        return False
    point = aiming.point_of(context, node)
    # The middle of a drop-down may be its entry, and that of a tab its close button.
    inner = (part for child in node.children for part in child.walk() if part.role in CONTROLS)
    if not window.bounds.holds(point) or any(n.bounds and n.bounds.holds(point) for n in inner):
        return False
    is_quiet = context.quirks.toggles_quietly and State.CHECKABLE in node.states
    if is_quiet or context.is_editing_other_than(node):
        return await context.lease.can_use(window, route)
    # A click there has only just done what it does to the focus.
    if aiming.seconds_until_apart(context, point) or context.quirks.press_focuses:
        return False
    is_focusable = State.FOCUSABLE in node.states or node.role is Role.COMBO_BOX
    takes_focus = is_focusable and State.FOCUSED not in node.states
    return takes_focus and await context.lease.can_use(window, route, freely=True)


async def _pointer_actions(
    context: Context, command: Click, target: hit_test.Reach | Node | ScreenPoint
) -> AsyncIterator[Action]:
    """A click that only the pointer can make: at a point, with another button, or a double one."""
    await _lead_up(context, target.node if isinstance(target, hit_test.Reach) else target)
    if command.button is Button.RIGHT:
        await context.lease.before_menu(None)
    yield Action(await _aim(context, command, target))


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


async def _aim(
    context: Context, command: Click, place: hit_test.Reach | Node | ScreenPoint
) -> Send:
    """Bring the pointer to a target, and give what then sends the click."""
    route = context.routes.click(command.method)
    target, offset = place[:2] if isinstance(place, hit_test.Reach) else (place, None)
    gestures, point = await aiming.reach(context, target, route, offset)
    if context.lease.route is Route.FOREGROUND:
        # The pointer arrives first, as a person's does, and what that changes is no effect.
        await gestures.move(point)
        await settling.wait_until_quiet(context.observer)
        if isinstance(target, Node) and context.quirks.chooses_highlighted:
            await _highlight(context, gestures, target, point)
    await aiming.keep_clicks_apart(context, point)

    async def send() -> None:
        await gestures.click(point, command.button, command.count)
        context.observer.skipped_focus = None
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


def _item(tree: Tree, node: Node) -> Node | None:
    """The row or tab that a click on the node selects."""
    if node.role is Role.TAB:
        holders = [node]
    elif node.role in ROWS | {Role.TABLE_CELL, Role.STATIC_TEXT, Role.IMAGE}:
        holders = [holder for holder in tree.lineage(node) if holder.role is not Role.TAB]
    else:
        return None
    return next((h for h in holders if State.SELECTABLE in h.states or Verb.SELECT in h.can), None)


def _word(node: Node) -> str:
    return checked_word(node) or "off"


def _opens(node: Node) -> bool:
    return State.EXPANDABLE in node.states


def _intended(tree: Tree, node: Node) -> Expectation | None:
    """The state that a click on this kind of element is for, if there is one."""
    if node.role in _OPENERS and _opens(node):
        return partial(_is_open, node)
    if node.role is Role.MENU_ITEM or tree.within(node, State.POPUP):
        return None
    if node.role in TEXT_ENTRIES:
        return partial(_is_focused, node)
    if State.CHECKABLE in node.states and (Verb.PRESS in node.can or not _item(tree, node)):
        return partial(_is_toggled, node, tree)
    item = _item(tree, node)
    return partial(_is_selected, node, item) if item and not _opens(node) else None


def _is_open(node: Node, now: Snapshot) -> str | None:
    current = now.tree.by_id.get(node.id)
    return f"{mention(node)} is open" if current and shapes.is_open(now.tree, current) else None


def _is_focused(node: Node, now: Snapshot) -> str | None:
    current = now.tree.by_id.get(node.id)
    return f"{mention(node)} has the focus" if current and State.FOCUSED in current.states else None


def _is_toggled(node: Node, before: Tree, now: Snapshot) -> str | None:
    if not (current := follow(node, before, now.tree)):
        return None
    word = _word(current)
    reached = word == "on" if node.role is Role.RADIO_BUTTON else word != _word(node)
    return f"{mention(node)} is {word}" if reached else None


def _is_selected(node: Node, item: Node, now: Snapshot) -> str | None:
    current = now.tree.by_id.get(node.id)
    holders = now.tree.lineage(current) if current else ()
    rows = (h for h in holders if h.id == item.id or h.role is Role.TABLE_ROW)
    return f"{mention(item)} is selected" if any(State.SELECTED in r.states for r in rows) else None
