"""A tree, indexed by the words that a person could use for each of its elements."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from deskhand.judge.local.evaluation import quantities
from deskhand.judge.local.evaluation.captions import (
    apparent_use,
    caption_beside,
    stated_values,
    title_above,
)
from deskhand.judge.local.evaluation.scores import Source
from deskhand.judge.local.evaluation.texts import LONGEST_TEXT, Text, bare_name, text_of
from deskhand.judge.local.lexicon import FAILURE, pictured
from deskhand.judge.local.nouns import Sort
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import Node, State, Tree
from deskhand.tree.roles import COLLECTIONS, CONTROLS, FIELDS, ROWS, TOGGLES, WINDOWS, Role
from deskhand.tree.shapes import is_document

_ASIDE = re.compile(r"\s*[(\[].*[)\]]$")
_FONT = re.compile(r"\b(?:Sans|Serif|Mono|Monospace)\b|\w (?:Regular|Book)\b")
_WARNING = re.compile(r"\b(?:warning|caution)\b", re.IGNORECASE)
_TONES = {"error": FAILURE, "warning": _WARNING, "confirmation": re.compile(r"\?$")}
_OPENS_A_MENU = re.compile(r"(?i)\b(?:menu|options|selection|selector|choose)\b")
_MESSAGES = {Role.STATIC_TEXT, Role.ALERT, Role.STATUS, Role.HEADING, Role.DIALOG}
_PLACES = {
    Role.TOOLBAR: "toolbar",
    Role.MENU_BAR: "menu bar",
    Role.STATUS: "status bar",
    Role.DIALOG: "dialog",
    Role.TABLE: "table",
    Role.LIST: "list",
    Role.NAVIGATION: "navigation",
}
_CAPTIONED = FIELDS | TOGGLES | {Role.PROGRESS_BAR}
_NAMED_BY_TEXT = {Role.ALERT, Role.STATUS, Role.DIALOG, Role.TOOLTIP}
_ITEMS = {Role.MENU_ITEM, Role.LIST_ITEM}
_PANES = COLLECTIONS | {Role.GROUP, Role.NAVIGATION}
_NOT_CONTENT = CONTROLS - {Role.LINK}
_OWN = {Source.NAME, Source.PLACEHOLDER, Source.TOOLTIP}
_MARKED = {State.POPUP, State.CHECKABLE, State.EXPANDED}
_TOTAL = re.compile(r"(?i)(?:grand |sub)?total\b|sum(?:me)?\b|gesamt")
_TALLEST_BOX = 26
_SORT_MARKS = " ▲▼△▽↑↓⇅↕⬆⬇▴▾"


class Label(NamedTuple):
    """A text by which an element can be called."""

    raw: str
    text: Text
    source: Source
    value: str | None = None
    """What it introduces, where it is the caption in a text such as "Lines: 5"."""


@dataclass(eq=False, slots=True)
class Entry:
    """A node, with what is known of it from the rest of the screen."""

    node: Node
    parent: "Entry | None"
    index: int
    """Its place in reading order."""
    stop: int = 0
    """The index after that of the last thing in it."""
    layer: float = 0
    """The higher, the further in front: a window, the page in a browser, a dialog, a popup."""
    children: list["Entry"] = field(default_factory=list)
    sorts: set[str] = field(default_factory=set)
    labels: list[Label] = field(default_factory=list)
    header: "Entry | None" = None
    heading: "Entry | None" = None
    """The heading that it comes under."""

    def holds(self, other: "Entry") -> bool:
        return self.index <= other.index < self.stop

    def lineage(self) -> Iterator["Entry"]:
        entry: Entry | None = self
        while entry:
            yield entry
            entry = entry.parent

    @property
    def row(self) -> "Entry | None":
        return next((entry for entry in self.lineage() if entry.node.role in ROWS), None)

    @property
    def window(self) -> "Entry":
        return [self, *(e for e in self.lineage() if e.node.role is not Role.APPLICATION)][-1]

    @property
    def is_data(self) -> bool:
        """Whether it is a row, and not a table's titles."""
        return not self.sorts.isdisjoint(ROWS)

    @property
    def is_filler(self) -> bool:
        """Whether it is one cell across a table, such as "No results"."""
        table = self.parent.children if self.parent else []
        titles = next((row for row in table[:2] if Sort.HEADER_ROW in row.sorts), None)
        is_wide = len(self.children) == 1 and self.children[0].node.bounds == self.node.bounds
        return is_wide and bool(titles and len(titles.children) > 1)

    @property
    def is_total(self) -> bool:
        """Whether it is a row that sums up those before it."""
        is_last = self.parent and self.parent.children[-1] is self
        title = next((node.name for node in self.node.walk() if node.name), "")
        return bool(_TOTAL.match(title) if is_last else _TOTAL.fullmatch(title.rstrip(":")))

    def label(self, text: str | None, source: Source, value: str | None = None) -> None:
        if text and not text.isspace():
            self.labels.append(Label(text, text_of(text), source, value))


