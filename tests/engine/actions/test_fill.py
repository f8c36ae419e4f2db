"""A value is read back, from apps that cut, undo, reformat and lie."""

import pytest

from deskhand.tree.nodes import Verb


@pytest.fixture
def app(desk, pad):
    return desk.indexed(pad)


def test_a_write_that_is_accepted_and_ignored_is_typed_instead(app, pad):
    pad["Name"].value, pad.lies = "old", True
    pad.set_focus(pad["Name"])
    reply = app.set("text field Name", "new")
    assert (pad["Name"].value, reply.effect, reply.route) == ("new", "confirmed", "window")


def test_a_field_with_no_verbs_is_clicked_and_typed_into(app, pad):
    pad["Notes"].can, pad["Notes"].value = set(), "old"
    app.set("text area Notes", "a\r\nb")
    assert pad["Notes"].value == "a\nb"
    assert pad.inputs == ["left click", "ctrl+a", "a", "shift+Return", "b"]
    app.set("text area Notes", "")
    assert pad["Notes"].value == ""


def test_no_key_is_sent_to_a_field_that_does_not_take_the_focus(app, pad):
    pad.set_focus(pad["Email"])
    pad.lies = True
    assert "would not take the focus" in app.fails("set_value", "text field Name", value="x")
    assert (pad["Email"].value, pad.inputs) == ("", ["set Name", "focus Name"])


def test_a_tab_is_refused_before_anything_is_touched_where_it_would_leave_the_field(app, pad):
    pad["Notes"].can = {Verb.FOCUS}
    assert "the Tab key would leave it" in app.fails("set_value", "text area Notes", value="a\tb")
    assert pad.inputs == []


@pytest.mark.parametrize(
    ("accept", "says"),
    [(lambda _: "", 'still reads ""'), (lambda text: text[:2], "Only part of the text took")],
)
def test_a_text_that_the_app_drops_or_cuts_is_an_error(app, pad, accept, says):
    pad["Name"].accept = accept
    assert says in app.fails("set_value", "text field Name", value="quiet")


def test_a_text_that_the_app_reformats_is_reported_as_read(app, pad):
    pad["Name"].accept = str.upper
    assert 'reads "QUIET"' in app.set("text field Name", "quiet").text


def test_a_number_that_does_not_take_is_an_error(app, pad):
    assert 'reads "7"' in app.set("spin button Quantity", "7").text
    pad.lies = True
    assert 'still reads "7"' in app.fails("set_value", "spin button Quantity", value="8")


def test_a_box_is_clicked_only_if_it_must_be_and_is_an_error_if_it_stays(app, pad):
    assert "was off already" in app.set("check box Subscribe", "off").text
    pad.lies = True
    assert "did not turn on" in app.fails("set_value", "check box Subscribe", value="on")
    assert pad.inputs == ["press Subscribe"]
