import asyncio
import contextlib
from pathlib import Path

import pytest
from support.agent import Driven, Pointing, connect
from support.apps import Fixture, form_command, running
from support.gnome import GnomeDesktop
from support.gnome_person import GnomePerson
from support.portal_host import XWAYLAND
from support.target_gnome import consent
from support.waiting import eventually

from deskhand.drivers.linux.portal.capture import PortalCapture
from deskhand.drivers.linux.portal.requests import Portal
from deskhand.drivers.linux.portal.session import PortalSession
from deskhand.tree.geometry import Rect

NO_TREE = {"NO_AT_BRIDGE": "1"}


def magenta(image):
    """How many pixels are the cover's, allowing for JPEG."""
    colours = image.getcolors(image.width * image.height)
    return sum(n for n, (red, green, blue) in colours if min(red, blue) > 200 and green < 60)


def screen_of(agent):
    return agent.call("computer_use_observe", display_id=1).image


def move(person, fixture, x, y):
    person.with_window(fixture.window, f"w.move_frame(true, {x}, {y})")
    eventually(lambda: person.frame(fixture.window)[:2] == (x, y))


def test_a_window_is_where_the_shell_has_it_and_follows_a_move(
    person, agent, start, drive, toolkit
):
    start("cover.py")
    form = start(toolkit)
    app = drive(agent, form)
    for x, y, fruit in ((40, 60, "Banana"), (700, 200, "Cherry")):
        move(person, form, x, y)
        frame = person.frame(form.window)
        seen = Rect(**Pointing(agent).bounds(form.pid, "Order form"))
        # Qt leaves out its title bar and border, and Chromium may leave out a line.
        assert frame.union(seen) == frame
        side = seen.x - frame.x
        assert (frame.right - seen.right, frame.bottom - seen.bottom) == (side, side)
        assert seen[2:] == tuple(form["window"]) if toolkit == "qt" else seen.y - frame.y <= 1
        app.click(f"list item {fruit}", click_method="global")
        assert form["fruit"] == fruit
        # But for its round corners.
        assert magenta(app.last.image) < 100


def test_libadwaitas_wide_shadow_is_allowed_for(desktop, person, agent):
    with running(desktop, "gnome-calculator") as calculator:
        window = person.window(calculator.pid)
        app = Driven(agent, calculator.pid, "button 7")
        title = person.with_window(window, "w.title")
        assert Rect(**Pointing(agent).bounds(calculator.pid, title)) == person.frame(window)
        for figure in "73":
            app.click(f"button {figure}", click_method="global")
        assert "73" in app.last.text


def test_twins_have_no_place_so_nothing_is_clicked_or_captured(agent, start, drive):
    forms = [start("gtk3") for _ in range(2)]
    app = drive(agent, forms[1])
    assert app.last.png is None
    assert "fits none or several" in app.fails("click", x=50, y=50)
    assert "fits none or several" in app.fails("click", "button Save", click_method="global")
    assert "fits none or several" in agent.fails("computer_use_observe", display_id=1)
    app.click("button Save")
    app.do("press_key", key="ctrl+shift+k")
    assert [form["events"] for form in forms] == [[], ["Save", "Chord"]]


def test_maximized_twins_are_told_apart_by_which_is_active(person, agent, start, drive):
    forms = [start("gtk3") for _ in range(3)]
    for form in forms:
        person.with_window(form.window, "w.maximize(3)")
        eventually(lambda form=form: person.frame(form.window).width == 1280)
    app = drive(agent, forms[0])
    app.do("perform_secondary_action", "standard window", action="Raise")
    app.click("button Save", click_method="global")
    assert screen_of(agent)
    assert [form["events"] for form in forms] == [["Save"], [], []]