class Screen:
    """A tree's entries in reading order, and the ways to look them up."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.entries: list[Entry] = []
        self._enter_all(tree.root)
        self.root = self.entries[0]
        for entry in self.entries:
            self._sort(entry)
        lists = self.having(COLLECTIONS)
        for entry in lists:
            _link_columns(entry)
        _mark_side_lists(lists)
        if not self.having(frozenset({Role.TAB})):
            _mark_page_choices(lists)
        for entry in self.entries:
            self._label(entry)
        self._labels = [(label.text.keys.keys(), e) for e in self.entries for label in e.labels]
        self.stems = {key for keys, _ in self._labels for key in keys}
        for window in {entry.window for entry in (self.root, *self.root.children)}:
            self._mark_main_text(window)

    def inside(self, entry: Entry) -> list[Entry]:
        return self.entries[entry.index : entry.stop]

    def mentioning(self, stems: set[str]) -> list[Entry]:
        if not (stems := stems & self.stems):
            return []
        found = [entry for keys, entry in self._labels if not keys.isdisjoint(stems)]
        return list(dict.fromkeys(found))

    def having(self, sorts: frozenset[str]) -> list[Entry]:
        return [entry for entry in self.entries if not sorts.isdisjoint(entry.sorts)]

    @functools.cached_property
    def vocabulary(self) -> list[str]:
        texts = (label.text for entry in self.entries for label in entry.labels)
        return sorted({word for text in texts for word in text.words if word.isalpha()})

    @functools.cached_property
    def decimal_mark(self) -> str:
        """The mark by which this screen writes fractions, if it shows that."""
        texts = (text for node in self.tree.nodes for text in (node.name, node.value or ""))
        return quantities.decimal_mark_of(text for text in texts if len(text) < LONGEST_TEXT)

    def context(self, entry: Entry) -> Iterator[Text]:
        """What the element's surroundings say of it: its section, its column, its list."""
        if entry.node.role is Role.SPIN_BUTTON:
            yield text_of("number")
        if entry.header and quantities.moments(entry.node.name):
            yield text_of("date")
        if entry.heading:
            yield text_of(entry.heading.node.name)
        for holder in entry.lineage():
            role = holder.node.role
            if holder.header:
                yield text_of(holder.header.node.name)
            if holder is entry:
                continue
            is_top = role in {Role.WINDOW, Role.APPLICATION, Role.WEB_AREA, Role.TAB_GROUP}
            if not (is_top or holder.row):
                yield from (label.text for label in holder.labels)
            if place := "sidebar" if Sort.SIDEBAR in holder.sorts else _PLACES.get(role):
                yield text_of(place)

    def _enter_all(self, root: Node) -> None:
        stack: list[tuple[Node, Entry | None]] = [(root, None)]
        heading: Entry | None = None
        while stack:
            node, parent = stack.pop()
            entry = Entry(node, parent, len(self.entries), layer=parent.layer if parent else 0)
            if State.POPUP in node.states or node.role is Role.MENU:
                entry.layer = 4
            elif node.role is Role.DIALOG or State.MODAL in node.states:
                entry.layer = 3 if State.MODAL in node.states else 2
            elif parent and parent.node.role is Role.APPLICATION:
                # Of windows that are peers, being active does not make one the one that is meant.
                is_small = any(_is_much_smaller(node, other) for other in parent.node.children)
                is_in_front = is_small and State.ACTIVE in node.states
                entry.layer = 2 if node.role is Role.ALERT else int(is_in_front)
            elif node.role is Role.WEB_AREA and not is_document(node):
                entry.layer = int(entry.layer) + 0.5
            elif State.UNDRAWN in node.states:
                entry.layer -= 2
            if node.role is Role.HEADING:
                heading = entry
            elif heading and heading.parent and heading.parent in entry.lineage():
                entry.heading = heading
            if parent:
                parent.children.append(entry)
            self.entries.append(entry)
            stack += [(child, entry) for child in reversed(node.children)]
        for entry in reversed(self.entries):
            entry.stop = entry.children[-1].stop if entry.children else entry.index + 1

    def _sort(self, entry: Entry) -> None:
        node, parent, sorts = entry.node, entry.parent, entry.sorts
        role, states = node.role, node.states
        sorts.add(role)
        sorts.update(states & _MARKED)
        if State.HEADER in states and role is Role.TABLE_CELL:
            is_row_title = parent and parent.node.role in ROWS and not is_header_row(parent.node)
            entry.sorts = sorts if is_row_title else {Sort.HEADER}
        elif role is Role.TABLE_ROW and is_header_row(node):
            entry.sorts = {Sort.HEADER_ROW}
        elif State.DRAWN_AS_BUTTON in states:
            sorts.update((Role.BUTTON, Sort.TOGGLE_BUTTON))
        elif role is Role.CHECK_BOX and node.bounds and node.bounds.height > _TALLEST_BOX:
            sorts.add(Sort.TOGGLE_BUTTON)  # Qt calls any button that stays down a check box.
        elif role is Role.BUTTON:
            if State.CHECKABLE in states:
                sorts.add(Sort.TOGGLE_BUTTON)
            if State.EXPANDABLE in states or _OPENS_A_MENU.search(
                f"{node.name} {node.description}"
            ):
                sorts.add(Sort.MENU_BUTTON)
        elif role in _ITEMS and parent:
            if State.EXPANDABLE in states or parent.node.role is Role.MENU_BAR:
                sorts.update([Sort.MENU_TITLE] if role is Role.MENU_ITEM else [])
            elif parent.node.role is Role.MENU:
                sorts.add(Sort.POPUP_ENTRY)
            if any(holder.node.role is Role.COMBO_BOX for holder in parent.lineage()):
                sorts.add(Sort.OPTION)
        elif role is Role.TEXT_FIELD and quantities.amounts(node.value or "0"):
            sorts.add(Sort.NUMERIC_FIELD)
        elif role in _PANES:
            if State.SHEET in states:
                sorts.add(Sort.SHEET)
            elif _is_at_the_side(node.bounds, entry.window.node.bounds):
                sorts.add(Sort.SIDEBAR)
        if role in WINDOWS and parent and parent.node.role is Role.APPLICATION:
            is_small = any(_is_much_smaller(node, other) for other in parent.node.children)
            is_secondary = role is not Role.WINDOW or State.MODAL in states or is_small
            sorts.add(Sort.SECONDARY_WINDOW if is_secondary else Sort.MAIN_WINDOW)
        if role in _MESSAGES and not entry.row:
            is_under_invalid = State.INVALID in self.entries[entry.index - 1].node.states
            if is_under_invalid or FAILURE.search(node.name[:LONGEST_TEXT]):
                sorts.add(Sort.PROBLEM)
            if _WARNING.search(node.name[:LONGEST_TEXT]):
                sorts.add(Sort.WARNING)

    def _label(self, entry: Entry) -> None:
        node, parent = entry.node, entry.parent
        role, name = node.role, node.name[:LONGEST_TEXT]
        if parent and parent.node.role is Role.COMBO_BOX and role in FIELDS:
            entry.labels += [label for label in parent.labels if label.source in _OWN]
        if role is not Role.TAB_GROUP or all(name != tab.name for tab in node.children):
            entry.label(
                name.strip(_SORT_MARKS) or name if Sort.HEADER in entry.sorts else name, Source.NAME
            )
        if name:
            self._label_by_name(entry, name)
        if role in _CAPTIONED:
            self._label_by_surroundings(entry)
        entry.label(node.placeholder, Source.PLACEHOLDER)
        if node.description and State.SHEET not in node.states:
            entry.label(bare_name(node.description), Source.TOOLTIP)
        if node.value and State.SECRET not in node.states and role is not Role.TEXT_AREA:
            entry.label(node.value, Source.CHOICE if role is Role.COMBO_BOX else Source.VALUE)
        if entry.header:
            entry.label(entry.header.node.name.strip(_SORT_MARKS), Source.COLUMN)
        if role in ROWS and Sort.HEADER_ROW not in entry.sorts:
            for inner in self.inside(entry)[1:40]:
                is_control = inner.node.role in _NOT_CONTENT or inner.children
                if not is_control and inner.row is entry:
                    entry.label(inner.node.name, Source.CELL)
        elif role in _NAMED_BY_TEXT:
            texts = [child for child in node.children if child.role in _MESSAGES]
            for text in texts[:3]:
                entry.label(text.name, Source.HINT)
            for word, sign in _TONES.items() if role in WINDOWS else ():
                entry.label(
                    word if any(sign.search(t.name[:LONGEST_TEXT]) for t in texts) else "",
                    Source.TONE,
                )

    def _label_by_name(self, entry: Entry, name: str) -> None:
        if name[-1] in ")]" or "+" in name:
            if (bare := bare_name(name)) != name:
                entry.label(bare, Source.NAME)
            elif (short := _ASIDE.sub("", name)) != name:
                entry.label(short, Source.NAME_PART)
        if entry.node.role in WINDOWS:
            for part in re.split(r" [-–—] ", name) if " " in name else ():
                entry.label(part if part != name else "", Source.NAME_PART)
        elif not name[0].isalnum() or entry.node.icon:
            entry.label(pictured(name, entry.node.icon), Source.PICTURE)
        if name[0] in "#+" and (plain := re.fullmatch(r"#(\d+)|\+ (\w.*)", name)):
            entry.label(plain[1] or plain[2], Source.NAME)
        if entry.node.role is Role.BUTTON and name.startswith("Go "):
            entry.label(name.removeprefix("Go ").removeprefix("to "), Source.NAME_PART)
        if entry.node.role in _MESSAGES and not entry.row:
            for caption, value in stated_values(name):
                entry.label(caption, Source.CAPTION, value)
        if entry.node.role is Role.BUTTON and ": " in name:
            # Its state follows its caption: "Choose File: No file chosen".
            entry.label(name.partition(": ")[0], Source.CAPTION)
        if entry.node.role is Role.BUTTON and _FONT.search(name):
            entry.label("font", Source.HINT)

    def _label_by_surroundings(self, entry: Entry) -> None:
        node, nodes = entry.node, self.tree.nodes
        earlier, previous = (nodes[max(entry.index - back, 0)] for back in (2, 1))
        if not entry.labels:
            entry.label(caption_beside(node, previous), Source.CAPTION)
        if not (entry.labels or node.placeholder):
            entry.label(apparent_use(node, nodes[entry.stop : entry.stop + 3]), Source.HINT)
        if node.name and node.role in FIELDS:
            entry.label(title_above(node, earlier, previous), Source.HINT)

    def _mark_main_text(self, window: Entry) -> None:
        inside = self.inside(window)
        areas = [e for e in inside if e.node.role is Role.TEXT_AREA or is_document(e.node)]
        if not areas:
            fields = [e for e in inside if e.node.role is Role.TEXT_FIELD]
            areas = fields if len(fields) == 1 and not fields[0].node.name else []
        largest = max((_area(entry.node) for entry in areas), default=0)
        areas = [entry for entry in areas if _area(entry.node) * 2 >= largest]
        for entry in [e for e in areas if e.node.value] or areas:
            entry.sorts.add(Sort.MAIN_TEXT)
            if is_document(entry.node) and len(entry.children) == 1:
                entry.children[0].sorts.add(Sort.MAIN_TEXT)


