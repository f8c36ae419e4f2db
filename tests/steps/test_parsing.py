"""The steps with points, keys, windows and files, from the maps that they are written as."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.errors import BadArgument
from deskhand.steps.parsing import parse_step
from deskhand.steps.points import Aim, aim_of

WORDS = st.sampled_from(["the canvas", '"at home"', "#4", "the meeting at 10,30"])
SHARES = st.integers(0, 1000).map(lambda share: share / 1000)
AIMS = st.one_of(
    WORDS.map(Aim),
    st.builds(Aim, WORDS, st.none(), st.tuples(SHARES, SHARES)),
    st.builds(Aim, st.just(""), st.tuples(st.integers(0, 9999), st.integers(0, 9999)), st.none()),
)
SCALARS = st.one_of(st.none(), st.booleans(), st.integers(), st.text(max_size=8), AIMS.map(str))
KEYS = st.sampled_from(["target", "source", "via", "with", "text", "caret", "title", "size", "x"])
BODIES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner)
)


@given(AIMS)
def test_a_target_is_read_back_as_it_is_written(aim):
    read = aim_of(str(aim))
    assert (read.words, read.pixel) == (aim.words, aim.pixel)
    assert list(read.shares or ()) == pytest.approx(list(aim.shares or ()))


@given(st.sampled_from(["click", "drag", "select_text", "paste", "choose_file", "window"]), BODIES)
def test_any_body_is_refused_by_name_or_is_written_back_as_the_same_step(kind, body):
    try:
        step = parse_step({kind: body})
    except BadArgument:
        return
    assert parse_step(step.as_data()) == step


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ({"Window": "Maximise"}, {"window": "maximize"}),
        ({"window": "notes.txt"}, {"window": {"title": "notes.txt"}}),
        ({"window": {"size": [800, 600]}}, {"window": {"size": "800x600"}}),
        ({"window": {"position": {"X": 0, "y": -5}}}, {"window": {"position": "0,-5"}}),
        (
            {"click": {"target": "A", "with": ["Control", "SHIFT"]}},
            {"click": {"target": "A", "with": "ctrl+shift"}},
        ),
        (
            {"drag": {"source": "A", "via": "B", "target": "C"}},
            {"drag": {"source": "A", "target": "C", "via": ["B"]}},
        ),
    ],
)
def test_other_ways_of_writing_a_step_mean_the_same(written, plain):
    assert parse_step(written).as_data() == plain


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ({"click": "the canvas at 20%,160%"}, "from 0% to 100%"),
        ({"click": "at 20%,60%"}, "names no element"),
        ({"check": "at 20,60"}, "is a point"),
        ({"click": {"target": "A", "with": "ctl"}}, 'Unknown modifier "ctl"'),
        ({"click": {"target": "at 20", 60: None}}, "quote it inside braces"),
        ({"drag": {"source": "A", "target": "B", "via": ["at 20", 60]}}, "Put quotes around each"),
        ({"select_text": {"target": "A", "text": "b", "caret": "left"}}, "before"),
        ({"window": {"size": "big"}}, "two whole numbers"),
        ({"window": {"action": "close", "size": "8x8"}}, "takes no size"),
        ({"window": {}}, "at least one of"),
        ({"paste": ""}, "is empty"),
    ],
)
def test_a_malformed_step_names_its_fault(step, says):
    with pytest.raises(BadArgument, match=says):
        parse_step(step)
