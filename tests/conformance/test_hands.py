"""Points, selections, the clipboard, windows and whole texts, on the form."""

import subprocess

import pytest
from support.agent import Stepping

from deskhand.drivers.capabilities import Capability

XCLIP = (["xclip", "-selection", "clipboard"], ["xclip", "-out", "-selection", "clipboard"])


@pytest.fixture
def app(agents, form):
    stepping = Stepping(agents("steps"))
    stepping.open(form.pid, 'button \\"Review\\"')
    return stepping


@pytest.mark.needs(Capability.CLIPBOARD, Capability.TEXT_SELECTION)
def test_a_word_is_selected_and_pasted_over_and_the_clipboard_is_put_back(
    stage, app, form, both_modes
):
    copy, paste = (["wl-copy"], ["wl-paste", "-n"]) if "WAYLAND_DISPLAY" in stage.env else XCLIP
    subprocess.run(
        copy,
        input=b"the person's",
        env=stage.env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=True,
    )
    app.step(fill={"target": "Name", "value": "one two three"})
    app.step(select_text={"target": "Name", "text": "two"})
    app.step(paste="zwölf")
    app.step(select_text={"target": "Name", "text": "three", "caret": "before"})
    app.step(type="+")
    assert form["name"] == "one zwölf +three"
    assert subprocess.check_output(paste, env=stage.env) == b"the person's"


@pytest.mark.needs(Capability.POINTER, Capability.POSITIONS)
def test_a_point_in_an_element_is_clicked_and_all_the_text_is_read(app, form):
    app.step(click="the Save button at 30%,60%")
    assert form["events"] == ["Save"]
    assert "Cherry\nFruit 4" in app.call("text")["text"]
    assert "Fruit 40" in app.call("text", within="the Fruit list")["text"]


@pytest.mark.one_toolkit
@pytest.mark.needs(Capability.WINDOW_CONTROL)
def test_a_window_is_arranged_and_closed(app, form):
    def listed():
        return next(w for w in app.call("windows")["windows"] if w["pid"] == form.pid)

    app.step(window={"size": "640x600", "position": "40,30"})
    assert (form["window"], listed()["position"]) == ([640, 600], "40,30")
    app.step(window="maximize")
    assert form["window"][0] > 1000
    app.step(window="restore")
    app.step(window="minimize")
    assert "restore it" in app.attempt(click="Save")["detail"]
    app.step(window="restore")
    assert form["window"] == [640, 600]
    app.step(window="close")
    assert form.process.wait(10) is not None
