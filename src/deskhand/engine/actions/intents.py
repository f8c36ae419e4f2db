"""The state that a click on each kind of element is for."""

from functools import partial

from deskhand.engine.effect_check import Expectation
from deskhand.engine.ids import follow
from deskhand.engine.snapshot import Snapshot
from deskhand.tree import shapes
from deskhand.tree.nodes import Node, State, Tree, Verb
from deskhand.tree.roles import COLLECTIONS, ROWS, TEXT_ENTRIES, Role
from deskhand.tree.text import checked_word, mention

OPENERS = {Role.MENU_ITEM, Role.COMBO_BOX}


def intended(tree: Tree, node: Node) -> Expectation | None:
    """The state that a click on this kind of element is for, if there is one."""
    if node.role in OPENERS and opens(node):
        return partial(_is_open, node)
    if is_in_menu(tree, node):
        return None
    if node.role in TEXT_ENTRIES:
        return partial(_is_focused, node)
    if State.CHECKABLE in node.states and (Verb.PRESS in node.can or not item_of(tree, node)):
        return partial(is_toggled, node, tree)
    item = item_of(tree, node)
    return partial(_is_selected, node, item) if item and not opens(node) else None


def item_of(tree: Tree, node: Node) -> Node | None:
    """The row or tab that a click on the node selects."""
    if node.role is Role.TAB:
        holders = [node]
    elif node.role in ROWS | {Role.TABLE_CELL, Role.STATIC_TEXT, Role.IMAGE}:
        holders = [holder for holder in tree.lineage(node) if holder.role is not Role.TAB]
    else:
        return None
    return next((h for h in holders if State.SELECTABLE in h.states or Verb.SELECT in h.can), None)


def is_in_menu(tree: Tree, node: Node) -> bool:
    """Whether it is a menu's entry, or lies in a popup."""
    return node.role is Role.MENU_ITEM or bool(tree.within(node, State.POPUP))


def opens(node: Node) -> bool:
    return State.EXPANDABLE in node.states


def on_or_off(node: Node) -> str | None:
    """A toggle's state. None if it was seen, and its box is no longer made out."""
    if State.SEEN in node.states and State.CHECKABLE not in node.states:
        return None
    return checked_word(node) or "off"


def _is_open(node: Node, now: Snapshot) -> str | None:
    current = now.tree.by_id.get(node.id)
    return f"{mention(node)} is open" if current and shapes.is_open(now.tree, current) else None


def _is_focused(node: Node, now: Snapshot) -> str | None:
    current = now.tree.by_id.get(node.id)
    return f"{mention(node)} has the focus" if current and State.FOCUSED in current.states else None


def is_toggled(node: Node, before: Tree, now: Snapshot) -> str | None:
    current = follow(node, before, now.tree)
    if not (current and (word := on_or_off(current))):
        return None
    reached = word == "on" if node.role is Role.RADIO_BUTTON else word != on_or_off(node)
    return f"{mention(node)} is {word}" if reached else None


def selected_instead(node: Node, before: Tree, now: Snapshot) -> Node | None:
    """The other row or cell of its list that a click on an element has selected in its place."""
    item = item_of(before, node)
    was = next((h for h in before.lineage(node) if h.role in COLLECTIONS), None) if item else None
    if not (item and was and (owner := now.tree.by_id.get(was.id))) or State.HEADER in node.states:
        return None
    # A list whose rows are others has been opened anew. A frozen column scrolls its table back.
    is_there = node.id in now.tree.by_id or State.MAY_BE_FROZEN in was.states
    if not is_there or _is_selected(node, item, now):
        return None
    old = {other.id for other in before.having(State.SELECTED)}
    return next((n for n in owner.walk() if State.SELECTED in n.states and n.id not in old), None)


def _is_selected(node: Node, item: Node, now: Snapshot) -> str | None:
    current = now.tree.by_id.get(node.id)
    holders = now.tree.lineage(current) if current else ()
    rows = (h for h in holders if h.id == item.id or h.role is Role.TABLE_ROW)
    return f"{mention(item)} is selected" if any(State.SELECTED in r.states for r in rows) else None
