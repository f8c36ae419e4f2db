import datetime
import io
from asyncio import run

import pytest
from PIL import Image

from deskhand.cursor.motion import Motion
from deskhand.drivers.base import App, AppUse
from deskhand.errors import NoDesktop, Refused
from deskhand.keys import Modifier
from deskhand.tree.geometry import Point, Rect


def test_outside_a_graphical_session_there_is_no_desktop(desk, module, env):
    desk.session = None
    with pytest.raises(NoDesktop, match="SSH"):
        module("system").MacSystem(env)


def test_the_apps_are_those_in_the_dock_even_with_no_window_open(desk, mac):
    desk.run(30, "Dock", "com.apple.dock", policy=1)
    desk.open(300, 30, (0, 0, 9, 9))
    desk.pane(100).on_screen = False
    assert set(mac.apps()) == {
        App(10, "Pad", bundle_id="org.example.Pad"),
        App(20, "Mail", bundle_id="org.example.Mail"),
    }


def test_recent_apps_come_from_spotlight_which_is_not_waited_for_long(
    desk, mac, module, tools, monkeypatch
):
    when = datetime.datetime(2026, 7, 1, 23, 59)
    desk.spotlight = {
        "/A b/Pad.app": {
            "kMDItemDisplayName": "Pad.app",
            "kMDItemCFBundleIdentifier": "org.example.Pad",
            "kMDItemLastUsedDate": when,
            "kMDItemUseCount": 12,
        },
        "/Bare.app": {"kMDItemLastUsedDate": when},
    }
    (mdfind := tools / "mdfind").touch(0o755)
    mdfind.write_text("#!/bin/sh\nprintf '%s\\0' '/A b/Pad.app' /Bare.app /Gone.app")
    assert run(mac.recent_apps()) == [AppUse("Pad", "org.example.Pad", when.date(), 12)]
    mdfind.write_text("#!/bin/sh\nexec sleep 60")
    monkeypatch.setattr(module("apps"), "_SPOTLIGHT_SECONDS", 0.01)
    assert run(mac.recent_apps()) == []


@pytest.mark.parametrize(
    ("framework", "switched"),
    [
        ("Electron Framework", {"AXManualAccessibility": True}),
        ("Google Chrome Framework", {"AXEnhancedUserInterface": True}),
        ("Sparkle", {}),
    ],
)
def test_only_an_app_on_chromium_is_woken(desk, mac, tmp_path, framework, switched):
    resources = tmp_path / f"Contents/Frameworks/{framework}.framework/Resources"
    resources.mkdir(parents=True)
    (resources / "resources.pak").touch()
    desk.programs[10].path = str(tmp_path)
    quirks = run(mac.admit(10))
    assert (desk.programs[10].attributes, quirks.is_browser) == (switched, bool(switched))
    assert run(mac.admit(20)).command is Modifier.SUPER


def test_without_the_permission_nothing_is_sent_in_vain(desk, mac):
    window = run(mac.screen.windows(10))[0]
    desk.trusted = False
    for attempt in (
        lambda: run(mac.admit(10)),
        lambda: mac.addressed_devices(window),
        lambda: mac.real_devices(window, print),
        lambda: run(mac.activate(window)),
    ):
        with pytest.raises(Refused, match="lacks the Accessibility permission"):
            attempt()


def test_a_secure_field_is_known_by_its_role_or_subrole(mac):
    raws = [{"ax_role": "AXSecureTextField"}, {"ax_subrole": "AXSecureTextField"}, {"ax_role": "x"}]
    assert [mac.is_secret(10, raw, None) for raw in raws] == [True, True, False]


def test_the_active_window_is_found_under_a_sheet_and_in_an_app_with_no_tree(desk, mac):
    desk.programs[20].key = desk.open(201, 20, (130, 90, 50, 50), listed=False, parent=200).number
    assert run(mac.active()) == 200
    del desk.panes[0]
    desk.names_front, desk.programs[20].key = False, None
    assert run(mac.active()) == 200
    desk.front = None
    assert run(mac.active()) is None


def test_activating_restores_a_minimized_window_of_a_hidden_app(desk, mac):
    pad = desk.programs[10]
    desk.pane(100).on_screen, pad.attributes["AXHidden"], pad.key = False, True, None
    run(mac.activate(run(mac.screen.windows(10))[0]))
    assert (desk.front, pad.key, pad.attributes["AXHidden"]) == (10, 100, False)
    assert [window.handle for window in run(mac.screen.windows())] == [100, 200]


def test_an_activation_that_does_not_come_about_is_an_error(desk, mac, module, monkeypatch):
    monkeypatch.setattr(module("system"), "_ACTIVATION_SECONDS", 0.03)
    desk.programs[10].obeys = False
    with pytest.raises(Refused, match='did not bring "Draft"'):
        run(mac.activate(run(mac.screen.windows(10))[0]))
    assert desk.requests == 1


def test_a_held_modifier_or_button_is_activity_and_caps_lock_is_not(desk, mac):
    desk.flags = 1 << 16
    assert (run(mac.idle_seconds()), run(mac.pointer())) == (9, (10, 21))
    desk.flags = 1 << 20
    assert run(mac.idle_seconds()) == 0
    desk.flags, desk.buttons = 0, {1}
    assert run(mac.idle_seconds()) == 0


def test_an_app_is_working_while_a_thread_runs_and_flushed_once_it_answers(desk, mac):
    desk.running_threads[10] = 1
    assert [mac.is_working(pid) for pid in (10, 20, 99)] == [True, False, False]
    run(mac.addressed_devices(run(mac.screen.windows())[0]).flush())
    assert desk.programs[20].questions == 1


def test_the_cursor_is_drawn_at_its_point_in_a_panel_that_takes_nothing(desk, module):
    cursor, motion = module("overlay").CursorPanel(), Motion()
    assert cursor.screen() == Rect(-200, 0, 600, 300)
    motion.point_at(complex(-50, 40), cursor.screen(), pulse=False)
    for _ in range(300):
        motion.advance(1 / 60)
    desk.events.append("an event")
    cursor.draw(motion.pose)
    (panel,) = desk.panels
    assert (panel.is_showing, panel.values["FrameOrigin"], desk.events) == (True, (-86, 224), [])
    assert (panel.values["IgnoresMouseEvents"], panel.style) == (True, 128)
    picture = Image.open(io.BytesIO(panel.values["ContentView"].values["Image"]))
    assert picture.getchannel("A").getextrema() == (0, 255)
    cursor.withdraw()
    cursor.rest()
    assert not panel.is_showing


def test_a_window_is_placed_and_minimized(desk, mac):
    window = run(mac.screen.windows(10))[0]
    run(mac.window_manager.place(window, Point(5, 30), (320, 240)))
    run(mac.window_manager.minimize(window))
    assert (desk.pane(100).box, desk.pane(100).on_screen) == ((5, 30, 320, 240), False)
