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


def page(*parts):
    return window(node("web_area", "Shop", SAVE, *parts))


@pytest.mark.parametrize("kind", ["tabs", "table", "progress bar", "switch", "tooltip", "menu"])
def test_a_page_can_make_any_control_out_of_boxes(kind):
    claim = f"There is no {kind}"
    assert [verdict(screen, claim).truth for screen in (window(SAVE), page())] == [True, None]


@pytest.mark.parametrize(
    ("part", "claim"),
    [
        (node("static_text", "Apply"), "There is no Apply button"),
        (node("static_text", "Reports"), "There is no Reports tab"),
        (node("static_text", "Read our Terms here"), "There is no Terms link"),
        (node("static_text", "×"), "There is no Close button"),
        (node("button"), "There is no Delete button"),
        (node("heading", "Remove member"), "The Remove member dialog is not shown"),
        (node("button", "Account"), "The Account menu is closed"),
        (node("text_field", "Email", value="ada@", states="invalid"), "No error is shown"),
    ],
)
def test_a_thing_may_be_listed_as_another_kind_or_with_no_name(part, claim):
    assert [verdict(screen, claim).truth for screen in (page(), page(part))] == [True, None]


@pytest.mark.parametrize(
    ("part", "kind"),
    [
        (node("static_text", "Forgot it?"), "links"),
        (node("radio_button", "General", states="checkable"), "tabs"),
        (node("list", "", node("tree_item", "docs", states="checkable")), "checkboxes"),
    ],
)
def test_a_toolkit_lists_some_kinds_as_others(part, kind):
    assert verdict(window(part), f"There are no {kind}").truth is None


def test_a_record_outside_a_pages_only_list_may_be_in_one_made_of_boxes():
    links = node("list", "", node("list_item", "Inbox"), node("list_item", "Sent"))
    screens = page(links), page(links, node("check_box", "Carla", states="checkable"))
    assert [verdict(s, "The list does not contain Carla").truth for s in screens] == [True, None]


def test_nothing_is_absent_from_a_page_that_lists_only_its_modal_dialog():
    screen = window(node("web_area", "Files", node("dialog", "Rename", SAVE, states="modal")))
    claims = "There is no Upload button", "There is no Upload button in the Rename dialog"
    assert [verdict(screen, claim).truth for claim in claims] == [None, True]
