"""What an element says to each of the states that it can be asked about."""

from collections.abc import Callable

from deskhand.judge.local.evaluation import columns
from deskhand.judge.local.evaluation.cuts import why_cut
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.findings import Finding, doubted, unproven
from deskhand.judge.local.nouns import Sort
from deskhand.judge.local.words import listed
from deskhand.judge.queries import Trait
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import (
    COLLECTIONS,
    CONTROLS,
    FIELDS,
    ROWS,
    TEXT_ENTRIES,
    WINDOWS,
    Role,
)
from deskhand.tree.shapes import is_document
from deskhand.tree.text import checked_word, mention, quoted

_PARTS_OF_LISTS = ROWS | {Sort.HEADER, Sort.HEADER_ROW}
_FLAGS = dict.fromkeys(listed("yes y true ✓ ✔ ✅"), True) | dict.fromkeys(
    listed("no n false ✗ ✘ ❌"), False
)
_STATES_AS_VALUES = listed("enabled disabled on off active inactive yes no")


def check(entry: Entry, trait: Trait) -> Finding | None:
    """Whether the element has a state. None where it is not of a kind to have it."""
    found, node = _CHECKS[trait](entry), entry.node
    if found and State.SEEN in node.states and not _shows_in_pixels(node, trait, found):
        return unproven(f"the pixels do not show whether {mention(node)} is {trait}", node)
    return found


def flag_of(row: Entry, header: Entry) -> Finding | None:
    """What a row says to "is Verified", where Verified is the title of a column."""
    cell = next((cell for cell in row.children if cell.header is header), None)
    text = columns.text_in(cell) if cell else ""
    if cell and any(map(checked_word, cell.node.walk())):
        return _checked(cell)
    truth = _FLAGS.get(text.casefold(), text.casefold() == header.node.name.casefold() or None)
    reason = f"the row has {quoted(text)} under {mention(header.node)}"
    return Finding(truth, reason, ((cell or row).node,))


def _shows_in_pixels(node: Node, trait: Trait, found: Finding) -> bool:
    """A caret or a highlight shows a state, and that there is none shows little."""
    if trait in {Trait.SELECTED, Trait.ACTIVE}:
        return bool(found.truth or node.states & {State.SELECTABLE, State.CHECKABLE})
    if trait is Trait.FOCUSED:
        return bool(found.truth)
    return trait is not Trait.EDITABLE


def _flag(node: Node, flag: State) -> Finding:
    is_set = flag in node.states
    return Finding(is_set, f"{mention(node)} is {'' if is_set else 'not '}{flag}", (node,))


def _box_of(entry: Entry) -> Node | None:
    """The element if it can be checked, or else the one box in its row."""
    if checked_word(entry.node):
        return entry.node
    is_part = entry.node.role not in CONTROLS and entry.row
    holder = entry if any(map(checked_word, entry.node.walk())) else entry.row
    boxes = [n for n in holder.node.walk() if checked_word(n)] if is_part and holder else []
    boxes = [box for box in boxes if box.role is not Role.BUTTON] or boxes
    return boxes[0] if len(boxes) == 1 else None


def _checked(entry: Entry, wanted: str = "on") -> Finding | None:
    if not (box := _box_of(entry)):
        return None
    word = checked_word(box)
    truth = None if word == "mixed" != wanted else word == wanted
    return Finding(truth, f"{mention(box)} is {word}", (box,))


def _switched_on(entry: Entry) -> Finding | None:
    node = entry.node
    finding = _checked(entry) if checked_word(node) and State.DISABLED not in node.states else None
    if finding and not finding.truth and node.role is Role.BUTTON:
        return finding._replace(truth=None)
    return finding


def _selected(entry: Entry) -> Finding | None:
    node = entry.node
    if State.CHECKABLE in node.states and State.SELECTABLE not in node.states:
        return _checked(entry)
    if State.SELECTED in node.states:
        return _flag(node, State.SELECTED)
    if (row := entry.row) and node.role not in FIELDS:
        parts = list(row.node.walk())
        if chosen := next((part for part in parts if State.SELECTED in part.states), None):
            return _flag(chosen, State.SELECTED) if chosen is row.node or entry is row else None
        if any(State.SELECTABLE in part.states for part in parts):
            box = _checked(row)
            return doubted(box.reason) if box and box.truth else _flag(row.node, State.SELECTED)
        if not row.is_in_page:
            return _checked(row) or _flag(row.node, State.SELECTED)
        return _checked(row) or doubted(f"{mention(row.node)} does not tell if it is selected")
    can_be = node.role in {Role.TAB, Role.MENU_ITEM, Role.TABLE_CELL}
    return (_checked(entry) or _flag(node, State.SELECTED)) if can_be else None


def _focused(entry: Entry) -> Finding | None:
    inner = next((n for n in entry.node.walk() if State.FOCUSED in n.states), entry.node)
    return _flag(inner, State.FOCUSED)


