"""The person's approval, which a control that sends, deletes, pays or uploads needs."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from deskhand.drivers.base import App
from deskhand.engine.context import Context
from deskhand.errors import Forbidden, NotReady
from deskhand.keys import Chord
from deskhand.risky_words import needs_approval
from deskhand.tree.geometry import Point
from deskhand.tree.nodes import Node, State, Tree, Verb
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted

Ask = Callable[[str], Awaitable[bool]]
"""Puts a question to the person. One that fails gives False."""

_PRESSED = {Role.BUTTON, Role.MENU_ITEM, Role.LINK}
_PRESSING_KEYS = {"Return", "KP_Enter", "space"}
_DIALOGS = {Role.DIALOG, Role.ALERT}
# Answering may close the menu that holds the control, so a yes lasts until it has been used.
_YES_SECONDS = 60


class Control(NamedTuple):
    """Something that a command would press."""

    node: Node
    label: str
    """The node's name, or that of the action that is run on it."""


Presses = Callable[[Tree], Sequence[Control]]
"""Gives the controls that a command would press in a tree."""


class Approvals:
    """One client's unused approvals."""

    def __init__(self) -> None:
        self._good_until: dict[tuple[int, str], float] = {}

    def has(self, app: App, label: str) -> bool:
        return time.monotonic() < self._good_until.get(_key(app, label), 0)

    def add(self, app: App, label: str) -> None:
        self._good_until[_key(app, label)] = time.monotonic() + _YES_SECONDS

    def spend(self, app: App, label: str) -> None:
        self._good_until.pop(_key(app, label), None)


@dataclass(frozen=True)
class Approver:
    """The way to ask the person during one call, and what they have approved before."""

    ask: Ask
    approvals: Approvals


def nothing(tree: Tree) -> list[Control]:
    """The controls of a command that presses none."""
    return []


def clicked(target: Node | Point, tree: Tree) -> list[Control]:
    """The controls that a left click would press."""
    if isinstance(target, Point):
        under = [n for n in tree.nodes if n.bounds and n.bounds.holds(target) and _is_pressed(n)]
        # An open menu lies over whatever else is there.
        under = [node for node in under if tree.within(node, State.POPUP)] or under
    else:
        under = [n for n in tree.lineage(tree.by_id.get(target.id, target)) if _is_pressed(n)][:1]
    return [Control(node, node.name) for node in under]


def keyed(chord: Chord, tree: Tree) -> list[Control]:
    """The controls that a key would press: the one with the focus, or else the default button."""
    if chord.key not in _PRESSING_KEYS:
        return []
    lit = [n for n in tree.having(State.SELECTED) if n.role is Role.MENU_ITEM and _is_pressed(n)]
    focus = lit[-1] if lit else tree.focus
    if focus and _is_pressed(focus):
        return [Control(focus, focus.name)]
    if chord.key == "space" or (focus and focus.role is Role.TEXT_AREA):
        return []
    front = (node for top in tree.root.children[:1] for node in top.walk())
    return [Control(node, node.name) for node in front if State.DEFAULT in node.states]


async def needed_for(context: Context, presses: Presses) -> list[Control]:
    """The controls among those that a command would press for which the person must be asked."""
    if not context.approver or presses is nothing:
        return []
    tree = (await context.current()).tree
    return [c for c in presses(tree) if needs_approval(c.label, _dialog_text(tree, c.node))]


async def obtain(context: Context, controls: Sequence[Control]) -> bool:
    """Raise unless the person approves of each control. Says whether they had to be asked."""
    tree, was_asked = context.latest.tree, False
    for node, label in controls:
        top = next((holder for holder in tree.lineage(node) if holder.window), node)
        was_asked |= await _obtain(context, label, top.name)
    return was_asked


async def obtain_ahead(context: Context, label: str) -> None:
    """Ask about a menu's entry before the menu is opened, when the person could not answer."""
    if needs_approval(label):
        await _obtain(context, label, context.latest.window.title if context.latest.window else "")


def check_same(approved: Sequence[Control], now: Sequence[Control]) -> None:
    """Raise unless a command would press just what the person approved, in the same place."""

    def marks(controls: Sequence[Control]) -> list[object]:
        return [(node.id, node.name, node.bounds) for node, _ in controls]

    if marks(approved) != marks(now):
        raise NotReady(
            f"{mention(approved[0].node)} changed while the person was asked. Read the state, and "
            "repeat."
        )


def spend(context: Context, controls: Sequence[Control]) -> None:
    """Use up the approvals, each of which is good for one press."""
    if context.approver:
        for control in controls:
            context.approver.approvals.spend(context.app, control.label)


async def _obtain(context: Context, label: str, window: str) -> bool:
    """Ask unless the person has said yes already. Nothing is held while they think."""
    approver, app = context.approver, context.app
    if not approver or approver.approvals.has(app, label):
        return False
    await context.lease.release()
    label_shown, window = map(context.engine.secrets.mask, (label, window))
    is_approved = await approver.ask(
        f"Let the agent press {quoted(label_shown)} in {quoted(window)} ({quoted(app.name)})?"
    )
    await context.lease.open()
    await context.observer.snapshot(afresh=True)
    if not is_approved:
        raise Forbidden(
            f"The person did not approve pressing {quoted(label)}, so it was not pressed. Do "
            "not try it another way; ask them what they want."
        )
    approver.approvals.add(app, label)
    return True


def _is_pressed(node: Node) -> bool:
    """Whether a click on it acts at once. A check box only prepares, and a menu only opens."""
    # A flat button is seen as a text.
    if State.SEEN in node.states and node.role is Role.STATIC_TEXT:
        return True
    if node.states & {State.EXPANDABLE, State.CHECKABLE}:
        return False
    return node.role in _PRESSED or (node.role is Role.GROUP and Verb.PRESS in node.can)


def _dialog_text(tree: Tree, node: Node) -> str:
    dialog = next((holder for holder in tree.lineage(node) if holder.role in _DIALOGS), None)
    if not dialog:
        return ""
    return " ".join(n.name for n in dialog.walk() if n.role is Role.STATIC_TEXT or n is dialog)


def _key(app: App, label: str) -> tuple[int, str]:
    return app.pid, label.casefold().strip().rstrip(".…")
