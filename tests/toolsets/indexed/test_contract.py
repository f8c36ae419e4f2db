"""The tools' schemas, and bad input: it gets an error, and nothing reaches the app."""

import json

import pytest
from support.agent import connect
from support.memory import start_form

TOOLS = ["click", "drag", "get_app_state", "list_apps", "perform_secondary_action"]
TOOLS += ["press_key", "scroll", "set_value", "type_text"]


@pytest.fixture
def app(desk, pad):
    return desk.indexed(pad)


@pytest.fixture(scope="module")
def lost():
    """A real server, whose desktop is not there."""
    env = {"DISPLAY": ":4321", "DBUS_SESSION_BUS_ADDRESS": "unix:path=/nonexistent"}
    with connect(env, "--tools", "indexed") as agent:
        yield agent


def test_the_nine_tools_have_flat_schemas_and_honest_hints(lost):
    tools = lost.tools()
    assert [tool.name for tool in tools] == TOOLS
    for tool in tools:
        schema = tool.input_schema
        assert schema["additionalProperties"] is False
        assert all(isinstance(p["type"], str) for p in schema["properties"].values())
        assert not any(word in json.dumps(schema) for word in ("anyOf", "oneOf", "$ref", "const"))
        reads = tool.name in {"get_app_state", "list_apps"}
        assert (tool.annotations.read_only_hint, tool.annotations.destructive_hint) == (
            reads,
            not reads,
        )


@pytest.mark.parametrize(
    ("tool", "element", "arguments", "says"),
    [
        ("clik", None, {}, 'unsupportedTool("clik"). Did you mean "click"?'),
        ("click", None, {"app": "forn"}, 'Did you mean "form"?'),
        ("click", None, {"app": None}, "Missing required argument: app"),
        ("click", None, {}, "needs element_index, or both x and y"),
        ("click", None, {"x": 5}, "needs element_index, or both x and y"),
        ("click", None, {"element_index": "999999"}, "read the state first"),
        ("click", None, {"element_index": "Save"}, "element_index must be the number"),
        ("click", None, {"element_index": 1.5}, "element_index must be the number"),
        ("click", None, {"element_index": "B3"}, "only while a spreadsheet is showing"),
        ("click", None, {"x": 5000, "y": 5}, "outside the window"),
        ("click", None, {"x": -0.5, "y": 5}, "outside the window"),
        ("click", None, {"x": 1e308, "y": 5}, "outside the window"),
        ("click", None, {"x": "nan", "y": 5}, "x must be a number"),
        ("click", "button Order", {"mouse_button": "back"}, "one of left, right, middle"),
        ("click", "button Order", {"click_count": 0}, "from 1 to 3"),
        ("click", "button Order", {"buton": "left"}, 'unknown argument "buton"'),
        ("click", "text Ready", {"click_method": "accessibility"}, "found nothing to press"),
        ("drag", None, {"from_x": 1, "from_y": 1, "to_x": 9999, "to_y": 1}, "outside the window"),
        ("press_key", None, {"key": "Retrun"}, 'Did you mean "Return"?'),
        ("press_key", None, {"key": "hyper+a"}, 'Unknown modifier "hyper"'),
        ("press_key", None, {"key": "ctrl+"}, "empty part"),
        ("type_text", None, {"text": ""}, "not empty"),
        ("type_text", None, {"text": "a\x00b"}, "U+0000 is not text"),
        ("type_text", None, {"text": "x" * 100_001}, "over 100,000 characters"),
        ("set_value", "button Order", {"value": "x"}, "not settable"),
        ("set_value", "text field Name", {"value": "a\nb"}, "holds one line"),
        ("set_value", "spin button Quantity", {"value": "many"}, "takes a number"),
        ("set_value", "spin button Quantity", {"value": "101"}, "from 0 to 100"),
        ("set_value", "check box Subscribe", {"value": "maybe"}, '"on" or "off"'),
        ("scroll", "list Fruit", {"direction": "sideways"}, "one of up, down, left, right"),
        ("scroll", "list Fruit", {"direction": "down", "pages": 0}, "pages must be > 0"),
        ("perform_secondary_action", "button Order", {"action": "Explode"}, 'no action "Explode"'),
        ("get_app_state", None, {"max_tree_nodes": 0}, "from 1 up"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_bad_input_is_an_error_and_sends_nothing(app, pad, tool, element, arguments, says):
    assert says in app.fails(tool, element, **arguments)
    assert pad.inputs == []


def test_numbers_may_be_spelt_as_strings_and_strings_as_numbers(app, pad):
    index = float(app.last.id("text field Name"))
    app.do("set_value", element_index=index, value=7)
    assert pad["Name"].value == "7"
    assert "raise max_tree_nodes" in app.state(max_tree_nodes="3", text_limit=20).text
    assert "raise max_tree_depth" in app.state(max_tree_depth=1.0).text


def test_an_app_is_found_by_name_in_any_case_by_a_unique_part_or_by_pid(desk):
    form, agent = start_form(desk.driver, "Contract Form"), desk.agent()
    listed = f"Contract Form -- unknown [running, pid={form.pid}, window=Contract Form]"
    assert agent.call("list_apps").text == listed
    for query in ("Contract Form", "contract form", "contr", form.pid):
        state = agent.call("get_app_state", app=query)
        assert f"(pid {form.pid})" in state.text
    other = start_form(desk.driver, "Contract")
    assert "matches several apps" in agent.fails("get_app_state", app="contr")
    assert f"(pid {other.pid})" in agent.call("get_app_state", app="contract").text
    order = state.id("button Order")
    assert "belongs to" in agent.fails("click", app="Contract", element_index=order)


def test_a_server_that_has_shown_nothing_refuses_every_id(desk, pad):
    for number in range(30):
        said = desk.agent().fails("click", app=pad.pid, element_index=number)
        assert "read the state first" in said
    assert pad.inputs == []


def test_with_no_desktop_the_server_says_what_to_do(lost):
    for _ in range(2):
        assert "deskhand desktop -- COMMAND" in lost.fails("list_apps")
