"""A date or a time as the text for each part of a field that is edited part by part."""

import re

from deskhand.errors import BadArgument
from deskhand.tree.meaning import means_the_same
from deskhand.tree.nodes import Node
from deskhand.tree.shapes import segments_of
from deskhand.tree.text import mention, quoted

_PART = re.compile(r"\d+|[^\W\d_]+")
_YEAR_FIRST = re.compile(r"\s*\d{4}-\d\d?-\d\d?(?!\d)")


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
    elif _YEAR_FIRST.match(value) and 4 not in {len(hints[0]), len(segments[0].value or "")}:
        raise _misfit(field, value)
    if any(is_year and len(part) < 4 for is_year, part in zip(years, parts, strict=True)):
        raise _misfit(field, value)
    return parts


def spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each part of a date or a time that is one text."""
    return [found.span() for found in _PART.finditer(text)]


def split_like(field: Node, value: str) -> list[str]:
    """The text for each part of such a field, which tells its format only by what it shows."""
    shown, parts = field.value or "", _PART.findall(re.sub(r"(?<=\d)T(?=\d)", " ", value))
    models = _PART.findall(shown)
    misfit = BadArgument(f"{mention(field)} is written like {quoted(shown)}, not {quoted(value)}.")
    if _YEAR_FIRST.match(value) and not _YEAR_FIRST.match(re.sub(r"[./]", "-", shown)):
        # Only with dots is it sure that the day comes before the month.
        if not re.match(r"\d+\.\d+\.", shown):
            raise misfit
        parts[:3] = parts[2::-1]
    if len(parts) != len(models):
        raise misfit
    fitted = []
    for part, model in zip(parts, models, strict=True):
        is_number = model.isdecimal()
        if part.isdecimal() != is_number or (is_number and len(part) < len(model) == 4):
            raise misfit
        is_short_year = len(model) == 2 and re.fullmatch(r"20\d\d", part)
        fitted.append(part[2:] if is_short_year else part.zfill(len(model) if is_number else 0))
    return fitted


def shows(segment: Node, part: str) -> bool:
    return means_the_same(segment.value or "", part, is_numeric=True)


def _misfit(field: Node, value: str) -> BadArgument:
    return BadArgument(f"{mention(field)} is written {field.placeholder}, not {quoted(value)}.")
