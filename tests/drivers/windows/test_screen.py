import os
import threading
from asyncio import run

import pytest
from apps.classic_win32 import Classic, user32
from support.waiting import eventually

from deskhand.drivers.overlay.sprite import FILL
from deskhand.drivers.windows import handles, listing
from deskhand.tree.geometry import Point, Rect

GREEN, MAGENTA = (0, 255, 0), (255, 0, 255)
SPOT = Point(300, 330)
ON_THE_ARROW = Point(SPOT.x + 9, SPOT.y + 9)
AROUND = Rect(SPOT.x - 40, SPOT.y - 40, 80, 80)


def colours(picture):
    image = picture.image()
    return {colour for _, colour in image.getcolors(image.width * image.height)}


def seen(system):
    return colours(run(system.screen.capture_area(AROUND)))


def test_windows_are_listed_from_the_top_down(classic, system):
    form, cover = classic("form"), classic("cover")

    def order():
        return [w.pid for w in run(system.screen.windows()) if w.pid in {form.pid, cover.pid}]

    assert order() == [cover.pid, form.pid]
    form.raise_it()
    assert (order(), run(system.active())) == ([form.pid, cover.pid], form.handle)
    assert (form.window.title, form.window.program) == ("Classic form é漢", "python")
    assert form.window.bounds.overlap(form.box("list")) == form.box("list")


def test_a_dialog_is_modal_and_a_menu_is_a_popup(classic, system):
    def kinds(app):
        return [(w.modal, w.popup) for w in run(system.screen.windows(app.pid))]

    asking = classic("form")
    asking.tell("ask")
    eventually(lambda: kinds(asking) == [(True, False), (False, False)])
    offering = classic("form")
    offering.tell("menu")
    eventually(lambda: kinds(offering) == [(False, True), (False, False)])
    assert not any(window.popup for window in run(system.screen.windows()))


def test_a_minimized_window_has_no_picture_and_is_restored(classic, system):
    form = classic("form")
    form.tell("minimize")
    eventually(lambda: form.window.minimized)
    assert run(system.screen.capture(form.window)) is None
    form.raise_it()
    assert not form.window.minimized


def test_the_primary_display_is_as_an_app_sees_it(classic, system):
    width, height, dpi = classic("form")["display"]
    (primary,) = (monitor for monitor in run(system.screen.monitors()) if monitor.primary)
    assert (primary.bounds, primary.scale) == ((0, 0, width, height), dpi / 96)


def test_a_picture_lines_up_with_the_windows_controls(classic, system):
    form = classic("form")
    eventually(lambda: seen(system) == {GREEN})
    image, bounds = run(system.screen.capture(form.window)).image(), form.window.bounds
    field = form.box("text").moved(-bounds.x, -bounds.y)
    assert image.size == bounds[2:]
    edge = [image.getpixel((field.x + step, field.centre.y)) == GREEN for step in (-1, 0)]
    assert edge == [True, False]


def test_a_covers_pixels_are_never_given_as_the_windows(classic, system):
    """Wine prints another process's window blank, and there the answer is no picture."""
    form = classic("form")
    classic("cover")
    eventually(lambda: seen(system) == {MAGENTA})
    picture = run(system.screen.capture(form.window))
    assert picture is None or colours(picture) & {GREEN, MAGENTA} == {GREEN}


@pytest.fixture
def own_form(system):
    """One in this process, which Wine can print."""
    made = []
    thread = threading.Thread(target=lambda: made.append(Classic("form")) or made[0].run())
    thread.start()
    yield eventually(lambda: made)[0]
    user32.PostMessageW(made[0].window, 0x10, 0, 0)
    thread.join()


def test_a_covered_window_is_printed(own_form, classic, system):
    classic("cover")
    eventually(lambda: seen(system) == {MAGENTA})
    (window,) = run(system.screen.windows(os.getpid()))
    assert colours(run(system.screen.capture(window))) & {GREEN, MAGENTA} == {GREEN}


def test_an_app_that_hangs_holds_no_capture_up(classic, system):
    form = classic("form")
    eventually(lambda: seen(system) == {GREEN})
    window = form.window
    form.tell("hang")
    for _ in range(3):
        assert GREEN in colours(run(system.screen.capture(window)))


def test_a_password_field_is_told_from_a_plain_one(classic, system):
    form = classic("form")
    edit = {"class_name": "Edit"}
    secret = [system.is_secret(form.pid, edit, form.box(name)) for name in ("password", "text")]
    assert secret == [True, False]


def test_the_cursor_shows_takes_nothing_and_keeps_out_of_pictures(classic, system):
    async def seen_while_hidden():
        async with system.cursor.hidden():
            return colours(await system.screen.capture_area(AROUND))

    form = classic("form")
    eventually(lambda: seen(system) == {GREEN})
    before = run(system.screen.everything())
    system.cursor.point_at(SPOT, pulse=True)
    tip = Rect(*ON_THE_ARROW, 1, 1)
    eventually(lambda: colours(run(system.screen.capture_area(tip))) == {FILL})
    assert handles.top_at(ON_THE_ARROW) == run(system.active()) == form.handle
    assert run(system.screen.everything()) == before
    assert FILL not in run(seen_while_hidden())
    eventually(lambda: FILL in seen(system))
    assert FILL not in colours(run(system.screen.capture(form.window)))
    system.cursor.hide()
    eventually(lambda: listing.CURSOR_CLASS not in map(handles.class_name, handles.showing()))


def test_a_window_is_placed_maximized_minimized_restored_and_closed(classic, system):
    form, manager = classic("form"), system.window_manager
    run(manager.place(form.window, Point(40, 50), (700, 620)))
    eventually(lambda: (form.window.corner, form.window.bounds[2:]) == ((40, 50), (700, 620)))
    for ask, wanted in (
        (manager.maximize, (True, False)),
        (manager.restore, (False, False)),
        (manager.minimize, (False, True)),
        (manager.restore, (False, False)),
    ):
        run(ask(form.window))
        eventually(lambda: (form.window.maximized, form.window.minimized) == wanted)  # noqa: B023
    run(manager.close(form.window))
    eventually(lambda: not run(system.screen.windows(form.pid)))
