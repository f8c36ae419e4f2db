"""Names a field after its label, found by relation or by position, and drops the label."""

import re

from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Label, Node, State, Tree
from deskhand.tree.redact import sounds_secret
from deskhand.tree.roles import COLLECTIONS, CONTROLS, FIELDS, ROWS, TEXT_ENTRIES, TOGGLES, Role

_LABELLED = FIELDS | TOGGLES | COLLECTIONS | {Role.PROGRESS_BAR}
_LONGEST_LABEL = 80
_SHORTEST_HINT, _HINTS_REACH = 4, 56
_DATA = re.compile(r"\d\D+\d|: +\S")
# A label stands near its field in the tree as well: within this many containers that branch.
_REACH = 3
# Text inside one of these belongs to it, and labels nothing outside.
_CLOSED = CONTROLS | COLLECTIONS | ROWS | {Role.STATUS, Role.MENU_BAR, Role.MENU, Role.TAB_GROUP}


def apply_labels(window: Node) -> Node:
    """The window with each field named after its label, and those labels' own names cleared."""
    tree = Tree(window)
    names: dict[str, str] = {}
    beside: dict[str, Label] = {}
    used: set[str] = set()
    for node in tree.nodes:
        if node.role is Role.GROUP and node.name:
            used.update(c.key for c in node.children if _texts(c) == [c] and c.name == node.name)
        labels = [tree.by_key[key] for key in node.labelled_by if key in tree.by_key]
        if len(labels) == 1 and _stands_by_another(tree, labels[0], node):
            continue
        if text := " ".join(filter(None, map(_text, labels))):
            names[node.key] = _trim(node.name or text)
            if _trim(text) == names[node.key]:
                used.update(part.key for label in labels for part in _texts(label))
    for node in (n for n in tree.nodes if n.role in _LABELLED and n.key not in names):
        if State.BORROWED_NAME in node.states or not _own_name(node):
            if label := _label_over_hint(tree, node) or _label_by_position(tree, node, used):
                names[node.key] = _trim(label.name)
                beside[node.key] = Label(label.key, label.bounds)
                used.add(label.key)
    # Swing names a field after its label, and does not say which that is.
    texts = {_trim(n.name) for n in tree.nodes if n.role is Role.STATIC_TEXT and n.key not in used}
    for node in tree.nodes:
        if node.role in FIELDS and node.name and node.key not in names:
            label = _label_by_position(tree, node, used) if _trim(node.name) in texts else None
            used.update([label.key] if label and _trim(label.name) == _trim(node.name) else [])

    def relabel(node: Node) -> Node:
        if node.key in used and not node.children:
            return node._replace(name="")
        if node.key in names:
            label, tied = beside.get(node.key), map(tree.by_key.get, node.labelled_by)
            boxes = tuple(part.bounds for part in (label, *tied) if part and part.bounds)
            return node._replace(name=names[node.key], label=label, label_boxes=boxes)
        return node

    return window.mapped(relabel) if names or used else window


def _stands_by_another(tree: Tree, label: Node, field: Node) -> bool:
    """Whether an unnamed field's label is drawn as the label of a field on another line.

    wxWidgets ties each label to the control that was made next, wherever that is.
    """
    box = label.bounds
    if field.name or not (box and field.bounds) or box.level_with(field.bounds):
        return False
    own = _label_by_position(tree, field, set())
    level = (n for n in tree.nodes if n.role in _LABELLED and n.bounds and box.level_with(n.bounds))
    return own is not label and any(_label_by_position(tree, n, set()) is label for n in level)


def _own_name(node: Node) -> str:
    return node.name or (_text(node) if node.role in TOGGLES else "")


def _texts(label: Node) -> list[Node]:
    return [node for node in label.walk() if node.role is Role.STATIC_TEXT and node.name]


def _text(label: Node) -> str:
    return " ".join(node.name for node in _texts(label))


def _trim(label: str) -> str:
    return label.strip().rstrip(":\N{FULLWIDTH COLON}").rstrip()