def _area(node: Node) -> int:
    return node.bounds.area if node.bounds else 0


def _is_much_smaller(window: Node, other: Node) -> bool:
    return other.role is Role.WINDOW and 0 < _area(window) < _area(other) * 0.7


def _is_at_the_side(bounds: Rect | None, window: Rect | None) -> bool:
    if not (bounds and window):
        return False
    margin = min(bounds.x - window.x, window.right - bounds.right)
    is_narrow = bounds.width < window.width * 0.36 and bounds.height > bounds.width * 0.8
    return is_narrow and margin < 40


def _mark_side_lists(lists: list[Entry]) -> None:
    """Mark as a sidebar's each list that lies beside one that is far wider."""
    boxes = [(entry, box) for entry in lists if (box := entry.node.bounds)]
    widest, main = max(boxes, key=lambda pair: pair[1].area, default=(None, None))
    for entry, box in boxes if widest and main else ():
        is_beside = main and (box.right <= main.x or main.right <= box.x)
        if (
            widest
            and main
            and is_beside
            and box.width * 2 < main.width
            and entry.window is widest.window
        ):
            entry.sorts.add(Sort.SIDEBAR)


def _mark_page_choices(lists: list[Entry]) -> None:
    for entry in (e for e in lists if Sort.SIDEBAR in e.sorts and e.node.role is Role.LIST):
        if sum(State.SELECTED in item.node.states for item in entry.children) == 1:
            for item in entry.children:
                item.sorts.add(Sort.PAGE_CHOICE)


