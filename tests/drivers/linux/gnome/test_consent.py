import asyncio
import os
import signal
import subprocess

import pytest
from support.agent import DESKHAND, Pointing
from support.waiting import eventually

from deskhand.drivers.linux.portal.requests import Portal
from deskhand.drivers.linux.portal.session import PortalSession
from deskhand.errors import Refused

SHARES = "Main.panel.statusArea.screenSharing._handles.size"


def test_reading_named_actions_and_doctor_ask_nothing(desktop, person, new_agent, start, drive):
    form = start("gtk3")
    newest = person.arrangement()
    app = drive(new_agent(stranger=True), form)
    app.set("text field Name", "Zoë")
    app.set("combo box Size", "Large")
    assert app.click("button Save").png is None
    doctor = subprocess.run([DESKHAND, "doctor"], env=desktop.env, capture_output=True, text=True)
    assert (form["name"], form["size"], form["events"]) == ("Zoë", "Large", ["Save"])
    assert "RemoteDesktop portal is there, version" in doctor.stdout
    assert "GNOME Shell tells where windows are" in doctor.stdout
    assert doctor.returncode == 0, doctor.stdout
    assert person.arrangement() == newest


def test_a_portal_that_remembers_asks_only_the_first_run(person, agent, new_agent, start, drive):
    if not person.token.exists():
        pytest.skip("GNOME 43's portal gives no token")
    form = start("gtk3")
    drive(new_agent(stranger=True), form).do("press_key", key="ctrl+shift+k")
    assert form["events"] == ["Chord"]


def test_a_refusal_is_an_error_and_sends_nothing(person, new_agent, start, drive):
    form = start("gtk3")
    app = drive(new_agent(stranger=True), form)
    with person.answering("Cancel"):
        assert "The person did not allow" in app.fails("press_key", key="ctrl+shift+k")
    assert form["events"] == []


def test_the_screen_alone_gives_pixels_and_no_keys(person, new_agent, start, drive):
    form = start("gtk3")
    app = drive(new_agent(stranger=True), form)
    with person.answering(devices=False):
        assert "not the keyboard and pointer" in app.fails("press_key", key="ctrl+shift+k")
    assert form["events"] == []
    assert eventually(lambda: app.state().png)


def test_the_click_that_consents_does_not_stop_a_polite_action(person, new_agent, start, drive):
    form = start("gtk3")
    app = drive(new_agent(mode="polite", stranger=True), form)
    pressing = app.agent.start("press_key", app=app.app, key="ctrl+shift+k")
    eventually(person.dialog)
    person.move_by(1, 0)
    person.answer("Share")
    assert not pressing.result().is_error, pressing.result().text
    assert form["events"] == ["Chord"]


def test_an_unanswered_dialog_is_closed_and_the_portal_lives_on(desktop, person):
    async def ask(seconds):
        portal = Portal(desktop.env, seconds)
        try:
            await PortalSession(portal, desktop.env, None).request_permission(devices=True)
        except Refused:
            # Before the connection closes, which would take the dialog with it.
            await asyncio.to_thread(eventually, lambda: not person.dialog())
            raise
        finally:
            portal.close()

    with pytest.raises(Refused, match="had no answer in 5 s"):
        asyncio.run(ask(5))
    with person.answering():
        asyncio.run(ask(60))


def test_no_agent_can_see_or_answer_the_dialog(person, new_agent, start, drive):
    form = start("gtk3")
    allowed = ("form", "xdg-desktop-portal-gnome", "gnome-shell")
    helper = new_agent(*(word for name in allowed for word in ("--allow-app", name)))
    person.withdraw_consent()
    app = drive(new_agent(stranger=True), form)
    asking = app.agent.start("press_key", app=app.app, key="ctrl+shift+k")
    dialog = eventually(
        lambda: person.shell("windows().find(w => /Remote/.test(w.title))?.get_id()")
    )
    eventually(lambda: person.frame(dialog).area)
    person.activate(dialog)
    frame, screen = person.frame(dialog), Pointing(helper)
    listed = helper.call("list_apps").text
    assert "portal" not in listed
    assert "shell" not in listed
    for name in (str(person.with_window(dialog, "w.get_pid()")), *allowed[1:]):
        helper.fails("get_app_state", app=name)
        helper.fails("press_key", app=name, key="Escape")
    assert screen.code("click", **screen.lease(), **screen.grid(frame.x + 40, frame.y + 22))
    assert screen.code("shortcut", **screen.lease(), keys=["Escape"])
    shot = helper.call("computer_use_observe", display_id=1).image
    inside = (frame.x + 16, frame.y + 16, frame.right - 16, frame.bottom - 16)
    assert max(high for _, high in shot.crop(inside).getextrema()) < 8
    assert not asking.done()
    person.answer("Cancel")
    assert "did not allow" in asking.result().text


def test_once_the_person_stops_sharing_they_are_asked_again(person, agent, start, drive):
    form = start("gtk3")
    app = drive(agent, form)
    person.shell("Main.panel.statusArea.screenSharing._stopSharing()")
    eventually(lambda: not person.shell(SHARES))
    person.plug_in()
    assert app.state().png is None
    with person.answering():
        app.do("press_key", key="ctrl+shift+k")
    assert form["events"] == ["Chord"]


def test_a_kill_leaves_no_key_down_and_no_session(person, new_agent, start, drive):
    shares = person.shell(SHARES)
    agent = new_agent()
    app = drive(agent, start("qt"))
    app.click("text field Name")
    agent.start("type_text", app=app.app, text="A" * 5000)

    def is_frozen_with_shift_down():
        os.kill(agent.pid, signal.SIGSTOP)
        return all(person.keyboard_state() for _ in range(20)) or os.kill(agent.pid, signal.SIGCONT)

    eventually(is_frozen_with_shift_down)
    os.kill(agent.pid, signal.SIGKILL)
    eventually(lambda: (person.keyboard_state(), person.shell(SHARES)) == (0, shares))
