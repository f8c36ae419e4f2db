"""What the inspector writes can be read back as the same step, and picks the same element."""

import os

from hypothesis import given
from hypothesis import strategies as st
from support.trees import app, node

from deskhand import yaml_files
from deskhand.inspector.code import as_python, as_yaml, typed_step, yaml_line
from deskhand.inspector.locators import selector_for
from deskhand.judge.selecting import matches_of, selector_of
from deskhand.steps.parsing import parse_step

TEXTS = st.text("aé世 \n\t:#,{}[]'\"\\-07", max_size=8)
STEPS = st.one_of(
    TEXTS.map(lambda text: {"fill": {"target": "a: b, c", "value": text}}),
    TEXTS.map(lambda text: {"type": f"{text}a", "optional": True}),
    TEXTS.map(lambda text: {"expect": [f"a{text}a", "no"]}),
    TEXTS.map(lambda text: {"click": f"a{text}a"}),
).map(parse_step)


class Calls:
    def fill(self, target, value):
        self.step({"fill": {"target": target, "value": value}})

    def expect(self, *claims):
        self.step({"expect": claims})

    def click(self, target):
        self.step({"click": target})

    def step(self, step):
        self.made = parse_step(step)


@given(STEPS)
def test_a_step_comes_back_from_its_line_its_spec_and_its_python(step):
    data = step.as_data()
    assert "\n" not in yaml_line(data)
    assert typed_step(yaml_line(data)) == typed_step(f"- {yaml_line(data)}") == step
    assert parse_step(yaml_files.parse(as_yaml([data], {}), None)["steps"][0]) == step
    exec(as_python([data], {}), {"app": (calls := Calls())})
    assert calls.made == step


def test_a_secret_inside_a_text_comes_from_its_variable(monkeypatch):
    monkeypatch.setenv("PASSWORD", "hunter2")
    step = {"expect": 'It shows "${env.password}" or ${env.other}'}
    exec(as_python([step], {"password": "$PASSWORD"}), {"app": (calls := Calls()), "os": os})
    assert calls.made.claims == ('It shows "hunter2" or ${env.other}',)


@given(
    st.text("a \"'\\]/", min_size=1, max_size=6).filter(lambda name: name == " ".join(name.split()))
)
def test_a_selector_matches_its_element_alone(name):
    groups = [node("group", title, node("button", name), node("slider")) for title in "AB"]
    tree = app(node("window", "Pad", *groups)).tree
    for found in (found for found in tree.nodes if found.role in {"button", "slider"}):
        assert matches_of(tree, selector_of(selector_for(tree, found))) == [found]