def _link_columns(table: Entry) -> None:
    rows = [row for row in table.children if row.node.role is Role.TABLE_ROW]
    titles = next((row for row in rows if is_header_row(row.node)), None)
    # GTK 4 has a row of plain texts for the titles, and then the other rows in a list of their own.
    if [child.node.role for child in table.children] == [Role.TABLE_ROW, Role.LIST]:
        titles, body = table.children
        rows, titles.sorts, body.sorts = body.children, {Sort.HEADER_ROW}, set()
        for title in titles.children:
            title.sorts = {Sort.HEADER}
    if not titles:
        return
    for row in rows:
        if row is titles:
            continue
        if len(row.children) == len(titles.children):
            for cell, header in zip(row.children, titles.children, strict=True):
                cell.header = header
            continue
        for cell in row.children:
            cell.header = next((h for h in titles.children if _is_over(h.node, cell.node)), None)


def _is_over(header: Node, cell: Node) -> bool:
    top, box = header.bounds, cell.bounds
    return bool(top and box and top.x <= box.centre.x < top.right)


def is_header_row(node: Node) -> bool:
    """Whether the node is a table's row of column titles."""
    cells = node.children
    if node.role is not Role.TABLE_ROW or not cells or State.HEADER not in cells[-1].states:
        return False
    return all(State.HEADER in cell.states or not cell.name for cell in cells)