def _label_by_position(tree: Tree, field: Node, used: set[str]) -> Node | None:
    """The unused text that stands where a label of this field would."""
    if not field.bounds:
        return None
    branching = [node for node in tree.lineage(field) if len(node.children) > 1]
    for container in [node for node in branching if node is not field][:_REACH]:
        neighbours = _neighbours(container, field)
        # What stands over a part of a table may be the title of one column.
        is_loose = State.SEEN in field.states and field.role is not Role.TABLE
        above = _gap_over if is_loose else _gap_above
        for gap in (_gap_after, _gap_before) if field.role in TOGGLES else (_gap_before, above):
            gaps = ((gap(n.bounds, field.bounds), i) for i, n in enumerate(neighbours) if n.bounds)
            if nearest := min(((g, i) for g, i in gaps if g is not None), default=None):
                found = neighbours[nearest[1]]
                if _is_label(found, field) and found.key not in used:
                    return found
        if container.role in _CLOSED:
            break
    return None


def _label_over_hint(tree: Tree, field: Node) -> Node | None:
    """A secret's label that a line of advice parts from its field, which it must not hide."""
    box, parent = field.bounds, next((n for n in tree.lineage(field) if n is not field), None)
    if not (box and parent and field.role in TEXT_ENTRIES):
        return None
    near = Rect(box.x, box.y - _HINTS_REACH, box.width, _HINTS_REACH)
    over = [
        (b.y, n) for n in parent.children if (b := n.bounds) and n is not field and b.overlap(near)
    ]
    match [node for _, node in sorted(over, key=lambda pair: pair[0])][-2:]:
        case [label, hint] if hint.role is Role.STATIC_TEXT and _is_label(label, field):
            is_hinted = len(label.name.split()) < _SHORTEST_HINT <= len(hint.name.split())
            left = (n.bounds for n in parent.children if n.role is Role.STATIC_TEXT)
            has_own = any(b and _gap_before(b, box) is not None for b in left)
            return label if is_hinted and sounds_secret(label.name) and not has_own else None
    return None


def _neighbours(container: Node, field: Node) -> list[Node]:
    """The texts and controls around a field. A control in the way shields the text behind it."""
    assert field.bounds
    top, bottom = field.bounds.y, field.bounds.bottom
    found, waiting = [], [*reversed(container.children)]
    while waiting:
        if (node := waiting.pop()) is field:
            continue
        if node.role not in _CLOSED and not (node.role is Role.STATIC_TEXT and node.name):
            waiting += reversed(node.children)
        # What is more than its own height above or below the field is no label of it.
        elif (box := node.bounds) and top - 2 * box.height <= box.y <= bottom + box.height:
            found.append(node)
    return found


def _is_label(node: Node, field: Node) -> bool:
    if node.role is not Role.STATIC_TEXT or len(node.name) > _LONGEST_LABEL:
        return False
    # Above a list there is often a line of data, which must stay a text of its own.
    if field.role in COLLECTIONS and _DATA.search(node.name):
        return False
    is_sentence = bool(re.search(r"\w \w+[.!](\s|$)", node.name))
    return any(map(str.isalpha, node.name)) and node.name != field.value and not is_sentence


def _gap_before(label: Rect, field: Rect) -> int | None:
    gap = field.x - label.right
    return gap if gap > -8 and label.level_with(field) else None


def _gap_after(label: Rect, field: Rect) -> int | None:
    gap = label.x - field.right
    return gap if -8 < gap < field.height * 2 and label.level_with(field) else None


def _gap_above(label: Rect, field: Rect) -> int | None:
    gap, aligned = field.y - label.bottom, abs(label.x - field.x) <= label.height
    return gap if aligned and -4 < gap <= label.height else None


def _gap_over(label: Rect, field: Rect) -> int | None:
    """`_gap_above` for a text that was seen. Apps with no tree often centre it."""
    is_over = label.x < field.right and field.x < label.right
    return _gap_above(label._replace(x=field.x) if is_over else label, field)
