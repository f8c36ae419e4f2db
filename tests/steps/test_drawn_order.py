"""Tables and pages that are scrolled, or drawn in another order than their apps list them."""

import pytest
from support.apps import APPS, page_command

RESTYLED = (APPS / "restyled.html").as_uri()


@pytest.mark.parametrize("direction", [[], ["mirrored"]], ids=["plain", "mirrored"])
def test_qts_moved_rows_and_columns_count_as_they_are_drawn(show, direction):
    app = show(["wide_table.py", "qt", "swapped", "dragged", *direction], "alpha00")
    claims = [f"The first column is {title}" for title in ("Bravo", "Alpha")]
    claims += [f"The first row has {text}" for text in ("alpha02", "alpha00")]
    assert app.answers(*claims) == ["yes", "no", "yes", "no"]
    app.step(click="the first cell")
    app.step(click="the first column header")
    assert app.fixture["pressed"] == ["bravo02", "Bravo"]


@pytest.mark.parametrize("habits", [["qt"], ["qt6", "mirrored"]], ids=" ".join)
def test_what_lies_under_a_qt_tables_titles_is_scrolled_to_before_it_is_clicked(show, habits):
    app = show(["wide_table.py", *habits, "scrolled"], "golf12")
    assert app.answers("The first column is Echo", "The first column is Alpha") == ["no", "yes"]
    wanted = ["Golf", "golf09", "delta12", "oscar30", "Alpha"]
    for name in wanted:
        app.step(click=f"the {name} column header" if name.istitle() else name)
    assert app.fixture["pressed"] == wanted


@pytest.mark.parametrize("toolkit", ["qt", "gtk3"])
def test_a_column_that_is_out_of_view_is_there_and_can_be_reached(show, toolkit):
    app = show(["wide_table.py", toolkit, "scrolled"], "echo")
    assert "scroll sideways" in app.call("snapshot")["aria"]
    claims = "There is no Papa column", '"papa11" is not shown', "The table has 12 columns"
    assert app.answers(*claims) == ["no", "no", "yes"]
    app.step(dblclick="papa11")
    assert app.fixture["pressed"][-1:] == ["papa11"]


@pytest.mark.parametrize(
    "command",
    [page_command(RESTYLED, "--window-size=460,640"), ["form_firefox.py", RESTYLED]],
    ids=["chromium", "firefox"],
)
def test_a_pages_styles_give_the_order_and_can_float_a_dialog_over_nothing(show, command):
    app = show(command, "Oldest")
    claims = [f"The first item in the Feed list is {name}" for name in ("Newest", "Oldest")]
    assert app.answers(*claims) == ["yes", "no"]
    within = "the Restyled page"
    assert app.answers("The first tab is Files", "The first tab is Home", within=within) == [
        "yes",
        "no",
    ]
    assert app.answers("No dialog is open") == ["yes"]
    app.step(click="the Remove button")
    assert app.answers("No dialog is open") == ["unsure"]
