"""Finds a menu's entry by its name."""

import re
from collections.abc import Sequence

from deskhand.errors import Unclear, did_you_mean
from deskhand.judge.local.words import without_accents
from deskhand.judge.wording import menu_called, without_aside
from deskhand.tree import shapes
from deskhand.tree.lookalikes import shape
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted

# A mnemonic as in 保存(S), an ellipsis, and a shortcut that some toolkits put in the name.
_TRAILER = re.compile(r"(\s?[(（][&_]?[a-z][)）])?(\.{3}|…)?\s*(\t.*|\s(ctrl|alt|shift)\+\S+)?$")


def first_entry(tree: Tree, path: Sequence[str]) -> Node:
    """Where a path begins: in an open menu, else in a menu bar, else at a menu button.

    The window that takes the keys comes first.
    """
    name = path[0]
    items = [node for node in tree.nodes if node.role is Role.MENU_ITEM]
    buttons = [node for node in tree.nodes if node.role is Role.BUTTON]
    front = {node.key for top in tree.root.children[:1] for node in top.walk()}
    titles = shapes.menu_titles(tree)
    own_titles, own_buttons = ([n for n in some if n.key in front] for some in (titles, buttons))
    drawn = [node for node in tree.having(State.SEEN) if node.role is Role.STATIC_TEXT]
    for group in (shapes.open_entries(tree), own_titles, titles, own_buttons, buttons, drawn):
        if any(_plain(name) in {_plain(n.name), _plain(n.description)} for n in group):
            return _match(name, group)
    # To open the wrong menu does no harm, so only the entries within must be named exactly.
    if not items and any(State.BLOCKED in top.states for top in tree.root.children):
        raise Unclear(f"the menus are behind {mention(tree.root.children[0])}. Answer or close it.")
    return (len(path) > 1 and menu_called(tree, name)) or _match(name, items)


def entry_under(tree: Tree, opener: Node, name: str) -> Node:
    """The entry of that name in the menu that `opener` has opened."""
    return _match(name, shapes.entries_of(tree, opener))


def _match(name: str, entries: list[Node]) -> Node:
    for same in (
        lambda entry: entry.name == name,
        lambda entry: _plain(entry.name) == _plain(name),
        lambda entry: _plain(entry.description) == _plain(name),
        lambda entry: _plain(without_aside(entry.name)) == _plain(name),
        lambda entry: without_accents(_plain(entry.name)) == without_accents(_plain(name)),
        lambda entry: (
            State.SEEN in entry.states and shape(_plain(entry.name)) == shape(_plain(name))
        ),
    ):
        if len(found := list(filter(same, entries))) == 1:
            return found[0]
        if found:
            raise Unclear(
                f"{len(found)} menu entries are called {quoted(name)}. Click one by its id: "
                f"{', '.join(f'#{entry.id}' for entry in found)}."
            )
    names = [entry.name for entry in entries if entry.name]
    raise Unclear(
        f"no menu entry {quoted(name)}.{did_you_mean(name, names)} "
        f"There are: {', '.join(map(quoted, names)) or 'none'}."
    )


def _plain(name: str) -> str:
    return " ".join(_TRAILER.sub("", name.strip().casefold(), count=1).split())
