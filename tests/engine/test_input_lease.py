"""Sharing the desktop with a person, and with other agents."""

import asyncio
import time

import pytest
from support.memory import start_form

from deskhand import runtime
from deskhand.drivers.base import Quirks
from deskhand.engine.input_mutex import input_mutex
from deskhand.tree.geometry import Point


@pytest.fixture
def stubborn(desk):
    """A form that takes only the real devices, with the person's window in front."""
    app = start_form(desk.driver, quirks=Quirks())
    desk.driver.start("letter")
    desk.driver.pointer = Point(1500, 900)
    return app


def arrangement(desk):
    return desk.driver.active, desk.driver.pointer


def test_the_focus_and_the_pointer_are_given_back(desk, stubborn):
    found = arrangement(desk)
    assert desk.indexed(stubborn, input="polite").click("list item Banana").route == "foreground"
    assert ("selected" in stubborn["Banana"].states, arrangement(desk)) == (True, found)


def test_the_real_devices_wait_until_the_person_pauses_and_are_refused_after_ten_seconds(
    desk, stubborn
):
    app = desk.indexed(stubborn, input="polite")
    desk.driver.person_busy_until = time.monotonic() + 15
    assert "has kept using the desktop" in app.fails("click", "list item Banana")
    assert stubborn.inputs == []
    stubborn["Banana"].on_press = lambda: clicked.append(time.monotonic())
    clicked = []
    app.click("list item Banana")
    assert clicked[0] >= desk.driver.person_busy_until + 1


def test_typing_stops_when_the_person_moves(desk, stubborn):
    def accept(text):
        if len(text) == 3:
            desk.driver.person_busy_until = time.monotonic() + 1
        return text

    stubborn["Name"].can, stubborn["Name"].accept = set(), accept
    stubborn.set_focus(stubborn["Name"])
    app = desk.indexed(stubborn, input="polite")
    assert "The person began to use" in app.fails("type_text", text="abcdef")
    assert stubborn["Name"].value == "abc"


def test_typing_stops_when_the_person_pauses_all_agents(desk, pad):
    def accept(text):
        runtime.set_paused(desk.engine.folder, len(text) == 3)
        return text

    pad["Name"].can, pad["Name"].accept = set(), accept
    pad.set_focus(pad["Name"])
    assert "stopped part way" in desk.indexed(pad).fails("type_text", text="abcdef")
    assert pad["Name"].value == "abc"


def test_background_mode_refuses_the_real_devices_and_selects_a_row_instead(desk, stubborn):
    app, found = desk.indexed(stubborn, input="background"), arrangement(desk)
    assert "--input background forbids" in app.fails("press_key", key="a")
    assert app.click("list item Banana").route == "accessibility"
    assert (stubborn.inputs, arrangement(desk)) == (["select Banana"], found)


def test_the_focus_that_a_dialog_takes_is_given_back(desk, stubborn):
    found = arrangement(desk)
    assert desk.indexed(stubborn, input="polite").click("button Review").route == "accessibility"
    assert (stubborn.tops[0].name, arrangement(desk)) == ("Review order", found)


def test_a_raised_window_stays_in_front(desk, stubborn):
    app = desk.indexed(stubborn, input="polite")
    app.do("perform_secondary_action", "standard window", action="raise")
    assert desk.driver.active == stubborn.windows()[0].handle


@pytest.mark.parametrize("ending", ["turn", "sign", "another app"])
def test_what_a_hover_kept_is_given_back_later_and_under_the_input_mutex(desk, stubborn, ending):
    found, other = arrangement(desk), start_form(desk.driver, "other")
    desk.driver.active = found[0]
    steps, app = desk.steps(stubborn, input="polite"), desk.indexed(other, input="polite")
    steps.step(hover="Order")
    hovering = arrangement(desk)
    assert hovering != found

    async def while_another_agent_sends():
        async with input_mutex(desk.env):
            if ending == "turn":
                task = asyncio.create_task(steps.agent.client.turn_ended())
            elif ending == "sign":
                (desk.engine.folder / runtime.TURN_ENDED).touch()
                task = asyncio.create_task(asyncio.sleep(3))
            else:
                task = app.agent.start("click", **app.arguments("button Order", {}))
            await asyncio.sleep(2)
            assert arrangement(desk) == hovering
        await task

    desk.run(while_another_agent_sends())
    assert arrangement(desk) == found


def test_two_agents_never_interleave_their_input(desk, pad):
    other, order = start_form(desk.driver, "other"), []
    pad.inputs = other.inputs = order
    calls = [
        desk.agent().start("type_text", app=app.pid, text=f"{letter}\t{letter}")
        for app, letter in ((pad, "a"), (other, "b"))
    ]
    desk.run(asyncio.wait(calls))
    assert order == ["a", "Tab", "a", "b", "Tab", "b"]
    assert (pad["Name"].value, other["Name"].value) == ("a", "b")


@pytest.mark.parametrize("seconds", [0.8, 5, 90])
def test_a_dialog_gives_the_focus_back_however_late_it_opens(desk, stubborn, seconds):
    found, app = arrangement(desk), desk.indexed(stubborn, input="polite")
    stubborn["Inert"].on_press = lambda: stubborn.after(
        seconds, lambda: stubborn.open_dialog("Late")
    )
    app.click("button Inert")
    desk.wait(seconds + 0.1)
    assert (stubborn.tops[0].name, arrangement(desk)) == ("Late", found)
    desk.driver.active = chosen = stubborn.windows()[0].handle
    desk.wait(2)
    assert desk.driver.active == chosen


def test_a_dialog_that_the_person_opened_keeps_the_focus(desk, stubborn):
    desk.indexed(stubborn, input="polite").click("button Inert")
    desk.wait(3)
    desk.driver.person_clicked_at = time.monotonic()
    stubborn.open_dialog("Mine")
    desk.wait(2)
    assert desk.driver.active == stubborn.windows()[0].handle


@pytest.mark.parametrize("ending", ["turn", "silence"])
def test_a_menu_that_the_agent_leaves_open_is_closed(desk, pad, ending):
    desk.indexed(pad, input="polite").click("menu item File")
    assert any(window.popup for window in pad.windows())
    desk.run(desk.engine.end_turn()) if ending == "turn" else desk.wait(61)
    assert not any(window.popup for window in pad.windows())


def test_a_menu_that_the_person_opened_is_left_open(desk, pad):
    pad.press(pad["File"])
    desk.indexed(pad, input="polite").do("press_key", key="Down")
    desk.run(desk.engine.end_turn())
    assert any(window.popup for window in pad.windows())
