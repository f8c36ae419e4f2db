"""Ties each menu that was seen to what opened it, by where the two are."""

from collections.abc import Sequence

from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import Role

_NEAR = 16


def with_menus(root: Node, menus: Sequence[Node]) -> Node:
    """The root with some menus after its windows. They are given in the order they opened in."""
    for menu in menus:
        assert menu.bounds
        nodes = [node for node in root.walk() if State.SEEN in node.states and node.bounds]
        # FLTK draws the title of an open menu again, in a popup of its own.
        titles = (
            n
            for n in nodes
            if n.role is Role.MENU_ITEM and n.bounds and menu.bounds.holds(n.bounds.centre)
        )
        if not menu.children or [entry.name for entry in menu.children] in (
            [t.name] for t in titles
        ):
            continue
        gaps = [
            (gap, node.key) for node in nodes if (gap := _gap(root, node, menu.bounds)) is not None
        ]
        opener = min(gaps, default=(0, ""))[1]
        root = _expanded(root, opener)
        root = root._replace(children=(*root.children, menu._replace(opener=opener)))
    return root


def _expanded(root: Node, key: str) -> Node:
    return root.mapped(
        lambda n: n.adding(State.EXPANDABLE, State.EXPANDED) if key and n.key == key else n
    )


def _gap(root: Node, node: Node, menu: Rect) -> int | None:
    """How far a menu is from where this node's would be. None if it is not this node's."""
    box = node.bounds
    if not box or State.EXPANDED in node.states:
        return None
    parent = next(
        (top for top in root.children if top.role is Role.MENU and node in top.children), None
    )
    if parent and parent.bounds:
        is_beside = (
            min(abs(menu.x - parent.bounds.right), abs(menu.right - parent.bounds.x)) < _NEAR * 2
        )
        is_level = menu.y - _NEAR <= box.centre.y <= menu.bottom and State.EXPANDABLE in node.states
        return abs(menu.y - box.y) - 1000 if is_beside and is_level else None
    is_touching = min(abs(menu.y - box.bottom), abs(menu.bottom - box.y)) <= _NEAR
    if node.role is Role.COMBO_BOX:
        shared = menu.grown(0, 0, _NEAR, _NEAR).overlap(box)
        is_over = (
            shared
            and shared.width * 2 > min(box.width, menu.width)
            and abs(menu.x - box.x) < _NEAR * 3
        )
        return (abs(menu.y - box.bottom) if is_touching else _NEAR * 4) if is_over else None
    if node.role in {Role.MENU_ITEM, Role.BUTTON} and is_touching and abs(menu.x - box.x) <= _NEAR:
        return abs(menu.x - box.x) + abs(menu.y - box.bottom)
    return None
