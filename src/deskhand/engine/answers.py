"""Tells which of an app's texts came up in answer to a command, as a message does."""

import re

from deskhand.tree.nodes import Node, Tree
from deskhand.tree.roles import Role

# More than this is a new page or pane, in which only a sentence may be a message.
_MOST_AT_ONCE = 4
_SENTENCE = re.compile(r"\w \w+[.!]+$|(?:\S+ ){4}|\w{4}[。！]")


class Answers:
    """The texts that commands have brought up in one app, for as long as they stay.

    Until the first command, an app's sentences are its answer to being started. Those in a status
    bar or a dialog remain so.
    """

    def __init__(self) -> None:
        self._is_untouched = True
        self._earlier: set[str] = set()
        self._before_last: Tree | None = None

    def note_command(self, before: Tree, *, only_scrolls: bool) -> None:
        found = self.found_in(before)
        if self._is_untouched:
            found = [node for node in found if _is_where_messages_go(before, node)]
        self._earlier, self._is_untouched = {node.name for node in found}, False
        self._before_last = None if only_scrolls else before

    def found_in(self, tree: Tree) -> list[Node]:
        named = [node for node in tree.nodes if node.name]
        if self._is_untouched:
            return [node for node in named if _SENTENCE.search(node.name)]
        old = {node.name for node in (self._before_last or tree).nodes}
        new = {node.name for node in named} - old
        names = self._earlier.union(
            new if len(new) <= _MOST_AT_ONCE else filter(_SENTENCE.search, new)
        )
        return [node for node in named if node.name in names]


def _is_where_messages_go(tree: Tree, node: Node) -> bool:
    return any(holder.role in {Role.STATUS, Role.DIALOG} for holder in tree.lineage(node))
