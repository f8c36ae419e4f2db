"""Checks the facts behind a verdict again, with no understanding of language."""

from collections.abc import Iterator

from deskhand.judge.base import Fact, Property
from deskhand.tree.addresses import parse_address
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import ROWS, WINDOWS, Role
from deskhand.tree.text import checked_word

FLAGS = {
    Property.SELECTED: State.SELECTED,
    Property.FOCUSED: State.FOCUSED,
    Property.DISABLED: State.DISABLED,
    Property.EXPANDED: State.EXPANDED,
    Property.EDITABLE: State.EDITABLE,
}
_UNREAD = {State.NO_TREE, State.SHEET}
# Neighbours may overlap by a border's width.
_OVERLAP = 4


def holds(fact: Fact, tree: Tree) -> bool | None:
    """Whether the fact is true of the tree. None where a cut or a secret hides the answer."""
    subject = tree.by_key.get(fact.subject.key)
    other = tree.by_key.get(fact.other.key) if fact.other else None
    if subject is None or (fact.other and other is None):
        return None if is_cut(tree.root) else False
    match fact.property:
        case Property.PRESENT:
            return True
        case Property.ABSENT:
            return _is_absent(subject, fact.value, fact.role)
        case Property.CHECKED:
            return checked_word(subject) == fact.value
        case Property.NAMED:
            return subject.name == fact.value
        case Property.VALUE:
            return has_value(subject, fact.value)
        case Property.DIFFERS:
            return _opposite(has_value(subject, fact.value))
        case Property.CONTAINS:
            return contains(subject, fact.value)
        case Property.LACKS:
            return _opposite(contains(subject, fact.value))
        case Property.COUNT:
            total = count(subject, fact.role)
            return None if total is None else str(total) == fact.value
        case Property.POSITION:
            if not (subject.bounds and other and other.bounds):
                return None
            return lies(subject.bounds, fact.value, other.bounds)
        case _:
            return (FLAGS[fact.property] in subject.states) == (fact.value == "true")


def is_cut(node: Node, role: str = "") -> bool:
    """Whether an element, of this role if one is given, may be in the node and not in the tree."""
    if role in WINDOWS and node.role is Role.APPLICATION:
        # Every window is listed, even one whose contents were not read.
        return any(State.TRUNCATED in inner.states for inner in node.walk())
    return any(
        inner.is_partial or not _UNREAD.isdisjoint(inner.states) for inner in _cuttable(node)
    )


def plain(text: str) -> str:
    """The text as it is searched: in lower case, with each run of white space as one space."""
    return " ".join(text.casefold().split())


def has_value(node: Node, value: str) -> bool | None:
    """Whether the node has exactly this value. None where its value is hidden or cut."""
    if node.excerpt or (State.SECRET in node.states and value and node.value):
        return None
    if node.role is Role.COMBO_BOX and node.value is None:
        return None
    return (node.value or "") == value


def contains(node: Node, text: str) -> bool | None:
    """Whether the text is in the node or below it. None where it may be in what is hidden."""
    wanted = plain(text)
    if any(wanted in plain(shown) for inner in node.walk() for shown in texts_of(inner)):
        return True
    is_secret = State.SECRET in node.states and node.value
    return None if is_secret or is_cut(node) else False


def texts_of(node: Node) -> tuple[str, ...]:
    """The texts that a node shows. A secret's value is not one."""
    return (node.name,) if State.SECRET in node.states else (node.name, node.value or "")


def count(node: Node, role: str) -> int | None:
    """How many elements of the role the node holds. A table's row of titles is not a row."""
    inside = [inner for inner in node.walk() if inner is not node and inner.role == role]
    if node.rows and role in ROWS and inside and State.SHEET not in node.states:
        return node.rows.total
    return None if is_cut(node, role) else sum(not is_header_row(inner) for inner in inside)


def is_header_row(node: Node) -> bool:
    """Whether the node is a table's row of column titles."""
    cells = node.children
    if node.role is not Role.TABLE_ROW or not cells or State.HEADER not in cells[-1].states:
        return False
    return all(State.HEADER in cell.states or not cell.name for cell in cells)


def is_in_view(sheet: Node, address: str) -> bool:
    """Whether the address is in the range that the sheet shows, which lacks only empty cells."""
    place = parse_address(address)
    return bool(sheet.cells and place and sheet.cells.holds(*place))


def lies(box: Rect, side: str, other: Rect) -> bool:
    """Whether the box is wholly `side` (left of, right of, above or below) the other."""
    return gap(box, side, other) >= -_OVERLAP


def gap(box: Rect, side: str, other: Rect) -> int:
    """How many pixels the box lies to that side of the other."""
    return {
        "left of": other.x - box.right,
        "right of": box.x - other.right,
        "above": other.y - box.bottom,
        "below": box.y - other.bottom,
    }[side]


def _cuttable(node: Node) -> Iterator[Node]:
    """The nodes that may have parts missing. A sheet's cell is whole, though its sheet is not."""
    return (n for n in node.walk() if n.role is not Role.TABLE_CELL or State.SHEET not in n.states)


def _is_absent(subject: Node, text: str, role: str) -> bool | None:
    """Whether nothing in the subject has the text and role. An empty text matches any."""
    if State.SHEET in subject.states and parse_address(text):
        is_there = any(cell.name == text for cell in subject.walk())
        return False if is_there else is_in_view(subject, text) or None
    wanted = plain(text)
    for node in subject.walk():
        if node is not subject and role in {"", node.role}:
            if not wanted or wanted in (_caption(shown) for shown in texts_of(node)):
                return False
    return None if is_cut(subject, role) else True


def _caption(text: str) -> str:
    return plain(text).rstrip(".…:")


def _opposite(truth: bool | None) -> bool | None:
    return None if truth is None else not truth
