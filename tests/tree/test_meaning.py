"""Which texts mean what was written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.tree.meaning import may_be_a_rounding, means_the_same, reads_the_same

SAME = [
    *(("5", shown) for shown in ("5.00", "5,00", "05", "$5.00", "5 €", "5%", "5 kg", " 5 ")),
    *(("1250", shown) for shown in ("1,250", "1.250", "1 250", "1,250.00", "1.250,00 €")),
    *(("-12.50", shown) for shown in ("-12.5", "\u221212,50", "-$12.50", "$-12.50")),
    *(("5550123", "555-0123"), ("555 0123", "(555) 0123"), ("555-0123", "5550123")),
    *(("4111111111111111", "4111 1111 1111 1111"), ("123456", "123 456"), ("ab12", "AB-12")),
    *(("quiet", "QUIET"), ("it's", "it\u2019s"), ("a\r\nb", "a\nb\n"), ("e\u0301", "\xe9")),
    *(("3/7/2027", "03/07/2027"), ("3/7/2027", "03.07.27"), ("14032027", "14.03.2027")),
    *(("2027-03-14", "14/03/2027"), ("2027-03-14", "3/14/27"), ("2027-03-04", "04.03.2027")),
    *(("9:30", "09:30"), ("9:30", "09:30:00"), ("0930", "09:30"), ("1.25", "1,25"), (".5", "0.50")),
]
DIFFERENT = [
    *(("\u0665", "\u0663"), ("$1.250", "$1,250"), ("5", "5-"), ("12", "1/2")),
    ("2027-03-14 09:30 -01:00", "2027-03-14 09:30 +01:00"),
    *(("-12.50", shown) for shown in ("1250", "12.50", "-1250", "-12", "1,250", "-1,250")),
    *(("12345", "54321"), ("12345", "1234"), ("Ann", "Annabelle"), ("40", "50"), ("5", "5th")),
    *(("1250", "12.50"), ("1.250", "1250"), ("1.250", "1,250"), ("007", "7"), ("5 kg", "5 lb")),
    *(("10-20", "1020"), ("1/2", "12"), ("1.5", "1.05"), ("Ann Lee", "AnnLee"), ("a.b", "ab")),
    *(("2027-03-04", "03/04/2027"), ("3/7/2027", "7/3/2027"), ("3/7/1927", "3/7/27")),
    *(("9:30 pm", "09:30"), ("a\nb", "ab"), ("x", ""), ("", "0"), ("555", "555-___"), ("5", "-5")),
]


@pytest.mark.parametrize(("wanted", "shown"), SAME)
def test_another_way_of_writing_it_is_the_same(wanted, shown):
    assert means_the_same(shown, wanted)


@pytest.mark.parametrize(("wanted", "shown"), DIFFERENT)
def test_another_value_is_not(wanted, shown):
    assert not means_the_same(shown, wanted)


def test_a_numeric_field_may_add_any_unit_and_drop_leading_zeros():
    assert means_the_same("7 minutes", "007", is_numeric=True)
    assert not means_the_same("8 minutes", "007", is_numeric=True)


@given(st.integers(-(10**7), 10**7), st.integers(-(10**7), 10**7))
def test_two_amounts_are_the_same_only_if_they_are_equal(wanted, shown):
    for cents in (wanted, shown, wanted * 100, -wanted):
        for written in (f"{cents / 100:.2f}", f"${cents / 100:,.2f}"):
            assert means_the_same(written, f"{wanted / 100:.2f}") == (cents == wanted)


@given(*[st.text("0123456789\u0663\xb2.,-+:/ '$%a\n", max_size=12)] * 2, st.booleans())
def test_any_two_texts_can_be_compared(one, other, is_numeric):
    assert means_the_same(one, one, is_numeric=is_numeric)
    assert means_the_same(one, other, is_numeric=is_numeric) in {True, False}
    assert may_be_a_rounding(one, other) in {True, False}


def test_a_sheet_may_show_a_number_rounded_or_as_a_percentage():
    assert may_be_a_rounding("3.14", "3.14159")
    assert may_be_a_rounding("50%", "0.5")
    assert not may_be_a_rounding("3.15", "3.14159")
    assert not may_be_a_rounding("7", "007")


def test_spacing_counts_in_a_text_of_several_lines():
    assert reads_the_same("It\u2019s\nOK\n", "it's\r\nOK")
    assert not reads_the_same("x = 1", "    x = 1")
    assert not reads_the_same("abc", "abc\n\n")
