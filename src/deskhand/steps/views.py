"""A tree as text that fits a budget: whole from the top, or its most telling lines."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.outline import OutlineLine, in_rows, outline
from deskhand.tree.roles import COLLECTIONS, CONTROLS, ROWS, Role

MOST_REGIONS = 64
_CRITICAL = {Role.DIALOG, Role.ALERT, Role.STATUS}
_CHROME = {Role.TOOLBAR, Role.MENU_BAR}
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
    wanted = {node.key for region in relevant for node in region.walk()}
    tree = Tree(in_rows(tree.root))
    wanted |= {n.key for n in tree.nodes if any(h.key in wanted for h in tree.lineage(n))}
    lines = list(outline(tree.root))
    by_key = {line.node.key: line for line in lines}
    ranks = {line.node.key: rank(tree, line.node, wanted) for line in lines}
    filtered = {key for key, place in ranks.items() if relevant and place > 1}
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


def rank(tree: Tree, node: Node, wanted: Container[str] = ()) -> int:
    """How telling a node's line is, from 0 for the most: content comes before toolbars."""
    lineage = list(tree.lineage(node))
    if any(_is_critical(tree, holder) for holder in lineage):
        return 0
    if node.key in wanted:
        return 1
    if State.FOCUSED in node.states or (node.role is Role.MENU_BAR and node.name):
        return 2
    if is_chrome(tree, node):
        return 6 if node.role in _CHROME or not node.name else 5
    return 3 if node.role in CONTROLS | ROWS or node.role is Role.HEADING else 4


def _is_critical(tree: Tree, node: Node) -> bool:
    # Qt calls a docked panel a dialog if it was made from one.
    if node.role is Role.DIALOG and node.window is None and State.MODAL not in node.states:
        return bool(node.name) or any(h.role is Role.WEB_AREA for h in tree.lineage(node))
    return node.role in _CRITICAL or State.POPUP in node.states


def is_chrome(tree: Tree, node: Node) -> bool:
    """Whether it is in a toolbar or a menu bar, and not in a menu that one of those has opened."""
    is_in_bar = any(holder.role in _CHROME for holder in tree.lineage(node))
    return is_in_bar and not tree.within(node, State.POPUP)


def _view(tree: Tree, lines: list[OutlineLine], kept: set[str], filtered: set[str]) -> Excerpt:
    text = "".join(f"{line.text}\n" for line in lines if line.node.key in kept)
    accounted = kept | filtered
    omitted = [line.node for line in lines if line.node.key not in accounted]
    coverage = {
        "omittedLines": len(omitted),
        "filteredLines": len(filtered),
        "omittedCriticalLines": sum(rank(tree, node) == 0 for node in omitted),
        # The driver has removed them all before any view is made.
        "removedWrappers": 0,
        "sourceTruncated": is_cut(tree),
        "sourceLines": len(lines),
        "sourceChars": sum(len(line.text) + 1 for line in lines),
        "returnedChars": len(text),
    }
    return Excerpt(text, coverage)


def is_cut(tree: Tree) -> bool:
    """Whether the app shows something that the tree lacks, other than behind a dialog."""
    is_empty = any(top.window and not top.children for top in tree.root.children[:1])
    cut = (node for node in tree.nodes if node.is_partial or node.is_unread)
    return is_empty or any(State.BLOCKED not in node.states for node in cut)
