import asyncio
import contextlib
import json
import signal
import subprocess
import sys
from dataclasses import asdict

import psutil
import pytest
from PIL import Image, ImageChops
from support.apps import Fixture
from support.waiting import eventually, is_alive
from support.xserver import XServer
from xcffib import xproto

from deskhand.cursor.parameters import Parameters
from deskhand.drivers.linux.x11.connection import XConnection
from deskhand.drivers.linux.x11.display import ALL_BITS, raw_reply
from deskhand.drivers.linux.x11.overlay import X11Overlay
from deskhand.drivers.linux.x11.overlay.lab import layout
from deskhand.drivers.linux.x11.screen import X11Screen
from deskhand.drivers.linux.x11.windows import CURSOR_CLASS, Windows
from deskhand.drivers.overlay.sprite import FILL
from deskhand.headless.desktop import PrivateDesktop
from deskhand.tree.geometry import Point, Rect

pytestmark = pytest.mark.desktop

OBSERVATION = "OPEN_COMPUTER_USE_VISUAL_CURSOR_OBSERVATION_FILE"
SPOT = Point(300, 200)
ON_THE_ARROW = Point(SPOT.x + 9, SPOT.y + 9)
# Clear of the title bar and the blinking caret.
PAGE = Rect(60, 80, 600, 400)
MAGENTA = (255, 0, 255)
PAPER, PATH, RUNNER_UP = (247, 247, 251), (132, 103, 255), (240, 120, 74)
SUMMARY = Rect(layout.STAGE.right - 200, layout.STAGE.bottom - 40, 200, 40)
LAB = [sys.executable, "-m", "deskhand", "cursor-lab"]


def pixels(server, area, window=None):
    request = server.core.GetImage(
        xproto.ImageFormat.ZPixmap, window or server.display.root, *area, ALL_BITS
    )
    return Image.frombytes("RGB", area[2:], raw_reply(request)[32:], "raw", "BGRX")


def colours(image):
    return {colour for _, colour in image.getcolors(image.width * image.height)}


def focused_window(server, pid):
    window, display = server.window(pid), server.display
    display.ask_window_manager(window, "_NET_ACTIVE_WINDOW", 2, 0)
    eventually(lambda: display.numbers(display.root, "_NET_ACTIVE_WINDOW") == (window,))
    return window


class Desk:
    """A desktop filled by the person's magenta window, and a cursor that outlasts each test."""

    def __init__(self, desktop, server, letter):
        self.env, self.server, self.letter = desktop.env, server, letter
        self.file = desktop.folder / "cursor.json"
        self.overlay = X11Overlay({**desktop.env, OBSERVATION: str(self.file)})

    def seen(self):
        return colours(pixels(self.server, PAGE))

    def observed(self):
        return json.loads(self.file.read_text()) if self.file.exists() else {}

    def rest_at(self, point):
        self.overlay.point_at(point)
        there = {"phase": "idle", "restingTipPosition": point._asdict()}.items()
        eventually(lambda: there <= self.observed().items() and FILL in self.seen())

    def cursor_windows(self):
        display = self.server.display
        tops = self.server.core.QueryTree(display.root).reply().children
        name = f"{CURSOR_CLASS}\0{CURSOR_CLASS}\0".encode()
        return [top for top in tops if display.properties(top, "WM_CLASS") == [name]]

    def painter(self):
        (window,) = self.cursor_windows()
        return psutil.Process(*self.server.display.numbers(window, "_NET_WM_PID"))


@pytest.fixture(scope="module", params=["plain", "composited"])
def any_desk(request):
    with PrivateDesktop((800, 600)) as desktop, contextlib.closing(XServer(desktop)) as server:
        if request.param == "composited":
            desktop.launch(["xcompmgr"])
            selection = server.display.atom("_NET_WM_CM_S0")
            eventually(lambda: server.core.GetSelectionOwner(selection).reply().owner)
        with Fixture(desktop, ["cover.py"]) as letter:
            focused_window(server, letter.pid)
            desk = Desk(desktop, server, letter)
            desk.is_composited = request.param == "composited"
            eventually(lambda: desk.seen() == {MAGENTA})
            yield desk
            desk.overlay.close()


@pytest.fixture
def desk(any_desk):
    any_desk.rest_at(SPOT)
    return any_desk


def seen_while_hidden(desk):
    async def look():
        async with desk.overlay.hidden():
            return desk.seen()

    return asyncio.run(look())


