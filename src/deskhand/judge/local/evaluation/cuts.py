"""Tells whether a part of a tree is whole, so that what it lacks is not there."""

from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import WINDOWS, Role
from deskhand.tree.text import mention

POPUPS = WINDOWS - {Role.ALERT} | {Role.MENU}


def why_cut(node: Node) -> str:
    """Why an element may be in the node and not in the tree. Empty if none may."""
    for inner in node.walk():
        if State.OPAQUE in inner.states or inner.is_unread:
            return "something is drawn there that the app does not tell of"
        if inner.role is Role.WEB_AREA and _is_behind_a_popup(inner):
            return f"{mention(inner)} is behind a dialog"
        # A sheet's cell is whole, though its sheet is not.
        if inner.is_partial or (inner.role is not Role.TABLE_CELL and State.SHEET in inner.states):
            is_blocked = State.BLOCKED in inner.states
            return f"{mention(inner)} is {'behind a dialog' if is_blocked else 'not all in view'}"
    return why_open_ended(node)


def _is_behind_a_popup(page: Node) -> bool:
    """Whether a page lists nothing but dialogs and menus, as it does while one is modal."""
    kinds = {child.role for child in page.children}
    return bool(kinds & POPUPS) and kinds <= POPUPS | {Role.ALERT, Role.STATUS}


def why_open_ended(node: Node) -> str:
    """Why there may be more to a node than is in view, where nothing says that there is."""
    if view := next((inner for inner in node.walk() if State.MAY_SCROLL in inner.states), None):
        return f'{mention(view)} may scroll to more; to ask only about what is drawn, say "in view"'
    return ""


def why_popups_unknown(node: Node) -> str:
    """Why a window or a menu may be open and not in the tree. Every window is listed."""
    for inner in node.walk():
        if State.TRUNCATED in inner.states:
            return f"{mention(inner)} is too large to read"
        if {State.POPUP, State.OPAQUE} <= inner.states:
            return "a popup is open that the app does not tell of"
        if State.LAYERED in inner.states:
            return f"something floats in {mention(inner)}, as a dialog does"
    return ""
