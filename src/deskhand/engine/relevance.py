"""Tells whether a change has anything to do with an action.

An app may change a text for the first time in the very instant of a click. No watching can tell
that from an answer, so a text counts only if something else ties it to the action.
"""

import re
from collections.abc import Sequence

from deskhand.tree.diff import Change
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, FIELDS, TOGGLES, WINDOWS, Role

_STEM = 4
WORD = re.compile(r"\w+")
_ALWAYS_RELATED = FIELDS | TOGGLES | WINDOWS | {Role.MENU}


def related(found: Sequence[Change], before: Tree, after: Tree, subject: str) -> list[Change]:
    """Those of some changes that are tied to an action. `subject` is what it was about."""
    focus = after.focus
    holders = list(after.lineage(focus)) if focus else []
    in_use = {node.key for node in holders if node.role in COLLECTIONS}
    focused = {node.key for node in holders}

    def is_related(change: Change) -> bool:
        _, old, new = change
        node, tree = change.node, after if new else before
        if node.role in _ALWAYS_RELATED or node.states & {State.POPUP, State.SELECTED}:
            return True
        if (old and new and old.states != new.states) or (not old and node.key in focused):
            return True
        # A tooltip repeats its control's name, and goes at any click.
        if not new and node.role is Role.STATIC_TEXT and node.name in subject.splitlines():
            return False
        is_in_use = any(holder.key in in_use for holder in tree.lineage(node))
        return is_in_use or any(takes_up(words_of(one), subject) for one in (old, new) if one)

    return list(filter(is_related, found))


def follows_selection(change: Change, before: Tree, after: Tree) -> bool:
    """Whether a change is no more than a row's being selected, or a status bar's word of that."""
    _, old, new = change
    holders = (after if new else before).lineage(change.node)
    if any(holder.role is Role.STATUS for holder in holders):
        return True
    is_as_worded = old and new and words_of(old) == words_of(new)
    return bool(old and new and is_as_worded and State.SELECTED in old.states ^ new.states)


def takes_up(text: str, subject: str) -> bool:
    """Whether a text has a word of the subject, as "Saved" has of "Save"."""
    asked, words = (WORD.findall(some.casefold()) for some in (subject, text))
    stems = tuple(word[:_STEM] for word in asked if len(word) > 2)
    is_whole = bool(text.strip()) and text.strip() in subject.splitlines()
    return is_whole or any(w.startswith(stems) or (w.isdigit() and w in asked) for w in words)


def words_of(node: Node) -> str:
    return f"{node.name} {node.value or ''}"