def test_it_is_a_small_arrow_with_its_tip_at_the_point(desk):
    page = pixels(desk.server, PAGE)
    left, top, right, bottom = ImageChops.difference(
        page, Image.new("RGB", page.size, MAGENTA)
    ).getbbox()
    assert (left + PAGE.x, top + PAGE.y) == pytest.approx(SPOT, abs=8)
    assert 20 < right - left < 45
    assert 20 < bottom - top < 45
    has_shadow = any(red < 230 and green < 10 for red, green, _ in colours(page))
    assert has_shadow == desk.is_composited
    assert desk.observed()["tipPosition"] == pytest.approx(SPOT._asdict(), abs=0.2)


def test_a_persons_click_and_keys_pass_through_it(desk):
    desk.letter.tell("clear")
    assert colours(pixels(desk.server, Rect(*ON_THE_ARROW, 1, 1))) == {FILL}
    desk.server.run("xdotool", "mousemove", *ON_THE_ARROW, "click", 1)
    desk.server.person_types("hi")
    eventually(lambda: desk.letter.tell("state") == {"text": "hi", "clicks": 1})


def test_appearing_takes_no_focus_and_is_not_input(desk):
    def state():
        focus = desk.server.core.GetInputFocus().reply().focus
        return focus, desk.server.active(), desk.server.stacking(), desk.server.pointer()

    def idle_milliseconds():
        saver = desk.server.display.extension("MIT-SCREEN-SAVER")
        return saver.QueryInfo(desk.server.display.root).reply().ms_since_user_input

    began, before = desk.server.display.server_time(), state()
    desk.overlay.hide()
    eventually(lambda: desk.seen() == {MAGENTA} and desk.observed()["phase"] == "hidden")
    desk.overlay.point_at(SPOT, pulse=True)
    eventually(lambda: FILL in desk.seen())
    desk.rest_at(SPOT)
    shown = desk.server.display.server_time() - began
    assert idle_milliseconds() >= shown
    assert state() == before


def test_deskhands_own_reader_does_not_see_it(desk):
    async def read():
        with contextlib.closing(await XConnection.open(desk.env)) as x:
            windows = Windows(x)
            screen = X11Screen(x, windows)
            (window,) = await screen.windows()
            assert await screen.windows(desk.letter.pid) == [window]
            assert await screen.windows(desk.painter().pid) == []
            assert await windows.is_on_top_at(ON_THE_ARROW, window.pid)
            assert not any(PAGE.overlap(rect) for rect in await windows.covering(window.handle))
            assert await windows.everything() == [window]
            return (await screen.capture(window)).image()

    capture = asyncio.run(read())
    assert colours(capture.crop((PAGE.x, PAGE.y, PAGE.right, PAGE.bottom))) == {MAGENTA}
    assert FILL in desk.seen()


def test_it_is_off_the_screen_while_hidden_and_then_returns(desk):
    async def look_twice():
        async with desk.overlay.hidden():
            async with desk.overlay.hidden():
                first = desk.seen()
            desk.overlay.point_at(SPOT, pulse=True)
            return first, desk.seen(), desk.observed()["phase"]

    painter = desk.painter()
    assert asyncio.run(look_twice()) == ({MAGENTA}, {MAGENTA}, "hidden")
    eventually(lambda: FILL in desk.seen())
    assert desk.painter() == painter


def test_in_mid_glide_it_leaves_no_trail_even_on_an_app_that_has_hung(desk):
    desk.letter.process.signal(signal.SIGSTOP)
    try:
        desk.overlay.point_at(Point(SPOT.x + 80, SPOT.y + 80))
        eventually(lambda: desk.observed()["tipPosition"]["x"] > SPOT.x + 20)
        assert seen_while_hidden(desk) == {MAGENTA}
    finally:
        desk.letter.process.signal(signal.SIGCONT)


def test_a_stalled_painter_holds_nobody_up_and_is_replaced(desk):
    painter = desk.painter()
    painter.suspend()
    eventually(lambda: painter.status() == psutil.STATUS_STOPPED)
    if desk.is_composited:
        # More than a pipe holds, so that a blocking write would never return.
        for _ in range(20_000):
            desk.overlay.hide()
    assert FILL not in seen_while_hidden(desk)
    assert not is_alive(painter)
    last_word = desk.observed()
    desk.overlay.point_at(SPOT)
    eventually(lambda: desk.observed() != last_word and desk.cursor_windows())


