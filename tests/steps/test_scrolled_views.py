"""Views that are scrolled, and tell wrongly or not at all of what is out of view."""

import pytest
from support.apps import APPS, page_command

TABLES = (APPS / "scrolled_tables.html").as_uri()


@pytest.mark.parametrize("toolkit", ["qt", "gtk3"])
def test_a_tab_behind_its_strips_arrow_counts_and_no_other_is_opened_for_it(show, toolkit):
    app = show(["scrolled_views.py", toolkit, "tabs"])
    assert "yes" not in app.answers("There is no item00 tab", "There are fewer than 20 tabs")
    for target in ("the first tab", "the last tab"):
        assert "out of view" in app.attempt(click=target)["detail"]
    assert app.fixture["chosen"] == []


def test_the_first_field_of_a_scrolled_qt_form_is_the_one_at_its_top(show):
    app = show(["scrolled_views.py", "qt", "form"])
    app.step(fill={"target": "the first field", "value": "x"})
    assert set(app.fixture["chosen"]) == {"item00"}


def test_the_rows_that_qt_hides_are_not_counted(show):
    app = show(["scrolled_views.py", "qt", "filtered"])
    assert app.answers("The list has 40 items", "The list has 39 items") == ["no", "yes"]
    app.step(click="the 24th item")
    assert app.fixture["chosen"] == ["item24"]


def test_a_qt_list_in_several_columns_is_read_down_each(show):
    app = show(["scrolled_views.py", "qt", "wrapped"])
    app.step(click="the second item")
    assert app.fixture["chosen"] == ["item01"]


def test_a_frozen_column_that_qt_does_not_tell_of_confirms_nothing(show):
    app = show(["scrolled_views.py", "qt", "frozen"])
    assert app.answers('"item20" is in view', '"item12" is not in view') == ["unsure"] * 2
    assert "unconfirmed" in app.attempt(click="item20")["detail"]


@pytest.mark.parametrize("view", [["gtk3", "icons"], ["gtk4", "list"]], ids=" ".join)
def test_gtks_scrolled_items_are_where_they_are_drawn_and_all_count(show, view):
    app = show(["scrolled_views.py", *view])
    claims = '"item00" is not shown', '"item39" is not shown', "The list has 40 items"
    assert app.answers(*claims, '"item00" is in view') == ["no", "no", "yes", "no"]
    for target in ("item22", "item01", "item38"):
        app.step(dblclick=target)
    assert app.fixture["chosen"] == ["item22", "item01", "item38"]


def test_a_row_that_a_gtk_4_list_box_has_filtered_out_is_gone(show):
    app = show(["scrolled_views.py", "gtk4", "box"])
    assert app.answers('"item05" is not shown', "The list has 3 items") == ["yes", "yes"]


def test_a_long_gtk_4_list_has_more_rows_than_it_tells_of(show):
    app = show(["scrolled_views.py", "gtk4", "list", "1000"])
    assert app.answers('"item999" is not shown', "The list has fewer than 500 items") == [
        "unsure",
        "unsure",
    ]
    assert app.attempt(dblclick="the last item")["status"] != "pass"
    assert app.fixture["chosen"] == []


@pytest.mark.parametrize(
    "command",
    [page_command(TABLES, "--window-size=460,640"), ["form_firefox.py", TABLES]],
    ids=["chromium", "firefox"],
)
def test_a_pages_virtual_list_is_not_whole_and_what_sticks_takes_no_clicks(show, command):
    app = show(command, "song25")
    claims = "The first item is song25", "The list has 8 items", '"song49" is not shown'
    assert app.answers(*claims, within="the Songs list") == ["unsure"] * 3
    assert app.answers("The Orders table has 21 rows") != ["yes"]
    assert "yes" not in app.answers('"day16" is in view', "The first row has day17")
    for cell in ("city18", "day16", "day18"):
        app.step(click=cell)
    assert app.fixture["clicked"] == ["city18", "day16", "day18"]
