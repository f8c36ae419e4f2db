"""Which fields are secret, and the forms in which a known secret is masked."""

import json
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.trees import node

from deskhand.tree.codes import possible_codes
from deskhand.tree.geometry import Rect
from deskhand.tree.nodes import State
from deskhand.tree.redact import MASK, SecretFields, Secrets, redact_fields, sounds_secret


@pytest.mark.parametrize(
    "label",
    [
        *("Card number", "2FA code", "Seed phrase", "api_token", "GITHUB_TOKEN", "accessToken"),
        *(
            "one-time-code",
            "cc-number",
            "6-digit code",
            "Secret URL",
            "PIN length 4 digits",
            "Password\nMinimum password length is 8",
        ),
    ],
)
def test_a_label_of_a_secret(label):
    assert sounds_secret(label)


@pytest.mark.parametrize(
    "label",
    ["Token limit", "max_tokens", "Token name", "Password length", "Postal code", "Card holder"],
)
def test_a_label_that_is_only_about_one(label):
    assert not sounds_secret(label)


@pytest.mark.parametrize(
    ("value", "is_secret"),
    [("4111 1111 1111 1111", True), ("378282246310005", True), ("4111111111111112", False)],
)
def test_a_card_number_is_secret_under_any_label(value, is_secret):
    assert (redact_fields(node("text_field", "Pay", value=value)).value == MASK) == is_secret


@pytest.mark.parametrize(
    ("label", "value", "is_secret"),
    [
        ("Code", "902173", True),
        ("Enter the code that we sent you", "902 173", True),
        ("Code", "AB-12", False),
        ("Postal code", "110001", False),
        ("Amount", "902173", False),
        ("Postcode", "110001", False),
        ("Code", "9021", False),
        ("Bestätigungscode", "902173", True),
        ("Verification", "9021 7344", True),
        ("000000", "902173", True),
        ("Digit 2 of 6", "9", True),
        ("Digits after the point", "9", False),
    ],
)
def test_six_digits_for_a_code_are_secret(label, value, is_secret):
    assert (redact_fields(node("text_field", label, value=value)).value == MASK) == is_secret


@pytest.mark.parametrize(
    ("said", "is_secret"),
    [("We texted a code to your phone", True), ("Two-step check", True), ("New invoice", False)],
)
def test_six_digits_are_secret_in_a_page_that_asks_for_a_code(said, is_secret):
    page = node("web_area", "", node("heading", said), node("text_field", "Here", value="902173"))
    assert (redact_fields(page).children[1].value == MASK) == is_secret


@pytest.mark.parametrize(
    ("holder", "said", "value", "is_secret"),
    [
        ("web_area", "Welcome", "902173", True),
        ("web_area", "Welcome", "9021", False),
        ("web_area", "Enter the code we sent", "9", True),
        ("web_area", "Sudoku", "9", False),
        ("window", "Calculator", "902173", False),
    ],
)
def test_a_field_with_no_label_is_taken_to_be_for_a_code(holder, said, value, is_secret):
    page = node(holder, "", node("heading", said), node("text_field", "", value=value))
    assert (redact_fields(page).children[1].value == MASK) == is_secret


@pytest.mark.parametrize(
    ("holder", "label", "value", "is_possible"),
    [
        ("web_area", "Here", "902173", True),
        ("web_area", "Wpisz", "902 173", True),
        ("web_area", "Number", "90217345", True),
        ("web_area", "Validate", "902173", True),
        ("web_area", "Digits we sent to your phone", "902173", True),
        ("web_area", "Code from your bank", "902173", True),
        ("web_area", "Order number", "902173", False),
        ("web_area", "Amount received", "150000", False),
        ("web_area", "Betrag", "150000", False),
        ("web_area", "Postal code", "110001", False),
        ("web_area", "Here", "902173456", False),
        ("window", "Here", "902173", False),
    ],
)
def test_a_number_in_a_page_may_be_a_code_unless_its_label_says_otherwise(
    holder, label, value, is_possible
):
    field = node("text_field", label, value=value).adding(State.EDITABLE)
    assert list(possible_codes(node(holder, "", field))) == ([value] if is_possible else [])


@pytest.mark.parametrize(
    ("holder", "said", "label", "is_possible"),
    [
        ("web_area", "Wpisz kod", "Tutaj", True),
        ("web_area", "Check your SMS", "Here", True),
        ("web_area", "Two-step check", "Here", True),
        ("web_area", "Welcome", "Code", True),
        ("window", "Welcome", "Code", True),
        ("web_area", "Welcome", "Here", False),
        ("web_area", "Give your postal code", "Here", False),
        ("web_area", "Enter the code", "Year", False),
        ("window", "Source code", "Here", False),
    ],
)
def test_four_digits_may_be_a_code_where_one_is_spoken_of(holder, said, label, is_possible):
    field = node("text_field", label, value="9021").adding(State.EDITABLE)
    found = possible_codes(node(holder, "", node("heading", said), field))
    assert list(found) == (["9021"] if is_possible else [])


@pytest.mark.parametrize(
    ("value", "is_secret"), [("K7P2Q", True), ("WDJB-MJHT", True), ("k7p2q", True), ("ada", False)]
)
def test_a_code_with_letters_is_secret_in_a_window_that_asks_for_one(value, is_secret):
    field = node("text_field", "Code", value=value)
    asking = node("window", "", node("heading", "We emailed you a code"), field)
    assert (redact_fields(asking).children[1].value == MASK) == is_secret


@given(st.text('ab1 &=/%+"\\é世🙂', min_size=4, max_size=12))
def test_a_secret_is_masked_however_it_is_escaped(text):
    (secrets := Secrets()).add(text)
    in_json = json.dumps(text)[1:-1]
    for written in (text, quote(text), quote_plus(text), in_json, in_json.replace("/", r"\/")):
        assert secrets.mask(f"<{written}>") == f"<{MASK}>"


@pytest.mark.parametrize("is_rebuilt", [False, True])
def test_a_field_stays_secret_when_its_password_is_shown(is_rebuilt):
    fields, box = SecretFields(), Rect(0, 0, 90, 20)
    hidden = node("text_field", states="secret", value=MASK, bounds=box)
    shown = node("text_field", value="hunter2", bounds=box)
    fields.redact(hidden)
    for _ in range(2):
        assert fields.redact(shown if is_rebuilt else shown._replace(key=hidden.key)).value == MASK
    assert (
        fields.redact(node("text_field", value="plain", bounds=box.moved(0, 40))).value == "plain"
    )
