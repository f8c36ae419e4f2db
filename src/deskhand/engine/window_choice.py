"""The window that a client has said that its steps mean, among several of one app."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from deskhand.errors import BadArgument, did_you_mean
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import WINDOWS, Role
from deskhand.tree.text import mention, quoted


class WindowChoice(NamedTuple):
    """A window's handle, and those of the others that were open. Any that open later count."""

    chosen: int
    set_aside: frozenset[int]

    @classmethod
    def of(cls, window: Node, tree: Tree) -> "WindowChoice":
        # A dialog may be the chosen window's, and a modal one takes the keys whichever is chosen.
        others = (
            top.window
            for top in tree.root.children
            if top.window and top.key != window.key and State.MODAL not in top.states
            if top.role is Role.WINDOW or window.role is not Role.WINDOW
        )
        return cls(window.window or 0, frozenset(others))


def narrowed(root: Node, choice: WindowChoice | None) -> Node:
    """The tree with the other windows last and empty, for as long as the chosen one is open."""
    if not choice or all(top.window != choice.chosen for top in root.children):
        return root
    kept = [top for top in root.children if top.window not in choice.set_aside]
    aside = [
        top._replace(children=(), blanks=(), told=(), images=(), outside=0).adding(State.SET_ASIDE)
        for top in root.children
        if top.window in choice.set_aside
    ]
    return root._replace(children=(*kept, *aside))


def window_called(tree: Tree, title: str) -> Node:
    """The one window with that id, that title, or a title that has those words in it."""
    windows = [top for top in tree.root.children if top.window and top.role in WINDOWS]
    for fits in (
        lambda top: title in {top.name, f"#{top.id}"},
        lambda top: title.casefold() == top.name.casefold(),
        lambda top: title.casefold() in top.name.casefold() and not re.fullmatch(r"#\d+", title),
    ):
        if len(found := list(filter(fits, windows))) == 1:
            return found[0]
        if found:
            raise BadArgument(
                f"{quoted(title)} fits {len(found)} windows: {_listed(found)}. Give more of the "
                "title, or the id."
            )
    raise BadArgument(
        f"{quoted(tree.root.name)} has no window {quoted(title)}."
        f"{did_you_mean(title, (top.name for top in windows))} It has: {_listed(windows)}."
    )


def _listed(windows: Sequence[Node]) -> str:
    return ", ".join(map(mention, windows)) or "none"
