"""Finds the control that an action would press, and gets the person's consent if it needs it."""

from deskhand.engine import consent
from deskhand.engine.action import Action
from deskhand.errors import NotReady
from deskhand.keys import Chord
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State, Verb
from deskhand.tree.roles import Role
from deskhand.tree.text import mention

_PRESSED = {Role.BUTTON, Role.MENU_ITEM, Role.LINK}
_PRESSING_KEYS = {"Return", "KP_Enter", "space"}
_DIALOGS = {Role.DIALOG, Role.ALERT}


async def before_click(action: Action, target: Node | Point) -> None:
    if not _may_ask(action):
        return
    tree = (await action.look()).tree
    if isinstance(target, Point):
        under = [n for n in tree.nodes if n.bounds and n.bounds.holds(target) and _is_pressed(n)]
        # An open menu lies over whatever else is there.
        under = [node for node in under if tree.within(node, State.POPUP)] or under
    else:
        under = [n for n in tree.lineage(tree.by_id.get(target.id, target)) if _is_pressed(n)][:1]
    for node in under:
        await _before_pressing(action, node, node.name)


async def before_key(action: Action, chord: Chord) -> None:
    if chord.key not in _PRESSING_KEYS or not _may_ask(action):
        return
    tree = (await action.look()).tree
    lit = [n for n in tree.having(State.SELECTED) if n.role is Role.MENU_ITEM and _is_pressed(n)]
    focus = lit[-1] if lit else tree.focus
    if focus and _is_pressed(focus):
        await _before_pressing(action, focus, focus.name)
    elif chord.key != "space" and not (focus and focus.role is Role.TEXT_AREA):
        for top in tree.root.children[:1]:
            for node in (n for n in top.walk() if State.DEFAULT in n.states):
                await _before_pressing(action, node, node.name)


async def before_named_action(action: Action, node: Node, name: str) -> None:
    if _may_ask(action):
        await _before_pressing(action, node, name)


async def ahead_of(action: Action, name: str) -> None:
    """Ask before a menu is opened: while it is open, the person could not answer."""
    if (question := consent.ask.get()) and _may_ask(action) and consent.is_consequential(name):
        title = action.now.window.title if action.now.window else ""
        await action.consent.obtain(
            action.now.app, name, action.engine.secrets.mask(title), question
        )


def _may_ask(action: Action) -> bool:
    return bool(consent.ask.get()) and not action.engine.is_private


def _is_pressed(node: Node) -> bool:
    """A check box only prepares something, and an entry that opens a menu does nothing yet."""
    if node.states & {State.EXPANDABLE, State.CHECKABLE}:
        return False
    return node.role in _PRESSED or (node.role is Role.GROUP and Verb.PRESS in node.can)


async def _before_pressing(action: Action, node: Node, name: str) -> None:
    tree, question = action.now.tree, consent.ask.get()
    dialog = next((holder for holder in tree.lineage(node) if holder.role in _DIALOGS), None)
    asked = (
        " ".join(n.name for n in dialog.walk() if n.role is Role.STATIC_TEXT or n is dialog)
        if dialog
        else ""
    )
    if not (question and consent.is_consequential(name, asked)):
        return
    top = next((holder for holder in tree.lineage(node) if holder.window), node)
    if await action.consent.obtain(action.now.app, name, top.name, question):
        # The person took their time, and what they approved must still be what is there.
        action.baseline = await action.look(afresh=True)
        current = action.now.tree.by_id.get(node.id)
        if not current or (current.name, current.bounds) != (node.name, node.bounds):
            raise NotReady(
                f"{mention(node)} changed while the person was asked. Read the state, and repeat."
            )
    action.consent.spend(action.now.app, name)
