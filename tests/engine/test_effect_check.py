"""An effect is what the command changed, in an app that changes by itself too."""

import dataclasses
import itertools
import time

import pytest
from support.memory import widget

from deskhand.drivers.memory.driver import BACKGROUND_INPUT


@pytest.fixture
def counter(desk):
    count, numbers = widget("static_text", "Added 0"), itertools.count(1)
    add = widget("button", "Add", on_press=lambda: setattr(count, "name", f"Added {next(numbers)}"))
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


@pytest.mark.parametrize(
    ("was", "now", "effect"),
    [
        ("Monday 9:{:02}", "Monday 9:{:02}", "unconfirmed"),
        ("Synced 4 minutes ago", "Synced 5 minutes ago", "unconfirmed"),
        ("Synced just now", "Synced 1 minute ago", "unconfirmed"),
        ("Synced 4 minutes ago", "Synced 0 minutes ago", "confirmed"),
    ],
)
def test_a_minute_that_goes_by_with_the_press_confirms_nothing(desk, pad, was, now, effect):
    minute, text = time.localtime().tm_min, pad["Ready"]
    text.name = was.format((minute - 1) % 60)
    pad["Inert"].on_press = lambda: setattr(text, "name", now.format(minute))
    pad["Inert"].name = "Sync Monday"
    assert desk.indexed(pad).click("button Sync Monday").effect == effect


def test_a_counter_is_not_taken_for_a_clock(desk, counter):
    app = desk.indexed(counter)
    assert [app.click("button Add").effect for _ in range(3)] == ["confirmed"] * 3


def test_a_change_with_no_event_is_seen_by_its_pixels(desk, counter):
    counter.announces = False
    assert 'now reads "Added 1"' in desk.indexed(counter).click("button Add").text


def test_a_dialog_that_opens_late_is_the_effect(desk, counter):
    counter["Nothing"].on_press = lambda: counter.after(0.3, lambda: counter.open_dialog("Late"))
    assert '(dialog "Late" #' in desk.indexed(counter).click("button Nothing").text


def test_a_box_that_answers_with_a_dialog_is_reported_by_that_and_not_as_ticked(desk, pad):
    def ask_first():
        pad["Subscribe"].states.discard("checked")
        pad.open_dialog("Sure?", widget("button", "Yes"))

    pad["Subscribe"].on_press = ask_first
    assert '(dialog "Sure?" #' in desk.indexed(pad).click("check box Subscribe").text


@pytest.mark.parametrize("phase", [0.0, 0.01, 0.15, 0.3, 0.7, 1.0, 1.9])
@pytest.mark.parametrize("period", [2.0, 3.0])
def test_a_carousel_confirms_nothing(desk, counter, period, phase):
    slide, words = counter["12:00:00"], itertools.cycle(["Sale", "News", "Offers"])
    app = desk.indexed(counter)

    def turn():
        slide.name = next(words)

    counter.after(phase, lambda: (turn(), counter.every(period, turn)))
    assert {app.click("button Nothing").effect for _ in range(12)} == {"unconfirmed"}
    assert app.click("button Add").effect == "confirmed"


def turning(text):
    words = itertools.cycle(["Sale", "News", "Offers"])
    return lambda: setattr(text, "name", next(words))


def test_a_carousel_whose_first_turn_comes_with_the_press_confirms_nothing(desk, pad):
    turn = turning(pad["Ready"])
    pad["Inert"].on_press = lambda: (turn(), pad.every(3, turn))
    assert desk.indexed(pad).click("button Inert").effect == "unconfirmed"


def test_a_carousel_that_came_late_is_not_taken_to_have_kept_still(desk, pad):
    app = desk.indexed(pad)
    desk.wait(10)
    pad.tops[0].children.append(widget("group", "Ads", slide := widget("static_text", "Welcome")))
    app.state()
    pad["Inert"].on_press = lambda: (turn(), pad.every(3, turn))
    turn = turning(slide)
    assert app.click("button Inert").effect == "unconfirmed"


def test_a_slow_carousel_that_was_once_seen_to_turn_confirms_nothing(desk, pad):
    app, turn = desk.indexed(pad), turning(pad["Ready"])
    desk.wait(8)
    turn()
    app.state()
    desk.wait(8)
    pad["Inert"].on_press = turn
    assert app.click("button Inert").effect == "unconfirmed"


def test_a_carousel_is_still_known_once_a_text_before_it_has_gone(desk):
    ada, bob, slide = (widget("static_text", name) for name in ("Ada", "Bob", "Welcome"))
    remove = widget("button", "Remove Ada", on_press=lambda: shop.tops[0].children.remove(ada))
    turn = turning(slide)
    dead = widget("button", "Nothing", on_press=turn)
    shop = desk.driver.start("shop", ada, bob, slide, remove, dead)
    app = desk.indexed(shop)
    for _ in range(3):
        desk.wait(2)
        turn()
        app.state()
    assert app.click("button Remove Ada").effect == "confirmed"
    assert app.click("button Nothing").effect == "unconfirmed"


def test_a_message_that_takes_up_the_name_of_its_button_is_not_watched(desk, pad):
    status = pad["Ready"]

    def answer():
        status.name = "Ordered"
        pad.after(1, lambda: setattr(status, "name", "Later"))

    pad["Order"].on_press = answer
    assert 'now reads "Ordered"' in desk.indexed(pad).click("button Order").text


