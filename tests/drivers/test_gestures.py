"""Gestures over devices that only note what they are sent."""

import asyncio
import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.drivers import gestures
from deskhand.drivers.base import Button, Devices, Direction, Pacing
from deskhand.drivers.gestures import Gestures
from deskhand.errors import NoDesktop, Refused
from deskhand.keys import Chord, Modifier
from deskhand.tree.geometry import Point

HERE, NEAR, COVERED = Point(1, 1), Point(2, 2), Point(9, 9)


class Noted(Devices):
    """It borrows a key for "é". Each call lets other tasks run, as a real one may."""

    def __init__(self, **pacing):
        self.pacing = Pacing(**pacing)
        self.log, self.held, self.focused = [], set(), True

    async def note(self, event):
        await asyncio.sleep(0)
        self.log.append(event)
        await asyncio.sleep(0)

    async def is_under(self, point):
        return point != COVERED

    async def has_focus(self):
        return self.focused

    async def move(self, point):
        await self.note(point)

    async def button(self, button, states):
        await self.hold(button, states[-1], "".join("v" if down else "^" for down in states))

    async def modifier(self, modifier, *, down):
        await self.hold(modifier, down, f"{modifier} {'v' if down else '^'}")

    async def hold(self, what, down, event):
        await asyncio.sleep(0)
        (self.held.add if down else self.held.discard)(what)
        await self.note(event)

    async def notch(self, direction):
        await self.note(direction)

    async def press(self, chord, before_key):
        await self.type([str(chord)], before_key, in_field=False)

    async def type(self, text, before_key, *, in_field):
        if "é" in text:
            self.held.add("keycode")
        for key in text:
            await before_key()
            await self.note(key)

    async def flush(self):
        await self.note("|")

    @property
    def has_borrowed_keys(self):
        return "keycode" in self.held

    async def restore_keyboard(self):
        if self.has_borrowed_keys:
            await self.hold("keycode", False, "restored")


@pytest.fixture(autouse=True, scope="module")
def quick_drags():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(gestures, "_DRAG_STEP_SECONDS", 0)
        yield


async def allow():
    pass


def sent(devices, gesture, guard=allow):
    asyncio.run(gesture(Gestures(devices, guard)))
    return devices.log


async def drag_with_modifiers(use):
    async with use.holding([Modifier.CTRL, Modifier.SHIFT]):
        await use.drag([HERE, NEAR])


GESTURES = st.sampled_from(
    [
        lambda use: use.move(HERE),
        lambda use: use.click(HERE, Button.RIGHT, 2),
        lambda use: use.wheel(HERE, Direction.UP, 3),
        lambda use: use.drag([HERE, NEAR, HERE]),
        lambda use: use.press(Chord("a", (Modifier.CTRL,))),
        lambda use: use.type("café"),
        drag_with_modifiers,
    ]
)
DEVICES = st.builds(Noted, holds_clicks=st.booleans(), flushes_drag_steps=st.booleans())


@pytest.mark.parametrize(
    ("holds_clicks", "clicks"), [(False, ["v^v^"]), (True, ["v^", "v", "|", "^"])]
)
def test_no_wait_for_the_app_parts_the_presses_of_a_double_click(holds_clicks, clicks):
    devices = Noted(holds_clicks=holds_clicks)
    assert sent(devices, lambda use: use.click(HERE, Button.LEFT, 2)) == [HERE, "|", *clicks, "|"]


def test_nothing_comes_between_a_move_that_has_waited_for_the_app_and_the_click():
    devices = Noted(move_flushes=True)
    assert sent(devices, lambda use: use.click(HERE, Button.LEFT, 1)) == [HERE, "v^", "|"]


def test_keys_and_notches_are_sent_in_runs():
    assert "".join(sent(Noted(keys_per_flush=2), lambda use: use.type("abcde"))) == "ab|cd|e|"
    turned = sent(Noted(notches_per_flush=2), lambda use: use.wheel(HERE, Direction.UP, 3))
    assert turned == [HERE, "|", "up", "up", "|", "up", "|"]


def test_modifiers_are_held_around_the_whole_gesture():
    events = [event for event in sent(Noted(), drag_with_modifiers) if event != "|"]
    assert events == ["ctrl v", "shift v", HERE, "v", NEAR, "^", "shift ^", "ctrl ^"]


def test_a_drag_may_end_over_another_app_unless_the_devices_confine_it():
    def drag(use):
        return use.drag([HERE, COVERED])

    assert sent(Noted(), drag) == [HERE, "|", "v", COVERED, "|", "^", "|"]
    with pytest.raises(Refused, match="under another app"):
        sent(confined := Noted(confines_drags=True), drag)
    assert confined.log == []


@pytest.mark.parametrize("holds_clicks", [False, True])
def test_no_button_goes_down_on_a_window_that_came_up_after_the_move(holds_clicks):
    class Overtaken(Noted):
        async def is_under(self, point):
            return not self.log

    devices = Overtaken(holds_clicks=holds_clicks)
    with pytest.raises(Refused, match="under another app"):
        sent(devices, lambda use: use.click(HERE, Button.LEFT, 1))
    assert devices.log == [HERE, "|"]


def test_typing_stops_with_the_focus_and_the_app_reads_its_keys_before_they_are_given_back():
    devices = Noted()

    async def guard():
        devices.focused = len(devices.log) < 2

    with pytest.raises(Refused, match="Another app took the keyboard"):
        sent(devices, lambda use: use.type("été"), guard)
    assert devices.log == ["é", "t", "|", "restored"]


@pytest.mark.parametrize(("key", "after"), [("é", ["taken", "restored"]), ("e", [])])
def test_only_borrowed_keys_are_kept_until_the_field_has_taken_them(key, after):
    devices = Noted()
    assert sent(devices, lambda use: use.type(key, lambda: devices.note("taken"))) == [
        *(key, "|"),
        *after,
    ]


def test_a_failed_release_does_not_hide_why_the_gesture_stopped():
    class Lost(Noted):
        async def button(self, button, states):
            raise Refused("first") if states[0] else NoDesktop("second")

    with pytest.raises(Refused, match="first"):
        sent(Lost(), lambda use: use.drag([HERE, NEAR]))


@given(DEVICES, GESTURES, st.integers(0, 6))
def test_each_event_needs_the_guard_and_a_stop_leaves_nothing_held(devices, gesture, allowed):
    passes = iter(range(allowed))

    async def guard():
        if next(passes, None) is None:
            raise Refused("stopped")

    with contextlib.suppress(Refused):
        sent(devices, gesture, guard)
    endings = {"|", "^", "ctrl ^", "shift ^", "restored"}
    assert len([event for event in devices.log if event not in endings]) <= allowed
    assert devices.held == set()


@given(DEVICES, GESTURES)
def test_a_cancellation_at_any_moment_leaves_nothing_held(devices, gesture):
    async def run():
        for turns in range(60):
            task = asyncio.create_task(gesture(Gestures(devices, allow)))
            for _ in range(turns):
                await asyncio.sleep(0)
            was_running = task.cancel()
            await asyncio.wait([task])
            assert (task.cancelled(), devices.held) == (was_running, set())

    asyncio.run(run())
