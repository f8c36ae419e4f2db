"""Turns what AT-SPI said into the tree's own roles, states and names."""

import html
import itertools
import re
from collections.abc import Callable, Sequence

from deskhand.drivers.linux.atspi.actions import named_actions, verbs
from deskhand.drivers.linux.atspi.element import AtspiElement
from deskhand.drivers.linux.atspi.protocol import EMBEDDED_OBJECT
from deskhand.drivers.linux.atspi.roles import is_named_submenu, role_of, states_of
from deskhand.drivers.linux.atspi.toolkits import Toolkit
from deskhand.drivers.shaping import in_screen_order, row_of_cells
from deskhand.tree.nodes import Node, Span, State, Verb
from deskhand.tree.roles import CELLS, COLLECTIONS, CONTROLS, ROWS, TEXT_ENTRIES, Role

_CLASS_NAME = re.compile(r"(?:Gjs_)?(?:[A-Z][a-z0-9]+|[A-Z]){1,}(?:[A-Z][a-z0-9]+)+")
_MARKUP = re.compile(r"<(?:/?(?:p|b|i|u|br|span|div|html|body|head|qt|nobr|center|font)\b)[^>]*>")
# These have their children in an order that means something, wherever they are drawn.
_ORDERED = COLLECTIONS | {Role.MENU, Role.MENU_ITEM, Role.MENU_BAR, Role.WEB_AREA, Role.TAB_GROUP}
_BUTTONS = {Role.BUTTON, Role.CHECK_BOX}


def normalise(element: AtspiElement, toolkit: Toolkit) -> Node:
    """The node for an object and all below it."""
    role = role_of(element, toolkit)
    children = [normalise(child, toolkit) for child in element.children]
    if any(child.opens_list for child in element.children):
        return _assembled_combo_box(children, element)
    if element.is_widget_holder:
        return _held_widget(children, element)
    actions = named_actions(element, toolkit)
    node = Node(
        element.key,
        role,
        name=_name(element, role, toolkit),
        value=_value(element, role),
        description="" if _is_number(element.description) else _plain(element.description),
        placeholder=element.placeholder,
        shortcut=element.shortcut,
        states=states_of(element, role, toolkit),
        bounds=element.bounds,
        children=tuple(
            children if toolkit.in_reading_order or role in _ORDERED else in_screen_order(children)
        ),
        can=verbs(element, role, toolkit),
        actions=tuple(actions),
        notable_actions=tuple(name for name, action in actions.items() if action.is_notable),
        toolkit_id=element.toolkit_id,
        labelled_by=element.labelled_by,
        limits=element.limits,
        rows=element.rows,
        cells=element.cells,
        column=_column(element, role),
        outside=element.outside,
        scrolled=element.scrolled,
        excerpt=element.excerpt,
        first_shown=element.first_shown,
        caret=element.caret,
        selected_text=element.selected_text,
        window=element.window,
    )
    if role is Role.GROUP and any(node.key in child.labelled_by for child in children):
        return node._replace(children=tuple(_in_group_box(child, node) for child in node.children))
    if role is Role.SPIN_BUTTON and children:
        field = next((n for c in children for n in c.walk() if n.role is Role.TEXT_FIELD), node)
        return field._replace(
            role=role, children=(), name=node.name or field.name, labelled_by=node.labelled_by
        )
    if role is Role.MENU and is_named_submenu(element):
        return node._replace(former_role=Role.MENU_ITEM)
    if role in COLLECTIONS:
        return _collection(node, element)
    if role is Role.COMBO_BOX:
        return _combo_box(node, element)
    if role is Role.TABLE_CELL and element.children and toolkit.nests_cells:
        return _merged_cell(node)
    if element.role == "date editor" and any(e.segment is not None for e in element.walk()):
        return _segmented(node, element.text or "")
    if role in TEXT_ENTRIES and EMBEDDED_OBJECT in (node.value or ""):
        return node._replace(value=_with_embedded_texts(node.value or "", children), children=())
    return node


