"""Hangs each menu that was seen under what opened it, going by where the two are."""

from collections.abc import Sequence

from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import Role

_NEAR = 16


def with_menus(root: Node, menus: Sequence[Node]) -> Node:
    """The root with some menus in it. They are given in the order in which they opened."""
    for menu in menus:
        root = _with_menu(Tree(root), menu)
    return root


def _with_menu(tree: Tree, menu: Node) -> Node:
    box, nodes = menu.bounds, tree.having(State.SEEN)
    assert box
    # FLTK draws the title of an open menu again, in a popup of its own.
    under = (
        n for n in nodes if n.role is Role.MENU_ITEM and n.bounds and box.holds(n.bounds.centre)
    )
    if [entry.name for entry in menu.children] in ([], *([title.name] for title in under)):
        return tree.root
    nodes = [node for node in nodes if not _is_only_covered(node, menu)]
    gaps = [(gap, n.key) for n in nodes if (gap := _gap(n, tree.parent(n), box)) is not None]
    if not gaps:
        return tree.root._replace(children=(*tree.root.children, menu))
    opener = tree.by_key[min(gaps)[1]].adding(State.EXPANDABLE, State.EXPANDED)
    opener = opener._replace(children=(menu._replace(opener=opener.key),))
    return tree.root.mapped(lambda node: opener if node.key == opener.key else node)


def _is_only_covered(node: Node, menu: Node) -> bool:
    """Whether it is a drop-down under another's menu. Its own would have its value as an entry."""
    is_under = node.bounds and menu.bounds and menu.bounds.holds(node.bounds.centre)
    is_offered = any(entry.name == node.value for entry in menu.children)
    return bool(node.role is Role.COMBO_BOX and node.value and is_under and not is_offered)


def _gap(node: Node, parent: Node | None, menu: Rect) -> tuple[bool, int] | None:
    """How far a menu is from where a node's would be, a submenu's first. None if too far."""
    if not (box := node.bounds) or node.children:
        return None
    if parent and parent.role is Role.MENU and parent.bounds:
        across = min(abs(menu.x - parent.bounds.right), abs(menu.right - parent.bounds.x))
        is_beside = across < _NEAR * 2 and menu.y - _NEAR <= box.centre.y <= menu.bottom
        is_opener = State.EXPANDABLE in node.states or abs(menu.y - box.y) < _NEAR / 2
        return (False, abs(menu.y - box.y)) if is_beside and is_opener else None
    across, down = abs(menu.x - box.x), min(abs(menu.y - box.bottom), abs(menu.bottom - box.y))
    if node.role is Role.COMBO_BOX:
        shared = menu.grown(0, 0, _NEAR, _NEAR).overlap(box)
        is_over = shared and shared.width * 2 > min(box.width, menu.width) and across < _NEAR * 3
        return (True, min(down, _NEAR * 4)) if is_over else None
    is_under = node.role in {Role.MENU_ITEM, Role.BUTTON} and max(across, down) <= _NEAR
    return (True, across + down) if is_under else None
