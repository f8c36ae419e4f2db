import dataclasses
import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reports.samples import hostile_text, mixed_run, png

from deskhand.errors import BadArgument
from deskhand.reports.html.traces import render
from deskhand.trace.reader import read_trace
from deskhand.trace.writer import Trace

STEP = mixed_run(Path()).specs[0].attempts[0].steps[0]
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | hostile_text,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(hostile_text, inner, max_size=2),
    max_leaves=5,
)


def record(folder, screenshot=None):
    trace = Trace(folder)
    with trace.call("spec"):
        name = screenshot or trace.save_picture(STEP.screenshot)
        trace.write("engine", "step", {**dataclasses.asdict(STEP), "screenshot": name})
        trace.write("judge", "request", {"provider": "gateway", "request": {"q": 1}, "reply": [2]})
        arguments = {"file": "a.yaml", "name": "saves", "attempt": 0}
        answer = {"arguments": arguments, "text": "pass", "isError": False, "ms": 9}
        trace.write("calls", "answered", {"tool": "spec", **answer})
    with trace.call("click"):
        pass


def test_the_layers_are_joined_call_by_call(tmp_path):
    record(tmp_path)
    recording = read_trace(tmp_path)
    spec, click = recording.calls
    read_back = [dataclasses.asdict(step) | {"comparison": {}} for step in spec.steps]
    assert read_back == [dataclasses.asdict(STEP)]
    assert (spec.answer.text, spec.exchanges[0].reply) == ("pass", [2])
    assert (click.tool, click.answer, click.steps, recording.problems) == ("click", None, [], [])
    page = render(recording).decode()
    for words in ("<b>saves</b>", "Judge request 1 to gateway", "Asked and never answered"):
        assert words in page


def test_a_trace_cut_at_any_byte_is_not_damaged(tmp_path):
    record(tmp_path)
    file = tmp_path / "calls.jsonl"
    whole = file.read_bytes()
    for end in range(len(whole)):
        file.write_bytes(whole[:end])
        assert read_trace(tmp_path).problems == []


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{oops", "not valid JSON"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"a":' * 200 + b"1" + b"}" * 200, "nested more than 100 deep"),
        (b"[]", "not a JSON object"),
        (b'{"call": "x", "time": "noon"}', '"time" is not a time'),
    ],
    ids=range(6),
)
def test_a_damaged_line_is_named_and_the_rest_is_read(tmp_path, line, cause):
    file = tmp_path / "calls.jsonl"
    file.write_bytes(b"\n" + line + b"\n")
    record(tmp_path)
    recording = read_trace(tmp_path)
    assert recording.problems == [f"{file}:2: {cause}; the line is left out."]
    assert len(recording.calls) == 2


@given(st.data(), json_values)
def test_any_value_in_any_field_costs_at_most_its_line(data, value):
    with tempfile.TemporaryDirectory() as name:
        record(Path(name))
        file = Path(name, data.draw(st.sampled_from(["engine", "calls", "judge"])) + ".jsonl")
        lines = [json.loads(line) for line in file.read_text().splitlines()]
        line = lines[len(lines) // 2]
        line[data.draw(st.sampled_from(sorted(line)))] = value
        file.write_text("".join(json.dumps(line) + "\n" for line in lines))
        recording = read_trace(Path(name))
        assert len(recording.problems) <= 1
        assert b"<b>click</b>" in render(recording)


@pytest.mark.parametrize("name", ["../own.png", "{}/own.png", "link.png", "up/own.png", "..", "\0"])
def test_a_screenshot_name_never_leads_outside_the_folder(tmp_path, name):
    (tmp_path / "own.png").write_bytes(png("red"))
    folder = tmp_path / "trace"
    record(folder, name.format(tmp_path))
    (folder / "link.png").symlink_to(tmp_path / "own.png")
    (folder / "up").symlink_to(tmp_path)
    recording = read_trace(folder)
    assert recording.calls[0].steps[0].screenshot is None
    assert "is not a file in that folder" in recording.problems[0]


def test_a_folder_without_a_trace_is_refused(tmp_path):
    with pytest.raises(BadArgument, match=r"it has no calls\.jsonl"):
        read_trace(tmp_path)
