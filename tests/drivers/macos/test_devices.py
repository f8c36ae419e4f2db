import json
from asyncio import run

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.macos.desk import MAIN

from deskhand.drivers.base import Button, Direction
from deskhand.drivers.gestures import Gestures
from deskhand.drivers.macos import layout
from deskhand.errors import Refused
from deskhand.keys import Modifier, parse_chord
from deskhand.tree.geometry import Point

DOWN, UP, MOVED, DRAGGED, KEY_DOWN, KEY_UP, WHEEL = 1, 2, 5, 6, 10, 11, 22
COMMAND, SHIFT = 1 << 20, 1 << 17
UNCOVERED, COVERED = Point(30, 50), Point(150, 100)


def stop_after(count):
    calls = iter(range(count))

    async def guard():
        if next(calls, None) is None:
            raise Refused("stopped")

    return guard


async def allow():
    pass


@pytest.fixture
def posted(mac):
    return Gestures(mac.addressed_devices(run(mac.screen.windows(10))[0]), allow)


@pytest.fixture
def real(mac):
    return Gestures(mac.real_devices(run(mac.screen.windows(10))[0], lambda: None), allow)


@settings(max_examples=30, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text(st.characters(exclude_categories=["Cs", "Cc"]) | st.sampled_from("😀𝒜 "), max_size=40)
)
def test_any_text_reaches_the_process_a_whole_character_at_a_time(desk, posted, text):
    desk.posted.clear()
    run(posted.type(text))
    downs = [event for event in desk.posted if event.kind == KEY_DOWN]
    assert [" " if e.code == 0x31 else e.units.decode("utf-16-le") for e in downs] == list(text)
    assert [(e.kind, e.to, e.flags) for e in desk.posted] == [
        (kind, 10, 0) for _ in text for kind in (KEY_DOWN, KEY_UP)
    ]


def test_a_shortcut_is_pressed_in_the_layout_of_the_moment(
    desk, posted, layouts, tmp_path, monkeypatch
):
    monkeypatch.setattr(layout, "__file__", str(program := tmp_path / "layout.py"))
    for name, code in (("french", 0x0D), ("american", 0x06)):
        program.write_text(f"print({json.dumps(layouts[name])!r})")
        desk.posted.clear()
        run(posted.press(parse_chord("cmd+shift+z")))
        assert [(e.kind, e.code, e.flags) for e in desk.posted] == [
            (KEY_DOWN, 0x37, COMMAND),
            (KEY_DOWN, 0x38, COMMAND | SHIFT),
            (KEY_DOWN, code, COMMAND | SHIFT),
            (KEY_UP, code, COMMAND | SHIFT),
            (KEY_UP, 0x38, COMMAND),
            (KEY_UP, 0x37, 0),
        ]
    program.write_text("raise SystemExit(1)")
    with pytest.raises(Refused, match="no key was sent"):
        run(posted.press(parse_chord("cmd+a")))


def test_a_newline_and_a_tab_are_their_keys(desk, posted):
    run(posted.type("\n\t"))
    assert [(e.code, e.units) for e in desk.posted[::2]] == [(0x24, b""), (0x30, b"")]


def test_a_modifier_alone_is_pressed_and_released(desk, posted):
    run(posted.press(parse_chord("shift")))
    assert [(e.code, e.flags) for e in desk.posted] == [(0x38, SHIFT), (0x38, 0)]


def test_posted_keys_reach_the_window_that_was_meant_or_none(desk, mac):
    window, pad = run(mac.screen.windows(10))[0], desk.programs[10]
    pad.key, pad.obeys = desk.open(101, 10, (0, 200, 50, 50)).number, False
    with pytest.raises(Refused, match="another of its windows"):
        run(Gestures(mac.addressed_devices(window), allow).type("x"))
    assert desk.posted == []
    pad.obeys = True
    run(Gestures(mac.addressed_devices(window), allow).type("x"))
    assert (pad.key, len(desk.posted), desk.front) == (100, 2, 20)


