"""Deskhand's virtual devices, beside a person's."""

import asyncio
import signal
import subprocess
import sys

import pytest
from support.agent import Driven, connect
from support.apps import Fixture, form_command
from support.gestures import retype_by_shift_click
from support.target_sway import ON_XWAYLAND
from support.waiting import eventually

# It is killed in the middle of a drag along the slider, with its keyboard as the seat's.
DOOMED = """
import asyncio, os, signal
from deskhand.drivers.base import Quirks
from deskhand.drivers.choice import open_driver
from deskhand.drivers.gestures import Gestures
from deskhand.tree.geometry import Point

async def main():
    driver, steps = await open_driver(os.environ), iter(range(100))
    [window] = await driver.screen.windows()
    await driver.input.activate(window)

    async def guard():
        if next(steps) == 6:
            os.kill(os.getpid(), signal.SIGKILL)

    use = Gestures(await driver.input.devices(window, Quirks(), addressed=False), guard)
    await use.drag([Point(window.bounds.x + 88 + 9 * n, window.bounds.y + 243) for n in range(9)])

asyncio.run(main())
"""


def test_a_kill_leaves_no_button_down_and_the_seat_a_keyboard(desktop, form, seat, person):
    seat.window(form.pid)
    done = subprocess.run([sys.executable, "-c", DOOMED], env=desktop.env)
    assert done.returncode == -signal.SIGKILL
    assert eventually(lambda: form["volume"]) < 30
    # The watchdog lets go of the button before it sees to the keyboard.
    eventually(person.new_app_gets_keymap)
    left = form["volume"]
    person.moves(800, 401)
    person.types("a")
    assert form["volume"] == left


@pytest.mark.parametrize("toolkit", ["qt"])
def test_a_click_has_the_modifier_that_is_held(desktop, form):
    asyncio.run(retype_by_shift_click(desktop, form))
    assert form["name"] == "new"


@pytest.mark.parametrize("toolkit", ["qt"])
def test_the_persons_layout_is_untouched(desktop, form, person):
    with connect(desktop.env, "--tools", "indexed") as agent:
        app = Driven(agent, form.pid, "button Review")
        person.types("a")
        app.do("type_text", text="aß世")
        person.types("a")
        app.do("type_text", text="a")
    assert form["name"] == "фaß世фa"
    assert person.new_app_gets_keymap()


@pytest.mark.parametrize("toolkit", ["qt"])
@pytest.mark.parametrize("form_env", [{}, ON_XWAYLAND], ids=["native", "xwayland"])
def test_any_text_arrives_and_a_reload_of_sway_changes_nothing(app, form, seat):
    text = "".join(map(chr, range(0x4E00, 0x4E70))) + " Zß🙂~"
    app.do("type_text", text=text)
    assert form["name"] == text
    seat.ask("input type:keyboard xkb_layout fr")
    app.do("press_key", key="ctrl+a")
    app.do("type_text", text="qwerty1")
    assert form["name"] == "qwerty1"
    seat.ask("input type:keyboard xkb_layout us")


@pytest.mark.parametrize("toolkit", ["qt"])
def test_keys_stop_when_another_app_takes_the_focus(cover, app, agent, form, seat):
    typing = agent.start("type_text", app=app.app, text="x" * 20_000)
    eventually(lambda: form["name"])
    seat.activate(seat.window(cover.pid))
    assert "Another app took the keyboard" in typing.result().text
    # One may be on its way between the check and the change.
    assert len(cover["text"]) <= 1


@pytest.mark.parametrize("mode", ["polite"])
@pytest.mark.parametrize("toolkit", ["qt"])
class TestPolitely:
    def test_it_waits_for_the_person_and_stops_for_them(
        self, cover, app, agent, form, person, seat
    ):
        found = seat.arrangement()
        person.types("b")
        typing = agent.start("type_text", app=app.app, text="x" * 20_000)
        for count in range(2, 40):
            person.types("b")
            eventually(lambda: len(cover["text"]) == count)  # noqa: B023
            assert (form["name"], seat.arrangement()) == ("", found)
        eventually(lambda: form["name"])
        person.moves(5, 5)
        assert "The person began to use" in typing.result().text
        assert (seat.arrangement(), cover["text"]) == (found, "b" * 39)

    def test_an_empty_workspace_is_given_back(self, app, form, seat):
        seat.ask("workspace 2: mail")
        app.do("press_key", key="ctrl+shift+k")
        assert form["events"] == ["Chord"]
        assert [s["name"] for s in seat.ask("-t", "get_workspaces") if s["focused"]] == ["2: mail"]

    def test_with_the_idle_timers_off_it_refuses(self, app, form, seat):
        seat.tell(form.pid, "inhibit_idle open")
        assert "turned the idle timers off" in app.fails("press_key", key="ctrl+shift+k")
        assert form["events"] == []


def test_a_gtk3_dialog_takes_a_persons_keys_after_deskhand_has_gone(desktop, seat, person):
    with Fixture(desktop, form_command("gtk3")) as form:
        with connect(desktop.env, "--tools", "indexed") as agent:
            Driven(agent, form.pid, "button Review").click("button Review")
        person.types("bc")
        eventually(lambda: form["dialog"] == {"comment": "bc"})
