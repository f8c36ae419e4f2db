"""The desktop does for Deskhand what it does for its person, who keeps their focus."""

import pytest
from support.agent import Stepping, connect
from support.habits import control
from support.waiting import eventually
from support.xserver import Typist


@pytest.mark.parametrize("mode", ["polite"])
@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_dialog_that_opens_after_its_step_gives_the_focus_back(show, desktop, xserver):
    form, app = show("button Print")
    app.step(click="Print")
    with Typist(desktop):
        form.tell("dialog_after", "800")
        eventually(lambda: len(xserver.windows(form.pid)) == 2)
        # The window manager gives a new window the focus as it lists it.
        eventually(lambda: xserver.active() == form.cover.window)
        typed = len(form.cover["text"])
        eventually(lambda: len(form.cover["text"]) > typed + 3)
    assert (form["dialog"], xserver.active()) == (True, form.cover.window)


@pytest.mark.parametrize("toolkit", ["gtk3", "qt"])
def test_a_menu_is_closed_when_the_client_that_opened_it_leaves(show, desktop, xserver):
    form, _ = show("button Print")
    with connect(desktop.env, "--input", "polite") as agent:
        leaving = Stepping(agent)
        leaving.open(form.pid, "Ready")
        leaving.step(click="the File menu")
        assert xserver.popups(form.pid)
    assert (xserver.popups(form.pid), form["presses"]) == ([], [])


@pytest.mark.parametrize("toolkit", ["qt"])
def test_the_window_managers_keys_reach_it_and_not_the_app(show, xserver):
    form, app = show(control("text Name", value="keep"))
    app.step(click="the Name field")
    app.step(press="Control+a")
    assert "window manager's menu" in app.attempt(press="Alt+Space")["detail"]
    assert form["shown"]["Name"] == "keep"
    app.attempt(press="Alt+F4")
    eventually(lambda: not xserver.windows(form.pid))


@pytest.mark.parametrize("toolkit", ["qt"])
def test_a_chord_that_another_client_has_grabbed_goes_to_that_client(show, xserver):
    form, app = show("text Name")
    app.step(click="the Name field")
    (keycode,) = (code for code, symbols in xserver.keymap().items() if symbols[0] == ord("j"))
    shift = 1
    xserver.core.GrabKeyChecked(False, xserver.display.root, shift, keycode, 1, 1).check()
    try:
        app.step(press="Shift+j")
    finally:
        xserver.core.UngrabKeyChecked(keycode, xserver.display.root, shift).check()
    assert form["shown"]["Name"] == ""
    app.step(press="Shift+j")
    assert form["shown"]["Name"] == "J"


@pytest.mark.parametrize("toolkit", ["gtk4"])
def test_swapped_buttons_do_not_swap_clicks(show, xserver):
    form, app = show("button Print", "check Gift")
    xserver.run("xmodmap", "-e", "pointer = 3 2 1")
    try:
        app.step(rightclick="Print")
        app.step(check="Gift")
    finally:
        xserver.run("xmodmap", "-e", "pointer = 1 2 3")
    assert (form["presses"], form["stored"]["Gift"]) == ([], True)
