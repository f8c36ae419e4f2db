"""A claim that says "in view" is about what a person sees without scrolling."""

import pytest
from support.trees import answer, node, verdict, window

from deskhand.judge.query_text import read_claim, written
from deskhand.tree.geometry import Rect


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ('"Banana" is in view', "yes"),
        ('"Fruit 30" is in view', "no"),
        ('"Fruit 30" is in view in the Fruit list', "no"),
        ('"Banana" and "Fruit 30" are in view', "no"),
        ('"Fruit 30" is shown but not in view', "yes"),
        ('"Banana" is in view and "Fruit 30" is not shown', "no"),
        ("5 items are in view in the Fruit list", "yes"),
        ("The first item in the Fruit list is in view", "yes"),
        ("The last item in the Fruit list is in view", "unsure"),
    ],
)
def test_a_row_that_is_scrolled_away_is_shown_and_is_not_in_view(desk, pad, claim, expected):
    assert desk.steps(pad).call("ask", claims=[claim])["answers"][0]["answer"] == expected


@pytest.mark.parametrize(("lines", "expected"), [(2, True), (40, None)])
def test_a_long_text_does_not_tell_which_of_it_is_in_view(lines, expected):
    notes = node("text_area", "Notes", value="Line\n" * lines + "End", bounds=Rect(0, 0, 300, 200))
    assert answer(window(notes), '"End" is in view') is expected
    assert answer(window(notes), "The Notes field is in view") is True


@pytest.mark.parametrize("role", ["static_text", "list_item", "text_field"])
def test_nor_does_a_line_that_may_be_cut(role):
    text = {"value" if role == "text_field" else "name": "The invoice of March was approved"}
    for width, expected in ((120, None), (600, True)):
        screen = window(node(role, bounds=Rect(0, 0, width, 20), **text))
        assert answer(screen, '"approved" is in view') is expected
        assert answer(screen, '"refused" is not in view') is True


def test_the_words_in_a_name_do_not_narrow_a_claim():
    screen = window(node("list", "Files", node("list_item", "Notes"), states="clipped"))
    assert answer(screen, "The Open in view button is not shown") is None
    assert answer(screen, "The Open button is not in view") is True


def test_a_lock_keeps_that_a_claim_was_about_the_view():
    query = verdict(window(node("button", "Save")), "There is no Print button in view").query
    assert written(query).startswith("InView(Not(")
    assert read_claim(written(query)) == query
