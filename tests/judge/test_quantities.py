"""Numbers and dates as locales write them."""

import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.trees import answer, node, table, window

from deskhand.judge.local.evaluation.quantities import amounts, moments

LOCALES = [(",", "."), (".", ","), ("\u202f", ","), ("'", ".")]
MONEY = st.integers(-(10**9), 10**9).map(lambda cents: Decimal(cents) / 100)


def written(number, locale, pattern="{}"):
    return pattern.format(f"{number:,.2f}".translate(str.maketrans(",.", "".join(locale))))


@given(MONEY, st.sampled_from(LOCALES), st.sampled_from(["{}", "${}", "{} €", "CHF {}"]))
def test_money_has_one_reading_in_every_locale(number, locale, pattern):
    assert [amount.number for amount in amounts(written(number, locale, pattern))] == [number]


@given(st.lists(MONEY, min_size=2, max_size=6), st.sampled_from(LOCALES))
def test_a_column_is_sorted_just_when_its_numbers_are(numbers, locale):
    judged = window(table(("Price",), *((written(number, locale),) for number in numbers)))
    claim = "The Price column is sorted in ascending order"
    assert answer(judged, claim) is (numbers == sorted(numbers))


@given(
    st.dates(datetime.date(1990, 1, 1), datetime.date(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%b %d, %Y", "%d %B %Y", "%A, %B %d, %Y"]),
)
def test_a_date_is_read_back(date, pattern):
    assert {found[:3] for found in moments(date.strftime(pattern)).values()} == {
        date.timetuple()[:3]
    }


@pytest.mark.parametrize(
    ("shown", "claim", "expected"),
    [
        ("1.234", "is 1234", None),
        ("1,234", "is 1234", True),
        ("007", "is 7", False),
        ("(12.50)", "is negative", True),
        ("3.1 MiB", "is more than 900 kB", True),
        ("01/02/2027", "is 2027-01-02", None),
        ("13/02/2027", "is 2027-02-13", True),
        ("5. März 2026", "is before 2026-04-01", True),
        ("2:30 PM", "is 14:30", True),
    ],
)
def test_a_value_that_can_be_read_in_two_ways_is_unsure(shown, claim, expected):
    assert (
        answer(window(node("text_field", "It", value=shown)), f"The It field {claim}") is expected
    )


def test_other_numbers_on_the_screen_tell_its_decimal_mark():
    judged = window(node("text_field", "Menge", value="1.234"), node("static_text", "12,50 €"))
    assert answer(judged, "Menge is 1234") is True
