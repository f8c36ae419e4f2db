"""Clicks, and the other things that a pointer does."""

import asyncio
import time
from enum import StrEnum, auto

from deskhand.drivers.base import Button
from deskhand.engine import aiming, approving, readiness, settling
from deskhand.engine.action import Action, Expectation
from deskhand.engine.effects import Outcome
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import BadArgument, NoEffect, Refused, did_you_mean
from deskhand.settings import InputMode
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State, Tree, Verb
from deskhand.tree.roles import ROWS, TEXT_ENTRIES, Role
from deskhand.tree.text import checked_word, mention, one_line, quoted

_DOUBLE_CLICK_SECONDS = 0.5
_DOUBLE_CLICK_PIXELS = 8


class Method(StrEnum):
    """A route that the caller insists on. None of them falls back to another."""

    AUTO = auto()
    ACCESSIBILITY = auto()
    APP_POST = auto()
    GLOBAL = auto()


async def click(
    action: Action,
    target: Node | Point,
    button: Button = Button.LEFT,
    count: int = 1,
    method: Method = Method.AUTO,
) -> Outcome:
    if button is Button.LEFT:
        await approving.before_click(action, target)
    action.show(target, pulse=True)
    await _let_dialog_wake(action, target)
    plain = (button, count) == (Button.LEFT, 1)
    if isinstance(target, Point) or not plain:
        if method is Method.ACCESSIBILITY:
            raise BadArgument("click_method 'accessibility' is for one left click on an element.")
        if button is Button.RIGHT:
            await action.before_menu(None)
        await _with_pointer(action, target, button, count, method)
        return await action.finish()
    if target.role in {Role.MENU_ITEM, Role.COMBO_BOX} and State.EXPANDED in target.states:
        return await _click_open_menu(action, target)
    if target.role is Role.COMBO_BOX or (target.role is Role.MENU_ITEM and _opens(target)):
        await action.before_menu(action.now.window_of(target))
    action.reads_back |= State.CHECKABLE in target.states and target.role is not Role.MENU_ITEM
    pressed = method in {Method.AUTO, Method.ACCESSIBILITY} and await _by_name(action, target)
    if not pressed:
        await _with_pointer(action, target, button, count, method)
    animates = pressed and target.role is Role.BUTTON
    delay = action.quirks.press_seconds if animates else 0
    outcome = await action.finish(_intended(action.baseline.tree, target), delay=delay)
    if target.role in TEXT_ENTRIES and _has(action.now, target, State.FOCUSED):
        await action.controls.caret_to_end(target)
    return outcome


async def set_checked(action: Action, node: Node, checked: bool) -> Outcome:
    word = "on" if checked else "off"
    if State.CHECKABLE not in node.states:
        raise BadArgument(f"{mention(node)} cannot be checked. Click it instead.")
    if State.MIXED in node.states:
        raise BadArgument(f"{mention(node)} is neither on nor off. Click it, and see what it does.")
    if checked_word(node) == word:
        return action.confirmed(f"{mention(node)} was {word} already")
    if node.role is Role.RADIO_BUTTON and not checked:
        raise BadArgument(f"{mention(node)} turns off only when another of its group is chosen.")
    outcome = await click(action, node)
    after = action.now.tree.by_id.get(node.id)
    if after and checked_word(after) != word:
        raise NoEffect(f"{mention(node)} was clicked, but did not turn {word}. Read the state.")
    return outcome


async def hover(action: Action, target: Node | Point) -> Outcome:
    hands, point = await aiming.reach(action, target, addressed=False)
    await hands.move(point)
    action.keeps_pointer = True
    return await action.finish()


async def drag(action: Action, source: Node | Point, destination: Node | Point) -> Outcome:
    # A drag that ends where it began is a click.
    await approving.before_click(action, source)
    hands, start = await aiming.reach(action, source, addressed=False)
    if isinstance(destination, Node):
        destination = aiming.aim(action.now.tree.by_id.get(destination.id, destination))
    action.show(destination)
    await _keep_clicks_apart(action, start)
    await hands.drag(aiming.drag_path(start, destination))
    return await action.finish()


async def perform(action: Action, node: Node, name: str) -> Outcome:
    """Run one of an element's named actions."""
    offered = {
        a.casefold(): a for a in (("Raise",) if node.window is not None else ()) + node.actions
    }
    if Verb.PRESS in node.can and name.casefold() in {"press", "click"} - offered.keys():
        return await click(action, node, method=Method.ACCESSIBILITY)
    if not (chosen := offered.get(name.strip().casefold())):
        raise BadArgument(
            f"{mention(node)} has no action {quoted(name)}.{did_you_mean(name, offered.values())} "
            f"It offers: {one_line(', '.join(offered.values())) or 'none; click it instead'}."
        )
    if chosen == "Raise" and (window := action.now.window_of(node)):
        await action.raise_for_good(window)
        return action.confirmed(f"{mention(node)} is in front")
    await approving.before_named_action(action, node, chosen)
    action.show(node, pulse=True)
    if not await action.sent(action.controls.perform(node, chosen)):
        raise NoEffect(
            f"The app refused {quoted(chosen)} on {mention(node)}. Read the state again."
        )
    return await action.finish()


