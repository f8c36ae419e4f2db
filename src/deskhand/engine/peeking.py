"""Asks the pixels about elements that are out of view, by scrolling to them and back."""

from collections.abc import Sequence
from functools import partial

from deskhand.engine import visibility
from deskhand.engine.actions.revealing import wait_for_rest
from deskhand.engine.context import Context
from deskhand.engine.visibility import Hidden
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CELLS, COLLECTIONS, ROWS, Role
from deskhand.waiting import uncancellable

_MOST_PEEKS, _PEEKS_AT_DATA = 20, 4
_GLIDE_SECONDS = 1.5
_NOT_LOOKED_AT = Hidden("is out of view, so it could not be looked at; scroll to it", is_sure=False)


def needs_peek(node: Node) -> bool:
    """Whether only a look would tell if an element that is out of view is drawn."""
    is_parked = node.states & {State.OUT_OF_REACH, State.OUT_OF_FLOW}
    is_judged = visibility.must_be_drawn(node) or bool(node.label)
    return State.OFFSCREEN in node.states and not is_parked and is_judged


async def hidden(context: Context, nodes: Sequence[Node]) -> dict[str, Hidden]:
    """The reason why each of some elements could not be seen in view, by key."""
    async with context.lease:
        await context.current()
        beyond = await context.observer.tree_beyond_view()
        left = [node.key for node in nodes if not _is_lists_own(beyond, node)]
        found: dict[str, Hidden | None] = {}
        may_scroll = not context.engine.why_no_input(context.routes.settings.guards)
        # A claim that rests on more than can be looked at is one about a table's data.
        is_about_data = len(left) > _MOST_PEEKS
        most = _PEEKS_AT_DATA if is_about_data else _MOST_PEEKS
        for _ in range(most if may_scroll else 0):
            if unseen := [key for key in left if key not in found]:
                # A peek reads the view, after which the driver has forgotten what is beyond it.
                beyond = await context.observer.tree_beyond_view() if found else beyond
                found |= await _peek(context, beyond, unseen)
    is_sampled = is_about_data and bool(found) and not any(found.values())
    for node in (node for node in nodes if node.key in left and node.key not in found):
        is_record = any(holder.role in COLLECTIONS for holder in _lineage(beyond, node))
        found[node.key] = None if is_sampled and is_record else _NOT_LOOKED_AT
    return {key: why for key, why in found.items() if why}


async def _peek(context: Context, beyond: Tree, keys: Sequence[str]) -> dict[str, Hidden | None]:
    """What is seen of the first of some elements, and of the others that come into view with it."""
    observer, controls, start = context.observer, context.controls, context.latest.tree
    found: dict[str, Hidden | None] = {keys[0]: _NOT_LOOKED_AT}
    node = beyond.by_key.get(keys[0])
    if not node or not (scroll_back := await context.lease.write(partial(controls.peek, node))):
        return found
    try:
        await context.wait_for(lambda now: keys[0] in _by_key(now.tree), _GLIDE_SECONDS)
        await wait_for_rest(context, start)
        now = context.latest
        in_view = {key: node for key, node in _by_key(now.tree).items() if key in keys}
        screen = context.engine.driver.screen
        why = await visibility.hidden(observer, screen, now, list(in_view.values()))
        return found | {key: why.get(node.key) for key, node in in_view.items()}
    finally:
        observer.note_input()
        await uncancellable(scroll_back())
        await wait_for_rest(context, context.latest.tree)


def _by_key(tree: Tree) -> dict[str, Node]:
    """The nodes by key. In view, a text may have become the name of what is beside it."""
    return {node.label.key: node for node in tree.nodes if node.label} | tree.by_key


def _is_lists_own(tree: Tree, node: Node) -> bool:
    """Whether it is a row or a cell that a toolkit draws itself, as it does those in view."""
    is_in_page = any(holder.role is Role.WEB_AREA for holder in _lineage(tree, node))
    return node.role in ROWS | CELLS and (State.SHEET in node.states or not is_in_page)


def _lineage(tree: Tree, node: Node) -> list[Node]:
    return list(tree.lineage(node)) if node.key in tree.by_key else []
