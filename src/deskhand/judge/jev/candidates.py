"""Which elements a target may mean, and how each is told from the others."""

from collections import Counter

from deskhand.judge.base import Kind
from deskhand.judge.jev.page import Page
from deskhand.tree.nodes import Node, State, Tree, Verb
from deskhand.tree.outline import literal
from deskhand.tree.roles import COLLECTIONS, CONTROLS, ROWS, TEXT_ENTRIES, WINDOWS, Role

LONGEST_TEXT = 100
_LONGEST_INNER_TEXT = 160
_CLICKED_WHOLE = CONTROLS | ROWS | {Role.TABLE_CELL}
_PARTS = {Role.STATIC_TEXT, Role.GROUP, Role.IMAGE, Role.UNKNOWN, Role.TABLE_CELL}
_SCROLLED = {
    *COLLECTIONS,
    *ROWS,
    *WINDOWS,
    *(Role.TABLE_CELL, Role.SCROLL_BAR, Role.GROUP, Role.TAB_GROUP, Role.WEB_AREA),
    *(Role.STATIC_TEXT, Role.TEXT_FIELD, Role.TEXT_AREA),
}


def candidates(page: Page, kind: Kind, bounds: bool) -> dict[int, str]:
    """A description of each element that suits the kind of target, by its line's number."""
    numbers = [n for n, node in enumerate(page.nodes) if _suits(page.tree, node, kind)]
    alike = Counter((page.nodes[n].role, page.nodes[n].name) for n in numbers)
    seen: Counter[tuple[Role, str]] = Counter()
    described = {}
    for number in numbers:
        node = page.nodes[number]
        text = page.line(number, LONGEST_TEXT, bounds) + _inner_text(node) + _place(page.tree, node)
        look = (node.role, node.name)
        seen[look] += 1
        # A request may hold only some of the candidates, and "the third" counts among all.
        rank = f" ({seen[look]} of {alike[look]} alike)" if alike[look] > 1 else ""
        described[number] = text + rank
    return described


def _suits(tree: Tree, node: Node, kind: Kind) -> bool:
    match kind:
        case Kind.REGION:
            return True
        case Kind.SCROLL:
            return node.role in _SCROLLED or State.SCROLLABLE in node.states
        case Kind.FILL:
            # A disabled field may no longer call itself editable.
            is_disabled_field = node.role in TEXT_ENTRIES and State.DISABLED in node.states
            takes_value = bool(node.can & {Verb.SET_TEXT, Verb.SET_NUMBER})
            return State.EDITABLE in node.states or takes_value or is_disabled_field
        case Kind.CHECK:
            return State.CHECKABLE in node.states
        case Kind.SELECT:
            return node.role in COLLECTIONS | {Role.COMBO_BOX, Role.TAB_GROUP}
        case Kind.CLICK | Kind.HOVER:
            return _is_clickable(node) and not _is_part_of_another(tree, node)


def _is_clickable(node: Node) -> bool:
    if node.role in _CLICKED_WHOLE or node.role is Role.IMAGE:
        return True
    return bool(node.can or node.actions) or State.FOCUSABLE in node.states


def _is_part_of_another(tree: Tree, node: Node) -> bool:
    _, *holders = tree.lineage(node)
    return node.role in _PARTS and any(holder.role in _CLICKED_WHOLE for holder in holders)


def _inner_text(node: Node) -> str:
    text = "" if node.name else _words_in(node)
    return f" text={literal(text)}" if text else ""


def _place(tree: Tree, node: Node) -> str:
    _, *holders = tree.lineage(node)
    for holder in holders:
        is_only_window = holder.role is Role.WINDOW and tree.root.children == (holder,)
        if holder.role is Role.APPLICATION or is_only_window:
            break
        if name := holder.name or (_words_in(holder) if holder.role in ROWS else ""):
            return f" in {holder.role} {literal(name[:LONGEST_TEXT])}"
    return ""


def _words_in(node: Node) -> str:
    text = ""
    for inner in node.walk():
        if inner is not node and (words := inner.name or inner.value):
            text += f" {words}"
            if len(text) > _LONGEST_INNER_TEXT:
                break
    return text.strip()[:_LONGEST_INNER_TEXT]
