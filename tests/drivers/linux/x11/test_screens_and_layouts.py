"""Scaling, shadows, a moved window and other keyboards all give the same results."""

import contextlib

import pytest
from support.agent import Driven, connect
from support.apps import Fixture, form_command
from support.waiting import eventually
from support.xserver import XServer

from deskhand.headless.desktop import PrivateDesktop

pytestmark = pytest.mark.desktop

TEXT = "Zy@^ é Ж 世 ok"
CAPS_LOCK = 0xFFE5


@contextlib.contextmanager
def own_desktop(size=(1280, 800)):
    with (
        PrivateDesktop(size) as desktop,
        contextlib.closing(XServer(desktop)) as server,
        connect(desktop.env, "--tools", "indexed") as agent,
    ):
        yield desktop, server, agent


def use_the_pointer(app, form):
    """Each of these goes by the element's place on the screen."""
    app.click("list item Cherry", click_method="global")
    app.click("check box Subscribe", click_method="global")
    app.click("(menu item|button) File", click_method="global")
    app.click("menu item Print", click_method="global")
    app.click("text field Email")
    state = form.tell("state")
    assert (state["fruit"], state["subscribe"]) == ("Cherry", True)
    assert (state["events"], state["focus"]) == (["Print"], "email")


@pytest.fixture(scope="module")
def four_k():
    with own_desktop((3840, 2160)) as parts:
        yield parts


def test_a_doubled_app_on_a_4k_screen(four_k, toolkit):
    desktop, _, agent = four_k
    flags = ["--force-device-scale-factor=2"] * (toolkit == "chromium")
    scale = {"QT_SCALE_FACTOR" if toolkit == "qt" else "GDK_SCALE": "2"}
    with Fixture(desktop, form_command(toolkit) + flags, **scale) as form:
        app = Driven(agent, form.pid, "button Review")
        assert app.last.image.width > 700
        use_the_pointer(app, form)


def test_a_large_window_is_scaled_down_and_its_points_up(four_k):
    desktop, server, agent = four_k
    with Fixture(desktop, ["oddities.py"]) as oddities:
        server.run("xdotool", "windowsize", "--sync", server.window(oddities.pid), 3200, 2000)
        app = Driven(agent, oddities.pid, "button Crash")
        assert app.last.image.size == (1280, 800)
        app.do("click", x=1000, y=10)
        assert oddities["points"] == [[2500, 25, 1]]


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4"])
def test_client_side_shadows_under_a_compositor(toolkit):
    with own_desktop() as (desktop, server, agent):
        desktop.launch(["xcompmgr"])
        selection = server.display.atom("_NET_WM_CM_S0")
        eventually(lambda: server.core.GetSelectionOwner(selection).reply().owner)
        # GTK draws a shadow only where the window manager says that it knows of them.
        atoms = [
            server.display.atom(name) for name in ("_NET_SUPPORTED", "ATOM", "_GTK_FRAME_EXTENTS")
        ]
        server.core.ChangeProperty(2, server.display.root, *atoms[:2], 32, 1, atoms[2:])
        server.display.sync()
        with Fixture(desktop, form_command(toolkit), FORM_HEADER_BAR="1") as form:
            app = Driven(agent, form.pid, "button Review")
            assert min(server.display.numbers(server.window(form.pid), "_GTK_FRAME_EXTENTS")) > 10
            assert 420 <= app.last.image.width <= 422
            use_the_pointer(app, form)


def test_a_window_that_has_moved_since_the_last_read(app, form, xserver):
    xserver.run("xdotool", "windowmove", "--sync", xserver.window(form.pid), 700, 90)
    use_the_pointer(app, form)


@pytest.fixture(scope="module", params=["de", "ru", "us,ru"])
def foreign(request):
    with own_desktop() as (desktop, server, agent):
        server.run("setxkbmap", "-layout", request.param, "-option", "grp:menu_toggle")
        if "," in request.param:
            server.person_presses(0xFE08)
        server.person_presses(CAPS_LOCK)
        yield desktop, server, agent


def locks(server):
    state = server.display.extension("XKEYBOARD").GetState(0x100).reply()
    return state.lockedMods, state.lockedGroup


def test_another_layout_with_caps_lock_on(foreign, toolkit):
    desktop, server, agent = foreign
    before = locks(server), server.keymap()
    assert before[0][0] == 2
    with Fixture(desktop, form_command(toolkit)) as form:
        server.window(form.pid)
        app = Driven(agent, form.pid, "button Review")
        app.click("text field Name")
        app.do("type_text", text="old")
        app.do("press_key", key="ctrl+a")
        app.do("type_text", text=TEXT)
        for key in "z@Жy":
            app.do("press_key", key=key)
        app.do("press_key", key="ctrl+shift+k")
        assert (form["name"], form["events"]) == (TEXT + "z@Жy", ["Chord"])
    assert (locks(server), server.keymap()) == before