def _with_embedded_texts(text: str, children: Sequence[Node]) -> str:
    """A field's text with its objects' in their places. Objects alone are its paragraphs."""

    def words(child: Node) -> str:
        return "".join(n.value or n.name for n in child.walk() if not n.children)

    if not text.strip(EMBEDDED_OBJECT):
        return "\n".join(map(words, children))
    # Some toolkits list the runs of text between the objects as children too.
    runs = {run.strip() for run in text.split(EMBEDDED_OBJECT)}
    objects = (c for c in children if c.role is not Role.STATIC_TEXT or c.name.strip() not in runs)
    # A block has lines of its own, and one break parts it from the next.
    parts = (f"\0{words(c)}\0" if c.role is Role.GROUP else words(c) for c in objects)
    text = re.sub(EMBEDDED_OBJECT, lambda _: next(parts, ""), text)
    return re.sub("\0+", "\n", text.strip("\0"))


def with_one_focus(window: Node) -> Node:
    """The window with no focus in its page if the browser's own field has it too."""
    pages = [node for node in window.walk() if node.role is Role.WEB_AREA]
    inside = {node.key for page in pages for node in page.walk()}
    fields = (n for n in window.walk() if n.role in TEXT_ENTRIES and n.key not in inside)
    if not any(State.FOCUSED in field.states for field in fields):
        return window
    return _unfocusing(window, inside)


def without_idle_row_focus(window: Node) -> Node:
    """The window with no focus on a list's current row if a control has it."""
    focused = [node for node in window.walk() if State.FOCUSED in node.states]
    rows = {node.key for node in focused if node.role in CELLS}
    if not rows or not any(node.role in CONTROLS - {Role.COMBO_BOX} for node in focused):
        return window
    return _unfocusing(window, rows)


def without_lent_focus(window: Node) -> Node:
    """The window with no focus on a button if a field has it."""
    focused = [node for node in window.walk() if State.FOCUSED in node.states]
    if not any(node.role in TEXT_ENTRIES for node in focused):
        return window
    return _unfocusing(window, {node.key for node in focused if node.role in _BUTTONS})


def _unfocusing(window: Node, keys: set[str]) -> Node:
    return window.mapped(
        lambda n: n._replace(states=n.states - {State.FOCUSED}) if n.key in keys else n
    )


def _name(element: AtspiElement, role: Role, toolkit: Toolkit) -> str:
    name = element.name
    if toolkit.names_are_classes and role is not Role.STATIC_TEXT and element.window is None:
        # A notebook calls each of its tabs and pages "Tab". The label within names a tab.
        is_labelled_tab = role is Role.TAB and any(e.role == "label" for e in element.walk())
        if is_labelled_tab or name == "Tab list":
            return ""
        words = name.split(" ")
        half = len(words) // 2
        # The first of the two keeps the underscore that marks its mnemonic.
        if words[half:] in (words[:half], [word.replace("_", "") for word in words[:half]]):
            words = words[half:]
        name = " ".join(word for word in words if len(words) > 2 or not _is_class(word, element))
    if not name and role not in TEXT_ENTRIES and State.SHEET not in element.marks:
        name = element.text or ""
    return name.replace(EMBEDDED_OBJECT, "").strip()


def _is_class(word: str, element: AtspiElement) -> bool:
    """Whether a word is a class's name, like GtkMenuButton, that no label in the widget shows."""
    return bool(_CLASS_NAME.fullmatch(word)) and not any(
        inner.role == "label" and word in inner.name for inner in element.walk()
    )


def _value(element: AtspiElement, role: Role) -> str | None:
    if element.segment is not None:
        return element.segment
    # An empty number field calls its number 0.
    is_typed_in = element.text == "" and "editable" in element.states
    if element.number is not None and not (
        role is Role.SPIN_BUTTON and (element.text or is_typed_in)
    ):
        return f"{element.number:.10g}"
    if role in TEXT_ENTRIES or State.SHEET in element.marks:
        return element.text
    return element.text if role in {Role.SLIDER, Role.PROGRESS_BAR} and element.text else None


def _column(element: AtspiElement, role: Role) -> int:
    row = element.parent
    if element.cell:
        column = element.cell[1]
        return row.drawn_columns.get(column, column) if row else column
    is_in_whole_row = row and row.role == "table row" and len(row.children) == row.child_count
    return row.children.index(element) if row and is_in_whole_row and role in CELLS else -1


