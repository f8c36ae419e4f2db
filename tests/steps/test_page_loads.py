"""A browser says that it has stopped loading a moment before its tree has the new page."""

import pytest
from PIL import Image
from support.memory import widget

from deskhand.drivers.pictures import ImagePicture
from deskhand.judge.local import LocalJudge
from deskhand.steps.parsing import parse_step
from deskhand.steps.running import Timeouts, run_step
from deskhand.tree.nodes import State


@pytest.fixture
def browser(desk):
    page = widget("web_area", "", widget("static_text", "Checkout"))
    return desk.driver.start("browser", widget("button", "Inert"), page)


@pytest.fixture
def run(desk, browser):
    session = desk.session()

    def run(**step):
        return desk.run(
            run_step(session, LocalJudge(), browser.identity, parse_step(step), Timeouts())
        )

    assert run(expect='"Checkout" is shown').status == "pass"
    browser.tops[0].states.add(State.LOADING)
    browser.after(4, lambda: browser.tops[0].states.discard(State.LOADING))
    return run


def show_next_page(browser, drops_the_old):
    parts = browser.tops[0].children
    page = widget("web_area", "", widget("static_text", "Declined"), widget("link", "Finish"))
    if drops_the_old:
        browser.after(4, parts.pop)
    browser.after(4.5, lambda: parts.__setitem__(slice(1, None), [page]))


@pytest.mark.parametrize("drops_the_old", [False, True])
def test_a_target_is_waited_for_until_the_new_page_is_in_the_tree(run, browser, drops_the_old):
    show_next_page(browser, drops_the_old)
    run(click="Finish")
    assert browser.presses == ["Finish"]


@pytest.mark.parametrize("drops_the_old", [False, True])
def test_nothing_is_called_absent_from_a_page_that_has_not_arrived(run, browser, drops_the_old):
    show_next_page(browser, drops_the_old)
    assert run(expect='"Declined" is not shown').status == "fail"


def test_a_load_that_brings_no_page_ends(run):
    assert run(expect='"Declined" is not shown').status == "pass"


@pytest.mark.parametrize("role", ["window", "web_area"])
def test_the_end_of_a_load_confirms_no_click(run, browser, role):
    part = next(part for part in browser.tops[0].walk() if part.role == role)
    part.states.add(State.LOADING)
    assert run(expect='"Checkout" is shown').status == "pass"
    browser["Inert"].on_press = lambda: part.states.discard(State.LOADING)
    assert "unconfirmed" in run(click="Inert").detail


def test_no_text_is_absent_from_a_window_that_awaits_its_first_paint(desk, pad, monkeypatch):
    steps, capture = desk.steps(pad), desk.driver.capture

    async def unpainted(window):
        return ImagePicture(Image.new("RGB", window.bounds[2:], "white"))

    monkeypatch.setattr(desk.driver, "capture", unpainted)
    desk.later(3, lambda: monkeypatch.setattr(desk.driver, "capture", capture))
    assert steps.call("ask", claims=['"Ready" is not shown'])["answers"][0]["answer"] == "no"
