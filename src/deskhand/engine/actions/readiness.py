"""Turns a command's target into something to act on: showing, in view, enabled and not blocked."""

import contextlib
from collections.abc import AsyncIterator

from deskhand.engine.actions import revealing
from deskhand.engine.commands import Cell, Element
from deskhand.engine.context import Context
from deskhand.engine.snapshot import Snapshot
from deskhand.errors import (
    AppGone,
    DeskhandError,
    NoDesktop,
    NotReady,
    NotResponding,
    OutcomeUnknown,
    UnknownElement,
)
from deskhand.keys import Chord
from deskhand.tree.addresses import address, parse_address
from deskhand.tree.nodes import Node, State, Tree, Verb
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

_DEEPEST_MENU = 6


async def ready(
    context: Context, target: Element, *, enabled: bool = True, is_entry: bool = False
) -> Node:
    """The element, once it has been asked for again, scrolled to and freed of open menus.

    `is_entry` says that the command has opened a menu for it. That holds the keyboard, so the
    element is given no extra time to be enabled.
    """
    if isinstance(target, Cell):
        return await _go_to_cell(context, target.address)
    last_seen = context.engine.ids.last_seen(context.app, target)
    node = context.latest.tree.by_id.get(target)
    if node and node.window is None and not await context.controls.is_current(node):
        await context.observer.snapshot(afresh=True)
    if target not in context.latest.tree.by_id:
        if target not in (await context.observer.snapshot()).tree.by_id:
            await _bring_into_view(context, last_seen)
    _refuse_if_blocked(context.latest.tree, _find(context, target))
    if enabled and State.DISABLED in _find(context, target).states:
        await _wait_until_enabled(context, target, 0 if is_entry else context.enable_seconds)
    if _is_outside_open_popup(context.latest.tree, _find(context, target)):
        await close_popups(context)
    if Verb.DISCLOSE in _find(context, target).can:
        await _disclose(context, _find(context, target))
    return _find(context, target)


async def close_popups(context: Context) -> None:
    """Dismiss open menus as a person would before turning to something else."""

    def one_closed(now: Snapshot) -> bool:
        return len(now.popups) < count

    for _ in range(_DEEPEST_MENU):
        if not (count := len(context.latest.popups)):
            break
        await (await context.lease.keyboard()).press(Chord("Escape"))
        if not await context.wait_for(one_closed):
            break


@contextlib.asynccontextmanager
async def closing_popups_on_failure(context: Context) -> AsyncIterator[None]:
    """Leave no menu open after a failure, unless the app can no longer be sent anything."""
    try:
        yield
    except (AppGone, NotResponding, OutcomeUnknown, NoDesktop):
        raise
    except DeskhandError:
        await close_popups(context)
        raise


async def _disclose(context: Context, node: Node) -> None:
    if window := context.latest.window_of(node):
        await context.lease.bring_forward(
            window, "This control is known only once it has the focus"
        )
    await context.write(lambda controls: controls.focus(node))
    await context.wait_for(lambda now: Verb.DISCLOSE not in now.tree.by_key.get(node.key, node).can)


def _find(context: Context, number: int) -> Node:
    return context.node_in(context.latest, number)


def _modal(tree: Tree) -> Node | None:
    """The innermost modal dialog of the window that takes the keys."""
    front = tree.root.children[:1]
    modals = [node for top in front for node in top.walk() if State.MODAL in node.states]
    return modals[-1] if modals else None


def _refuse_if_blocked(tree: Tree, node: Node) -> None:
    modal = _modal(tree)
    if modal and not tree.within(node, State.POPUP):
        holds_modal = node.window is not None and any(n is node for n in tree.lineage(modal))
        if not holds_modal and not any(holder is modal for holder in tree.lineage(node)):
            raise _blocked(node, modal)


def _blocked(node: Node, modal: Node) -> NotReady:
    return NotReady(
        f"{mention(node)} is behind the modal {mention(modal)}. Answer or close that first."
    )


async def _bring_into_view(context: Context, last_seen: Node) -> None:
    beyond = await context.observer.tree_beyond_view()
    if node := beyond.by_id.get(last_seen.id):
        _refuse_if_blocked(beyond, node)
        await revealing.reveal(context, beyond, node)
    elif (modal := _modal(context.latest.tree)) and last_seen.id < modal.id:
        raise _blocked(last_seen, modal)


async def _wait_until_enabled(context: Context, number: int, extra_seconds: float) -> None:
    """Wait for a control, which apps often enable a moment after the edit that calls for it."""

    def is_enabled(_: Snapshot) -> bool:
        return State.DISABLED not in _find(context, number).states

    if not await context.wait_for(is_enabled, extra_seconds):
        raise NotReady(
            f"{mention(_find(context, number))} is disabled, so nothing was sent. Do first "
            "whatever the app needs to enable it."
        )


def _is_outside_open_popup(tree: Tree, node: Node) -> bool:
    is_opener = any(State.POPUP in inner.states for inner in node.walk())
    is_opener |= node.role is Role.COMBO_BOX and State.EXPANDED in node.states
    return bool(tree.having(State.POPUP)) and not (is_opener or tree.within(node, State.POPUP))


async def _go_to_cell(context: Context, text: str) -> Node:
    """Move the sheet's cursor to an address, which brings even an empty cell into the tree."""
    sheets = (n for n in context.latest.tree.having(State.SHEET) if n.role is Role.TABLE)
    if not ((found := next(sheets, None)) and (place := parse_address(text))):
        raise UnknownElement(
            f"unknown element_index '{text}': use a number from the state. An address works only "
            "while a spreadsheet is showing."
        )
    sheet, name, (row, column) = await ready(context, found.id), address(*place), place

    def cursor(now: Snapshot) -> Node | None:
        cells = now.tree.by_id.get(sheet.id, sheet).walk()
        return next((c for c in cells if c.name == name and State.FOCUSED in c.states), None)

    window = context.latest.window_of(sheet)
    await context.lease.give_focus(window, "A spreadsheet's cursor moves only in the active window")
    if not cursor(context.latest):
        went = await context.write(lambda controls: controls.go_to_cell(sheet, row, column))
        if went and not cursor(await context.current()):
            # The view follows the cursor only when a key moves it, so it takes the last step.
            beside, key = (row - 1, "Down") if row else (1, "Up")
            await context.write(lambda controls: controls.go_to_cell(sheet, beside, column))
            await (await context.lease.keyboard()).press(Chord(key))
            await context.wait_for(cursor)
    if not (cell := cursor(context.latest)):
        raise NotReady(
            f"The cursor would not go to {name}. Finish any edit, and check the address."
        )
    return cell
