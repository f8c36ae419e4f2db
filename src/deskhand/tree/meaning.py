"""Whether the text that a field shows means what was written to it. It is pure."""

import re
import unicodedata
from decimal import Decimal

# What apps put in place of plain characters as they are typed.
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2013\u2212", "-")
    | dict.fromkeys("\xa0\u2009\u202f", " ")
    | dict.fromkeys("\u200b\u200e\u200f\ufeff")
    | {"\u2026": "...", "\u2029": "\n", "\u2028": "\n"}
)
_CURRENCY = "[$\xa2-\xa5\u20a0-\u20bf]"
_QUANTITY = re.compile(
    r"(?P<early>[-+]?)(?P<before>[^\d\s.,+-]*) ?(?P<sign>[-+]?)"
    r"(?P<figures>[.,]?\d(?:[\d.,']| (?=\d{3}))*)(?P<after> ?[^\d.,-][^\d]*|)"
)
_SYMBOL = re.compile(rf"(?:{_CURRENCY}|[%\xb0\u2033\"]| [a-z]{{1,4}}| [%\xb0\u2033]| {_CURRENCY})?")
_GROUPED = r"\d{{1,3}}(?:{0}\d{{2,3}})*{0}\d{{3}}"
_SEPARATORS = re.compile(r"[ ()./:-]+")
_SPACING = re.compile(r"[ ()-]+")
_SHORTEST_PHONE_NUMBER = 7
_SHORTEST_CODE, _LONGEST_CODE = 3, 64
_MONTHS = 12


def means_the_same(shown: str, wanted: str, *, is_numeric: bool = False) -> bool:
    """Whether `shown` is a way of writing `wanted`: `5.00` for `5`, but not `1250` for `12.50`.

    A field that `is_numeric` holds a number, whatever unit or leading zeros it is written with.
    """
    shown, wanted = _plain(shown), _plain(wanted)
    if shown == wanted:
        return True
    if max(len(shown), len(wanted)) > _LONGEST_CODE or not re.search(r"\d", wanted):
        return False
    one, other = _QUANTITY.fullmatch(shown), _QUANTITY.fullmatch(wanted)
    if one and one["before"].isalpha() and not is_numeric:
        one = None
    if one and other and _readings(one) and _readings(other) and " " not in one["figures"].strip():
        return _is_same_quantity(one, other, is_numeric)
    if one and other and _is_same_quantity(one, other, is_numeric):
        return True
    return _is_same_date(shown, wanted) or _is_same_code(shown, wanted)


def reads_the_same(shown: str, wanted: str) -> bool:
    """Whether a text of several lines is `wanted`, but for what a word processor corrects.

    Its spacing counts, apart from one line break at the end.
    """
    one, other = (re.sub(r"\r\n?", "\n", _folded(text)) for text in (shown, wanted))
    return one in {other, f"{other}\n"}


def may_be_another_size(shown: str, wanted: str) -> bool:
    """Whether a mark has come or changed that may be a decimal one: `1.500`, for `1500`."""
    one, other = (_QUANTITY.fullmatch(_plain(text)) for text in (shown, wanted))
    if not (one and other) or one["figures"] == other["figures"]:
        return False
    digits = [re.sub(r"\D", "", found["figures"]) for found in (one, other)]
    is_remarked = len(_readings(one)) > 1 and digits[0] == digits[1]
    # A caller's 1,500 is more likely fifteen hundred.
    callers = _readings(other, is_callers=True)
    return is_remarked or (len(callers) > 1 and max(callers, key=abs) not in _readings(one))


def may_be_a_rounding(shown: str, wanted: str) -> bool:
    """Whether `shown` can be `wanted` as a spreadsheet displays it: rounded, or as a percentage."""
    one, other = (_QUANTITY.fullmatch(_plain(text)) for text in (shown, wanted))
    if not (one and other) or _has_leading_zero(other):
        return False
    scale = 100 if "%" in one["after"] and "%" not in other["after"] else 1
    return any(
        abs(exact * scale - rounded) * 2 <= Decimal(10) ** int(rounded.as_tuple().exponent)
        for rounded in _readings(one)
        for exact in _readings(other)
    )


