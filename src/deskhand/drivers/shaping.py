"""Puts what an app said into the shapes that every driver's trees have (see `tree/shapes`)."""

import itertools
import re
from collections.abc import Iterator, Sequence

from deskhand.drivers.bare import bare_window
from deskhand.drivers.base import Window
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State
from deskhand.tree.prune import present
from deskhand.tree.roles import PRESSABLE, Role

# GTK names a control that has only an icon after the icon: gtk-add, or view-refresh-symbolic.
_ICON_NAME = re.compile(r"(?:gtk-|(?=.*-symbolic$))([a-z-]+?)(?:-symbolic)?")
_LONGEST_ICON_NAME = 80
_BARS = {Role.TOOLBAR, Role.MENU_BAR, Role.STATUS}
_LISTS = {Role.MENU, Role.LIST}


def shaped(window: Node) -> Node:
    """One window as it leaves a driver: labelled, pruned, with no secret's text, and linked."""
    return _finished(present(_with_pages(window)))


def application(name: str, nodes: Sequence[Node], windows: Sequence[Window]) -> Node:
    """The root, from the app's top-level nodes and the windows that it did not tell of."""
    icons = {window.handle for window in windows if window.is_tray_icon}
    titles = {window.handle: window.title for window in windows if not window.popup}
    nodes = [titled(n, titles.get(n.window or 0, "")) for n in nodes if n.window not in icons]
    known = {node.window for node in nodes}
    bare = [bare_window(w) for w in windows if not w.popup and w.handle not in known]
    children = [
        _as_popup(node) if State.POPUP in node.states else node
        for node in nodes
        if node.children or (State.POPUP not in node.states and (node.name or node.window))
    ]
    # A modal window that has no tree still takes the keys.
    first = [node for node in bare if State.MODAL in node.states]
    rest = [node for node in bare if node not in first]
    return _with_lists_tied(Node("", Role.APPLICATION, name, children=(*first, *children, *rest)))


def titled(window: Node, title: str) -> Node:
    """A window with its title bar's text. Qt adds the app's name there, and does not tell it."""
    return window if title == window.name else window._replace(title=title)


def _with_pages(window: Node) -> Node:
    """The window with each selected tab's page marked. It needs the wrappers that pruning drops."""
    pages = {part.key: tab.key for tab, part in _pages(window, ())}
    if not pages:
        return window
    return window.mapped(lambda n: n._replace(page_of=pages[n.key]) if n.key in pages else n)


def _pages(node: Node, holders: tuple[Node, ...]) -> Iterator[tuple[Node, Node]]:
    """Each selected tab with each part of its page. `holders` go from the parent outwards."""
    if node.role is Role.TAB and State.SELECTED in node.states:
        yield from ((node, part) for part in _page_inside(node) or _page_beside(node, holders))
    holders = (node, *holders)
    for child in node.children:
        if child.children or child.role is Role.TAB:
            yield from _pages(child, holders)


def _page_inside(tab: Node) -> list[Node]:
    """The page that GTK 3 hangs under its tab. A tab's own label and close button lie on it."""
    boxes = ((child, _box(child)) for child in tab.children)
    return [c for c, box in boxes if box and tab.bounds and not tab.bounds.holds(box.centre)]


def _page_beside(tab: Node, holders: tuple[Node, ...]) -> list[Node]:
    """The page that other toolkits put beside the strip of tabs, or beside what wraps the strip."""
    start = next((n for n, holder in enumerate(holders) if holder.role is Role.TAB_GROUP), None)
    if start is None or not (strip := _box(holders[start])):
        return []
    inside = (c for c in holders[start].children if all(n.role is not Role.TAB for n in c.walk()))
    if within := [c for c in inside if (box := _box(c)) and _is_page_sized(box, tab)]:
        return within
    tabs = [node.bounds for node in holders[start].walk() if node.role is Role.TAB and node.bounds]
    is_upright = len(tabs) > 1 and not tabs[0].level_with(tabs[1])

    def faces_the_strip(node: Node) -> bool:
        box = _box(node)
        return node.role not in _BARS and box is not None and box.level_with(strip) == is_upright

    for inner, outer in itertools.pairwise(holders[start:]):
        place = next(n for n, child in enumerate(outer.children) if child is inner)
        before, after = outer.children[:place], outer.children[place + 1 :]
        # A web page's panel is named after its tab.
        named = [n for n in (*after, *before) if n.role is Role.GROUP and n.name == tab.name != ""]
        for parts in (named, *(list(filter(faces_the_strip, side)) for side in (after, before))):
            if parts:
                return parts
    return []


def _is_page_sized(box: Rect, tab: Node) -> bool:
    """Whether a box among the tabs is too large for one of the strip's own buttons."""
    return bool(tab.bounds and box.area > 4 * tab.bounds.area)


def _finished(node: Node) -> Node:
    """A pruned node with its menus in shape, and marks for what the toolkit leaves unsaid."""
    name = node.name
    if "-" in name and (icon := _ICON_NAME.fullmatch(name[:_LONGEST_ICON_NAME])):
        node = node._replace(icon=icon[1])
    elif name == "Spinner":
        # GTK lists a spinner under this name, whether or not it turns.
        node = node.adding(State.SPINNER)
    if not node.children:
        return node
    children = _marking_undrawn_menu_bar([_finished(child) for child in node.children])
    if node.role is Role.TOOLBAR:
        # Qt calls a toolbar's toggle button a check box.
        children = [
            c.adding(State.DRAWN_AS_BUTTON) if c.role is Role.CHECK_BOX else c for c in children
        ]
    return _with_menus(node._replace(children=tuple(children)))


