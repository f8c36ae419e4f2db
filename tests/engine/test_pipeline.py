"""What is said of a command when the app crashes, hangs or turns it down, at each stage."""

import asyncio
import shutil

import pytest
from support.agent import Pointing
from support.memory import start_form, widget

from deskhand.drivers.base import Quirks
from deskhand.drivers.memory.access import MemoryControls
from deskhand.engine import commands
from deskhand.errors import InternalError, NoEffect
from deskhand.tree.nodes import State


def test_a_crash_as_the_menu_opens_is_an_error_that_says_its_entry_was_never_pressed(desk, pad):
    pad["File"].on_press = pad.crash
    result = desk.steps(pad).attempt(menu="File > Save")
    assert (result["status"], pad.presses) == ("error", [])
    assert result["detail"] == '"form" quit as "File" opened, so "Save" was never pressed.'


def test_an_app_that_quits_on_the_entry_itself_was_sent_the_command(desk, pad):
    pad["Export"].on_press = pad.crash
    assert (
        'it was sent, and then "form" quit' in desk.steps(pad).step(menu="File > Export")["detail"]
    )
    assert pad.presses == ["Export"]


@pytest.mark.parametrize("seconds", [0.1, 0.4])
def test_so_was_one_that_quits_later_with_its_menu_still_open(desk, pad, seconds):
    def wind_down():
        pad["File"].states.add(State.EXPANDED)
        pad["Ready"].name = "Export has begun"
        pad.after(seconds, pad.crash)

    pad["Export"].on_press = wind_down
    result = desk.steps(pad).step(menu="File > Export")
    assert 'it was sent, and then "form" quit' in result["detail"]


def test_a_crash_as_a_drop_down_opens_is_an_error(desk, pad):
    pad["Size"].on_press = pad.crash
    result = desk.steps(pad).attempt(select={"target": "Size", "value": "Large"})
    assert (result["status"], "was sent" in result["detail"]) == ("error", False)


@pytest.mark.parametrize("preparation", ["closing a menu", "scrolling", "hovering"])
def test_a_crash_while_a_click_is_prepared_is_never_a_pass(desk, preparation):
    app = start_form(desk.driver, quirks=Quirks())
    steps, target = desk.steps(app), "Banana"
    if preparation == "closing a menu":
        steps.step(click="File")
        app.shortcuts["Escape"] = app.crash
    elif preparation == "scrolling":
        app["Fruit"].scroll, target = lambda _: app.crash(), "Fruit 33"
    else:
        app["Banana"].on_hover = app.crash
    result = steps.attempt(click=target)
    assert (result["status"], "left click" in app.inputs) == ("error", False)
    assert "was sent" not in result["detail"]


def test_what_a_preparation_changes_is_no_effect_of_the_command(desk, pad):
    app = desk.indexed(pad)
    inert = app.last.id("button Inert")
    app.click("menu item File")
    assert app.do("click", element_index=inert).effect == "unconfirmed"
    assert pad.inputs == ["press File", "Escape", "press Inert"]


def test_what_the_pointers_arrival_changes_is_no_effect_of_its_click(desk):
    hint = widget("static_text", "Ready")
    dead = widget("button", "Dead", can=set(), on_hover=lambda: setattr(hint, "name", "A tip"))
    app = desk.driver.start("tips", dead, hint, quirks=Quirks())
    reply = desk.indexed(app).click("button Dead")
    assert (reply.effect, hint.name, app.presses) == ("unconfirmed", "A tip", ["Dead"])


def test_what_changed_unannounced_before_the_command_is_no_effect_of_it(desk, pad):
    app = desk.indexed(pad)
    pad.announces, pad["Ready"].name = False, "Synced"
    assert app.click("button Inert").effect == "unconfirmed"


def test_a_hang_after_the_press_leaves_the_outcome_unknown_and_nothing_is_repeated(desk, pad):
    pad["Order"].on_press = pad.hang
    said = desk.indexed(pad).fails("click", "button Order")
    assert said.startswith('The action was sent. "form" (pid')
    assert pad.inputs == ["press Order"]


