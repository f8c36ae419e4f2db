"""Reads numbers, dates and times as locales write them, and compares them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from deskhand.judge.local.evaluation.texts import plain
from deskhand.judge.local.evaluation.units import Unit, unit_of
from deskhand.judge.local.words import without_accents
from deskhand.tree.meaning import numbers_by_decimal_mark

_LONGEST = 48
_LAST_HOUR = 24
_OLDEST_SHORT_YEAR = 69
_CURRENCY = r"(?:[a-z]{0,2}[$\xa2-\xa5\u20a0-\u20bf]|usd|eur|gbp|chf|jpy|kr\.?)"
_AMOUNT = re.compile(
    rf"(?P<open>\(?)(?P<early>[-+]?) ?(?P<before>{_CURRENCY})? ?(?P<sign>[-+]?)"
    r"(?P<figures>\.?\d(?:[\d.,']|[ ](?=\d{3}))*?)\.? ?"
    r"(?P<after>[^\d\s().,:'-][^\d\s()]{0,11})?(?P<close>\)?)"
)
# English, German, French, Spanish, Italian, Portuguese and Dutch, by their first letters.
_MONTHS = (
    "jan|ene|gen", "fe[bv]", "mar|mrz|maa|mrt", "a[pvb]r", "ma[yig]|mei", "jun|juin|giu",
    "jul|juil|lug", "aug|aou|ago", "se[pt]", "o[ckut]t", "nov", "de[cz]|dic",
)  # fmt: skip
_TIME = re.compile(
    r"(?:^|[ t,]+(?:at )?)(\d\d?)(?::(\d\d)|(?= ?[ap]\.?m))(?::(\d\d))? ?([ap])?\.?m?\.?$"
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
_DAY, _YEAR, _NAME = (
    r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?",
    r"(?P<year>\d{4})",
    "(?P<name>[a-z]{3,})",
)
_NAMED_DATES = (
    re.compile(rf"(?:{_DAY}[ -](?:de |of )?)?{_NAME}\.?(?:,?[ -](?:de )?{_YEAR})?"),
    re.compile(rf"{_NAME}\.? {_DAY}(?:,? {_YEAR})?"),
)
Moment = tuple[int | None, ...]
"""A year, month, day, hour, minute and second, with None for those that are not given."""


class Amount(NamedTuple):
    number: Decimal
    unit: Unit


def amounts(text: str, decimal_mark: str = "") -> list[Amount]:
    """What a text may be as a number, the likeliest first. `1,234` is two if no mark is known."""
    found = _AMOUNT.fullmatch(plain(text).casefold()) if len(text) <= _LONGEST else None
    if not found or bool(found["open"]) != bool(found["close"]):
        return []
    unit = unit_of("million" if re.search(r"\dM\W*$", text) else found["after"] or "")
    scale, unit = (unit.size, unit_of("")) if not unit.measure else (Decimal(1), unit)
    if found["before"]:
        unit = unit_of(found["before"] + (found["after"] if unit.measure else ""))
    # An accountant's brackets are a minus sign only around money.
    is_owed = found["open"] and (found["before"] or re.search(r"[.,]\d\d", found["figures"]))
    sign = -1 if "-" in found["early"] + found["sign"] or is_owed else 1
    readings = numbers_by_decimal_mark(found["figures"])
    decimal_mark = "." if found["before"] in {"$", "£"} else decimal_mark
    numbers = [readings[decimal_mark]] if decimal_mark in readings else readings.values()
    return [Amount(sign * scale * number, unit) for number in dict.fromkeys(numbers)]


def is_a_figure(text: str) -> bool:
    return bool(amounts(text) or moments(text))


def decimal_mark_of(texts: Iterable[str]) -> str:
    """The decimal mark that some texts use, if those that show one all agree."""
    figures = (f for text in texts for f in re.findall(r"(?<![\w.,])\d[\d.,]*\d(?![\w.,])", text))
    readings = (numbers_by_decimal_mark(figure) for figure in figures if not figure.isdecimal())
    marks = {mark for found in readings if len(found) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else ""


def order_of_amounts(one: Amount, other: Amount) -> int | None:
    """-1, 0 or 1, or None for units that cannot be compared. A bare number has any unit."""
    if one.unit.measure == other.unit.measure:
        return _sign(one.number * one.unit.size - other.number * other.unit.size)
    return None if one.unit.measure and other.unit.measure else _sign(one.number - other.number)


def moments(text: str) -> dict[str, Moment]:
    """What a text may be as a date or a time, by its parts' order: dmy, mdy, or "" if sure."""
    text = (
        _WEEKDAY.sub("", without_accents(plain(text).casefold())) if len(text) <= _LONGEST else ""
    )
    clock: Moment = (None, None, None)
    if time := _TIME.search(text):
        hour = int(time[1]) % 12 + 12 * (time[4] == "p") if time[4] else int(time[1])
        clock, text = (
            (hour, int(time[2] or 0), int(time[3]) if time[3] else None),
            text[: time.start()],
        )
        if hour > _LAST_HOUR and not time[3]:
            clock = (0, hour, clock[1])  # 59:00 is a length of time, in minutes.
        if not text:
            return {"": (None, None, None, *clock)}
    dates = _dates(text)
    return {order: (*date, *clock) for order, date in dates.items() if _is_possible(date)}


def differ_in_weekday(one: str, other: str) -> bool:
    """Whether two dates each begin with a day of the week, and not with the same."""
    days = [_WEEKDAY.match(text.casefold()) for text in (one, other)]
    return len({day[0][:3] for day in days if day}) > 1


def order_of_moments(shown: Moment, given: Moment) -> int | None:
    """-1, 0 or 1 by the parts that are `given`. None if one of those is not shown."""
    for one, other in zip(shown, given, strict=True):
        if other is not None and one != other:
            return None if one is None else _sign(one - other)
    return 0


def _dates(text: str) -> dict[str, Moment]:
    if re.fullmatch(r"(?:19|20)\d\d", text):
        return {"": (int(text), None, None)}
    if found := re.fullmatch(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)日?", text):
        return {"": tuple(map(int, found.groups()))}
    if found := re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)", text):
        one, two, year = int(found[1]), int(found[3]), int(found[4])
        year += 0 if year > 99 else 1900 if year >= _OLDEST_SHORT_YEAR else 2000
        orders: dict[str, Moment] = {"dmy": (year, two, one), "mdy": (year, one, two)}
        return {"dmy": orders["dmy"]} if found[2] == "." else orders
    for found in filter(None, (pattern.fullmatch(text) for pattern in _NAMED_DATES)):
        month = next((n for n, name in enumerate(_MONTHS, 1) if re.match(name, found["name"])), 0)
        year_and_day = [int(found[part]) if found[part] else None for part in ("year", "day")]
        if month and any(year_and_day):
            return {"": (year_and_day[0], month, year_and_day[1])}
    return {}


def _is_possible(date: Moment) -> bool:
    _, month, day = date
    return (month is None or month in range(1, 13)) and (day is None or day in range(1, 32))


def _sign(difference: Decimal | int) -> int:
    return (difference > 0) - (difference < 0)
