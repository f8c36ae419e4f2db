"""Tells whether a table's first row is its titles, where only their words can show it."""

from deskhand.tree.nodes import Node, State


def may_start_with_titles(table: Node) -> bool:
    """Whether a table has no titles, and a first row with no number in it."""
    if len(table.children) < 2 or table.scrolled:
        return False
    return not any(
        State.HEADER in cell.states or _has_digits(cell) for cell in table.children[0].children
    )


def starts_with_titles(table: Node) -> bool:
    """Whether a first row with no number in it has a word over a column of numbers."""
    columns = zip(*(row.children for row in table.children), strict=False)
    return may_start_with_titles(table) and any(
        any(map(str.isalpha, title.name)) and all(map(_has_digits, cells))
        for title, *cells in columns
    )


def with_titles(table: Node) -> Node:
    first, *others = table.children
    titles = tuple(cell.adding(State.HEADER) for cell in first.children)
    row = first._replace(children=titles, states=first.states - {State.SELECTABLE})
    return table._replace(children=(row, *others))


def _has_digits(cell: Node) -> bool:
    return any(map(str.isdigit, cell.name))
