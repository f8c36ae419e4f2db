"""The step tools' schemas, bad input and batches."""

import json

import pytest
from support.agent import connect
from support.memory import widget

TOOLS = "apps open step batch find snapshot ask read text screenshot windows clipboard save close"


@pytest.fixture
def app(desk, pad):
    return desk.steps(pad)


def test_they_are_the_default_and_their_schemas_are_small():
    with connect({}) as agent:
        tools = agent.tools()
    assert [tool.name for tool in tools] == TOOLS.split()
    assert (
        sum(len(tool.model_dump_json(by_alias=True, exclude_none=True)) for tool in tools) < 11_000
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "says"),
    [
        ("step", {"step": {"clik": "Order"}}, 'Did you mean "click"?'),
        ("step", {"step": {"click": " "}}, "is empty"),
        ("step", {"step": {"click": "Order", "press": "a"}}, "one action"),
        ("step", {"step": {"fill": {"target": "Name"}}}, '"value" is missing'),
        ("step", {"step": {"click": "${env.x}"}}, "cannot be used here"),
        ("step", {"step": "Order"}, "a JSON object"),
        ("batch", {"steps": [{"click": "Order"}, {"press": "ctrl+"}]}, "invalid step 2"),
        ("ask", {"claims": ["Order is enabled"] * 17}, "from 1 to 16 claims"),
        ("snapshot", {"intent": "saving"}, "goes with mode smart"),
        ("open", {"app": "form", "pid": 1}, "not both"),
        ("save", {"path": "../outside.yaml"}, "working folder"),
        ("save", {"path": "empty.yaml"}, "nothing to save"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_malformed_call_is_an_error_and_touches_nothing(app, pad, tool, arguments, says):
    assert says in app.agent.fails(tool, **arguments)
    assert pad.inputs == []


def test_a_batch_stops_at_the_first_step_that_does_not_pass(app, pad):
    steps = [
        {"check": "Subscribe"},
        {"click": "Order"},
        {"expect": "Subscribe is unchecked"},
        {"click": "Order"},
    ]
    result = app.call("batch", steps=json.dumps(steps))
    assert (result["status"], result["notRun"]) == ("fail", 1)
    assert pad.presses == ["Subscribe", "Order"]
    assert {"check_box", "static_text"} <= {line.split()[0] for line in result["changed"]["added"]}


def test_a_secret_in_the_callers_own_words_is_in_no_answer_and_no_trace(desk, pad):
    app = desk.steps(pad, trace="trace")
    app.step(fill={"target": "Password", "value": "hunter-22"})
    app.attempt(click="the hunter-22 button")
    app.attempt(select={"target": "Size", "value": "hunter-22"})
    app.attempt(menu="File > hunter-22")
    app.call("ask", claims=['The Name field contains "hunter-22"'])
    app.texts.append(app.agent.fails("step", step={"hunter-22": "x"}))
    traced = [file.read_text() for file in desk.folder.glob("trace/*.jsonl")]
    assert all("[REDACTED]" in text for text in app.texts[-5:])
    assert "hunter" not in "".join(app.texts + traced)


def test_open_with_no_name_takes_the_only_app_and_otherwise_lists_them(desk, app, pad):
    assert json.loads(app.agent.call("open").text)["pid"] == pad.pid
    desk.driver.start("clock", widget("button", "Stop"))
    assert "Running: clock (pid" in app.agent.fails("open")


def test_a_menu_bar_is_one_line_and_a_toolbar_does_not_flood_a_reply(desk):
    tools = [widget("button", f"Tool {number}") for number in range(40)]
    lock = widget("button", "Lock", on_press=lambda: [t.states.add("disabled") for t in tools])
    bar = widget("menu_bar", "", widget("menu_item", "File"), widget("menu_item", "Edit"))
    app = desk.steps(desk.driver.start("studio", bar, widget("toolbar", "Tools", *tools), lock))
    assert 'menu_bar "File | Edit"' in json.loads(app.agent.call("open").text)["aria"]
    reply = app.step(click="Lock")
    assert "is now disabled, and 39 more" in reply["detail"]
    assert len(reply["changed"]["added"]) + reply["changed"]["addedOmitted"] == 40
    assert len(reply["changed"]["added"]) < 10
