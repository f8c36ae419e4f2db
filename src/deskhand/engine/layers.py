"""Asks an app's hit test about what a tree does not tell: what lies over its elements."""

import itertools
from collections.abc import Iterable

from deskhand.drivers.base import Cover
from deskhand.engine.observer import Observer
from deskhand.engine.visibility import has_rival
from deskhand.errors import UnknownElement
from deskhand.tree.click_point import click_point
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CONTROLS, Role

_MOST_LEAVES, _MOST_RIVALS, _MOST_CONTROLS = 200, 4, 200
_BAR_SHARE, _TWO_LINES = 0.2, 28
_UNTESTED = {State.SEEN, State.OFFSCREEN, State.SHEET, State.DISABLED}


async def under_a_layer(observer: Observer, tree: Tree) -> set[str]:
    """The keys of the windows in which something lies over the contents, as a dialog does."""
    found = set()
    for top in tree.root.children:
        whole = next((node for node in top.walk() if node.role is Role.WEB_AREA), top)
        leaves = [n for n in whole.walk() if n.name and not n.children and _can_test(tree, n)]
        # A backdrop covers everything. A layer with none covers only what is at its place.
        spread = leaves[:: len(leaves) // _MOST_LEAVES + 1]
        rivals = (n for n in spread if n.bounds and has_rival(tree, n, n.bounds))
        samples = (*leaves[:1], *leaves[-1:], *itertools.islice(rivals, _MOST_RIVALS))
        for node in {node.key: node for node in samples}.values():
            cover = await _cover(observer, node)
            if cover and cover.is_sure and not _is_a_bar(tree, cover, whole):
                found.add(top.key)
                break
    return found


async def out_of_reach(observer: Observer, tree: Tree, nodes: Iterable[Node]) -> set[str]:
    """The keys of those controls that are covered or take no clicks, or are too many to test."""
    asked = [node for node in nodes if node.role in CONTROLS and _can_test(tree, node)]
    found = {node.key for node in asked[_MOST_CONTROLS:]}
    for node in asked[:_MOST_CONTROLS]:
        cover = await _cover(observer, node)
        # The middle of a link that is wrapped may be no part of it.
        is_one_line = node.role is Role.LINK and node.bounds and node.bounds.height < _TWO_LINES
        is_solid = node.role is Role.BUTTON or is_one_line
        if cover and (cover.is_sure or (is_solid and not cover.keys)):
            found.add(node.key)
    return found


def _can_test(tree: Tree, node: Node) -> bool:
    """Whether a hit test can tell of it. A browser's does not find the entries of a menu."""
    if node.states & _UNTESTED or node.window is not None or node.key not in tree.by_key:
        return False
    return all(holder.role is not Role.MENU for holder in tree.lineage(node))


async def _cover(observer: Observer, node: Node) -> Cover | None:
    if not (point := click_point(node)):
        return None
    try:
        return await observer.access.controls.cover(node, point)
    except UnknownElement:
        return None


def _is_a_bar(tree: Tree, cover: Cover, whole: Node) -> bool:
    """Whether a cover is all at the top or the foot, as a page's header that stays in place is."""
    boxes = [node.bounds for node in tree.nodes if node.key in cover.keys and node.bounds]
    if not (boxes and whole.bounds):
        return False
    box, reach = boxes[0].union(*boxes), whole.bounds.height * _BAR_SHARE
    return box.bottom <= whole.bounds.y + reach or box.y >= whole.bounds.bottom - reach