def test_a_hang_before_it_does_not_say_that_it_was_sent(desk, pad):
    steps = desk.steps(pad)
    pad["File"].on_press = pad.hang
    detail = steps.attempt(menu="File > Save")["detail"]
    assert ("not responding" in detail, "was sent" in detail) == (True, False)


def test_a_press_that_is_accepted_and_ignored_is_unconfirmed_and_not_tried_another_way(desk, pad):
    app, pad.lies = desk.indexed(pad), True
    assert app.click("button Order").effect == "unconfirmed"
    assert pad.inputs == ["press Order"]


def test_a_press_that_is_turned_down_goes_by_the_next_route(desk, pad):
    app, pad.refuses = desk.indexed(pad), True
    reply = app.click("button Order")
    assert (reply.effect, reply.route, pad.presses) == ("confirmed", "window", ["Order"])


def test_a_tree_that_trails_the_app_is_waited_for(desk):
    app = start_form(desk.driver, quirks=Quirks(lag_seconds=0.6))
    app.lag_seconds = 0.6
    assert 'now reads "Order 1"' in desk.indexed(app).click("button Order").text


def test_an_unexpected_exception_is_a_result_that_names_its_cause(desk, pad, monkeypatch):
    app, steps, screen = desk.indexed(pad), desk.steps(pad), Pointing(desk.agent())
    monkeypatch.setattr(MemoryControls, "is_current", lambda *_: {}["row"])
    for said in (
        app.fails("click", "button Order"),
        steps.attempt(click="Order", optional=True)["detail"],
    ):
        assert "KeyError at test_pipeline.py:" in said
        assert "was sent" not in said
    assert steps.attempt(click="Order", optional=True)["status"] == "error"
    monkeypatch.setattr(desk.driver, "monitors", lambda: 1 / 0)
    assert screen.code("status") == "HOST_ERROR"


def test_one_after_the_press_says_that_it_was_sent(desk, pad):
    pad["Order"].on_press = lambda: 1 / 0
    said = desk.indexed(pad).fails("click", "button Order")
    assert said.startswith("The action was sent. Deskhand failed unexpectedly (ZeroDivisionError")


def test_no_secret_leaves_the_engine_in_a_detail_a_title_or_an_error(desk, pad, monkeypatch):
    session, app = desk.session(), pad.identity
    ids = {node.name: node.id for node in desk.run(session.snapshot(app)).tree.nodes}
    desk.run(session.perform(app, commands.Fill(ids["Password"], "hunter-22")))
    pad["Name"].accept, pad.tops[0].name = lambda text: text.replace("22", "22!"), "hunter-22"
    with pytest.raises(
        NoEffect, match=r'changed the value: .* reads "\[REDACTED\]", not "\[REDACTED\]"'
    ):
        desk.run(session.perform(app, commands.Fill(ids["Name"], "hunter-22")))
    assert desk.run(session.running_apps())[0].windows[0].title == "[REDACTED]"
    monkeypatch.setattr(MemoryControls, "is_current", lambda *_: {}["hunter-22"])
    with pytest.raises(InternalError, match=r"KeyError.*\[REDACTED\]") as caught:
        desk.run(session.perform(app, commands.Click(ids["Order"])))
    assert caught.value.__context__ is None


def test_a_cancelled_command_lets_go_of_the_app_and_of_the_input(desk, pad):
    app = desk.indexed(pad)
    waiting = app.agent.start("click", **app.arguments("button Inert", {}))
    desk.wait(0.2)
    waiting.cancel()
    desk.run(asyncio.wait([waiting]))
    assert app.click("button Order").effect == "confirmed"
    assert pad.presses == ["Inert", "Order"]


def test_commands_carry_on_after_the_runtime_folder_is_removed(desk, pad):
    app = desk.indexed(pad)
    shutil.rmtree(desk.engine.folder)
    assert app.click("button Order").effect == "confirmed"
