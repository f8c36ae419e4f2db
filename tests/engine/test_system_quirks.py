"""How the engine meets what macOS and Windows do differently, on the desktop in memory."""

import dataclasses

import pytest
from support.memory import start_form, widget

from deskhand.drivers.memory.driver import BACKGROUND_INPUT


def having(**quirks):
    return {"quirks": dataclasses.replace(BACKGROUND_INPUT, **quirks)}


def test_a_text_is_typed_where_a_written_one_would_only_be_echoed(desk):
    given = []
    notes = widget("text_area", "Notes", accept=lambda text: given.append(text) or text)
    app = desk.indexed(desk.driver.start("pad", notes, **having(echoes_writes=True)))
    assert app.set("text area Notes", "abc").effect == "confirmed"
    assert given == ["a", "ab", "abc"]


def test_an_echoed_write_that_cannot_be_typed_is_unconfirmed(desk):
    form = start_form(desk.driver, **having(echoes_writes=True, window_keys=False))
    desk.driver.start("letter", widget("text_area", "Letter"))
    app = desk.indexed(form, input="background")
    assert app.set("text area Notes", "abc").effect == "unconfirmed"


def test_a_press_that_takes_the_focus_is_the_foreground_route(desk):
    form = start_form(desk.driver, **having(writes_take_focus=True))
    refusal = desk.indexed(form, input="background").fails("click", "button Order")
    assert "comes to the front" in refusal
    assert form.presses == []
    assert desk.indexed(form).click("button Order").route == "foreground"


@pytest.mark.parametrize(("hides_text", "said"), [(True, "unconfirmed"), (False, "did not take")])
def test_a_field_that_may_hide_its_text_is_not_called_untaken(desk, hides_text, said):
    field = widget("text_field", "Body", accept=lambda text: "")
    steps = desk.steps(desk.driver.start("pad", field, **having(hides_text=hides_text)))
    assert said in steps.attempt(fill={"target": "Body", "value": "abc"})["detail"]


def test_only_a_call_that_needs_pixels_takes_them(desk, monkeypatch):
    captures, capture = [], desk.driver.screen.capture
    monkeypatch.setattr(desk.driver.screen, "capture", lambda w: captures.append(w) or capture(w))
    session = desk.session()
    form = start_form(desk.driver, **having(pixels_on_request=True))
    app = desk.run(session.find_app(str(form.pid)))
    snapshot = desk.run(session.snapshot(app, closely=True))
    assert (captures, "Order" in {node.name for node in snapshot.tree.nodes}) == ([], True)
    assert desk.run(session.screenshot(snapshot))
    assert captures
