"""Parsers for single values that a person wrote, in a flag, a step, a spec or a config file.

Each takes the value and its name, and raises `BadArgument` with that name in the message.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from deskhand.errors import BadArgument, did_you_mean

_SCREEN_SIDES = range(100, 16_385)
LONGEST_PHRASE = 2000
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_T = TypeVar("_T")
_Word = TypeVar("_Word", bound=str)
Parser = Callable[[Any, str], _T]


def to_text(value: Any, name: str) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadArgument(f"{name} must be text. If it holds a colon or starts with [, quote it.")
    return str(value)


def to_phrase(value: Any, name: str) -> str:
    """Short text that is not empty, without the white space around it."""
    text = to_text(value, name).strip()
    if not text:
        raise BadArgument(f"{name} is empty.")
    if len(text) > LONGEST_PHRASE:
        raise BadArgument(f"{name} is over {LONGEST_PHRASE:,} characters.")
    return text


def to_boolean(value: Any, name: str) -> bool:
    if (found := _BOOLEANS.get(str(value).strip().lower())) is None:
        raise BadArgument(f"{name} must be true or false.")
    return found


def to_milliseconds(value: Any, name: str) -> int:
    if not (found := re.fullmatch(r"0*([1-9]\d{0,9})", str(value).strip(), re.ASCII)):
        raise BadArgument(f"{name} must be a whole number of milliseconds above 0, such as 5000.")
    return int(found[1])


def at_least(lowest: int) -> Parser[int]:
    """A parser for whole numbers from `lowest` up."""

    def parse(value: Any, name: str) -> int:
        digits = str(value).strip()
        if not re.fullmatch(r"\d{1,12}", digits, re.ASCII) or int(digits) < lowest:
            raise BadArgument(f"{name} must be a whole number from {lowest} up.")
        return int(digits)

    return parse


def one_of(options: Iterable[_Word]) -> Parser[_Word]:
    """A parser for one of these words or enum members, in any letter case."""
    known = {str(option): option for option in options}

    def parse(value: Any, name: str) -> _Word:
        if (word := str(value).strip().lower()) not in known:
            raise BadArgument(
                f"{name} must be one of {', '.join(known)}.{did_you_mean(word, known)}"
            )
        return known[word]

    return parse


def list_of(parse_item: Parser[_T]) -> Parser[tuple[_T, ...]]:
    """A parser for a list. A single item may be written without the brackets."""

    def parse(value: Any, name: str) -> tuple[_T, ...]:
        items = value if isinstance(value, list) else [value]
        return tuple(parse_item(item, name) for item in items)

    return parse


def to_screen_size(value: Any, what: str) -> tuple[int, int]:
    text = to_text(value, what)
    found = re.fullmatch(r"\s*(\d{1,5})\s*[x×]\s*(\d{1,5})\s*", text, re.IGNORECASE)
    if not (found and all(int(side) in _SCREEN_SIDES for side in found.groups())):
        raise BadArgument(
            f'{what} is "{text[:40]}". Write it like 1920x1080, with each side from '
            f"{_SCREEN_SIDES[0]} to {_SCREEN_SIDES[-1]}."
        )
    return int(found[1]), int(found[2])