def _marking_undrawn_menu_bar(nodes: list[Node]) -> list[Node]:
    """The nodes, with LibreOffice's second menu bar marked. It stays, since locks count it."""
    if not any(node.role is Role.MENU_BAR and node.bounds for node in nodes):
        return nodes
    undrawn = {node.key for node in nodes if node.role is Role.MENU_BAR and not node.bounds}
    return [node.adding(State.UNDRAWN) if node.key in undrawn else node for node in nodes]


def _with_menus(node: Node) -> Node:
    """The node with each menu or list directly in it made a node, and tied to its opener."""
    if node.role is Role.MENU_ITEM and any(c.role is Role.MENU_ITEM for c in node.children):
        # In GTK 3 a menu is one object with the entry that opens it.
        node = node._replace(children=(_menu_of_entries(node),))
    elif _is_popover_menu(node):
        node = node._replace(role=Role.MENU, former_role=node.role)
    if node.role in _LISTS and any(State.POPUP in child.states for child in node.children):
        node = node.adding(State.POPUP)
    if not any(child.role in _LISTS for child in node.children):
        return node
    children = list(node.children)
    for place, child in enumerate(children):
        if child.role not in _LISTS:
            continue
        # A web page puts a menu after its opener. So does GTK 4, inside a nameless menu button.
        is_wrapper = node.role is Role.BUTTON and not node.name and not node.can
        previous = children[place - 1] if place else None
        if previous and _opens(previous, child) and (is_wrapper or _awaits_list(previous)):
            children[place - 1] = previous.adding(State.EXPANDABLE, State.EXPANDED)
            children[place] = child._replace(opener=previous.key)
        elif _opens(node, child) and (node.role is not Role.BUTTON or _is_menu_button(node)):
            node = node.adding(State.EXPANDABLE, State.EXPANDED)
            children[place] = child._replace(opener=node.key)
    return node._replace(children=tuple(children))


def _menu_of_entries(opener: Node) -> Node:
    boxes = [entry.bounds for entry in opener.children if entry.bounds]
    menu = Node(
        f"{opener.key} menu",
        Role.MENU,
        bounds=boxes[0].union(*boxes) if boxes else None,
        children=opener.children,
        stands_for=opener.key,
    )
    return _with_menus(menu)


def _is_popover_menu(node: Node) -> bool:
    """Whether it is the menu of a GTK 3 menu button, which is a modal panel of buttons."""
    is_popover = node.role is Role.GROUP and State.MODAL in node.states and not node.name
    return is_popover and all(child.role in PRESSABLE for child in node.children)


def _opens(opener: Node, opened: Node) -> bool:
    """Whether a control of this role can have opened a menu or a list of that one."""
    if opener.role is Role.COMBO_BOX:
        return True
    return opener.role in {Role.MENU_ITEM, Role.BUTTON} and opened.role is Role.MENU


def _is_menu_button(button: Node) -> bool:
    """Whether the button says that it opens something. GTK 4 hangs a context menu under any."""
    return State.EXPANDABLE in button.states


def _awaits_list(node: Node) -> bool:
    """Whether the node is expanded, and what it has opened is not inside it."""
    return State.EXPANDED in node.states and not any(child.opener for child in node.children)


def _with_lists_tied(root: Node) -> Node:
    """The root with a lone popup list tied to the lone open drop-down that has none.

    LibreOffice gives a drop-down's list only as a window of its own.
    """
    lists = [top for top in root.children if top.role in _LISTS | {Role.TABLE}]
    if len(lists) != 1:
        return root
    tied = {node.opener for node in root.walk()}
    boxes = [n for n in root.walk() if n.role is Role.COMBO_BOX and State.EXPANDED in n.states]
    if len(boxes) != 1 or boxes[0].key in tied:
        return root
    tops = (top._replace(opener=boxes[0].key) if top is lists[0] else top for top in root.children)
    return root._replace(children=tuple(tops))


def _as_popup(window: Node) -> Node:
    """A popup's window as no more than what it holds."""
    if len(window.children) == 1 and window.children[0].children:
        return window.children[0].adding(State.POPUP)
    return window._replace(role=Role.GROUP, window=None)


def in_screen_order(nodes: list[Node]) -> list[Node]:
    """The nodes line by line, then from the left. Toolkits list them as they were added."""
    placed = [(box, node) for node in nodes if (box := _box(node))]
    if len(placed) < 2 or len(placed) < len(nodes):
        return nodes
    lines: list[list[tuple[Rect, Node]]] = []
    for box, node in sorted(placed, key=lambda pair: pair[0].y):
        if lines and lines[-1][-1][0].level_with(box) and lines[-1][0][0].level_with(box):
            lines[-1].append((box, node))
        else:
            lines.append([(box, node)])
    return [node for line in lines for _, node in sorted(line, key=lambda pair: pair[0].x)]


def _box(node: Node) -> Rect | None:
    return node.bounds or next((inner.bounds for inner in node.walk() if inner.bounds), None)


def row_of_cells(cells: list[Node], known_by: Node | None = None) -> Node:
    """A made-up row around the cells of one line. It stands for one, by default the first."""
    key = (known_by or cells[0]).key
    boxes = [cell.bounds for cell in cells if cell.bounds]
    shared = frozenset.intersection(*(cell.states for cell in cells))
    shared &= {State.SELECTABLE, State.SELECTED, State.DISABLED, State.OFFSCREEN}
    kept = [c for c in cells if c.name or c.children or c.can or State.CHECKABLE in c.states]
    return Node(
        f"{key} row",
        Role.TABLE_ROW,
        stands_for=key,
        states=shared,
        bounds=boxes[0].union(*boxes) if boxes else None,
        children=tuple(
            cell._replace(states=cell.states - (shared & {State.SELECTED})) for cell in kept
        ),
    )
