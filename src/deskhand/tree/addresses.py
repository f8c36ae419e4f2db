"""Spreadsheet addresses such as B3. Rows and columns count from 0."""

import re
import string
from typing import NamedTuple

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,7})", re.IGNORECASE | re.ASCII)


class CellRange(NamedTuple):
    """A block of cells, from the row and column of its first to those of its last."""

    first: tuple[int, int]
    last: tuple[int, int]

    def holds(self, row: int, column: int) -> bool:
        return self.first[0] <= row <= self.last[0] and self.first[1] <= column <= self.last[1]

    def __str__(self) -> str:
        return f"{address(*self.first)}:{address(*self.last)}"


def address(row: int, column: int) -> str:
    """The address of a row and column: B3 for (2, 1)."""
    letters = ""
    column += 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = string.ascii_uppercase[letter] + letters
    return f"{letters}{row + 1}"


def parse_address(text: str) -> tuple[int, int] | None:
    """The row and column, or None if the text is no address."""
    if not (match := _ADDRESS.fullmatch(text)):
        return None
    column = 0
    for letter in match[1].upper():
        column = column * 26 + string.ascii_uppercase.index(letter) + 1
    return int(match[2]) - 1, column - 1
