"""What is particular to KDE. The conformance suite has the rest."""

import subprocess

import pytest
from support.agent import DESKHAND, Driven, Stepping
from support.portal_host import XWAYLAND
from support.waiting import eventually

WAYS = pytest.mark.parametrize("way", [{}, XWAYLAND], ids=["wayland", "xwayland"])
LOCKER = ("org.freedesktop.ScreenSaver", "/ScreenSaver", "org.freedesktop.ScreenSaver")


def drive(agent, form):
    return Driven(agent, form.pid, "button Review")


def test_the_person_is_asked_once_and_no_agent_sees_the_dialog(desktop, person, new_agent, start):
    form = start("qt")
    onlooker = new_agent()
    app = drive(new_agent(), form)
    asking = app.agent.start("press_key", app=app.app, key="ctrl+shift+k")
    eventually(person.consent_button)
    assert "portal" not in onlooker.call("list_apps").text.lower()
    person.consent()
    assert not asking.result().is_error
    drive(new_agent(), form).do("press_key", key="ctrl+shift+k")
    assert form["events"] == ["Chord", "Chord"]


def test_doctor_says_that_input_works_and_pixels_do_not(desktop):
    said = subprocess.run([DESKHAND, "doctor"], env=desktop.env, capture_output=True, text=True)
    assert "note  pixels: there are none: KWin runs without OpenGL" in said.stdout
    assert "ok    input: the RemoteDesktop portal" in said.stdout
    assert "ok    positions: KWin" in said.stdout


@WAYS
def test_of_two_like_windows_the_right_one_is_raised_and_clicked(agent, start, way):
    forms = [start("gtk3", **way) for _ in range(2)]
    drive(agent, forms[0]).click("button Save", click_method="global")
    assert [form["events"] for form in forms] == [["Save"], []]


@WAYS
def test_a_window_that_stays_on_top_is_not_clicked_through(person, agent, start, way):
    form, cover = start("gtk3", **way), start("cover.py")
    person.with_window(cover.window, "w.keepAbove = true")
    app = drive(agent, form)
    assert "under another app's window" in app.fails("click", "button Save", click_method="global")
    assert (form["events"], cover["clicks"]) == ([], 0)


@WAYS
def test_nothing_is_typed_or_clicked_under_the_lock_screen(person, agent, start, way):
    form = start("gtk3", **way)
    app = drive(agent, form)
    app.click("text field Name", click_method="global")
    pointer = person.arrangement()[2:]
    person.call(*LOCKER, "SetActive", "b", True)
    eventually(lambda: person.call(*LOCKER, "GetActive") == [True])
    assert "lock" in app.fails("type_text", text="secret")
    assert "lock" in app.fails("click", "button Save", click_method="global")
    assert (form["name"], form["events"], person.arrangement()[2:]) == ("", [], pointer)


def test_typing_stops_when_another_window_takes_the_keyboard(person, agent, start):
    letter, form = start("cover.py"), start("qt")
    app = drive(agent, form)
    app.click("text field Name")
    typing = agent.start("type_text", app=app.app, text="x" * 3000)
    eventually(lambda: form["name"])
    person.activate(letter.window)
    assert "took the keyboard" in typing.result().text
    # The one that had passed its check as the focus moved.
    assert len(letter["text"]) <= 1


def test_a_polite_agent_stops_for_other_input(person, agent, new_agent, start):
    form = start("qt")
    other, app = drive(agent, form), drive(new_agent("polite"), form)
    other.click("text field Name")
    typing = app.agent.start("type_text", app=app.app, text="x" * 3000)
    eventually(lambda: form["name"])
    person.wiggle(typing.done)
    assert "The person began to use" in typing.result().text


def test_an_app_with_no_tree_has_its_window_and_takes_keys(agent, start):
    form = start("gtk3", NO_AT_BRIDGE="1")
    steps = Stepping(agent)
    steps.call("open", pid=form.pid)
    steps.step(press="ctrl+shift+k")
    assert form["events"] == ["Chord"]