def test_a_posted_click_names_its_window_and_its_place_in_it(desk, posted):
    run(posted.click(COVERED, Button.RIGHT, 2))
    assert [(e.kind, e.fields[1]) for e in desk.posted] == [
        (MOVED, 0),
        (3, 1),
        (4, 1),
        (3, 2),
        (4, 2),
    ]
    assert {(e.to, e.fields[51], e.location, e.in_window, e.flags) for e in desk.posted} == {
        (10, 100, (150, 100), (130, 70), 0)
    }


def test_a_click_carries_the_modifiers_that_are_held(desk, posted):
    async def click():
        async with posted.holding([Modifier.SHIFT]):
            await posted.click(COVERED, Button.LEFT, 1)

    run(click())
    held = [(kind, SHIFT) for kind in (KEY_DOWN, MOVED, DOWN, UP)]
    assert [(e.kind, e.flags) for e in desk.posted] == [*held, (KEY_UP, 0)]


def test_a_click_that_cannot_be_aimed_is_not_posted(desk, posted):
    desk.missing_symbols.add("CGEventSetWindowLocation")
    with pytest.raises(Refused, match="cannot aim"):
        run(posted.click(COVERED, Button.LEFT, 1))
    assert desk.posted == []


@pytest.mark.parametrize(("direction", "wheels"), [("down", (-3, 0)), ("left", (0, 3))])
def test_the_wheel_turns_at_the_point(desk, real, direction, wheels):
    run(real.wheel(UNCOVERED, Direction(direction), 2))
    turns = [(e.to, e.location, e.wheels) for e in desk.posted if e.kind == WHEEL]
    assert turns == [("devices", UNCOVERED, wheels)] * 2


def test_a_drag_may_leave_its_window_and_lets_go_when_stopped(desk, mac, real):
    path = [UNCOVERED, COVERED, Point(300, 200)]
    run(real.drag(path))
    steps = [(MOVED, path[0]), (DOWN, path[0]), (DRAGGED, path[1]), (DRAGGED, path[2])]
    assert [(e.kind, e.location) for e in desk.posted] == [*steps, (UP, path[2])]
    desk.posted.clear()
    noted = []
    window = run(mac.screen.windows(10))[0]
    devices = mac.real_devices(window, lambda: noted.append(desk.posted[-1]))
    with pytest.raises(Refused, match="stopped"):
        run(Gestures(devices, stop_after(3)).drag(path))
    assert noted == desk.posted
    assert [(e.kind, e.location) for e in desk.posted] == [*steps[:3], (UP, path[1])]


def test_the_pointer_is_put_back_over_any_app(desk, mac):
    run(mac.put_pointer(COVERED))
    assert [(e.kind, e.to, e.location) for e in desk.posted] == [(MOVED, "devices", COVERED)]


def test_typing_stops_between_whole_keys(desk, mac):
    with pytest.raises(Refused, match="stopped"):
        run(
            Gestures(mac.addressed_devices(run(mac.screen.windows(10))[0]), stop_after(2)).type(
                "abcd"
            )
        )
    assert [event.kind for event in desk.posted] == [KEY_DOWN, KEY_UP] * 2


def test_real_input_never_reaches_another_app(desk, real):
    for gesture in (real.type("x"), real.move(COVERED), real.move(Point(30, -5))):
        with pytest.raises(Refused, match=r"(?i)another app"):
            run(gesture)
    assert desk.posted == []
    desk.front = 10
    run(real.press(parse_chord("Left")))
    assert {(e.to, e.code, e.flags) for e in desk.posted} == {("devices", 0x7B, 0xA00000)}


def test_only_the_solid_part_of_the_dock_is_in_the_way(desk, real):
    desk.run(30, "Dock", "com.apple.dock", policy=1)
    desk.open(300, 30, MAIN, level=20, listed=False)
    desk.hit = 30
    with pytest.raises(Refused, match="another app's window"):
        run(real.click(UNCOVERED, Button.LEFT, 1))
    desk.hit = None
    run(real.click(UNCOVERED, Button.LEFT, 1))
    assert [event.kind for event in desk.posted] == [MOVED, DOWN, UP]


def test_no_real_input_goes_to_a_locked_screen(desk, real):
    desk.front, desk.session["CGSSessionScreenIsLocked"] = 10, True
    for gesture in (real.type("x"), real.move(UNCOVERED)):
        with pytest.raises(Refused, match="locked"):
            run(gesture)
    assert desk.posted == []
