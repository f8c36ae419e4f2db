"""Keys that last from one read to the next.

xa11y does not say which element of a new read is which of the last, so an element is known by its
role and name and those of what holds it. Look-alikes are told apart by their order, for only as
long as all of them stay where they are, so that a change ends their ids and never swaps them.
"""

from collections import defaultdict
from collections.abc import Sequence

from deskhand.tree.nodes import Node
from deskhand.tree.roles import ROWS, Role


def with_lasting_keys(root: Node) -> tuple[Node, dict[str, str]]:
    """The tree with lasting keys in place of its paths, and each new key's path."""
    places: dict[str, str] = {}
    keys: dict[str, str] = {}

    def renamed(node: Node, key: str) -> Node:
        places[key], keys[node.key] = node.stands_for or node.key, key
        marks = _marks(node.children)
        children = (renamed(child, f"{key}/{marks[child.key]}") for child in node.children)
        return node._replace(key=key, children=tuple(children))

    def relinked(node: Node) -> Node:
        if not (node.opener or node.page_of):
            return node
        opener, tab = (keys.get(place, "") for place in (node.opener, node.page_of))
        return node._replace(opener=opener, page_of=tab)

    return renamed(root, "").mapped(relinked), places


def _marks(siblings: Sequence[Node]) -> dict[str, str]:
    alike = defaultdict(list)
    for node in siblings:
        alike[_mark(node)].append(node.key)
    marks = {}
    for mark, places in alike.items():
        # The first part of a place is the window's rank, which changes as others open.
        layout = hash(tuple(place.partition("/")[2] for place in places))
        for index, place in enumerate(places):
            marks[place] = f"{mark} {index} of {layout:x}" if len(places) > 1 else mark
    return marks


def _mark(node: Node) -> str:
    if node.window is not None:
        return f"window {node.window}"
    name = node.name
    if node.role in ROWS:
        name = node.text
    # A caption and a page's title change while they stay what they are.
    is_known_by_place = node.role in {Role.STATIC_TEXT, Role.WEB_AREA} and not node.can
    return node.role if is_known_by_place and node.children else f"{node.role} {name!r}"
