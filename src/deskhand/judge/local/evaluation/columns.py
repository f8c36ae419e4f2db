"""The values in a table's column, and their order."""

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

from deskhand.judge.local.evaluation import quantities
from deskhand.judge.local.evaluation.cuts import why_cut
from deskhand.judge.local.evaluation.entries import Entry
from deskhand.judge.local.evaluation.screen import Screen
from deskhand.judge.local.words import listed, without_accents
from deskhand.tree.nodes import State
from deskhand.tree.roles import COLLECTIONS, FIELDS, Role

# These have an order of their own, which is not the alphabet's.
_RANKS = listed(
    "low medium high today yesterday tomorrow monday tuesday wednesday thursday friday ago"
    " january february small large mon tue wed thu fri feb apr jun jul aug oct nov dec"
)
_BLANKS = {"", "-", "–", "—", "n/a"}
Steps = list[int]
"""For each value but the last, whether the next is greater (1), equal (0) or less (-1)."""


def table_of(entry: Entry) -> Entry:
    return next((e for e in entry.lineage() if e.node.role in COLLECTIONS), entry)


def header_called(holder: Entry, word: str) -> Entry | None:
    """The title of a column of some rows, if one is that word."""
    headers = (cell.header for row in holder.children for cell in row.children)
    return next((h for h in headers if h and h.node.name.casefold() == word.casefold()), None)


def cells_under(screen: Screen, header: Entry) -> list[Entry]:
    """The column's cells that hold something, without those of a row of totals."""
    cells = (e for e in screen.inside(table_of(header)) if e.header is header and e.row)
    data = (cell for cell in cells if cell.row and not (cell.row.is_filler or cell.row.is_total))
    return [cell for cell in data if not is_blank(cell)]


def is_blank(cell: Entry) -> bool:
    return text_in(cell).strip().casefold() in _BLANKS


def text_in(cell: Entry) -> str:
    """What a cell or an item shows: the value of a field in it, or else its text."""
    node = cell.node
    if State.SHEET in node.states:
        return node.value or ""
    fields = [n for n in node.walk() if n.role in FIELDS | {Role.PROGRESS_BAR}]
    return (fields[0].value or "") if len(fields) == 1 else node.text


def ways_to_order(texts: Sequence[str], decimal_mark: str) -> list[Steps]:
    """The steps between some values, for each way in which they can be read. Empty if none."""
    numbers = [quantities.amounts(text, decimal_mark)[:1] for text in texts]
    if all(numbers):
        ways = _steps([number for (number,) in numbers], quantities.order_of_amounts)
        return ways + _as_versions(texts)
    dates = [quantities.moments(text) for text in texts]
    if all(dates):
        read = ([d.get(order) or d.get("") for d in dates] for order in ("dmy", "mdy"))
        whole = (moments for moments in read if all(moments))
        return [way for moments in whole for way in _steps(moments, quantities.order_of_moments)]
    return []


def ways_to_alphabetise(texts: Sequence[str]) -> list[Steps]:
    """The steps between texts, as each usual kind of sorting has them. Empty if they are ranks."""
    if any(_RANKS.intersection(text.casefold().split()) for text in texts):
        return []
    folded = [without_accents(text).casefold() for text in texts]
    natural = [re.sub(r"\d+", lambda digits: digits[0].zfill(20), text) for text in folded]
    ways = (_steps(keys, _order) for keys in (folded, natural, texts))
    return [steps for way in ways for steps in way]


def extreme(screen: Screen, header: Entry, *, is_highest: bool) -> Entry | None:
    """The one cell with the highest or the lowest value, if the whole column can be read."""
    cells = [] if why_cut(table_of(header).node) else cells_under(screen, header)
    best, is_tied = next(iter(cells), None), False
    for cell in cells[1:]:
        assert best
        ways = ways_to_order([text_in(best), text_in(cell)], screen.decimal_mark)
        if len(steps := {way[0] for way in ways}) != 1:
            return None
        if (step := steps.pop()) == (1 if is_highest else -1):
            best, is_tied = cell, False
        is_tied |= not step
    return None if is_tied else best


def _as_versions(texts: Sequence[str]) -> list[Steps]:
    """The steps where 1.10 comes after 1.9. Decimals would not be written with and without a 0."""
    parts = [text.split(".") for text in texts]
    if not all(len(part) == 2 and "".join(part).isdecimal() and all(part) for part in parts):
        return []
    shortest = min((len(minor) for _, minor in parts), default=0)
    if not any(minor.endswith("0") and len(minor) > shortest for _, minor in parts):
        return []
    return _steps([tuple(map(int, part)) for part in parts], _order)


def _order(one: Any, other: Any) -> int:
    return int(one > other) - int(one < other)


def _steps(values: Sequence[Any], order: Callable[[Any, Any], int | None]) -> list[Steps]:
    steps = [order(later, earlier) for earlier, later in itertools.pairwise(values)]
    return [] if None in steps else [[step or 0 for step in steps]]
