"""Typing, which is a sequence of lines and of the keys between them."""

import pytest
from support.memory import widget

from deskhand.drivers.base import Quirks


@pytest.fixture
def app(desk, pad):
    pad.set_focus(pad["Name"])
    return desk.indexed(pad)


def test_a_tab_moves_on_and_a_newline_presses_the_default_button(app, pad):
    pad["Order"].states.add("default")
    assert 'now reads "Order 1"' in app.do("type_text", text="Ada\ta@b\r\n").text
    assert (pad["Name"].value, pad["Email"].value, pad.presses) == ("Ada", "a@b", ["Order"])


@pytest.mark.parametrize("text", ["a\tb\n", "\n"])
def test_a_text_area_takes_its_tabs_and_newlines_as_text(app, pad, text):
    pad.set_focus(pad["Notes"])
    app.do("type_text", text=text)
    assert (pad["Notes"].value, pad.inputs) == (text, ["insert Notes"])


def test_text_is_not_typed_at_a_button(app, pad):
    pad.set_focus(pad["Order"])
    assert "Nothing editable has the focus" in app.fails("type_text", text="a b")
    assert pad.inputs == []


@pytest.mark.parametrize(
    ("text", "says"), [("a\nb", "Only part of the text was sent"), ("a\n", "It was sent, and then")]
)
def test_an_app_that_quits_on_return_is_said_to_have_had_all_of_the_text_or_part(
    app, pad, text, says
):
    pad.shortcuts["Return"] = pad.crash
    assert says in app.fails("type_text", text=text)


def test_a_key_that_only_moves_the_focus_is_confirmed_by_that(app):
    assert 'the focus is on text field "Email"' in app.do("press_key", key="Tab").text


def test_a_key_does_not_press_the_button_that_only_kept_the_focus(desk):
    erase, order = widget("button", "Erase", states="focused"), widget("button", "Order")
    order.states.add("focusable")
    form = desk.driver.start("form", erase, order, quirks=Quirks())
    desk.driver.start("the person's")
    app = desk.indexed(form, input="polite")
    assert app.click("button Order").route == "accessibility"
    assert 'would go to button "Erase"' in app.fails("press_key", key="space")
    assert form.presses == ["Order"]


def test_a_tab_does_not_confirm_the_text_before_it(desk):
    rows = widget("list", "Fruit", widget("list_item", "Fig"), states="focused")
    app = desk.driver.start("fruit", rows, widget("text_field", "Name"))
    assert desk.indexed(app).do("type_text", text="hello\t").effect == "unconfirmed"
    assert app["Name"].value == ""
