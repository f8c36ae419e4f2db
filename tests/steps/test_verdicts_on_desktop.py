"""Claims on real apps, where the tree and the pixels disagree."""

import pytest
from support.apps import APPS, page_command


@pytest.fixture
def page(show):
    return show(page_command((APPS / "unseen.html").as_uri(), "--window-size=460,520"))


def test_visible_means_that_a_person_could_see_it(page):
    expected = {
        **{text: ["yes", "no"] for text in ("Ready", "Downstairs", "Toasted")},
        # It has the very place of another text, and the pixels do not tell which is drawn.
        "We value your privacy": ["unsure", "unsure"],
        **{text: ["no", "yes"] for text in ("Transparent", "Bleached", "Leftover", "Whispered")},
        **{text: ["no", "yes"] for text in ("Blanketed", "Retracted", "Nowhere")},
        **{text: ["unsure", "unsure"] for text in ("Overwritten", "Sunken", "Ghostly", "Phantom")},
    }
    found = {
        text: page.answers(f'"{text}" is visible', f'There is no "{text}" message')
        for text in expected
    }
    assert found == expected
    detail = page.attempt(expect='"Transparent" is visible')["detail"]
    assert detail.endswith("has nothing drawn at its place")


UNSEEN = (APPS / "unseen.html").as_uri()
FAR_DOWN = {"Downstairs": "yes", "Buried": "no"}
IN_A_PAGE = {**FAR_DOWN, "Boxed": "yes", "Faded": "no", "Paid": "yes", "Overdue": "unsure"}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (page_command(UNSEEN, "--window-size=460,520"), IN_A_PAGE),
        (["form_firefox.py", UNSEEN], IN_A_PAGE),
        (["web_view.py", UNSEEN], FAR_DOWN),
        *((["tall.py", toolkit], FAR_DOWN) for toolkit in ("gtk3", "gtk4", "qt")),
    ],
    ids=["chromium", "firefox", "webkit", "gtk3", "gtk4", "qt"],
)
def test_a_text_out_of_view_is_looked_at_and_the_view_is_put_back(show, command, expected):
    app = show(command)
    start = app.fixture["scrolled"]
    for text, answer in expected.items():
        found = app.answers(f'"{text}" is visible')
        assert (text, found, app.fixture["scrolled"]) == (text, [answer], start)


BOXES = (APPS / "boxes.html").as_uri()


@pytest.mark.parametrize(
    ("command", "opener"),
    [
        (page_command(BOXES, "--window-size=460,640"), "Invite"),
        (["form_firefox.py", BOXES], "Invite"),
        (["layered.py", "qt"], "Ready"),
    ],
    ids=["chromium", "firefox", "qt"],
)
def test_a_layer_over_a_window_may_be_a_dialog_and_puts_what_it_covers_out_of_use(
    show, command, opener
):
    app, claims = show(command), ("No dialog is open", f"The {opener} button is enabled")
    assert app.answers(*claims) == ["yes", "yes"]
    app.step(click=f"the {opener} button")
    assert app.answers(*claims) == ["unsure", "unsure"]


def test_a_pages_styles_can_put_a_button_a_price_and_an_item_out_of_force(show):
    app = show(page_command(BOXES, "--window-size=460,640"))
    claims = "Checkout is enabled", "The total is $65.00", "The Earlier link is enabled"
    claims += ("No button is disabled", '"Sold out" is not shown')
    assert app.answers(*claims, '"In stock" is not shown') == ["unsure"] * 5 + ["yes"]
    assert app.answers("The list has 3 items", "The list has 2 items") == ["no", "yes"]


def test_gtk_4_disables_a_button_through_its_holder_and_lists_a_spinner(show):
    app = show(["layered.py", "gtk4"])
    assert app.answers("Sign in is disabled", "Ready is enabled") == ["yes", "yes"]
    assert app.answers("There is no spinner") != ["yes"]


def test_qts_moved_columns_and_its_progress_count_as_they_are_drawn(show):
    app = show(["layered.py", "qt"])
    claims = [f"The last column is {name}" for name in ("Status", "Owner")]
    claims += [f"The progress bar is at {share}%" for share in (50, 100)]
    assert app.answers(*claims) == ["yes", "no", "yes", "no"]


def test_an_icon_in_a_cell_and_qts_placeholder_are_not_absent(show):
    app = show(["layered.py", "qt"])
    claims = [f"The Status of {name} is empty" for name in ("a.txt", "b.txt")]
    claims += ['"Optional remarks" is not shown', '"Required" is not shown']
    assert app.answers(*claims) == ["unsure", "yes", "unsure", "yes"]


def test_a_triangle_with_no_words_may_be_a_warning_and_is_no_error(show):
    app = show(["layered.py", "qt"])
    assert app.answers("No warning is shown", "No error is shown") == ["unsure", "yes"]


def test_what_a_qt_scroll_area_hides_is_not_in_view_though_its_place_is_in_the_window(show):
    app = show(["painted_qt.py", "scrolled"])
    claims = [f'"Guest {number}" is {where}' for where in ("in view", "shown") for number in (1, 6)]
    assert app.answers(*claims) == ["yes", "no", "yes", "yes"]
    app.step(check="Guest 6")
    assert app.answers('"Guest 6" is in view', "The Guest 6 box is checked") == ["yes", "yes"]


def test_a_gtk_3_pane_loses_nothing_however_far_it_is_scrolled(show):
    app = show(["tall.py", "gtk3"])
    assert app.answers('"Line 40" is not visible', '"Line 99" is not visible') == ["no", "yes"]
    app.step(click="the End button")
    assert app.fixture["presses"] == 1
    assert '"Downstairs"' in app.call("snapshot")["aria"]


def test_a_pages_ids_are_selectors_and_show_on_request(page):
    assert ['id="save"' in page.call("snapshot", ids=ids)["aria"] for ids in (False, True)] == [
        False,
        True,
    ]
    assert "2 elements match" in page.attempt(click="[id=tools] button")["detail"]
    page.step(click='[id="save"]')
    page.step(wait='[id="save"] is exactly "Kept"')
    page.step(expect={"that": "There are 2 buttons", "within": "[id=tools]"})


@pytest.mark.parametrize(
    ("drawn", "answer"), [("painted", ["no", "unsure"]), ("nothing", ["yes"] * 2)]
)
def test_nothing_is_absent_from_a_part_that_the_app_paints_itself(show, drawn, answer):
    app = show(["painted_qt.py", drawn])
    assert app.answers('"Review" is not visible', "There are no rows") == answer
    assert app.answers('"Review" is not visible', within="the Tools group") == ["yes"]


def test_a_menu_that_the_tree_lacks_may_be_open(show):
    app = show(["painted_qt.py"])
    assert app.answers("No menu is open") == ["yes"]
    app.step(rightclick="Ready")
    assert app.answers("No menu is open") != ["yes"]


@pytest.mark.parametrize(("colour", "answer"), [("red", "unsure"), ("black", "yes")])
def test_a_text_in_red_may_be_an_error_whatever_its_words(show, colour, answer):
    app = show(["painted_qt.py", colour])
    assert app.answers("No error is shown") == [answer]


def test_a_qt_tab_is_not_called_enabled_for_want_of_a_word_from_the_app(show):
    app = show(["painted_qt.py"])
    assert app.answers("The Later tab is enabled", "The First tab is enabled") == ["unsure", "yes"]
