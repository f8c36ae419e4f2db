"""A step waits for its target and its claims, and says why it did not pass."""

import re

import pytest
from support.memory import open_save_dialog, widget

from deskhand.judge.local import LocalJudge
from deskhand.steps.parsing import parse_step
from deskhand.steps.running import Timeouts, run_step
from deskhand.steps.step import KINDS


@pytest.fixture
def run(desk, pad):
    session = desk.session()
    return lambda **step: desk.run(
        run_step(session, LocalJudge(), pad.identity, parse_step(step), Timeouts())
    )


def test_an_unclear_target_is_inconclusive_with_its_guesses(run, pad):
    assert run(click="the button").status == "inconclusive"
    assert run(click="the Launch button", optional=True).status == "skipped"
    assert run(click="the Preview button").details[-1].startswith('closest: button "Review" #')
    assert pad.inputs == []


def test_a_target_is_waited_for_until_it_is_there_and_enabled(run, pad):
    later = widget("button", "Later", states="disabled")
    pad.after(1.5, lambda: pad.tops[0].children.append(later))
    pad.after(3, later.states.clear)
    assert (run(click="the Later button").status, pad.presses) == ("pass", ["Later"])


def test_a_target_that_stays_disabled_is_an_error(run, pad):
    assert "is disabled, so nothing was sent" in run(click="the Delete button").detail
    assert pad.inputs == []


def test_expect_judges_at_once_and_wait_waits(run, pad):
    pad.after(5, lambda: pad["Subscribe"].states.add("checked"))
    assert run(expect="Subscribe is checked").status == "fail"
    assert run(wait="Subscribe is checked").status == "pass"
    assert run(wait="Subscribe is unchecked").status == "inconclusive"


def test_only_a_click_a_key_or_a_menu_may_end_with_the_app_gone(run, pad):
    pad["Name"].accept = lambda text: pad.crash() or text
    result = run(fill={"target": "Name", "value": "Ada"})
    assert (result.status, result.detail) == ("error", 'it was sent, and then "form" quit')


def test_a_judge_that_raises_gives_an_error_that_names_the_cause(run, monkeypatch):
    monkeypatch.setattr(LocalJudge, "claims", lambda *_: [][0])
    result = run(expect="Subscribe is checked", optional=True)
    assert (result.status, "IndexError at test_running.py" in result.detail) == ("error", True)


@pytest.mark.parametrize("failure", ["bug", "hang"])
def test_an_optional_step_that_was_sent_and_then_failed_is_not_skipped(run, pad, failure):
    pad["Order"].on_press = pad.hang if failure == "hang" else lambda: [][0]
    result = run(click="the Order button", optional=True)
    assert (result.status, pad.presses) == ("error", ["Order"])


def test_a_menu_is_not_held_open_for_an_entry_that_is_disabled(run, pad):
    pad["Save"].states.add("disabled")
    pad["File"].on_press = lambda: pad.after(1.5, pad["Save"].states.clear)
    assert "is disabled, so nothing was sent" in run(menu="File > Save").detail
    assert (pad.presses, "expanded" in pad["File"].states) == ([], False)


def test_a_point_outside_the_app_is_refused(run):
    assert run(mouse={"x": 1999, "y": 5}).detail == "(1999, 5) is outside the app's windows."