@pytest.mark.parametrize("seconds", [0.03, 0.4, 1.0])
def test_a_live_log_confirms_nothing(desk, counter, seconds):
    counter.tops[0].children.append(log := widget("list", "Log", widget("list_item", "Started")))
    app = desk.indexed(counter)
    counter.every(seconds, lambda: log.children.append(widget("list_item", "Checked")))
    assert {app.click("button Nothing").effect for _ in range(5)} == {"unconfirmed"}


def test_a_message_that_comes_a_moment_later_is_named(desk, counter):
    status = counter["12:00:00"]
    counter["Nothing"].on_press = lambda: counter.after(0.25, lambda: setattr(status, "name", "Ok"))
    assert 'now reads "Ok"' in desk.indexed(counter).click("button Nothing").text


def test_a_message_that_clears_itself_confirms_each_press(desk, counter):
    status, app = counter["12:00:00"], desk.indexed(counter)

    def flash():
        status.name = "Saved"
        counter.after(2, lambda: setattr(status, "name", "Ready"))

    counter["Nothing"].on_press, counter["Nothing"].name = flash, "Save"
    desk.wait(4)
    app.state()
    for _ in range(4):
        assert app.click("button Save").effect == "confirmed"
        desk.wait(3)
        app.state()


def test_a_browser_that_renames_its_own_tab_confirms_nothing(desk):
    tab, dead = widget("tab", "Shop", states="selected"), widget("button", "Nothing")
    quirks = dataclasses.replace(BACKGROUND_INPUT, is_browser=True)
    page = widget("web_area", "Shop", dead)
    browser = desk.driver.start("browser", widget("tab_group", "", tab), page, quirks=quirks)
    dead.on_press = lambda: setattr(tab, "name", "Shop - Memory usage - 20 MB")
    assert desk.indexed(browser).click("button Nothing").effect == "unconfirmed"


def test_a_carousel_that_has_only_turned_during_other_steps_confirms_nothing(desk, pad):
    app, turn = desk.indexed(pad), turning(pad["Ready"])
    pad["Name"].accept = lambda text: (turn(), text)[1]
    app.set("text field Name", "x")
    desk.wait(2)
    pad["Inert"].on_press = lambda: (turn(), pad.every(2, turn))
    assert app.click("button Inert").effect == "unconfirmed"


def test_a_status_that_a_fill_and_then_a_press_change_is_confirmed(desk, pad):
    app, status = desk.indexed(pad), pad["Ready"]
    pad["Name"].accept = lambda text: (setattr(status, "name", "Edited"), text)[1]
    app.set("text field Name", "x")
    assert 'now reads "Order 1"' in app.click("button Order").text


def test_a_text_that_changed_beside_one_effect_is_not_trusted_by_itself(desk, pad):
    slide, words = widget("static_text", "Offers"), itertools.cycle(["Sale", "News", "Offers"])
    pad.tops[0].children.append(slide)
    app, order = desk.indexed(pad), pad["Order"].on_press

    def turn():
        slide.name = next(words)

    pad["Order"].on_press = lambda: (order(), turn())
    app.click("button Order")
    desk.wait(2)
    pad["Inert"].on_press = lambda: (turn(), pad.every(2, turn))
    assert app.click("button Inert").effect == "unconfirmed"


def test_a_text_that_goes_on_to_a_third_is_no_message_that_clears_itself(desk, pad):
    app, turn = desk.indexed(pad), turning(pad["Ready"])
    pad["Inert"].on_press = turn
    app.click("button Inert")
    desk.wait(2)
    turn()
    app.state()
    desk.wait(2)
    pad["Inert"].on_press = lambda: (turn(), pad.every(2, turn))
    assert app.click("button Inert").effect == "unconfirmed"


def test_a_field_that_is_only_reformatted_as_it_is_left_confirms_nothing(desk, pad):
    app = desk.indexed(pad)
    app.set("text field Name", "7")

    def leave():
        pad["Name"].states.discard("focused")
        pad["Name"].value = "7.00"

    pad["Inert"].on_press = leave
    assert app.click("button Inert").effect == "unconfirmed"


@pytest.mark.parametrize(
    "comes",
    [None, widget("static_text", "Sale"), widget("link", "Shop now"), widget("button", "X")],
)
def test_a_text_that_changes_just_once_with_the_press_is_named_and_not_credited(desk, pad, comes):
    app = desk.indexed(pad)
    desk.wait(60)
    app.state()
    pad["Inert"].on_press = turning(pad["Ready"])
    if comes:
        pad["Inert"].on_press = lambda: pad.tops[0].children.append(comes)
    clicked = app.click("button Inert")
    assert clicked.effect == "unconfirmed"
    assert f'"{comes.name if comes else "Sale"}"' in clicked.text
    assert "may also have done by itself" in clicked.text


def test_a_slow_carousel_confirms_none_of_many_presses(desk, pad):
    app = desk.indexed(pad)
    pad.every(7, turning(pad["Ready"]))
    assert {app.click("button Inert").effect for _ in range(60)} == {"unconfirmed"}


def test_a_tooltip_that_goes_with_the_press_confirms_nothing(desk, pad):
    pad.tops[0].children.append(tip := widget("static_text", "Inert"))
    pad["Inert"].on_press = lambda: pad.tops[0].children.remove(tip)
    assert "went away, which the app may" in desk.indexed(pad).click("button Inert").text
