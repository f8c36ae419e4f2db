"""A field gets what a person's editing would give it, and is read back by what it means."""

import pytest
from support.agent import Stepping
from support.apps import running
from support.habits import BROWSERS, control
from support.waiting import eventually


def fill(app, target, value):
    return app.attempt(fill={"target": target, "value": value})


def fills(app, target, value):
    result = fill(app, target, value)
    assert (result["status"], "unconfirmed" in result["detail"]) == ("pass", False), result


def refusal(app, target, value):
    result = fill(app, target, value)
    assert result["status"] == "error", result
    return result["detail"]


@pytest.mark.parametrize("mode", ["takeover", "polite"])
def test_a_field_is_committed_by_whatever_step_leaves_it(show, toolkit):
    form, app = show(
        control("text Name late", value="old"),
        *("text City edited", "number Price late", "slider Volume", "choice Size"),
        "button Save save",
    )
    fills(app, "City", "Oslo")
    fills(app, "Name", "Ada")
    app.step(click="Save")
    assert (form["saved"]["Name"], form["saved"]["City"]) == ("Ada", "Oslo")
    fills(app, "Price", "-12.50")
    fills(app, "Volume", "75")
    assert (form["stored"]["Price"], form["stored"]["Volume"]) == (-12.5, 75)
    fills(app, "Name", "Bob")
    app.step(select={"target": "Size", "value": "Large"})
    assert (form["stored"]["Name"], form["stored"]["Size"]) == ("Bob", "Large")
    if toolkit not in BROWSERS | {"gtk4"}:
        fills(app, "Name", "Cleo")
        app.step(menu="File > Store")
        # In GTK 3 a person's use of a menu does not leave the field either.
        assert form["saved"]["Name"] == ("Bob" if toolkit == "gtk3" else "Cleo")


def test_a_key_goes_to_what_was_last_filled_or_clicked(show):
    form, app = show("text Name late", "text City late", "button Save save", "button Print")
    fills(app, "City", "Oslo")
    app.step(press="Enter")
    assert (form["focus"], form["stored"]["City"], form["shown"]["Name"]) == ("City", "Oslo", "")
    app.step(click="Save")
    app.step(click="Print")
    app.step(press="Space")
    assert form["presses"] == ["Save", "Print", "Print"]


def test_keys_stop_when_the_focus_leaves_the_field(show):
    form, app = show("text Code jump", "text Password password advance", "notes Notes")
    fills(app, "Notes", "keep\nthis")
    assert "Notes" in refusal(app, "Code", "stray")
    detail = refusal(app, "Password", "hunter-22")
    assert ("The focus left" in detail, "Notes" in detail) == (True, True)
    assert form["shown"] == {"Code": "", "Password": "hun", "Notes": "keep\nthis"}


@pytest.mark.parametrize("toolkit", ["qt"])
def test_a_row_that_once_had_the_focus_does_not_hide_that_it_has_left(show):
    form, app = show("notes Notes", "text Name advance", "tree Kits")
    app.step(check="Bolt kit")
    assert "Notes" in refusal(app, "Name", "Oslo")
    assert form["shown"]["Notes"] == ""


def test_only_a_value_that_means_the_same_is_a_pass(show):
    form, app = show(
        *("text Amount digits", "text Tag caret", "text Name complete", "text Phone mask"),
        *("text City upper", "slider Volume"),
    )
    for name, value, shown in (("Amount", "-12.50", "1250"), ("Tag", "12345", "54321")):
        assert f'reads "{shown}", not "{value}"' in refusal(app, name, value)
        assert form["shown"][name] == shown
    assert 'reads "50", not "40"' in refusal(app, "Volume", "40")
    for name, value, shown in (
        ("Name", "Ann", "Ann"),
        ("Phone", "5550123", "555-0123"),
        ("City", "Oslo", "OSLO"),
    ):
        fills(app, name, value)
        assert form["shown"][name] == shown


@pytest.mark.parametrize("toolkit", ["gtk4"])
def test_an_offer_that_has_lost_its_selection_is_deleted_and_older_text_is_not(show):
    form, app = show("text Name complete unselected")
    fills(app, "Name", "An")
    assert form["shown"]["Name"] == "An"
    app.step(type="na")
    assert form["shown"]["Name"] == "Anna"
    app.step(press="Home")
    app.step(type="Jo")
    assert form["shown"]["Name"] == "JoAnna"