STEPS = {
    **dict.fromkeys(("click", "dblclick", "rightclick", "hover"), "Order"),
    **dict.fromkeys(("check", "uncheck"), "Subscribe"),
    **dict.fromkeys(("expect", "wait"), "Order is enabled"),
    "fill": {"target": "Name", "value": "Ada"},
    "select": {"target": "Size", "value": "Large"},
    "drag": {"source": "Name", "target": "Email"},
    "mouse": {"x": 20, "y": 50},
    "scroll": "down: Fruit",
    "menu": "File > Print",
    "press": "F5",
    "type": "a",
    "paste": "a",
    "select_text": {"target": "Name", "text": "Ada"},
    "choose_file": "notes.txt",
    "window": {"title": "form"},
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_step_runs_and_is_written_back_as_it_was_given(desk, pad, run, kind):
    pad["Name"].value = "Ada"
    pad.set_focus(pad["Name"])
    pad.shortcuts["ctrl+v"] = lambda: pad.insert(pad.focus, desk.driver.clipboard.paste())
    if kind == "choose_file":
        open_save_dialog(pad)
    step = {kind: STEPS[kind]}
    assert (run(**step).status, parse_step(step).as_data()) == ("pass", step)


def test_a_busy_app_is_waited_out_up_to_the_time_out(desk, run, pad):
    pad.hang()
    assert "is not responding" in run(click="Order").detail
    desk.later(8, lambda: setattr(pad, "is_hung", False))
    assert (run(click="Order").status, pad.presses) == ("pass", ["Order"])


def test_a_page_that_is_loading_is_waited_for_and_nothing_is_absent_from_it(run, pad):
    pad.tops[0].children.append(page := widget("web_area", "Shop", states="loading"))
    assert run(expect='There is no "Error" message').status == "inconclusive"
    pad.after(9, lambda: (page.states.clear(), page.children.append(widget("button", "Pay"))))
    assert (run(click="the Pay button").status, pad.presses) == ("pass", ["Pay"])


def test_a_miss_offers_no_far_guess_and_says_what_is_in_the_way(run):
    assert "closest" not in run(click="the Quit button").detail
    run(click="Review")
    assert "which blocks the window behind it" in run(click="the Order button").detail
    assert 'behind dialog "Review order"' in run(menu="File > Print").detail


def test_a_passing_step_names_its_element_once(run):
    assert re.fullmatch(r'check box "Subscribe" #\d+ is on', run(check="Subscribe").detail)


def test_words_pick_again_when_their_button_is_relabelled_before_it_is_pressed(desk, pad):
    button, app = pad["Inert"], desk.steps(pad)
    button.name = "Resend in 9"
    pad.sheet = pad["Ready"]
    pad.after(0.3, lambda: setattr(button, "name", "Resend in 8"))
    pad.after(0.6, lambda: setattr(pad, "sheet", None))
    app.step(click="the Resend button")
    assert pad.presses == ["Resend in 8"]


@pytest.mark.parametrize(
    ("said", "status"),
    [
        ("The kettle is on strike", "inconclusive"),
        ("Not saved", "inconclusive"),
        ("Zahlung abgelehnt", "inconclusive"),
        ("Saved, but three rows were dropped", "inconclusive"),
        ("Order placed. The kettle is on strike.", "inconclusive"),
        ("Order 1042 was placed", "pass"),
        ("Total: $12.00", "pass"),
    ],
)
def test_an_answer_in_unknown_words_may_be_an_error(run, pad, said, status):
    pad.tops[0].children.append(widget("static_text", "Tea is served at four"))
    pad["Order"].on_press = lambda: pad.tops[0].children.append(widget("static_text", said))
    run(click="the Order button")
    assert run(expect="No error is shown").status == status
    run(check="Subscribe")
    assert run(expect="No error is shown").status == status


@pytest.mark.parametrize(("role", "later"), [("static_text", "pass"), ("status", "inconclusive")])
def test_a_sentence_with_which_an_app_starts_may_be_an_error(run, pad, role, later):
    pad.tops[0].children.append(widget(role, "The kettle is on strike"))
    assert run(expect="No error is shown").status == "inconclusive"
    run(check="Subscribe")
    assert run(expect="No error is shown").status == later


@pytest.mark.parametrize(
    ("said", "status"), [("The kettle is on strike.", "inconclusive"), ("Tea was sent.", "pass")]
)
def test_a_sentence_that_comes_with_a_whole_page_may_be_an_error(run, pad, said, status):
    page = [widget("static_text", text) for text in ("Orders", "Tea", "Milk", "Lemon", "Jam", said)]
    pad["Order"].on_press = lambda: pad.tops[0].children.extend(page)
    run(click="the Order button")
    assert run(expect="No error is shown").status == status


def test_a_drag_whose_ends_are_not_in_view_together_is_refused(desk, pad):
    result = desk.steps(pad).attempt(drag={"source": "Banana", "target": "Fruit 38"})
    assert (result["status"], "not in view together" in result["detail"]) == ("error", True)
    assert pad.presses == []


def test_a_window_is_chosen_by_a_short_part_of_its_title(desk, pad):
    pad.tops[0].name = "Report Q3 2027"
    for title in ("Q3", "2027"):
        assert desk.steps(pad).attempt(window={"title": title})["status"] == "pass"
