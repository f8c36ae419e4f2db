"""A display's screenshot never shows a secret that an app is drawing legibly."""

import json

import pytest
from support.agent import Pointing
from support.memory import widget


@pytest.fixture
def bank(desk, pad):
    return desk.driver.start(
        "bank", widget("text_field", "PIN", value="9021"), widget("button", "Go")
    )


@pytest.fixture
def black(desk, pad, bank):
    """Gives the names of those that a new screenshot has blacked out, and its note."""
    screen = Pointing(desk.agent())
    boxes = {"PIN": bank.pid, "Go": bank.pid, "Order": pad.pid}
    boxes = {name: screen.bounds(pid, name) for name, pid in boxes.items()}

    def observe():
        reply = screen.agent.call("computer_use_observe")
        image = reply.image
        dark = (n for n, b in boxes.items() if max(image.getpixel((b["x"] + 99, b["y"] + 9))) < 16)
        return list(dark), json.loads(reply.text).get("note", "")

    return observe


def test_only_the_secret_is_blacked_out_while_its_app_answers(black):
    assert black() == (["PIN"], "")


def test_an_app_that_does_not_answer_is_blacked_out_whole_and_named(black, bank):
    bank.hang()
    names, note = black()
    assert (names, '"bank"' in note) == (["PIN", "Go"], True)


def test_a_window_behind_a_modal_dialog_is_blacked_out_whatever_it_held_before(black, bank):
    bank["PIN"].value = ""
    assert black()[0] == []
    bank["PIN"].value = "1234"
    bank.tops[0].children[1] = widget("text_field", "API key", value="where Go was")
    bank.open_dialog("Sure?", widget("button", "Yes"))
    assert black()[0] == ["PIN", "Go"]
    bank["Yes"].name = "Yes, indeed"
    assert black()[0] == ["PIN", "Go"]


def test_a_window_that_was_blocked_from_the_first_is_blacked_out_and_its_dialog_is_not(desk, bank):
    window = bank.windows()[0].bounds
    bank.open_dialog("Sure?", widget("button", "Yes"))
    dialog = bank.windows()[0].bounds
    image = desk.agent().call("computer_use_observe").image
    assert [max(image.getpixel(box.centre)) < 16 for box in (window, dialog)] == [True, False]


def test_a_secret_in_a_menu_or_a_title_is_blacked_out(desk, pad):
    app = desk.indexed(pad)
    app.set("text field Password", "hunter-22")
    pad["Print"].name = "Copy hunter-22"
    image = app.click("menu item File").image
    in_menu = [image.getpixel((400, y)) == (0, 0, 0) for y in (10, 30, 50)]
    assert in_menu == [False, True, False]
    assert image.getpixel((100, 10)) != (0, 0, 0)
    pad.tops[0].name = "form - hunter-22"
    assert app.state().image.getpixel((100, 10)) == (0, 0, 0)
