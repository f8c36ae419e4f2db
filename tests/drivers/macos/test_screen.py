import sys
from asyncio import run

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.macos.desk import LEFT, MAIN

from deskhand.drivers.base import Monitor
from deskhand.drivers.capabilities import Capability
from deskhand.drivers.macos import stacking
from deskhand.drivers.macos.stacking import CURSOR_LEVEL, Surface, WindowListing
from deskhand.errors import Refused
from deskhand.tree.geometry import Rect

RED, BLUE, GREEN, GRAY, BLACK = (255, 0, 0), (0, 0, 255), (0, 128, 0), (128,) * 3, (0,) * 3


def handles(windows):
    return [window.handle for window in windows]


def capture(mac, pid=10):
    picture = run(mac.screen.capture(run(mac.screen.windows(pid))[0]))
    return picture and picture.image()


def test_windows_come_from_the_top_down_with_their_apps(mac):
    assert [(w.title, w.program, w.bundle_id, w.bounds) for w in run(mac.screen.windows())] == [
        ("Inbox", "Mail", "org.example.Mail", (120, 80, 200, 150)),
        ("Draft", "Pad", "org.example.Pad", (20, 30, 200, 100)),
    ]


def test_what_nobody_sees_is_left_out_and_a_lock_screen_is_not(desk, mac):
    desk.run(30, "Dock", "com.apple.dock")
    desk.run(40, "Window Server")
    desk.run(50, "loginwindow", "com.apple.loginwindow")
    desk.open(300, 30, MAIN, level=20)
    desk.open(400, 40, (0, 0, 400, 24), level=24)
    desk.open(101, 10, (0, 0, 72, 72), level=CURSOR_LEVEL)
    desk.open(102, 10, (0, 0, 72, 72), alpha=0)
    desk.open(103, 10, (0, 0, 1, 1))
    desk.open(500, 50, MAIN, level=2000)
    assert handles(run(mac.screen.everything())) == [500, 200, 100]


def test_an_apps_menu_is_a_popup_and_its_sheet_and_status_icon_are_not(desk, mac):
    desk.open(101, 10, (60, 50, 100, 100), listed=False, parent=100)
    desk.open(102, 10, (300, 0, 24, 24), listed=False, level=25)
    desk.open(103, 10, (60, 60, 50, 80), listed=False, level=101)
    desk.open(104, 10, (0, 0, 90, 90), "Old", on_screen=False)
    desk.open(105, 10, (0, 0, 90, 90), "Closed", on_screen=False, listed=False)
    assert [(w.handle, w.popup, w.minimized) for w in run(mac.screen.windows(10))] == [
        (103, True, False),
        (100, False, False),
        (104, False, True),
    ]
    assert handles(run(mac.screen.windows())) == [200, 100]
    assert handles(run(mac.screen.everything())) == [103, 102, 200, 100, 101]


def test_a_hung_app_is_asked_once_and_its_new_window_is_not_taken_for_a_sheet(desk, mac):
    run(mac.screen.windows(10))
    pad = desk.programs[10]
    pad.is_busy, pad.questions = True, 0
    desk.open(101, 10, (60, 50, 100, 50))
    assert [handles(run(mac.screen.windows(10))) for _ in range(3)] == [[101, 100]] * 3
    assert (pad.questions, desk.timeout) == (1, 0.5)


_BOXES = st.builds(Rect, *[st.integers(0, 20)] * 2, *[st.integers(2, 30)] * 2)
_SPECS = st.tuples(st.integers(1, 2), _BOXES, st.sampled_from([0, 0, 3, 25, 101]), st.booleans())


@given(st.lists(_SPECS, max_size=7))
def test_layers_lose_no_surface_and_keep_the_order_of_windows(specs):
    surfaces = [
        Surface(number, pid, "", "", "", box, level, 1)
        for number, (pid, box, level, _) in enumerate(specs)
    ]
    listed = frozenset(number for number, spec in enumerate(specs) if spec[3])
    listing = WindowListing(listed, frozenset(range(len(specs))))
    layers = stacking.layers(surfaces, {1: listing, 2: listing})
    assert sorted(handles(layers)) == list(range(len(specs)))
    assert [handle for handle in handles(layers) if handle in listed] == sorted(listed)
    own = stacking.windows_of_app([s for s in surfaces if s.pid == 1], listing)
    assert {w.handle for w in layers if w.pid == 1 and not w.popup} <= set(handles(own))


def test_displays_are_in_points_and_a_mirror_is_not_one(desk, mac):
    desk.displays[3], desk.mirrors[3] = (MAIN, 1), 1
    assert run(mac.screen.monitors()) == [Monitor(1, MAIN, True, 2), Monitor(2, LEFT, False, 1)]


def test_a_covered_window_is_captured_with_its_sheet(desk, mac):
    desk.open(101, 10, (60, 50, 40, 200), listed=False, parent=100, colour="green")
    image = capture(mac)
    assert (image.size, image.getpixel((199, 99)), image.getpixel((40, 20))) == (
        (200, 100),
        RED,
        GREEN,
    )
    capture(mac)
    assert desk.listings == 1


def test_a_window_is_whole_across_displays_and_black_beyond_them(desk, mac):
    desk.pane(100).box = (-50, 250, 100, 100)
    image = capture(mac)
    assert [image.getpixel(at) for at in ((0, 0), (99, 49), (50, 50))] == [RED, RED, BLACK]


def test_an_area_is_what_a_person_sees(mac):
    image = run(mac.screen.capture_area(Rect(-10, 10, 200, 100))).image()
    assert [image.getpixel(at) for at in ((0, 0), (30, 20), (130, 70))] == [GRAY, RED, BLUE]


def test_a_window_with_no_pixels_has_no_picture(desk, mac):
    desk.pane(200).box = (900, 0, 50, 50)
    desk.pane(100).on_screen = False
    assert (capture(mac, 10), capture(mac, 20)) == (None, None)


def test_a_refusal_is_passed_on(desk, mac):
    desk.capture_error = "The user declined"
    with pytest.raises(Refused, match="The user declined"):
        run(mac.screen.capture_area(Rect(*MAIN)))


@pytest.mark.filterwarnings("error")
def test_a_stuck_service_is_given_up_on_and_its_late_answer_is_harmless(
    desk, mac, module, monkeypatch
):
    monkeypatch.setattr(module("capture"), "DEADLINE_SECONDS", 0.01)
    desk.answers = False
    with pytest.raises(Refused, match="gave no screenshot"):
        run(mac.screen.capture_area(Rect(*MAIN)))
    assert (capture(mac), len(desk.unanswered)) == (None, 1)
    desk.unanswered[0].start()
    desk.unanswered[0].join()


def test_without_the_permission_or_the_framework_capture_is_declared_lacking(desk, module, env):
    desk.may_capture = False
    mac = module("system").MacSystem(env)
    assert ("Screen Recording" in mac.unsupported[Capability.CAPTURE], capture(mac)) == (True, None)
    del sys.modules["ScreenCaptureKit"].SCScreenshotManager
    assert "macOS 14" in module("system").MacSystem(env).unsupported[Capability.CAPTURE]
