"""A desktop with the portals that tells nothing of where Wayland windows are: bare Mutter."""

import contextlib

import pytest
from support.agent import Driven, connect
from support.apps import Fixture, form_command
from support.gnome import GnomeDesktop
from support.gnome_person import GnomePerson
from support.portal_host import XWAYLAND


@pytest.fixture(scope="module")
def desktop():
    with GnomeDesktop(has_shell=False) as private:
        yield private


@pytest.fixture(scope="module")
def person(desktop):
    with contextlib.closing(GnomePerson(desktop)) as seated:
        yield seated


@pytest.fixture(autouse=True)
def nothing_is_left():
    """There is no shell to ask."""


@pytest.fixture
def agent(desktop):
    with connect(desktop.env, "--tools", "indexed,screen", "--input", "takeover") as connected:
        yield connected


def test_a_wayland_window_takes_keys_while_it_is_active_but_no_pointer(desktop, person, agent):
    with Fixture(desktop, form_command("gtk3")) as form:
        app = Driven(agent, form.pid, "button Review")
        assert "cannot tell where every window is" in app.fails("click", x=50, y=50)
        assert "cannot tell where" in agent.fails("computer_use_observe", display_id=1)
        app.click("button Save")
        with person.answering():
            assert app.do("press_key", key="ctrl+shift+k").png is None
        with Fixture(desktop, ["cover.py"]) as letter:
            Driven(agent, letter.pid, "text area").do("press_key", key="x")
            assert "would not bring" in app.fails("press_key", key="y")
            assert letter["text"] == "x"
        assert form["events"] == ["Save", "Chord"]


def test_an_xwayland_window_is_raised_clicked_and_captured(desktop, person, agent):
    with Fixture(desktop, form_command("gtk3"), **XWAYLAND) as form:
        app = Driven(agent, form.pid, "button Review")
        with Fixture(desktop, ["cover.py"]) as letter:
            Driven(agent, letter.pid, "text area")
            assert len(app.state().image.getcolors(100_000)) > 50
            with person.answering():
                app.click("button Save", click_method="global")
            assert (form["events"], letter["clicks"]) == (["Save"], 0)
