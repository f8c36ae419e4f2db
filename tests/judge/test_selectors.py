"""Selectors and exact claims, which leave nothing to judgement."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.trees import answer, app, node, pick

from deskhand.errors import BadArgument
from deskhand.judge import selecting

NAME = node("text_field", "Name", value="AB-12", states="editable", toolkit_id="name")
SAVE = node("button", "Save", toolkit_id="saveButton")
JUDGED = app(
    node("dialog", "Save As", NAME, SAVE, node("button", "Save all", states="disabled")),
    node(
        "window",
        "Pad",
        node("button", "Save"),
        node("text_field", "Rating", value="4,5"),
        node("static_text", "Total: 42", toolkit_id="total"),
    ),
)


def matches(target, judged=JUDGED):
    return selecting.matches_of(judged.tree, selecting.selector_of(target))


@pytest.mark.parametrize(
    ("selector", "found"),
    [
        ('[id="saveButton"]', [SAVE]),
        ("[id=saveButton]", [SAVE]),
        ("dialog button[name='Save']", [SAVE]),
        ("dialog[name=/^Save/] text_field", [NAME]),
        ('Text_Field[ Name = /^name$/i ][value="AB-12"]', [NAME]),
        ('button[name="save"]', []),
        ('button[name="Sav"]', []),
    ],
)
def test_a_selector_matches_just_what_it_says(selector, found):
    assert matches(selector) == found


def test_a_selector_is_a_part_of_other_words_too():
    assert pick(JUDGED, 'the Save button in dialog[name="Save As"]').node == SAVE
    assert pick(JUDGED, 'button[name="Save"]').node is None


def test_several_matches_are_listed_whichever_window_is_in_front():
    target = 'button[name="Save"]'
    error = selecting.not_one(JUDGED.tree, target, selecting.selector_of(target))
    assert re.fullmatch(
        r'2 elements match .*: button "Save" .*#\d+ \| button "Save" #\d+\.', str(error)
    )


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ('buton[name="Save"]', 'no role "buton". Did you mean "button"?'),
        ('button[label="Save"]', 'no attribute "label"'),
        ('button[name="Save"', "not well formed"),
        ('button[name*="Save"]', "not well formed"),
        ("[name=/(/]", "not a regular expression"),
        ("Name matches /a{2,1}/", "not a regular expression"),
    ],
)
def test_a_mistake_in_one_is_an_error_and_never_words(words, says):
    with pytest.raises(BadArgument, match=re.escape(says)):
        selecting.check_words(words)


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ('The Name field is exactly "AB-12"', True),
        ('The Name field is exactly "ab-12"', False),
        ('The Name field is not exactly "AB-12 "', True),
        (r"[id=name] matches /^AB-\d+$/", True),
        (r"Name matches /^AB-\d$/", False),
        (r"Name does not match /^\d/", True),
        ("Rating is between 4 and 5", True),
        ("Rating is between 5 and 6", False),
        ("Name is between 4 and 5", False),
        ('[id="total"] is exactly "Total: 42"', True),
        ('The total is exactly "42"', True),
        ('button[name="Save all"] is disabled', True),
        ('button[name="Save"] is enabled', None),
        ('There is no button[name="Print"]', True),
        ('[id="nosuch"] is visible', False),
        ('[id="nosuch"] is disabled', None),
        ('There are 2 button[name="Save"]', True),
    ],
)
def test_an_exact_claim_passes_or_fails_once_its_subject_is_found(claim, expected):
    assert answer(JUDGED, claim) is expected


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1, max_size=12))
def test_any_name_can_be_selected(name):
    button = node("button", name)
    escaped = name.replace("\\", "\\\\").replace('"', '\\"')
    judged = app(node("window", "", button, node("button", f"{name}!")))
    assert matches(f'button[name="{escaped}"]', judged) == [button]
