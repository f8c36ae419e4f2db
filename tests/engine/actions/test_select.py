"""Options, menus and scrolling."""

import pytest

from deskhand.tree.nodes import Verb


@pytest.fixture
def app(desk, pad):
    return desk.steps(pad)


def select(app, target, value):
    return app.attempt(select={"target": target, "value": value})


def has_popup(app):
    return any(window.popup for window in app.windows())


@pytest.mark.parametrize(
    ("can", "refuses", "inputs"),
    [
        ({Verb.PRESS}, False, ["left click", "press Large"]),
        ({Verb.CHOOSE, Verb.FOCUS}, False, ["focus Size", "choose Size"]),
        ({Verb.CHOOSE}, False, ["left click", "Escape", "choose Size"]),
        ({Verb.CHOOSE}, True, ["left click", "Escape", "left click", "left click"]),
    ],
)
def test_an_option_is_chosen_by_the_first_route_that_takes(app, pad, can, refuses, inputs):
    pad["Size"].can, pad.refuses = can, refuses
    assert select(app, "Size", "large")["status"] == "pass"
    assert (pad["Size"].value, pad.inputs, has_popup(pad)) == ("Large", inputs, False)


@pytest.mark.parametrize(("shown", "says"), [("Small", "did not change"), ("Medium", "but combo")])
def test_a_drop_down_that_shows_another_option_afterwards_is_an_error(app, pad, shown, says):
    pad["Size"].accept = lambda _: shown
    result = select(app, "Size", "Large")
    assert (result["status"], says in result["detail"]) == ("error", True)


@pytest.mark.parametrize(("shown", "is_sure"), [("Lar…", True), ("Choose one", False)])
def test_a_text_that_was_not_offered_confirms_a_choice_only_as_its_short_form(
    app, pad, shown, is_sure
):
    pad["Size"].accept = lambda _: shown
    result = select(app, "Size", "Large")
    assert (result["status"], "unconfirmed" not in result["detail"]) == ("pass", is_sure)


def test_a_missing_option_or_entry_names_those_there_are_and_leaves_nothing_open(app, pad):
    assert 'It offers: "Small", "Medium", "Large"' in select(app, "Size", "Huge")["detail"]
    assert not has_popup(pad)
    assert 'Did you mean "Export"?' in app.attempt(menu="File > Exprot")["detail"]
    assert (has_popup(pad), pad.presses) == (False, [])


def test_a_menus_effect_is_what_its_entry_did_and_not_that_it_closed(app, pad):
    assert app.step(menu="file > Print...")["detail"].endswith('now reads "Print 1"')
    pad["Export"].on_press = None
    assert "nothing else has changed yet" in app.step(menu="File > Export")["detail"]


@pytest.mark.parametrize("refuses", [False, True])
def test_a_row_out_of_view_is_scrolled_to_by_name_or_by_the_wheel(app, pad, refuses):
    pad.refuses = refuses
    assert select(app, "the Fruit list", "Fruit 33")["status"] == "pass"
    assert [row.name for row in pad["Fruit"].children if "selected" in row.states] == ["Fruit 33"]
    assert ("wheel down" in pad.inputs) == refuses


def test_a_scroll_is_confirmed_only_if_the_view_moved(app, pad):
    assert "unconfirmed: nothing moved" in app.step(scroll="up: the Fruit list")["detail"]
    assert "the view moved down" in app.step(scroll="down: the Fruit list")["detail"]
    assert pad["Fruit"].first_row > 0


@pytest.mark.parametrize(("shown", "says"), [("Small", "did not change"), ("Medium", "but combo")])
def test_a_click_on_an_option_is_read_back_like_a_choice(app, pad, shown, says):
    pad["Size"].accept = lambda _: shown
    app.step(click="the Size dropdown")
    result = app.attempt(click='"Large"')
    assert (result["status"], says in result["detail"]) == ("error", True)


def test_a_click_on_an_option_that_runs_a_command_is_confirmed_by_that(app, pad):
    pad["Size"].accept, pad["Large"].on_press = lambda _: "Small", pad["Order"].on_press
    app.step(click="the Size dropdown")
    assert 'now reads "Order 0"' in app.step(click='"Large"')["detail"]