def _enabled(entry: Entry) -> Finding | None:
    node = entry.node
    if node.role not in CONTROLS and State.DISABLED not in node.states:
        return None
    if State.MAY_BE_DISABLED in node.states:
        return unproven(f"the app does not tell whether {mention(node)} is disabled", node)
    is_under_a_layer = State.SEEN in node.states and State.LAYERED in entry.window.node.states
    if State.COVERED in node.states or (is_under_a_layer and State.DISABLED not in node.states):
        return unproven(f"a click may not reach {mention(node)}", node)
    if (node.value or "").casefold() in _STATES_AS_VALUES and State.DISABLED not in node.states:
        return doubted(f"{mention(node)} can be used, and shows {quoted(node.value or '')}", node)
    return _flag(node, State.DISABLED).negated()


def _expanded(entry: Entry) -> Finding | None:
    nodes = entry.row.node.walk() if entry.row and entry.node.role not in CONTROLS else [entry.node]
    node = next((n for n in nodes if n.states & {State.EXPANDABLE, State.EXPANDED}), None)
    return node and _flag(node, State.EXPANDED)


def _open(entry: Entry) -> Finding | None:
    node = entry.node
    if node.role in WINDOWS | {Role.MENU, Role.GROUP} or Sort.SIDEBAR in entry.sorts:
        return Finding(True, f"{mention(node)} is open", (node,), shown=(node,))
    if node.role is not Role.TAB:
        return _expanded(entry)
    # A document is open in any tab. A dialog's page is open only while it is selected.
    if State.SELECTED in node.states or "." in node.name:
        return Finding(True, f"{mention(node)} is open", (node,))
    is_page = entry.window.node.role is Role.DIALOG
    return _flag(node, State.SELECTED) if is_page else doubted(f"{mention(node)} is not in front")


def _editable(entry: Entry) -> Finding | None:
    if entry.node.role not in TEXT_ENTRIES:
        return None
    is_off = State.DISABLED in entry.node.states
    return _enabled(entry) if is_off else _flag(entry.node, State.EDITABLE)


def _invalid(entry: Entry) -> Finding | None:
    """Few apps say so, so that one does not is no proof."""
    is_marked = State.INVALID in entry.node.states
    return _flag(entry.node, State.INVALID) if is_marked else None


def _active(entry: Entry) -> Finding | None:
    node = entry.node
    if node.role in WINDOWS | TEXT_ENTRIES:
        finding = _focused(entry)
        return finding if finding and finding.truth else None
    if entry.header or (entry.row and any(cell.header for cell in entry.row.children)):
        return None  # Of a record, "active" is more likely its status.
    return _selected(entry)


def _empty(entry: Entry) -> Finding | None:
    node = entry.node
    if node.role in COLLECTIONS:
        parts = [
            part
            for child in entry.children
            for part in ([child] if child.sorts else child.children)
        ]
        rows = [part for part in parts if part.is_data and not part.is_filler]
        total = node.rows.total if node.rows else len(rows)
        if not total and (why := why_cut(node)):
            return unproven(why, node)
        if not total and any(not part.sorts & _PARTS_OF_LISTS for part in parts):
            return None
        return Finding(
            not total, f"{mention(node)} has {total} items", (node,), is_by_absence=not total
        )
    if Sort.HEADER in entry.sorts:
        return _empty_column(entry)
    if is_document(node):
        text = "".join(child.value or "" for child in node.children)
    elif node.value is not None or node.role in TEXT_ENTRIES:
        text = node.value or ""
    elif node.role is Role.STATUS or (node.role is Role.TABLE_CELL and not node.children):
        text = node.text
    else:
        return None
    # A second paragraph, however empty, would be in view.
    is_blank_page = is_document(node) and len(node.children) == 1
    if not (text or is_blank_page) and (why := why_cut(node)):
        return unproven(why, node)
    may_be_drawn_on = State.SEEN in node.states or node.role is Role.TABLE_CELL
    reason = f"{mention(node)} holds {quoted(text)}"
    return Finding(not text, reason, (node,), is_by_absence=may_be_drawn_on and not text)


def _empty_column(header: Entry) -> Finding:
    table, node = columns.table_of(header), header.node
    cells = (cell for row in table.children for cell in row.children if cell.header is header)
    if full := next((cell for cell in cells if not columns.is_blank(cell)), None):
        return Finding(False, f"{mention(node)} has {quoted(columns.text_in(full))}", (node,))
    why = why_cut(table.node) or "its cells may show what they do not tell"
    return unproven(f"no text is under {mention(node)}, but {why}", node)


_CHECKS: dict[Trait, Callable[[Entry], Finding | None]] = {
    Trait.CHECKED: _checked,
    Trait.MIXED: lambda entry: _checked(entry, "mixed"),
    Trait.SWITCHED_ON: _switched_on,
    Trait.SELECTED: _selected,
    Trait.ACTIVE: _active,
    Trait.FOCUSED: _focused,
    Trait.ENABLED: _enabled,
    Trait.EXPANDED: _expanded,
    Trait.OPEN: _open,
    Trait.EDITABLE: _editable,
    Trait.INVALID: _invalid,
    Trait.EMPTY: _empty,
}