async def _click_open_menu(action: Action, opener: Node) -> Outcome:
    if action.now.tree.within(opener, State.POPUP):
        return action.confirmed(f"{mention(opener)} is open already")
    before = action.baseline
    await readiness.close_popups(action)
    action.baseline = before
    return await action.finish()


async def _by_name(action: Action, node: Node) -> bool:
    """Try the accessibility route. False means that nothing was sent, or that the app refused."""
    if Verb.PRESS in node.can:
        return await action.sent(action.controls.press(node))
    if node.role in TEXT_ENTRIES and Verb.FOCUS in node.can:
        if window := action.now.window_of(node):
            await action.give_focus(window, "A field takes the focus only in the active window")
        return await action.sent(action.controls.focus(node))
    # Selecting a row does less than a click, which may also open it; it serves when no click can.
    cannot_click = action.settings.input is InputMode.BACKGROUND and not action.quirks.window_clicks
    item = _item(action.now.tree, node)
    if item and Verb.SELECT in item.can and (item.role is Role.TAB or cannot_click):
        return await action.sent(action.controls.select(item))
    return False


async def _with_pointer(
    action: Action, target: Node | Point, button: Button, count: int, method: Method
) -> None:
    insists = method is Method.APP_POST and action.quirks.clicks_on_request
    addressed = insists or (action.quirks.window_clicks and method is not Method.GLOBAL)
    if method is Method.ACCESSIBILITY:
        raise Refused("click_method 'accessibility' found nothing to press here. Use 'auto'.")
    if method is Method.APP_POST and not addressed:
        raise Refused("click_method 'app_post' is unavailable: this app ignores it. Use 'auto'.")
    if method is Method.GLOBAL and not action.settings.global_clicks:
        raise Refused("click_method 'global' needs --input takeover. Use 'auto'.")
    hands, point = await aiming.reach(action, target, addressed=addressed)
    if not addressed:
        # GTK 4 can miss a click that arrives with the pointer, in a popup or just after one.
        await hands.move(point)
        await settling.calm(action.observer.access)
    await _keep_clicks_apart(action, point)
    await hands.click(point, button, count)
    action.engine.last_click = (point, time.monotonic())


async def _let_dialog_wake(action: Action, target: Node | Point) -> None:
    if isinstance(target, Node) and (deaf := action.quirks.dialog_deaf_seconds):
        holders = list(action.now.tree.lineage(target))
        dialog = next((h for h in holders if h.role in {Role.DIALOG, Role.ALERT}), None)
        # A dialog within a page is the page's own.
        if dialog and all(holder.role is not Role.WEB_AREA for holder in holders):
            await asyncio.sleep(deaf - action.observer.background.seconds_open(dialog))


async def _keep_clicks_apart(action: Action, point: Point) -> None:
    """Two quick clicks on one spot would be taken for a double click."""
    last, when = action.engine.last_click
    if max(abs(point.x - last.x), abs(point.y - last.y)) <= _DOUBLE_CLICK_PIXELS:
        await asyncio.sleep(when + _DOUBLE_CLICK_SECONDS - time.monotonic())


def _item(tree: Tree, node: Node) -> Node | None:
    """The row or tab that a click on the node selects."""
    if node.role not in ROWS | {Role.TAB, Role.TABLE_CELL, Role.STATIC_TEXT, Role.IMAGE}:
        return None
    holders = (
        [node]
        if node.role is Role.TAB
        else [h for h in tree.lineage(node) if h.role is not Role.TAB]
    )
    return next((h for h in holders if State.SELECTABLE in h.states or Verb.SELECT in h.can), None)


def _opens(node: Node) -> bool:
    return State.EXPANDABLE in node.states


def _has(now: Snapshot, node: Node, state: State) -> bool:
    current = now.tree.by_id.get(node.id)
    return bool(current and state in current.states)


def _intended(tree: Tree, node: Node) -> Expectation | None:
    """The state that a click on this kind of element is for, if there is one."""
    in_popup, item = tree.within(node, State.POPUP), _item(tree, node)

    async def expectation(now: Snapshot) -> str | None:
        current = now.tree.by_id.get(node.id)
        if not current:
            return None
        if node.role in TEXT_ENTRIES:
            return f"{mention(node)} has the focus" if State.FOCUSED in current.states else None
        if State.CHECKABLE in node.states:
            word = checked_word(current) or "off"
            reached = word == "on" if node.role is Role.RADIO_BUTTON else word != checked_word(node)
            return f"{mention(node)} is {word}" if reached else None
        if item and not _opens(node):
            chosen = any(
                State.SELECTED in h.states
                for h in now.tree.lineage(current)
                if h.id == item.id or h.role is Role.TABLE_ROW
            )
            return f"{mention(item)} is selected" if chosen else None
        # A drop-down's list may be a window of its own, and its child only an entry.
        shows_options = any(child.role not in TEXT_ENTRIES for child in current.children) or (
            node.role is Role.COMBO_BOX and now.tree.having(State.POPUP)
        )
        is_open = shows_options and State.EXPANDED in current.states
        return f"{mention(node)} is open" if is_open else None

    opens = _opens(node) and node.role in {Role.MENU_ITEM, Role.COMBO_BOX}
    has_a_state = (
        node.role in TEXT_ENTRIES or State.CHECKABLE in node.states or (item and not _opens(node))
    )
    return (
        expectation
        if opens or (has_a_state and not in_popup and node.role is not Role.MENU_ITEM)
        else None
    )
