import subprocess
import sys
from asyncio import run

import pytest
from support.waiting import eventually

from deskhand.drivers.base import Button, Direction
from deskhand.drivers.gestures import Gestures
from deskhand.drivers.windows import send_input
from deskhand.errors import Refused
from deskhand.keys import Modifier, parse_chord
from deskhand.tree.geometry import Point
from deskhand.win32 import security

BARE = Point(301, 377)
"""On the form's own background."""
TEXT = "Hi é漢😀 ^~\nnext"


async def allow():
    pass


def real(app, guard=allow):
    return Gestures(app.system.real_devices(app.window, lambda: None), guard)


def addressed(app):
    return Gestures(app.system.addressed_devices(app.window), allow)


def test_real_text_arrives_whatever_the_layout(classic):
    form = classic("form")
    run(real(form).type(TEXT))
    form.comes_to("text", TEXT.replace("\n", "\r\n"))


def test_real_chords_arrive_with_their_modifiers_and_leave_nothing_down(classic, system):
    form = classic("form")
    for chord in ("ctrl+shift+k", "Left", "KP_Enter", "ctrl+?"):
        run(real(form).press(parse_chord(chord)))
    pressed = [key for key in form["keys"] if key[0] not in {0x10, 0x11}]
    assert pressed == [[0x4B, 0, 0x10, 0x11], [0x25, 1], [0x0D, 1], [0xBF, 0, 0x10, 0x11]]
    assert run(system.idle_seconds()) > 0


def test_real_clicks_land_on_the_very_pixel(classic, system):
    form, other = classic("form"), Point(BARE.x + 50, BARE.y - 7)
    run(real(form).click(BARE, Button.LEFT, 2))
    run(real(form).click(other, Button.RIGHT, 1))
    clicks = [[name, *BARE] for name in ("down", "up", "double", "up")]
    form.comes_to("mouse", [*clicks, ["right", *other]])
    assert run(system.pointer()) == other


@pytest.mark.parametrize("gestures", [real, addressed])
def test_the_wheel_turns_the_right_way(classic, gestures):
    form = classic("form")
    point = form.box("list").centre
    run(gestures(form).click(point, Button.LEFT, 1))
    run(gestures(form).wheel(point, Direction.DOWN, 3))
    form.comes_to("top_row", 9)
    run(gestures(form).wheel(point, Direction.UP, 1))
    form.comes_to("top_row", 6)


def test_a_drag_that_is_stopped_lets_go(classic):
    form, path = classic("form"), [Point(BARE.x + step, BARE.y) for step in (0, 20, 40)]

    async def guard():
        if send_input.pointer() == path[1]:
            raise Refused("paused")

    run(real(form).move(path[0]))
    with pytest.raises(Refused, match="paused"):
        run(real(form, guard).drag(path))
    form.comes_to("mouse", [["down", *path[0]], ["up", *path[1]]])


def test_a_drag_that_is_killed_lets_go(classic, system):
    form = classic("form")
    script = (
        "import asyncio; from deskhand.drivers.windows import devices, listing;"
        f"from deskhand.tree.geometry import Point; (window,) = listing.windows({form.pid});"
        "from deskhand.drivers.gestures import Gestures;"
        "use = Gestures(devices.RealDevices(window, int), lambda: asyncio.sleep(0));"
        f"asyncio.run(use.drag([{BARE}] * 9999))"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as dragging:
        try:
            eventually(lambda: form["mouse"])
            assert run(system.idle_seconds()) == 0
        finally:
            dragging.kill()
    eventually(lambda: [name for name, *_ in form["mouse"]] == ["down", "up"])


def test_a_modifier_is_down_while_it_is_held_and_no_longer(classic, system):
    use = real(form := classic("form"))

    async def hold():
        async with use.holding([Modifier.SHIFT]):
            await use.press(parse_chord("Left"))

    run(hold())
    run(use.press(parse_chord("Left")))
    assert [key for key in form["keys"] if key[0] == 0x25] == [[0x25, 1, 0x10], [0x25, 1]]


def test_real_input_never_reaches_another_app(classic):
    form, cover = classic("form"), classic("cover")
    with pytest.raises(Refused, match="under another app"):
        run(real(form).click(BARE, Button.LEFT, 1))
    with pytest.raises(Refused, match="Another app took the keyboard"):
        run(real(form).type("x"))
    assert (cover["mouse"], cover["keys"], form["text"]) == ([], [], "")


def test_messages_reach_a_covered_window_and_leave_the_person_alone(classic, system):
    note, cover = classic("note"), classic("cover")
    before = run(system.pointer())
    run(addressed(note).type(TEXT))
    run(addressed(note).press(parse_chord("BackSpace")))
    note.comes_to("text", TEXT.replace("\n", "\r\n")[:-1])
    assert (run(system.active()), run(system.pointer()), cover["keys"]) == (
        cover.handle,
        before,
        [],
    )


def test_a_click_as_a_message_presses_a_covered_button(classic, system):
    form, cover = classic("form"), classic("cover")
    before = run(system.pointer())
    run(addressed(form).click(form.box("button").centre, Button.LEFT, 1))
    form.comes_to("presses", 1)
    assert (run(system.pointer()), cover["mouse"]) == (before, [])


def test_what_a_message_cannot_do_is_refused(classic, system):
    form, cover = classic("form"), classic("cover")
    assert (run(system.admit(form.pid)).window_keys, run(system.admit(cover.pid)).window_keys) == (
        1,
        0,
    )
    with pytest.raises(Refused, match="does not say which control"):
        run(addressed(form).type("x"))
    with pytest.raises(Refused, match="ignores a click"):
        run(addressed(form).click(BARE, Button.LEFT, 1))
    form.raise_it()
    with pytest.raises(Refused, match="cannot hold a modifier"):
        run(addressed(form).press(parse_chord("ctrl+a")))
    form.tell("ask")
    eventually(lambda: len(run(system.screen.windows(form.pid))) == 2)
    with pytest.raises(Refused, match="behind a dialog"):
        run(addressed(form).click(form.box("button").centre, Button.LEFT, 1))
    assert (form["text"], form["presses"], form["mouse"]) == ("", 0, [])


def test_idle_time_grows_until_there_is_input(classic, system):
    form = classic("form")
    eventually(lambda: run(system.idle_seconds()) > 1.5)
    before = run(system.idle_seconds())
    run(real(form).press(parse_chord("Home")))
    assert run(system.idle_seconds()) < before


def test_an_app_with_more_rights_is_refused(classic, system, monkeypatch):
    """Wine gives every process one level, so the app's is changed on its way here."""
    form, true_level = classic("form"), security.integrity
    monkeypatch.setattr(security, "integrity", lambda pid: true_level(pid) + 0x1000)
    with pytest.raises(Refused, match=f"pid {form.pid}.* runs as administrator"):
        run(system.admit(form.pid))
