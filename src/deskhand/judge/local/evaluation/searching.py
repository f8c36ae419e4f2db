"""Looks for a text in a region of the screen."""

import difflib
import re
from collections.abc import Iterator
from typing import NamedTuple

from deskhand.judge.local.evaluation import layout, quantities, scores
from deskhand.judge.local.evaluation.comparing import Shown, compare_under, is_nearly_in, occurrence
from deskhand.judge.local.evaluation.cuts import why_cut
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.findings import Finding, absent, unproven
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.evaluation.texts import LONGEST_TEXT
from deskhand.judge.local.nouns import Sort
from deskhand.judge.queries import Side, Test, Value, Writing
from deskhand.tree.nodes import Node, State
from deskhand.tree.roles import COLLECTIONS, CONTROLS, FIELDS, Role
from deskhand.tree.text import mention, quoted

_RUNNING = {Role.STATIC_TEXT, Role.LINK}
_KIND_AND_KEY = re.compile(r"([^\W\d]+(?: [^\W\d]+){0,2}) #?([\w./-]*\d[\w./-]*)")
_WIDEST_SPACE = 12
_FEW_TEXTS = 5
_MOST_COMPARED = 2000


class Region(NamedTuple):
    """A part of the screen."""

    holder: Node
    """The innermost node that holds all of it."""
    entries: list[Entry]
    is_records: bool = False
    """Whether it is a table, a list or a column, in which a text is a whole cell or not there."""


def region(screen: Screen, scope: Entry | None) -> Region:
    if not scope:
        return Region(screen.root.node, screen.entries)
    is_in = layout.region_of(scope, screen)
    entries = [entry for entry in screen.entries if entry is scope or is_in(entry)] or [scope]
    holders = (h for h in scope.lineage() if h.holds(entries[0]) and h.holds(entries[-1]))
    is_records = scope.node.role in COLLECTIONS or Sort.HEADER in scope.sorts
    return Region(next(holders, screen.root).node, entries, is_records)


def search(where: Region, value: Value, decimal_mark: str) -> Finding:
    """Whether a person could read the value in a region."""
    doubt, is_narrow = None, False
    amounts = [] if value.writing is Writing.QUOTED else quantities.amounts(value.text)
    lines = list(_lines(where.entries))
    for entry, nodes, text in lines:
        node = nodes[0]
        # A calculator does not show 7 by having a key for it.
        if amounts and node.role is Role.BUTTON:
            continue
        is_cell = where.is_records and entry.row and node.role not in CONTROLS - {Role.LINK}
        # Some cell or other that holds a 3 does not show "3 rows", nor "$3".
        if amounts and amounts[0].unit.measure and not re.search(r"[^\d\s.,+-]", text):
            continue
        if is_cell or amounts:
            titles = [entry.header.node.name] if entry.header else []
            whole = compare_under(titles, Shown(node, text), Test.IS, value, decimal_mark)
            if whole.truth:
                return whole
        found = occurrence(node, text, value)
        if not found:
            is_narrow = is_narrow or (not is_cell and is_nearly_in(text, value))
            if len(nodes) > 1 and "".join(part.name for part in nodes) == value.text:
                doubt = unproven(f"{quoted(value.text)} may be drawn there in pieces", *nodes)
        elif not found.truth:
            reason = f"{mention(node)} reads {quoted(text)}, {found.remark}"
            denial = Finding(found.truth, reason, nodes, scores.DOUBTED, True, is_unproven=True)
            doubt = doubt if doubt and doubt.truth is None else denial
        elif not is_cell:
            reason = f"{mention(node)} has {quoted(value.text)}"
            is_drawn_apart = node.role not in FIELDS or (node.label and text == node.name)
            return Finding(True, reason, nodes, shown=nodes if is_drawn_apart else ())
        elif value.writing is Writing.QUOTED:
            doubt = unproven(f"{mention(node)} has {quoted(value.text)} only as a part", node)
        elif re.search(rf"(?i){re.escape(value.text)}(?! [^\W\d])", text):
            is_narrow = True  # Wildflower honey is honey, though a drill bit is no drill.
    parts = [node.name for _, nodes, _ in lines if len(nodes) > 1 for node in nodes]
    instead = _instead([text for _, _, text in lines], parts, value.text)
    missing = f"{mention(where.holder)} does not show {quoted(value.text)}{instead}"
    if value.writing is Writing.WORDS:
        return Finding(None, missing, fit=scores.NOT_UNDERSTOOD)
    if doubt and doubt.truth is None:
        return doubt
    if value.writing is not Writing.QUOTED and (cell := _key_of(value.text, lines)):
        return unproven(f"{mention(cell)} may be what is meant", cell)
    if why := why_cut(where.holder):
        return unproven(f"{quoted(value.text)} is not in view, but {why}")
    return doubt or absent(missing, is_narrow=is_narrow)


