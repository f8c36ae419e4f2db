"""The person is asked before a risky press, and nobody waits for their answer but the asker."""

import asyncio

import pytest
from support.memory import start_form, widget

from deskhand.drivers.base import Quirks


class Person:
    """Answers when the test says so."""

    def __init__(self, desk):
        self.desk, self.questions, self.answers = desk, [], asyncio.Queue()

    async def __call__(self, question):
        self.questions.append(question)
        return await self.answers.get()

    def is_asked(self, agent, tool, **arguments):
        self.call = agent.start(tool, **arguments)
        self.desk.wait(5)
        assert self.questions
        assert not self.call.done()

    def says(self, answer):
        self.answers.put_nowait(answer)
        return self.desk.run(self.call)


@pytest.fixture
def person(desk):
    return Person(desk)


@pytest.mark.parametrize("how", ["click", "key", "menu"])
def test_other_clients_read_and_act_while_a_question_is_open(desk, pad, person, how):
    pad["Export"].name = "Upload"
    pad.set_focus(pad["Send"])
    desk.driver.start("letter")
    step = {
        "click": {"click": "Send"},
        "key": {"press": "Return"},
        "menu": {"menu": "File > Upload"},
    }
    person.is_asked(desk.steps(pad, ask=person, input="polite").agent, "step", step=step[how])
    other = desk.agent()
    for tool, arguments in (("get_app_state", {}), ("press_key", {"key": "F9"})):
        call = other.start(tool, app=pad.pid, **arguments)
        desk.wait(2)
        assert not call.result().is_error
    assert pad.presses == []
    assert '"status":"pass"' in person.says(True).text
    assert (pad.presses, len(person.questions)) == (["Upload" if how == "menu" else "Send"], 1)


def test_the_persons_window_has_the_focus_while_they_are_asked(desk, person):
    app = start_form(desk.driver, quirks=Quirks())
    app.set_focus(app["Send"])
    desk.driver.start("letter")
    theirs = desk.driver.active
    person.is_asked(desk.agent("polite", person), "press_key", app=app.pid, key="Return")
    assert desk.driver.active == theirs
    assert person.says(True).route == "foreground"
    assert (app.presses, desk.driver.active) == (["Send"], theirs)


@pytest.mark.parametrize(
    "change",
    [
        lambda app: setattr(app["Send"], "name", "Send to all"),
        lambda app: app.tops[0].children.insert(1, widget("button", "New")),
        lambda app: app["Send"].states.add("disabled"),
        lambda app: app.open_dialog("Wait"),
    ],
    ids=["renamed", "moved", "disabled", "blocked"],
)
def test_a_control_that_changed_while_the_person_was_asked_is_not_pressed(
    desk, pad, person, change
):
    app = desk.indexed(pad, ask=person)
    person.is_asked(app.agent, "click", **app.arguments("button Send", {}))
    change(pad)
    assert (person.says(True).is_error, pad.presses) == (True, [])


def test_a_key_is_not_pressed_if_the_focus_moved_while_the_person_was_asked(desk, pad, person):
    pad.set_focus(pad["Send"])
    person.is_asked(desk.agent(ask=person), "press_key", app=pad.pid, key="Return")
    pad.set_focus(pad["Order"])
    assert "changed while the person was asked" in person.says(True).text
    assert pad.inputs == []


def test_a_no_presses_nothing_and_a_yes_is_good_for_one_press(desk, pad, person):
    app = desk.indexed(pad, ask=person)
    for answer in (False, True, False):
        person.answers.put_nowait(answer)
    errors = [app.agent.attempt("click", **app.arguments("button Send", {})) for _ in range(3)]
    assert [reply.is_error for reply in errors] == [True, False, True]
    assert "did not approve" in errors[0].text
    assert pad.presses == ["Send"]
    assert set(person.questions) == {'Let the agent press "Send" in "form" ("form")?'}


def test_a_declined_option_leaves_no_list_open(desk, pad, person):
    pad["Large"].name = "Delete all"
    person.answers.put_nowait(False)
    said = desk.indexed(pad, ask=person).fails("set_value", "combo box Size", value="Delete all")
    assert "did not approve" in said
    assert (pad["Size"].value, [w for w in pad.windows() if w.popup]) == ("Small", [])