def looks_like_a_date(text: str) -> bool:
    """Whether a text is written as dates and times are."""
    return bool(re.fullmatch(r"\d{1,4}(?:[-/:]\d{1,4}){1,2}.*|\d+\.\d+\.\d+", text.strip()))


def numbers_by_decimal_mark(figures: str) -> dict[str, Decimal]:
    """What some figures are where a point is the decimal mark, and where a comma is."""
    found = {}
    for point, group in ((".", "[, ']"), (",", "[. ']")):
        whole, _, fraction = figures.partition(point)
        is_whole = re.fullmatch(rf"\d*|(?!0){_GROUPED.format(group)}", whole)
        if is_whole and re.fullmatch(r"\d*", fraction):
            found[point] = Decimal(f"0{''.join(filter(str.isdecimal, whole))}.{fraction}")
    return found


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).translate(_TYPOGRAPHY).casefold()


def _plain(text: str) -> str:
    return "\n".join(line.rstrip() for line in _folded(text).splitlines()).strip()


def _is_same_quantity(shown: re.Match[str], wanted: re.Match[str], is_numeric: bool) -> bool:
    units = [(found["before"] + found["after"]).replace(" ", "") for found in (shown, wanted)]
    is_symbol = all(_SYMBOL.fullmatch(shown[part]) for part in ("before", "after"))
    if units[0] != units[1] and (units[1] or not (is_numeric or is_symbol)):
        return False
    if not is_numeric and _has_leading_zero(wanted) and not _has_leading_zero(shown):
        return False
    # A field that drops the point of 1.250 and groups what is left shows 1,250.
    marks = [re.sub(r"\d", "", found["figures"]) for found in (shown, wanted)]
    if marks == [",", "."] and shown["figures"] == wanted["figures"].replace(".", ","):
        return len(_readings(shown)) == 1
    return bool(_readings(shown) & _readings(wanted, is_callers=True))


def _has_leading_zero(quantity: re.Match[str]) -> bool:
    return bool(re.match(r"0\d", quantity["figures"]))


def _readings(quantity: re.Match[str], *, is_callers: bool = False) -> set[Decimal]:
    """The numbers that it can be in some locale. A caller's single point is a decimal point."""
    found = numbers_by_decimal_mark(figures := quantity["figures"].strip())
    if is_callers and "." in found and figures.partition(".")[2]:
        found = {".": found["."]}
    is_negative = "-" in quantity["early"] + quantity["sign"]
    return {number.copy_negate() if is_negative else number for number in found.values()}


def _is_same_date(shown: str, wanted: str) -> bool:
    """Whether the two have the same parts, as `3/7/2027` and `03.07.27` have."""
    parts = [re.findall(r"\d+|[^\W\d]+", text) for text in (shown, wanted)]
    one, other = ([str(int(p)) if p.isdecimal() else p for p in found] for found in parts)
    if not (looks_like_a_date(shown) and looks_like_a_date(wanted)):
        return False
    if ("+" in shown) != ("+" in wanted):
        return False
    if re.fullmatch(r"\d{4}-\d\d?-\d\d?", wanted) and len(parts[0][0]) < 4:
        year, month, day = other
        # Day and month can be told apart only where one of them cannot be a month.
        is_sure = int(day) > _MONTHS or day == month
        orders = [[day, month, year], [month, day, year]] if is_sure else []
        orders += [[day, month, year]] if "." in shown else []
    else:
        orders = [other, [*other[:2], "0", *other[2:]]] if ":" in wanted else [other]
    short = [[*o[:-1], str(int(o[-1][2:]))] for o in orders if re.fullmatch(r"20\d\d", o[-1])]
    return one in orders or one in short


def _is_same_code(shown: str, wanted: str) -> bool:
    """Whether a mask has only set the characters apart, or a long number has lost its spacing."""
    if wanted.startswith("-") or shown.startswith("-"):
        return False
    if wanted.isalnum():
        return len(wanted) >= _SHORTEST_CODE and _SEPARATORS.sub("", shown) == wanted
    bare = _SPACING.sub("", wanted)
    is_long = sum(map(str.isdecimal, bare)) >= _SHORTEST_PHONE_NUMBER
    return is_long and _SPACING.sub("", shown) == bare
