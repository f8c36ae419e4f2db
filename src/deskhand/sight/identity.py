"""Gives the nodes of one reading the keys that they had in the last, so that their ids last."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, FIELDS, Role

_PLACES = FIELDS | COLLECTIONS | {Role.MENU, Role.MENU_BAR, Role.IMAGE}
_MOST_REMEMBERED = 200


class Identities:
    """The nodes that one region was last seen to hold. Their boxes count from its window."""

    def __init__(self, numbers: Iterator[int]) -> None:
        self._numbers = numbers
        self._last: Sequence[Node] = ()
        self._gone: list[Node] = []
        """What has been covered, or has gone, and may come back."""

    def keyed(self, nodes: Sequence[Node]) -> tuple[Node, ...]:
        found = self._among(nodes, self._last, self._gone)
        keys = {node.key for node in found}
        self._gone = [n for n in (*self._last, *self._gone) if n.key not in keys][:_MOST_REMEMBERED]
        self._last = found
        return found

    def _among(
        self, nodes: Sequence[Node], last: Sequence[Node], gone: Sequence[Node] = ()
    ) -> tuple[Node, ...]:
        """Pair by name and place, by a name that has no twin, by place, and with what had gone."""
        pairs: dict[int, Node] = {}
        used: set[str] = set()

        def pair(number: int, candidates: Iterable[Node]) -> None:
            free = (old for old in candidates if old.key not in used)
            if number not in pairs and (old := next(free, None)):
                pairs[number] = old
                used.add(old.key)

        by_name = defaultdict(list)
        for old in last:
            by_name[_name(old)].append(old)
        names = [_name(node) for node in nodes]
        for number, node in enumerate(nodes):
            pair(number, (old for old in by_name[names[number]] if _share_a_place(old, node)))
        for number, name in enumerate(names):
            if name and len(by_name[name]) == names.count(name) == 1:
                pair(number, by_name[name])
        for number, node in enumerate(nodes):
            if number not in pairs:
                pair(number, (o for o in last if _share_a_place(o, node) and _are_akin(o, node)))
        for number, node in enumerate(nodes):
            if number not in pairs:
                pair(
                    number,
                    (o for o in gone if _name(o) == names[number] and _share_a_place(o, node)),
                )
        return tuple(self._as(node, pairs.get(number)) for number, node in enumerate(nodes))

    def _as(self, node: Node, old: Node | None) -> Node:
        # A button is drawn flat until it is pointed at, and sunken while it is down.
        if old and old.role is Role.BUTTON and old.name and _share_a_place(old, node):
            is_flat = node.role is Role.STATIC_TEXT and node.name == old.name
            if is_flat or (node.role is Role.TEXT_FIELD and node.value == old.name):
                return old._replace(states=old.states - {State.DISABLED} if is_flat else old.states)
        if old and old.bounds == node.bounds and old.name.casefold() == node.name.casefold():
            # A highlight may tip the reading of a letter that has one shape in both cases.
            node = node._replace(name=old.name)
        children = self._among(node.children, old.children if old else ())
        return node._replace(
            key=old.key if old else f"seen {next(self._numbers)}", children=children
        )


def _name(node: Node) -> str:
    """What a node is known by wherever it is. A field's text is not."""
    if node.role is Role.TABLE_ROW:
        return "\t".join(cell.name for cell in node.children).strip()
    return "" if node.role in _PLACES else node.name


def _are_akin(old: Node, new: Node) -> bool:
    return (old.role in _PLACES) == (new.role in _PLACES) or old.name == new.value


def _share_a_place(old: Node, new: Node) -> bool:
    one, other = old.bounds or Rect(0, 0, 0, 0), new.bounds or Rect(0, 0, 0, 0)
    shared = one.overlap(other)
    whole = max(one.area, other.area) if old.role in _PLACES else min(one.area, other.area)
    return bool(shared and shared.area * 2 > whole)
