import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.steps.planner import plan


def brief(sentence):
    return [item.step.as_data() if item.step else (item.kind, item.text) for item in plan(sentence)]


@pytest.mark.parametrize(
    ("sentence", "items"),
    [
        (
            'Open Mousepad, type "stop, then click" and press ctrl s',
            [("open", "Mousepad"), {"type": "stop, then click"}, {"press": "ctrl+s"}],
        ),
        ("click Find and Replace", [{"click": "Find and Replace"}]),
        (
            "Please set the quantity to 1.5. Then hit Enter!",
            [{"fill": {"target": "the quantity", "value": "1.5"}}, {"press": "Enter"}],
        ),
        ("press the Save button", [{"click": "the Save button"}]),
        ("choose Save As from the File menu", [{"menu": "File > Save As"}]),
        (
            "pick Large from the Size list",
            [{"select": {"target": "the Size list", "value": "Large"}}],
        ),
        ("check Wrap; check that Wrap is checked", [{"check": "Wrap"}, ("ask", "Wrap is checked")]),
        (
            "enter Ada in the Name field, finally stop",
            [{"fill": {"target": "the Name field", "value": "Ada"}}, ("stop", "")],
        ),
        ("scroll the list down and juggle", [("unknown", "scroll the list down and juggle")]),
    ],
)
def test_a_sentence_becomes_its_steps(sentence, items):
    assert brief(sentence) == items


@pytest.mark.parametrize(
    ("sentence", "risky"),
    [
        ("click Delete", True),
        ("click Send", True),
        ("press Enter", True),
        ("click Bold", False),
        ('type "delete"', False),
    ],
)
def test_what_is_hard_to_undo_is_marked(sentence, risky):
    assert plan(sentence)[0].risky == risky


@given(st.text("ab ,.!;then click", min_size=1))
def test_quoted_text_is_typed_as_it_stands(text):
    assert brief(f'type "{text}" then click OK') == [{"type": text}, {"click": "OK"}]


@given(
    st.lists(
        st.sampled_from(["click", "type", "press", "and", ",", '"', "then", "in", "+", ".", "x"])
    )
)
def test_any_sentence_is_planned(words):
    assert all(item.as_json()["kind"] for item in plan(" ".join(words)))
