"""Spreadsheet addresses such as B3. Rows and columns count from 0."""

import re
import string

_ADDRESS = re.compile(r"\$?([A-Z]{1,3})\$?([1-9][0-9]{0,7})", re.IGNORECASE | re.ASCII)


def address(row: int, column: int) -> str:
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