def test_a_control_that_is_rebuilt_is_found_again_and_read(show, toolkit):
    form, app = show(
        *("check Gift revert", "check Wrap rebuild", "choice Size revert", "choice Fit rebuild"),
        "text Name rebuild",
    )
    assert app.attempt(check="Gift")["status"] == "error"
    assert app.attempt(select={"target": "Size", "value": "Large"})["status"] == "error"
    app.step(check="Wrap")
    app.step(select={"target": "Fit", "value": "Large"})
    fills(app, "Name", "Ada")
    stored = {"Gift": False, "Wrap": True, "Size": "Small", "Fit": "Large", "Name": "Ada"}
    assert form["stored"] == stored


@pytest.mark.parametrize("toolkit", ["qt", "qt6", "chromium", "firefox"])
def test_numbers_dates_and_times(show, toolkit):
    form, app = show("number Price", "date Due", "date Start time")
    if toolkit in BROWSERS:
        assert app.attempt(expect="The Price field is 0")["status"] != "pass"
    fills(app, "Price", "7")
    fills(app, "Due", "2027-03-14" if toolkit in BROWSERS else "14/03/2027")
    fills(app, "Start", "09:30 AM" if toolkit in BROWSERS else "09:30")
    assert form["stored"] == {"Price": 7, "Due": "2027-03-14", "Start": "09:30"}


@pytest.mark.parametrize("toolkit", ["gtk3", "qt", "qt6"])
def test_cells_and_the_boxes_in_a_tree(show):
    form, app = show("table Stock", "tree Kits")
    fills(app, "the Count cell of Nut", "12")
    assert "opens no editor" in refusal(app, 'the "Saw" cell', "Axe")
    app.step(check="Nut kit")
    assert form["stored"] == {
        "Stock": {"Bolt": "4", "Nut": "12", "Saw": "1"},
        "Kits": {"Bolt kit": False, "Nut kit": True, "Saw kit": False},
    }


@pytest.mark.parametrize("toolkit", ["qt", "chromium", "firefox"])
def test_rich_text_of_several_paragraphs(show):
    form, app = show("notes Notes rich")
    fills(app, "Notes", "old\ntext")
    fills(app, "Notes", "Revenue up\nCosts down")
    app.step(type="\nHiring paused")
    assert form["stored"]["Notes"] == "Revenue up\nCosts down\nHiring paused"


@pytest.mark.parametrize("mode", ["polite"])
@pytest.mark.parametrize("toolkit", ["gtk3"])
def test_a_key_reaches_the_drop_down_that_was_set_in_the_background(show):
    form, app = show("text Name", "choice Size")
    fills(app, "Name", "Ada")
    app.step(select={"target": "Size", "value": "Medium"})
    app.step(press="Down")
    assert form["stored"]["Size"] == "Large"


@pytest.mark.parametrize("toolkit", ["qt"])
def test_a_box_tells_the_app_of_each_click(show):
    form, app = show("check Gift")
    for step, is_on in (("check", True), ("uncheck", False), ("check", True)):
        app.step(**{step: "Gift"})
        assert form["stored"]["Gift"] is is_on


def test_return_after_a_file_name_waits_for_the_save_button(desktop, agents, xserver, tmp_path):
    with running(desktop, "mousepad", "--disable-server") as editor:
        xserver.window(editor.pid)
        app = Stepping(agents("--tools", "steps,indexed", "--input", "takeover"))
        app.open(editor.pid, "text_area")
        for number in range(3):
            app.step(menu="File > Save As")
            fills(app, "the Name field", "")
            app.step(wait="The Save button is disabled")
            fills(app, "the Name field", str(file := tmp_path / f"note {number}.txt"))
            app.step(press="Enter")
            eventually(file.exists)


@pytest.mark.parametrize("toolkit", ["qt6"])
def test_all_of_a_masked_field_is_replaced_though_it_has_blanks(show):
    form, app = show("text Phone mask")
    fills(app, "Phone", "1-2345")
    fills(app, "Phone", "98765")
    assert form["shown"]["Phone"] == "987-65"


@pytest.mark.parametrize("toolkit", ["qt6"])
def test_a_masked_field_is_emptied_though_its_marks_stay(show):
    form, app = show("text Phone mask")
    fills(app, "Phone", "5550123")
    assert "empty mask" in app.step(fill={"target": "Phone", "value": ""})["detail"]
    assert form["shown"]["Phone"] == "-"


@pytest.mark.parametrize("toolkit", ["qt"])
def test_a_second_click_takes_back_the_focus_that_a_step_between_has_moved(show):
    form, app = show("button Save save", "notes Notes")
    for step in ({"click": "Save"}, {"press": "Tab"}, {"click": "Save"}):
        app.step(**step)
    assert (form["presses"], form["focus"]) == (["Save", "Save"], "Save")