def _is_number(text: str) -> bool:
    """Whether the text is only a number. GTK 3 describes a slider by its value."""
    return bool(re.fullmatch(r"\W?[\d.,-]+\W?", text))


def _plain(description: str) -> str:
    """A description as one line of plain text. Qt's tooltips come as HTML."""
    if _MARKUP.search(description):
        description = html.unescape(
            re.sub(r"<style.*?</style>|<[^>]*>", " ", description, flags=re.S)
        )
    return " ".join(description.split())


def _in_group_box(node: Node, box: Node) -> Node:
    """A child of a group box, no longer labelled by the box.

    Qt says that a group box labels all that is in it, and lends its title to unnamed fields.
    """
    if box.key not in node.labelled_by:
        return node
    node = node._replace(labelled_by=tuple(key for key in node.labelled_by if key != box.key))
    return node.adding(State.BORROWED_NAME) if node.name == box.name else node


def _collection(node: Node, element: AtspiElement) -> Node:
    if State.SHEET in node.states or (State.CLIPPED in node.states and node.children):
        return node
    is_all_rows = (
        element.outside and not element.rows and all(c.role in ROWS for c in node.children)
    )
    # A page's row that is out of view may be its table's titles, or only room for more.
    if (is_all_rows or (element.rows and node.role is Role.TABLE)) and element.is_in_page:
        node = node.adding(State.ROUGH_COUNT)
    if is_all_rows:
        start, count = element.outside_before, len(node.children)
        node = node._replace(rows=Span(start, start + count, count + element.outside), outside=0)
    if not node.children or any(child.role is not Role.TABLE_CELL for child in node.children):
        return node
    return _with_rows(node, element)


def _with_rows(table: Node, element: AtspiElement) -> Node:
    """The table with its cells put in rows. GTK 3 and Qt list them with no rows between."""

    def row_of(pair: tuple[AtspiElement, Node]) -> int:
        raw, cell = pair
        return raw.cell[0] if raw.cell else cell.bounds.y if cell.bounds else 0

    pairs = zip(element.children, table.children, strict=True)
    lines = [list(line) for _, line in itertools.groupby(pairs, row_of)]
    if all(len(line) == 1 for line in lines) and not element.far_columns:
        role = Role.TREE_ITEM if element.role.startswith("tree") else Role.LIST_ITEM
        items = (c if State.HEADER in c.states else c._replace(role=role) for c in table.children)
        return table._replace(children=tuple(items))
    outside, scrolled = len(element.far_columns), float(element.is_scrolled_sideways)
    rows = (_row(line)._replace(outside=outside, scrolled=scrolled) for line in lines)
    return table._replace(children=tuple(rows))


def _row(line: list[tuple[AtspiElement, Node]]) -> Node:
    """A row of cells. It is known by the first in the app's model, wherever that is drawn."""
    _, first = min(line, key=lambda pair: pair[0].cell or (0, 0))
    return row_of_cells([cell for _, cell in line], first)


def _segmented(field: Node, pattern: str) -> Node:
    """A date or time field, with a value put together from the spin buttons of its parts."""
    leaves = [node for node in field.walk() if not node.children]
    spins = [node for node in leaves if node.role is Role.SPIN_BUTTON]
    buttons = [node for node in leaves if node.role is Role.BUTTON]
    marks = [node for node in leaves if node not in buttons]

    def written(text_of: Callable[[Node], str]) -> str:
        # Firefox has the marks between the parts in the field's own text.
        if marks == spins and pattern.count(EMBEDDED_OBJECT) >= len(spins):
            between = zip(pattern.split(EMBEDDED_OBJECT), spins, strict=False)
            return "".join(mark + text_of(spin) for mark, spin in between)
        pieces = (text_of(n) if n in spins else n.name.replace(",", ", ") or " " for n in marks)
        return "".join(pieces)

    is_blank = not any(spin.value for spin in spins)
    return field._replace(
        value="" if is_blank else written(lambda spin: spin.value or spin.placeholder),
        placeholder=written(lambda spin: spin.placeholder),
        states=field.states | {State.EDITABLE},
        children=(*spins, *buttons),
    )