def _key_of(words: str, lines: list[tuple[Entry, tuple[Node, ...], str]]) -> Node | None:
    """The cell that has the 4 of "Invoice 4", unless the rows spell such names out."""
    if not (found := _KIND_AND_KEY.fullmatch(words)):
        return None
    kind, key = found.groups()
    rows = [(nodes[0], text.casefold()) for entry, nodes, text in lines if entry.row]
    if any(re.match(rf"{re.escape(kind.casefold())} \S*\d", text) for _, text in rows):
        return None
    return next((node for node, text in rows if text.lstrip("#") == key.casefold()), None)


def _instead(texts: list[str], parts: list[str], wanted: str) -> str:
    """What a region has in place of a text: all that it shows, if little, or else the nearest.

    `parts` are the pieces of the texts that were joined.
    """
    texts = list(dict.fromkeys(filter(None, texts)))
    if len(texts) <= _FEW_TEXTS:
        return f", only {', '.join(map(quoted, texts))}" if texts else ", nor any text"
    short = [text for text in (*parts, *texts)[:_MOST_COMPARED] if len(text) < LONGEST_TEXT]
    nearest = difflib.get_close_matches(wanted[:LONGEST_TEXT], short, 1, cutoff=0.7)
    return f" (the nearest is {quoted(nearest[0])})" if nearest else ""


def _lines(entries: list[Entry]) -> Iterator[tuple[Entry, tuple[Node, ...], str]]:
    """Each text, with its nodes. Texts that follow one another on a line are read as one."""
    run: list[Entry] = []
    for entry in (*entries, None):
        if run and not (entry and _continues(run[-1], entry)):
            yield run[0], tuple(part.node for part in run), _joined(run)
            run = []
        if not entry or entry.node.role is Role.APPLICATION:
            continue
        node = entry.node
        if node.role in _RUNNING and not node.children and not entry.row:
            run.append(entry)
            continue
        if State.SHEET not in node.states:
            yield entry, (node,), node.name
        if State.SECRET not in node.states and node.role not in {Role.SLIDER, Role.PROGRESS_BAR}:
            is_hidden = {State.HIDES_PLACEHOLDER, State.FOCUSED} <= node.states
            if text := node.value or ("" if is_hidden else node.placeholder) or node.shortcut:
                yield entry, (node,), text


def _continues(last: Entry, entry: Entry) -> bool:
    one, other = last.node.bounds, entry.node.bounds
    is_text = entry.node.role in _RUNNING and not entry.children and entry.parent is last.parent
    if not (is_text and one and other and one.level_with(other)):
        return False
    # Two texts at one place are on different layers, or in different panes.
    shared = one.overlap(other)
    return not shared or shared.area * 2 < max(one.area, other.area)


def _joined(run: list[Entry]) -> str:
    """Two spaces stand for a wide gap, which parts two sentences."""
    text, last = "", None
    for node in (entry.node for entry in run):
        if last and node.bounds:
            is_wide = layout.gap(node.bounds, Side.RIGHT, last) > _WIDEST_SPACE
            text += "  " if is_wide else "" if node.name[:1] in ".,:;!?" else " "
        text, last = text + node.name, node.bounds
    return text
