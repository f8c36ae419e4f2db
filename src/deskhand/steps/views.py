"""A tree as text that fits a budget: whole from the top, or its most telling lines."""

from collections.abc import Sequence
from typing import NamedTuple

from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.outline import OutlineLine, outline
from deskhand.tree.roles import COLLECTIONS, CONTROLS, Role

MOST_REGIONS = 64
_CRITICAL = {Role.DIALOG, Role.ALERT, Role.STATUS}
_REGIONS = COLLECTIONS | _CRITICAL | {Role.GROUP, Role.TOOLBAR, Role.TAB_GROUP, Role.MENU_BAR}


class Excerpt(NamedTuple):
    text: str
    coverage: dict[str, int | bool]

    @property
    def truncated(self) -> bool:
        return bool(self.coverage["omittedLines"] or self.coverage["sourceTruncated"])


def from_the_top(tree: Tree, budget: int) -> Excerpt:
    lines, kept = list(outline(tree.root)), set()
    for line in lines:
        if (budget := budget - len(line.text) - 1) < 0:
            break
        kept.add(line.node.key)
    return _view(tree, lines, kept, set())


def most_telling(tree: Tree, budget: int, relevant: Sequence[Node] = ()) -> Excerpt:
    """The lines that say most, whole and with their ancestors.

    With `relevant`, only those regions and what is critical.
    """
    lines = list(outline(tree.root))
    by_key = {line.node.key: line for line in lines}
    wanted = {node.key for region in relevant for node in region.walk()}
    ranks = {line.node.key: _rank(tree, line.node, wanted) for line in lines}
    filtered = {key for key, rank in ranks.items() if relevant and rank > 1}
    kept: set[str] = set()
    for line in sorted(lines, key=lambda line: ranks[line.node.key]):
        needed = [node.key for node in tree.lineage(line.node) if node.key not in kept]
        cost = sum(len(by_key[key].text) + 1 for key in needed)
        if line.node.key not in filtered and cost <= budget:
            kept.update(needed)
            budget -= cost
    return _view(tree, lines, kept, filtered - kept)


def regions(tree: Tree) -> list[Node]:
    """The parts that an intent chooses among: containers, and what lies loose between them."""
    found: list[Node] = []
    stack = list(reversed(tree.root.children))
    while stack:
        node = stack.pop()
        is_large = sum(1 for _ in node.walk()) > 40 and node.role not in COLLECTIONS
        if node.children and (is_large or node.role not in _REGIONS):
            stack.extend(reversed(node.children))
        else:
            found.append(node)
    return found


def _rank(tree: Tree, node: Node, wanted: set[str]) -> int:
    lineage = list(tree.lineage(node))
    if any(holder.role in _CRITICAL or State.POPUP in holder.states for holder in lineage):
        return 0
    if node.key in wanted:
        return 1
    if any(holder.role is Role.MENU_BAR for holder in lineage):
        return 4
    return 2 if node.role in CONTROLS or node.role is Role.HEADING else 3


def _view(tree: Tree, lines: list[OutlineLine], kept: set[str], filtered: set[str]) -> Excerpt:
    text = "".join(f"{line.text}\n" for line in lines if line.node.key in kept)
    accounted = kept | filtered
    omitted = [line.node for line in lines if line.node.key not in accounted]
    coverage = {
        "omittedLines": len(omitted),
        "filteredLines": len(filtered),
        "omittedCriticalLines": sum(_rank(tree, node, set()) == 0 for node in omitted),
        # The driver has removed them all before any view is made.
        "removedWrappers": 0,
        "sourceTruncated": is_cut(tree),
        "sourceLines": len(lines),
        "sourceChars": sum(len(line.text) + 1 for line in lines),
        "returnedChars": len(text),
    }
    return Excerpt(text, coverage)


def is_cut(tree: Tree) -> bool:
    return any(node.is_partial and State.BLOCKED not in node.states for node in tree.nodes)
