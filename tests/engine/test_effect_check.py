"""An effect is what the command changed, in an app that changes by itself too."""

import itertools

import pytest
from support.memory import widget


@pytest.fixture
def counter(desk):
    count, numbers = widget("static_text", "Count 0"), itertools.count(1)
    add = widget("button", "Add", on_press=lambda: setattr(count, "name", f"Count {next(numbers)}"))
    clock = widget("static_text", "12:00:00")
    return desk.driver.start("counter", widget("button", "Nothing"), add, clock, count)


@pytest.mark.parametrize("seconds", [0.1, 0.3, 0.7, 1.0])
def test_a_ticking_clock_confirms_nothing(desk, counter, seconds):
    clock, ticks = counter["12:00:00"], itertools.count(1)
    counter.every(seconds, lambda: setattr(clock, "name", f"12:00:{next(ticks):02}"))
    app = desk.indexed(counter)
    assert [app.click("button Nothing").effect for _ in range(3)] == ["unconfirmed"] * 3
    assert app.click("button Add").effect == "confirmed"
    assert counter.presses == ["Nothing"] * 3 + ["Add"]


def test_a_counter_is_not_taken_for_a_clock(desk, counter):
    app = desk.indexed(counter)
    assert [app.click("button Add").effect for _ in range(3)] == ["confirmed"] * 3


def test_a_change_with_no_event_is_seen_by_its_pixels(desk, counter):
    counter.announces = False
    assert 'now reads "Count 1"' in desk.indexed(counter).click("button Add").text


def test_a_dialog_that_opens_late_is_the_effect(desk, counter):
    counter["Nothing"].on_press = lambda: counter.after(0.3, lambda: counter.open_dialog("Late"))
    assert '(dialog "Late" #' in desk.indexed(counter).click("button Nothing").text


def test_a_box_that_answers_with_a_dialog_is_reported_by_that_and_not_as_ticked(desk, pad):
    def ask_first():
        pad["Subscribe"].states.discard("checked")
        pad.open_dialog("Sure?", widget("button", "Yes"))

    pad["Subscribe"].on_press = ask_first
    assert '(dialog "Sure?" #' in desk.indexed(pad).click("check box Subscribe").text
