"""The one shape of an open menu, an open drop-down and a tab's page, and how to read each.

Toolkits hang these in different places: inside the control that shows them, beside it, or in a
window of their own. A node stays where the app has it, because a lock knows an element by what
holds it. The drivers (`drivers/shaping`) add the links that are the same everywhere:

- An open **menu** is a node of the role `menu`, and its entries are the controls in it. Its
  `opener` is the key of the menu item or button that opened it, which is expanded. A submenu is a
  menu of its own. A context menu has no opener, nor has a menu that the app does not tie to one.
- An open **drop-down** is an expanded `combo_box`. Its options are the items of the menu or list
  whose `opener` it is.
- A **page** is made of the nodes whose `page_of` is the key of a tab. Only a selected tab has one.

A menu or a list that is drawn in a window of its own has the state `popup`.
"""

import re
from collections.abc import Iterable, Iterator

from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import CELLS, COLLECTIONS, ROWS, TEXT_ENTRIES, Role

_ENTRIES = ROWS | {Role.MENU_ITEM, Role.BUTTON, Role.RADIO_BUTTON, Role.CHECK_BOX}
_OPTIONS = ROWS | {Role.MENU_ITEM, Role.TAB}

_FILE_NAME = re.compile(r"(?i)(?:(?:file ?)?name|directory|folder|location(?: layer)?|save as):?")
_LOCATION = "Type a file name"
"""The button with which GTK 2 shows its field for a path."""
_UP = re.compile(r"(?i)parent (?:directory|folder)|up(?: one level| path| to .*)?")


def open_menus(tree: Tree) -> list[Node]:
    """Every open menu, and the list of every open drop-down."""
    return [node for node in tree.nodes if node.role is Role.MENU or node.opener]


def open_entries(tree: Tree) -> list[Node]:
    """The entries of every open menu, and the options of every open drop-down."""
    return _entries(open_menus(tree))


def menu_titles(tree: Tree) -> list[Node]:
    """The menu items of every menu bar, whether or not their menus are open."""
    bars = (node for node in tree.nodes if node.role is Role.MENU_BAR)
    bars = (bar for bar in bars if State.UNDRAWN not in bar.states)
    return [title for bar in bars for title in bar.children if title.role is Role.MENU_ITEM]


def menu_of(tree: Tree, opener: Node) -> Node | None:
    """The open menu or list that the app ties to this menu item, button or drop-down."""
    return next((node for node in tree.nodes if node.opener == opener.key), None)


def entries_of(tree: Tree, opener: Node) -> list[Node]:
    """The entries that a click on `opener` has brought up, without those of their submenus.

    Where no menu is tied to it, any other open menu or popup is taken for its own: a popover may
    be tied to nothing, and a submenu may have taken the place of the menu that `opener` was in.
    """
    if menu := menu_of(tree, opener):
        return _entries([menu])
    around = {holder.key for holder in tree.lineage(opener)}
    menus = [*open_menus(tree), *_popups(tree)]
    others = [menu for menu in menus if menu.key not in around]
    return [entry for entry in _entries(others) or _entries(menus) if entry.key not in around]


def is_open(tree: Tree, opener: Node) -> bool:
    """Whether a menu item or a drop-down shows its entries. It may be expanded before they come."""
    if State.EXPANDED not in opener.states:
        return False
    return bool(menu_of(tree, opener) or any(not popup.opener for popup in _popups(tree)))


def options(tree: Tree, node: Node, before: Tree | None = None) -> list[Node]:
    """What can be chosen in a drop-down, a menu button, a list or a group of tabs.

    Where the app ties no list to the node, the options are those of any popup, or else of a list
    that was not in the tree `before` the node was opened.
    """
    node = tree.by_key.get(node.key, node)
    lists = (n for n in tree.nodes if n.role in {Role.MENU, Role.LIST})
    new = [n for n in lists if before and n.key not in before.by_key]
    for holders in ([menu_of(tree, node) or node], _popups(tree), new):
        inner = (n for holder in holders for child in holder.children for n in child.walk())
        if found := _distinct(n for n in inner if n.role in _OPTIONS):
            # A tab's page may hold lists of its own.
            tabs = [option for option in found if option.role is Role.TAB]
            return tabs or found
    return []


def page_of(tree: Tree, tab: Node) -> list[Node]:
    """Every node on a tab's page, the pages of the tabs on it too. Empty unless it is selected."""
    tabs = {tab.key}
    found: dict[str, Node] = {}
    while parts := [n for n in tree.nodes if n.page_of in tabs and n.key not in found]:
        found |= {node.key: node for part in parts for node in part.walk()}
        tabs |= {node.key for node in found.values() if node.role is Role.TAB}
    return [node for node in tree.nodes if node.key in found]


def segments_of(field: Node) -> list[Node]:
    """The parts of a date or a time, if the field has an element for each."""
    found = [child for child in field.children if child.role is Role.SPIN_BUTTON]
    return found if field.role is Role.TEXT_FIELD and len(found) > 1 else []


def cell_under(tree: Tree, field: Node) -> Node | None:
    """The cell that a field is the open editor of. It follows its table, and lies over the cell."""
    parent, box = tree.parent(field), field.bounds
    if not (parent and box and field.role in TEXT_ENTRIES):
        return None
    tables = (child for child in parent.children if child.role in COLLECTIONS)
    cells = (n for table in tables for n in table.walk() if n.role in CELLS and n.bounds)
    under = [cell for cell in cells if cell.bounds and cell.bounds.holds(box.centre)]
    return under[-1] if under else None


def is_document(node: Node) -> bool:
    """Whether the node is an office document, whose paragraphs are nameless text fields."""
    if node.role is not Role.WEB_AREA:
        return False
    paragraphs = sum(c.role is Role.TEXT_FIELD and not c.name for c in node.children)
    return paragraphs * 2 > len(node.children)


def _popups(tree: Tree) -> list[Node]:
    """The outermost nodes that are drawn in a window of their own."""
    parents = ((node, tree.parent(node)) for node in tree.having(State.POPUP))
    return [node for node, parent in parents if not (parent and tree.within(parent, State.POPUP))]


def _entries(menus: Iterable[Node]) -> list[Node]:
    return _distinct(node for menu in menus for node in _inside(menu) if node.role in _ENTRIES)


def _inside(menu: Node) -> Iterator[Node]:
    for child in menu.children:
        if not child.opener:
            yield child
            yield from _inside(child)


def _distinct(nodes: Iterable[Node]) -> list[Node]:
    return list({node.key: node for node in nodes}.values())


def is_file_dialog(top: Node) -> bool:
    """Whether a window is an Open or Save dialog: by its own word, or by what is in it."""
    if any(State.FILE_DIALOG in node.states for node in top.walk()):
        return True
    lists_files = any(node.role in COLLECTIONS for node in top.walk())
    goes_up = any(_UP.fullmatch(node.name) for node in top.walk() if node.role is Role.BUTTON)
    has_field = bool(name_field_of(top)) or any(node.name == _LOCATION for node in top.walk())
    return top.window is not None and lists_files and goes_up and has_field


def name_field_of(dialog: Node) -> Node | None:
    """The field of a file dialog that takes the file's name, if it shows one."""
    fields = [n for n in dialog.walk() if n.role in {Role.TEXT_FIELD, Role.COMBO_BOX}]
    return next((field for field in fields if _FILE_NAME.fullmatch(field.name)), None)