@pytest.mark.parametrize("way", [{}, XWAYLAND], ids=["wayland", "xwayland"])
@pytest.mark.parametrize("kind", [{}, NO_TREE], ids=["known", "nameless"])
def test_a_window_that_stays_on_top_is_neither_clicked_nor_shown(
    person, agent, start, drive, way, kind
):
    form, cover = start("gtk3", **way), start("cover.py", **kind)
    move(person, form, 100, 100)
    person.with_window(cover.window, "(w.unmaximize(3), w.make_above())")
    eventually(lambda: person.frame(cover.window).width < 1280)
    person.with_window(cover.window, "w.move_resize_frame(true, 60, 400, 600, 380)")
    eventually(lambda: person.frame(cover.window) == (60, 400, 600, 380))
    app = drive(agent, form)
    assert "under another app's window" in app.fails("click", "button Save", click_method="global")
    assert (form["events"], cover["clicks"]) == ([], 0)
    assert not magenta(app.state().image)
    assert len(app.last.image.getcolors(100_000)) > 50
    assert bool(magenta(screen_of(agent))) == (kind != NO_TREE)


@pytest.mark.parametrize("way", [{}, XWAYLAND], ids=["wayland", "xwayland"])
def test_a_guarded_app_is_black_on_the_screen_and_the_overview_is_refused(
    person, agent, new_agent, start, way
):
    start("cover.py", **way)
    form = start("gtk3")
    guarded = new_agent("--deny-app", "letter")
    eventually(lambda: magenta(screen_of(agent)))
    shot, frame = screen_of(guarded), person.frame(form.window)
    assert magenta(shot) < 100
    assert len(shot.crop((frame.x, frame.y, frame.right, frame.bottom)).getcolors(100_000)) > 50
    person.shell("Main.overview.show()")
    try:
        assert "overview" in guarded.fails("computer_use_observe", display_id=1)
    finally:
        person.leave_overview()


def test_a_notification_is_black_and_takes_no_click(person, agent, start, drive):
    form = start("gtk3")
    move(person, form, 430, 32)
    app = drive(agent, form)
    person.shell("Main.messageTray.bannerBlocked = false, Main.notify('Your code', '123456')")
    try:
        eventually(lambda: person.shell("Main.messageTray._notificationState") == 2)
        assert app.state().image.getpixel((200, 40)) == (0, 0, 0)
        assert max(screen_of(agent).getpixel((630, 72))) < 8
        assert "under another app's window" in app.fails("click", x=200, y=40)
    finally:
        person.shell("Main.messageTray.getSources().forEach(source => source.destroy())")
        person.shell("Main.messageTray.bannerBlocked = true")


def test_the_screenshot_portal_serves_and_its_file_is_deleted(desktop, person, start):
    async def take():
        portal = Portal(desktop.env)
        try:
            camera = PortalCapture(portal, PortalSession(portal, desktop.env, None))
            return await camera.screenshot(Rect(0, 0, 640, 800), [Rect(0, 0, 1280, 800)])
        finally:
            portal.close()

    start("cover.py")
    person.allow_screenshots()
    # The shell lists a window before it has painted it.
    eventually(lambda: magenta(asyncio.run(take())))
    assert asyncio.run(take()).size == (640, 800)
    assert list(Path(desktop.env["HOME"]).rglob("Screenshot*")) == []


@pytest.mark.parametrize("toolkit", ["gtk3", "gtk4", "qt"])
def test_a_screen_of_twice_the_density_is_clicked_and_captured(dense, toolkit):
    desktop, person, agent = dense
    with Fixture(desktop, form_command(toolkit)) as form:
        person.window(form.pid)
        app = Driven(agent, form.pid, "button Review")
        assert person.shell("global.display.get_monitor_scale(0)") == 2
        app.click("list item Cherry", click_method="global")
        app.click("button Save", click_method="global")
        assert (form["fruit"], form["events"]) == ("Cherry", ["Save"])
        assert len(app.last.image.getcolors(100_000)) > 50


@pytest.fixture(scope="module")
def dense():
    with (
        GnomeDesktop(size=(2000, 1400), scale=2) as desktop,
        contextlib.closing(GnomePerson(desktop)) as person,
        connect(desktop.env, "--tools", "indexed", "--input", "takeover") as agent,
    ):
        consent(desktop, person, agent)
        yield desktop, person, agent
