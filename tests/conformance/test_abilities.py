"""What a driver declares, its pixels and coordinates, and apps that fail."""

import json
import subprocess

import pytest
from support.agent import DESKHAND, Driven, Pointing, Reply
from support.waiting import eventually

from deskhand.drivers.capabilities import Capability

MAGENTA = (255, 0, 255)


@pytest.mark.one_toolkit
def test_doctor_shows_what_the_driver_cannot_do(stage):
    assert stage.doctor.startswith("ok    desktop: "), stage.doctor
    assert "ok    accessibility: " in stage.doctor, stage.doctor
    assert stage.target.lacks in (None, stage.lacks), stage.doctor


@pytest.mark.one_toolkit
def test_the_app_is_listed_until_it_quits(app, form):
    assert str(form.pid) in app.agent.call("list_apps").text
    save = app.last.id("button Save")
    form.system.kill()
    eventually(lambda: str(form.pid) not in app.agent.call("list_apps").text)
    assert "appNotFound" in app.fails("click", element_index=save)


@pytest.mark.one_toolkit
def test_a_frozen_app_is_an_error_and_can_be_used_once_it_thaws(app, form):
    form.system.suspend()
    try:
        assert "not responding" in app.fails("get_app_state")
    finally:
        form.system.resume()
    app.wait_for("button Save")
    app.click("button Save")
    assert form["events"] == ["Save"]


@pytest.mark.needs(Capability.CAPTURE)
def test_the_screenshot_follows_the_window(app):
    assert len(app.last.image.getcolors(100_000)) > 50
    assert app.set("text field Name", "new pixels").png != app.set("text field Name", "").png


def test_a_covered_windows_screenshot_never_shows_the_cover(stage, cover, app):
    if Capability.COVERED_CAPTURE not in stage.lacks:
        assert len(app.last.image.getcolors(100_000)) > 50
    colours = {colour for _, colour in app.last.image.getcolors(100_000)} if app.last.png else ()
    assert MAGENTA not in colours
    assert (1, 2, 3) not in colours


@pytest.mark.needs(Capability.CAPTURE, Capability.POSITIONS)
def test_a_drag_between_pixels_of_the_screenshot_moves_a_slider(both_modes, app, agents, form):
    screen = Pointing(agents("screen"))
    window = screen.call("ax_tree", app_id=str(form.pid))["tree"]["children"][0]["bounds"]
    slider = screen.bounds(form.pid, "Volume")
    grip = {34: 12, 10: 0, 20: 12, 16: 8}.get(slider["height"], 7)
    x, y = slider["x"] + grip - window["x"], slider["y"] + slider["height"] // 2 - window["y"]
    reply = app.do("drag", from_x=x, from_y=y, to_x=x + slider["width"] * 0.45, to_y=y)
    assert 30 < form["volume"] < 60
    assert (reply.effect, reply.route) == ("confirmed", "foreground")


@pytest.mark.needs(Capability.CAPTURE, Capability.POSITIONS)
def test_the_screen_tools_hit_what_their_tree_shows(app, agents, form, text):
    screen = Pointing(agents("screen"))
    screen.act("click", **screen.at(form.pid, "Email"))
    screen.act("type", text=text)
    screen.act("click", **screen.at(form.pid, "Save"))
    assert (form["email"], form["events"]) == (text, ["Save"])


@pytest.mark.one_toolkit
def test_foreign_text_arrives_whole_or_is_refused(stage, app, form):
    app.click("text field Name")
    reply = stage.agent("--tools", "indexed", "--input", "takeover").attempt(
        "type_text", app=app.app, text="né 漢"
    )
    if Capability.ANY_TEXT in stage.lacks and reply.is_error:
        assert "é" in reply.text
        assert form["name"] == ""
    else:
        assert (reply.is_error, form["name"]) == (False, "né 漢"), reply.text


@pytest.mark.one_toolkit
def test_a_point_is_clicked_or_refused_and_never_guessed(stage, app, agents, form):
    screen = Pointing(agents("screen"))
    window, save = (screen.bounds(form.pid, name) for name in ("Order form", "Save"))
    x, y = save["x"] + 9 - window["x"], save["y"] + 9 - window["y"]
    reply = stage.agent("--tools", "indexed", "--input", "takeover").attempt(
        "click", app=app.app, x=x, y=y
    )
    if reply.is_error:
        assert any(f"Deskhand cannot {lacking} on " in reply.text for lacking in stage.lacks)
    assert form["events"] == ([] if reply.is_error else ["Save"])


@pytest.mark.one_toolkit
def test_no_screenshot_risks_the_menus_of_a_guarded_app_with_the_focus(stage, form, cover):
    agent = stage.agent("--tools", "indexed", "--deny-app", "letter")
    shown = Driven(agent, form.pid, "button Review").last
    is_withheld = "No screenshot: a guarded app has the focus" in shown.text
    assert (shown.png is None) == is_withheld == (Capability.COVERED_CAPTURE in stage.lacks)


@pytest.mark.one_toolkit
def test_an_id_lasts_from_one_command_to_the_next_through_the_host(stage, app, form):
    def deskhand(*words):
        done = subprocess.run([DESKHAND, *words], env=stage.env, capture_output=True)
        assert done.returncode == 0, done
        return done.stdout.decode()

    deskhand("host", "start")
    try:
        save = Reply(deskhand("snapshot", app.app), False, None).id("button Save")
        deskhand("call", "click", "--args", json.dumps({"app": app.app, "element_index": save}))
    finally:
        deskhand("host", "stop")
    assert form["events"] == ["Save"]