def _merged_cell(cell: Node) -> Node:
    """A cell with its parts folded in. GTK 3 has one for each icon, text and check box."""
    toggles = tuple(
        part._replace(role=Role.CHECK_BOX)
        for part in cell.children
        if State.CHECKABLE in part.states
    )
    if any(part.role not in {Role.TABLE_CELL, Role.IMAGE} for part in cell.children):
        return cell
    name = cell.name or " ".join(part.name for part in cell.children if part.name)
    return cell._replace(name=name, children=toggles)


def _combo_box(node: Node, element: AtspiElement) -> Node:
    """A drop-down with its value, and with its list only while that is open.

    The value is in its selected option, its own name, its entry or the label on its button.
    """

    current = _current_item(node)

    def opened(inner: Node) -> list[Node]:
        if inner is current:
            return []
        if inner.role in {Role.MENU, Role.LIST} or State.POPUP in inner.states:
            is_open = any(State.POPUP in part.states for part in inner.walk())
            return [inner] if is_open or State.EXPANDED in node.states else []
        return [found for child in inner.children for found in opened(child)]

    lists = [found for child in node.children for found in opened(child)]
    listed = {part.key for child in node.children for part in _list_parts(child)}
    face = [part for child in node.children for part in child.walk() if part.key not in listed]
    entries = [part for part in face if part.role in TEXT_ENTRIES]
    labels = current.walk() if current else face
    shown = [part.name for part in labels if part.role is Role.STATIC_TEXT and part.name]
    own_text = (element.text or "").replace(EMBEDDED_OBJECT, "")
    value = entries[0].value if entries else element.chosen or own_text or next(iter(shown), None)
    if value is None and "editable" in element.states and "EditableText" in element.interfaces:
        value = ""
    elif value is None and element.chosen is None and "Selection" not in element.interfaces:
        # Qt names a drop-down by its value. A name with a colon is a label.
        value = None if node.name.endswith(":") else node.name or None
    states = node.states | {State.EXPANDABLE} | ({State.EXPANDED} if lists else set())
    if any(State.FOCUSED in part.states for part in face if part not in entries):
        states |= {State.FOCUSED}
    return node._replace(
        name="" if node.name.lower() == (value or "").lower() else node.name,
        value=value,
        states=states,
        children=(*entries[:1], *lists),
    )


def _assembled_combo_box(parts: list[Node], box: AtspiElement) -> Node:
    """One drop-down from LibreOffice's button and entry. With no entry its value is unknown."""
    entries = tuple(part for part in parts if part.role in TEXT_ENTRIES)
    button = next(part for part in parts if part.role not in TEXT_ENTRIES)
    opened = {State.EXPANDED} if State.CHECKED in button.states else set()
    return button._replace(
        role=Role.COMBO_BOX,
        value=entries[0].value if entries else None,
        states=button.states - {State.CHECKABLE, State.CHECKED} | {State.EXPANDABLE} | opened,
        bounds=box.bounds,
        children=entries,
    )


def _held_widget(parts: list[Node], holder: AtspiElement) -> Node:
    """A toolbar's widget under its panel's key and name, which it has before it is known too."""
    if widget := next((n for part in parts for n in part.walk() if n.role in CONTROLS), None):
        return widget._replace(key=holder.key, stands_for=widget.key, name=holder.name)
    states = {State.EXPANDABLE} if "enabled" in holder.states else {State.DISABLED}
    return Node(
        holder.key,
        Role.COMBO_BOX,
        holder.name,
        states=frozenset(states),
        bounds=holder.bounds,
        can=frozenset({Verb.DISCLOSE}),
    )


def _current_item(combo: Node) -> Node | None:
    """The list of one item in which a libadwaita row shows its value, if there is one."""
    for inner in combo.children:
        if State.POPUP in inner.states or inner.role is Role.MENU:
            continue
        if inner.role is Role.LIST:
            is_within = combo.bounds and inner.bounds and combo.bounds.holds(inner.bounds.centre)
            found = inner if is_within and len(inner.children) == 1 else None
        else:
            found = _current_item(inner)
        if found:
            return found
    return None


def _list_parts(node: Node) -> list[Node]:
    if node.role in {Role.MENU, Role.LIST} or State.POPUP in node.states:
        return list(node.walk())
    return [part for child in node.children for part in _list_parts(child)]
