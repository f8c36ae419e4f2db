"""Reads a whole table as data."""

from deskhand.errors import Unclear
from deskhand.steps.resolver import Resolver
from deskhand.steps.texts import gaps_in, whole_parts
from deskhand.tree.nodes import Node, State
from deskhand.tree.prose import cell_texts, sheet_rows
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted


async def read_table(resolver: Resolver, target: str) -> list[dict[str, str]]:
    """Every row by its columns' headers. A table that cannot be read whole is an error."""
    parts = await whole_parts(resolver, target)
    tables = [node for part in parts for node in part.walk() if node.role is Role.TABLE]
    if len(tables) != 1:
        raise Unclear(f"{quoted(target)} has {len(tables) or 'no'} tables, and one is needed")
    (table,) = tables
    is_sheet = State.SHEET in table.states
    gaps = [] if is_sheet else [gap for node in table.walk() for gap in gaps_in(node)]
    gaps += [mention(node) for node in table.walk() if node.doubts or node.is_partial]
    gaps += ["the rows that it may scroll to"] if State.MAY_SCROLL in table.states else []
    if gaps:
        raise Unclear(f"{mention(table)} could not be read whole. Not read: {gaps[0]}")
    header, *rows = _sheet_texts(table) if is_sheet else _texts(table)
    names = _names(header, max(map(len, (header, *rows))))
    return [dict(zip(names, row + [""] * len(names), strict=False)) for row in rows]


def _texts(table: Node) -> list[list[str]]:
    """The header, which may be empty, and then the rows."""
    rows = [node for node in table.walk() if node.role is Role.TABLE_ROW]
    has_header = rows and all(State.HEADER in cell.states for cell in rows[0].children)
    return [*([] if has_header else [[]]), *map(cell_texts, rows)]


def _sheet_texts(sheet: Node) -> list[list[str]]:
    """A spreadsheet's rows that are not empty, from its first column that is not."""
    rows = [texts for _, texts in sorted(sheet_rows(sheet).items())]
    first = min(map(min, rows), default=0)
    return [[row.get(n, "") for n in range(first, max(row) + 1)] for row in rows] or [[]]


def _names(header: list[str], width: int) -> list[str]:
    """A key for each column. One with no header of its own goes by its number."""
    names: list[str] = []
    for number, name in enumerate(header + [""] * (width - len(header)), 1):
        key = name if name and name not in names else f"column {number}"
        names.append(f"{key} ({number})" if key in names else key)
    return names