def test_it_dies_with_a_killed_parent(any_desk):
    script = (
        "import os, sys; from deskhand.tree.geometry import Point;"
        "from deskhand.drivers.linux.x11.overlay import X11Overlay;"
        "overlay = X11Overlay(os.environ); overlay.point_at(Point(300, 200)); sys.stdin.read()"
    )
    any_desk.overlay.close()
    eventually(lambda: not any_desk.cursor_windows() and any_desk.seen() == {MAGENTA})
    assert any_desk.observed().get("phase", "hidden") == "hidden"
    any_desk.overlay = X11Overlay({**any_desk.env, OBSERVATION: str(any_desk.file)})
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, env=any_desk.env, stdin=subprocess.PIPE) as parent:
        eventually(lambda: FILL in colours(pixels(any_desk.server, Rect(0, 0, 400, 300))))
        painter = any_desk.painter()
        parent.kill()
        eventually(lambda: not is_alive(painter))
    eventually(lambda: not any_desk.cursor_windows() and any_desk.seen() == {MAGENTA})


@pytest.fixture
def started(monkeypatch):
    """The processes that the test's code starts."""
    processes, popen = [], subprocess.Popen

    def spy(*arguments, **options):
        processes.append(popen(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(subprocess, "Popen", spy)
    return processes


@pytest.fixture
def locked_out(desktop):
    """The private desktop's environment, without the cookie that opens it."""
    return {**desktop.env, "XAUTHORITY": str(desktop.folder / "missing")}


def test_nothing_starts_before_the_first_point_or_after_closing(desktop, started):
    async def use(overlay):
        async with overlay.hidden():
            overlay.hide()
        overlay.close()
        overlay.point_at(SPOT)

    asyncio.run(use(X11Overlay(desktop.env)))
    assert started == []


def test_where_it_cannot_draw_it_gives_up_quietly(locked_out, started):
    with contextlib.closing(X11Overlay(locked_out)) as overlay:
        for _ in range(6):
            overlay.point_at(SPOT)
            started[-1].wait()
    assert len(started) == 3


def test_the_labs_controls_change_what_it_draws_and_prints(desktop, xserver):
    def click(x, y):
        xserver.run("xdotool", "mousemove", "--window", window, x, y, "click", 1)

    def redraws(area, action):
        before = pixels(xserver, area, window)
        action()
        eventually(lambda: pixels(xserver, area, window) != before)

    def colour_at(x, y):
        return pixels(xserver, Rect(x, y, 1, 1), window).getpixel((0, 0))

    def drawn_in(colour):
        stage = pixels(xserver, layout.STAGE, window)
        difference = ImageChops.difference(stage, Image.new("RGB", stage.size, colour))
        return difference.convert("L").point(lambda level: level == 0)

    def path_has_moved(before):
        # The cursor passes over the path too, but hides far less of it than this.
        return ImageChops.difference(before, drawn_in(PATH)).histogram()[1] > 900

    with subprocess.Popen(LAB, env=desktop.env, stdout=subprocess.PIPE) as lab:
        try:
            window = focused_window(xserver, lab.pid)
            eventually(lambda: colour_at(layout.STAGE.x + 4, layout.STAGE.bottom - 2) == PAPER)
            assert not drawn_in(RUNNER_UP).getbbox()
            redraws(layout.SCORES, lambda: click(*layout.SWITCH.centre))
            eventually(lambda: drawn_in(RUNNER_UP).getbbox())
            for name, track in layout.SLIDERS.items():
                before, summary = drawn_in(PATH), pixels(xserver, SUMMARY, window)
                click(track.x + track.width // 4 * 3, track.centre.y)
                if name == "spring":
                    eventually(lambda was=summary: pixels(xserver, SUMMARY, window) != was)
                else:
                    eventually(lambda was=before: path_has_moved(was))
            redraws(layout.SCORES, lambda: click(layout.STAGE.x + 60, 60))
            knob = layout.SLIDERS["spring"].centre
            drag = ("mousemove", "--window", window, *knob, "mousedown", 1)
            drag += ("mousemove", "--window", window, 600, 10, "mouseup", 1)
            # The window manager holds a click back for a moment, and a key would overtake it.
            redraws(layout.SLIDERS["spring"], lambda: xserver.run("xdotool", *drag))
            xserver.run("xdotool", "key", "Escape")
            printed = json.loads(lab.communicate(timeout=30)[0])
        finally:
            lab.kill()
    assert printed == asdict(Parameters(0.75, 0.75, 0.75, 0.75, 1))
    assert lab.returncode == 0


def test_the_lab_says_when_it_cannot_open_the_desktop(locked_out):
    result = subprocess.run(LAB, env=locked_out, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    assert f'deskhand: Cannot open the X display "{locked_out["DISPLAY"]}"' in result.stderr
