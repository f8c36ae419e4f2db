"""A date or a time as the text for each part of a field that is edited part by part."""

import re

from deskhand.engine.actions.readback import is_same_number
from deskhand.errors import BadArgument
from deskhand.tree.nodes import Node
from deskhand.tree.roles import Role
from deskhand.tree.text import mention, quoted

_PART = re.compile(r"\d+|[^\W\d_]+")
_YEAR_FIRST = re.compile(r"\s*\d{4}-\d\d?-\d\d?(?!\d)")


def segments_of(field: Node) -> list[Node]:
    found = [child for child in field.children if child.role is Role.SPIN_BUTTON]
    return found if field.role is Role.TEXT_FIELD and len(found) > 1 else []


def split(field: Node, value: str) -> list[str]:
    """The text for each segment, from a value as the field shows it or as in 2027-03-14."""
    segments = segments_of(field)
    if not value.strip():
        return [""] * len(segments)
    parts = _PART.findall(re.sub(r"(?<=\d)T(?=\d)", " ", value))
    if len(parts) != len(segments):
        raise _misfit(field, value)
    # Only a year's hint has four letters, and a month's is mm in most languages.
    hints = [segment.placeholder.casefold() for segment in segments]
    years = [len(hint) == 4 for hint in hints]
    if _YEAR_FIRST.match(value) and "mm" in hints[:3] and any(years[:3]):
        year, month, day = parts[:3]
        parts[:3] = [year if len(h) == 4 else month if h == "mm" else day for h in hints[:3]]
    if any(is_year and len(part) < 4 for is_year, part in zip(years, parts, strict=True)):
        raise _misfit(field, value)
    return parts


def shows(segment: Node, part: str) -> bool:
    shown = segment.value or ""
    return shown.casefold() == part.casefold() or is_same_number(shown, part)


def _misfit(field: Node, value: str) -> BadArgument:
    return BadArgument(f"{mention(field)} is written {field.placeholder}, not {quoted(value)}.")
