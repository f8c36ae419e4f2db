"""A kind of thing is absent only if the tree would have listed it as that kind."""

import pytest
from support.trees import node, verdict, window

SAVE = node("button", "Save")


@pytest.mark.parametrize("kind", ["message", "success message", "toast", "notification", "banner"])
@pytest.mark.parametrize(
    ("text", "truth"),
    [
        (node("static_text", "Your changes were kept."), None),
        (node("static_text", "Saved"), None),
        (node("static_text", "Tea time", states="answer"), None),
        (node("static_text", "First name"), True),
    ],
)
def test_a_plain_text_may_be_a_message(kind, text, truth):
    assert verdict(window(SAVE, text), f"No {kind} is shown").truth is truth


def test_a_message_with_quoted_words_is_absent_beside_another():
    screen = window(SAVE, node("static_text", "Your changes were kept."))
    assert verdict(screen, 'The "Upload failed" message is not shown').truth is True


@pytest.mark.parametrize("thing", ["image", "Acme logo", "lock icon", "sort arrow", "check mark"])
def test_a_picture_with_no_name_is_not_listed_and_so_is_never_absent(thing):
    assert verdict(window(SAVE), f"There is no {thing}").truth is None


def test_a_picture_is_absent_by_its_quoted_name():
    screen = window(SAVE, node("image", "Unlocked"))
    claims = (f'There is no "{name}" icon' for name in ("Offline", "Unlocked"))
    assert [verdict(screen, claim).truth for claim in claims] == [True, False]


@pytest.mark.parametrize(
    ("beside", "truth"),
    [(SAVE, True), (node("web_area", "Shop", SAVE), None), (node("progress_bar", "Busy"), None)],
)
def test_a_spinner_is_absent_only_where_it_would_be_listed(beside, truth):
    assert verdict(window(beside), "The loading spinner is not shown").truth is truth


def test_only_a_page_tells_its_headings_from_its_texts():
    parts = SAVE, node("static_text", "Billing")
    screens = window(*parts), window(node("web_area", "Shop", *parts))
    assert [verdict(screen, "There is no heading").truth for screen in screens] == [None, True]
