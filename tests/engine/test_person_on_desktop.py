"""A person is at the same desktop, in a window that covers the form."""

import re
from pathlib import Path

import pytest
from support.agent import Driven
from support.waiting import eventually
from support.xserver import Typist

ROUTES = Path(__file__).parents[2] / "docs/performance.md"


@pytest.fixture
def mode():
    return "polite"


@pytest.fixture
def app(agent, form, cover):
    return Driven(agent, form.pid, "button Review")


def test_background_routes_work_while_the_person_types(desktop, app, form, cover, toolkit):
    with Typist(desktop) as person:
        app.set("text field Name", "Grüße 世界")
        app.set("spin button Quantity", "7")
        app.click("button Save")
        if toolkit != "gtk4":
            app.click("text field Email")
            app.do("type_text", text="é@x")
            app.do("press_key", key="ctrl+shift+k")
            app.click("list item Banana")
            assert (form["email"], form["fruit"], form["events"][1]) == ("é@x", "Banana", "Chord")
    assert (form["name"], form["quantity"], form["events"][0]) == ("Grüße 世界", 7, "Save")
    eventually(lambda: len(cover["text"]) >= len(person.text))
    assert cover["text"] == person.text


@pytest.mark.parametrize("toolkit", ["gtk4"])
def test_the_foreground_route_waits_for_the_person(desktop, app, form, cover, agent):
    with Typist(desktop) as person:
        eventually(lambda: person.text)
        patient = agent.start("click", **app.arguments("check box Subscribe", {}))
        typed = len(person.text)
        eventually(lambda: len(person.text) > typed + 20)
        assert form["subscribe"] is False
    assert patient.result().route == "foreground"
    assert (form["subscribe"], cover["text"]) == (True, person.text)


@pytest.mark.parametrize("toolkit", ["gtk4"])
def test_real_input_stops_when_the_person_moves(app, form, cover, agent, xserver):
    app.click("list item Apple")
    typing = agent.start("type_text", app=app.app, text="x" * 20_000)
    eventually(lambda: xserver.held()[0], pause=0)
    xserver.run("xdotool", "mousemove_relative", "--", -5000, -5000)
    assert "The person began to use" in typing.result().text
    assert (xserver.active(), xserver.pointer(), xserver.held()) == (cover.window, (0, 0), ([], 0))
    assert cover["text"] == ""


@pytest.mark.parametrize("toolkit", ["gtk3"])
def test_the_real_pointer_is_not_for_the_caller_to_demand(app, form, xserver):
    assert "needs --input takeover" in app.fails("click", "button Save", click_method="global")
    app.do("perform_secondary_action", "standard window", action="raise")
    assert (xserver.active(), form["events"]) == (xserver.window(form.pid), [])


def test_the_documented_routes_are_the_ones_taken(app, toolkit):
    taken = {
        "press a button": app.click("button Save"),
        "tick a box": app.click("check box Subscribe"),
        "fill a field": app.set("text field Name", "x"),
        "set a number": app.set("spin button Quantity", "3"),
        "focus a field": app.click("text field Email"),
        "press a key": app.do("press_key", key="a"),
        "select a row": app.click("list item Banana"),
        "choose from a drop-down": app.set("combo box Size", "Large"),
        "open a menu": app.click("(menu item|button) File"),
        "choose from a menu": app.click("menu item Print"),
        "scroll a list": app.do("scroll", "(list|table) Fruit", direction="down"),
        "right click": app.click("button Save", mouse_button="right"),
    }
    column = ["gtk3", "gtk4", "qt", "chromium"].index(toolkit)
    rows = re.findall(r"^\| ([a-z -]+) \|((?: \w+ \|){4})$", ROUTES.read_text(), re.M)
    documented = {action: cells.replace("|", " ").split()[column] for action, cells in rows}
    assert {action: reply.route for action, reply in taken.items()} == documented
