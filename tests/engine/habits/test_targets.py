"""Only what the caller was shown is touched, and only if a person could reach it."""

import re

import pytest
from support import habits
from support.agent import Stepping, connect


def test_nothing_goes_through_a_cover_and_one_that_lifts_is_waited_for(show):
    form, app = show("text Name", "button Save save", "slider Volume")
    save, name = app.id('button "Save"'), app.id('text_field "Name"')
    form.tell("cover")
    for step in ({"click": save}, {"dblclick": save}, {"fill": {"target": name, "value": "x"}}):
        result = app.attempt(**step)
        assert result["status"] == "error", result
        assert re.search("is covered by .*We value your privacy.*Dismiss", result["detail"])
    assert (form["presses"], form["shown"]["Name"], form["covered"]) == ([], "", True)
    form.tell("uncover_after", "500")
    app.step(click=save)
    assert form["presses"] == ["Save"]


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_nothing_goes_through_a_cover_where_the_driver_has_no_hit_test(desktop, toolkit):
    env, controls = desktop.env | {"DESKHAND_DRIVER": "xa11y"}, ["text Name", "button Save save"]
    with habits.open_form(desktop, toolkit, controls) as form, connect(env) as agent:
        form.tell("state")
        (app := Stepping(agent)).open(form.pid, "Ready")
        form.tell("cover")
        for step in ({"click": "Save"}, {"fill": {"target": "Name", "value": "x"}}):
            assert re.search("is covered by .*We value your privacy", app.attempt(**step)["detail"])
        assert (form["presses"], form["shown"]["Name"]) == ([], "")


@pytest.mark.parametrize(
    ("toolkit", "habit"),
    [
        *((toolkit, "") for toolkit in ("gtk3", "gtk4", "qt", "qt6", "chromium", "firefox")),
        *(("chromium", habit) for habit in ("table", "table bare")),
    ],
)
def test_an_id_never_removes_another_person(show, habit):
    form, app = show(f"rows People {habit}")
    cleos = re.findall(r'button "Remove".* (#\d+)$', app.call("snapshot")["aria"], re.M)[0]
    form.tell("sort")
    assert "is no longer shown" in app.attempt(click=cleos)["detail"]
    assert form["presses"] == []
    devs = re.findall(r'button "Remove".* (#\d+)$', app.call("snapshot")["aria"], re.M)[0]
    app.step(click=devs)
    assert "is no longer shown" in app.attempt(click=devs)["detail"]
    assert form["presses"] == ["Remove Dev"]


def test_an_id_does_not_press_a_button_that_was_relabelled(show):
    form, app = show("button Draft")
    draft = app.id('button "Draft"')
    form.tell("relabel", "Draft", "Delete", "account")
    assert 'now holds button "Delete account"' in app.attempt(click=draft)["detail"]
    assert form["presses"] == []


@pytest.mark.parametrize("toolkit", ["chromium"])
def test_a_button_that_the_page_has_just_removed_is_not_confirmed(show):
    form, app = show("button Print", "button Save save")
    printing = app.id('button "Print"')
    app.step(click="Save")
    form.tell("remove", "Print")
    assert app.attempt(click=printing)["status"] == "error"
