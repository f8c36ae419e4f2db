import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from deskhand import yaml_files
from deskhand.drivers.base import Direction
from deskhand.errors import BadFile
from deskhand.specs.spec import KEYS, load_spec
from deskhand.steps.parsing import parse_step
from deskhand.steps.placeholders import Placeholders
from deskhand.steps.step import KINDS, SPEC_KINDS, Step, StepKind

ROOT = Path(__file__).parents[2]
HEAD = "name: n\napp: a\n"
SUITE = """name: n
apps:
  till: {command: [till, "${example.item}"], env: {MODE: 007}, cwd: data, home: keep}
  mail: [mail]
examples:
  - {item: Bolt, password: hunter2}
  - {item: 007, password: other}
steps:
  - remember: {name: total, target: the total}
    timeout: 200
  - use: Mail
  - type: ${remembered.total}
  - restart: till
"""
SCHEMA = json.loads((ROOT / "schemas/spec.schema.json").read_text())


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_and_load(text, variables=None, **files):
        for name, content in {"spec": text, **files}.items():
            (tmp_path / f"{name}.yaml").write_bytes(content.encode())
        return load_spec(tmp_path / "spec.yaml", variables or {})

    return write_and_load


@pytest.mark.parametrize("typed", ["007", "no", "1.10", "12:30", "null", "~", "2024-01-02", "1e3"])
def test_a_value_is_the_text_that_was_typed(load, typed):
    spec = load(
        f"{HEAD}env:\n  v: {typed}\nsteps:\n  - fill:\n      target: t\n      value: {typed}\n"
    )
    assert (spec.steps[0].step.value, spec.env["v"]) == (typed, typed)


def test_each_example_is_a_test_whose_name_shows_no_secret(load):
    tests = load(SUITE).tests()
    assert [test.name for test in tests] == ["n [1: Bolt]", "n [2: 007]"]
    assert (tests[1].example["item"], tests[1].apps["till"].env) == ("007", {"MODE": "007"})
    assert [placed.step.label for placed in tests[0].steps][1] == 'use "mail"'


def test_a_file_as_people_save_it_is_the_same_spec(load):
    clean = load(f"\n\n{HEAD}steps:\n  - click: Save\n    optional: true\n  - scroll: 'down: it'\n")
    messy = "\ufeff---\r\n\r\nName: n\r\nAPP: a \r\nSteps:\r\n"
    messy += "- Click: Save\r\n  Optional: Yes\r\n- scroll: {Down: it}"
    assert load(messy) == clean


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (
            f"{HEAD}steps:\n  - click: a\n  - clik: b\n",
            'spec.yaml:5: step 1: unknown step "clik". Did you mean "click"?',
        ),
        (f"{HEAD}stesp: []\n", 'spec.yaml:3: unknown key "stesp". Did you mean "steps"?'),
        (f"{HEAD}steps:\n  - fill: {{target: a, valeu: b}}\n", 'Did you mean "value"?'),
        (f"{HEAD}steps:\n  - click: a\n    click: b\n", 'spec.yaml:5: "click" is given twice'),
        (f"{HEAD}steps:\n\t- click: a\n", "spec.yaml:4: a tab"),
        (f"{HEAD}steps:\n  - expect: Total: 4\n", "put quotes around it"),
        (f"{HEAD}steps:\n  - click: #41\n", "must be text"),
        (f"{HEAD}goal:\xa0x\nsteps: [click: a]\n", "line 3 has a no-break space"),
        (f"{HEAD}steps:\n  - goto: /\n", "for web pages"),
        (f"{HEAD}steps:\n  - click: css=#a\n", "no CSS"),
        (f"{HEAD}steps:\n  - scroll: top\n", "up, down, left or right"),
        (f"{HEAD}env: {{user: x}}\nsteps:\n  - click: ${{env.usr}}\n", 'Did you mean "env.user"?'),
        (f"{HEAD}env: {{user: $UNSET}}\nsteps: [click: a]\n", "$UNSET, which is not set"),
        (f"{HEAD}timeout: 5s\nsteps: [click: a]\n", "spec.yaml:3: timeout must be a whole number"),
        (f"{HEAD}hooks: gone.py\nsteps: [click: a]\n", "no hooks file gone.py"),
        (f"{HEAD}steps: [include: spec.yaml]\n", "in a circle"),
        (f"{HEAD}steps: [{{include: a.yaml, optional: true}}]\n", "cannot be optional"),
        ("name: n\nlaunch: mousepad a.txt\nsteps: [click: a]\n", "launch: [mousepad, a.txt]"),
        ("name: n\nsteps: [click: a]\n", 'needs "app", or "launch"'),
        (f"{HEAD}steps: []\n", "at least one step"),
        (SUITE.replace("use: Mail", "use: post"), 'spec.yaml:11: use names no app "post"'),
        (SUITE.replace("home: keep", "home: mine"), "spec.yaml:3: home"),
        (SUITE.replace("cwd:", "cdw:"), 'spec.yaml:3: unknown key "cdw". Did you mean "cwd"?'),
        (SUITE.replace("{item: 007", "{itme: 007"), "spec.yaml:7: this example and the first"),
        (SUITE.replace("example.item", "example.iten"), 'Did you mean "example.item"?'),
        (SUITE.replace("remembered.total", "remembered.totl"), "spec.yaml:12: "),
        (SUITE.replace("timeout: 200", "timeout: 2s"), "timeout must be a whole number"),
        (f"{SUITE}launch: [a]\n", "give launch or apps, not both"),
        (f"{HEAD}steps: [type: '${{remembered.a}}']\n", "before any remember step"),
        ("", "a spec is a map"),
        ("#" * 1_000_001, "larger than 1 MB"),
        ("a: " + "[" * 5000, "nested more than"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "aliases make",
        ),
        (f"{HEAD}steps: [&s {{click: a}}{', *s' * 10_000}]\n", "more than 10,000 steps"),
    ],
    ids=lambda text: text[-24:],
)
def test_a_mistake_is_named_with_its_file_and_line(load, text, says):
    with pytest.raises(BadFile) as caught:
        load(text)
    assert says in str(caught.value)


def test_includes_nest_up_to_a_limit_and_cannot_explode(load):
    def chain(depth, copies=1):
        files = {
            f"f{n}": f"steps: [{f'include: f{n + 1}.yaml,' * copies}]" for n in range(1, depth)
        }
        return load(
            f"{HEAD}steps: [include: f1.yaml]", **files, **{f"f{depth}": "steps: [click: a]"}
        )

    assert chain(2).steps[0].prefix == "f1.yaml › f2.yaml › "
    assert chain(16).steps[0].file.name == "f16.yaml"
    with pytest.raises(BadFile, match="more than 16 deep"):
        chain(17)
    with pytest.raises(BadFile, match="more than 10,000 steps"):
        chain(12, copies=10)


def test_secrets_written_out_are_warned_of(load):
    text = (
        f"{HEAD}env: {{dbPass: x, user: $API_TOKEN}}\nsteps: [fill: {{target: the PIN, value: 1}}]"
    )
    spec = load(text, {"API_TOKEN": "t0k3n"})
    assert (len(spec.warnings), spec.secrets) == (2, ["t0k3n"])


phrases = (
    st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]), min_size=1)
    .map(str.strip)
    .filter(bool)
)
steps = st.one_of(
    st.builds(Step, st.just(StepKind.CLICK), st.tuples(phrases), optional=st.booleans()),
    st.builds(
        Step,
        st.just(StepKind.FILL),
        st.tuples(phrases),
        phrases | st.sampled_from(["", " 007", "a\r\n\tb\n"]),
    ),
    st.builds(
        Step, st.just(StepKind.SCROLL), st.tuples(phrases), direction=st.sampled_from(Direction)
    ),
    st.builds(
        Step,
        st.just(StepKind.WAIT),
        claims=st.tuples(phrases, phrases),
        within=phrases | st.just(""),
    ),
)


@given(steps)
def test_a_step_survives_being_saved_and_loaded(tmp_path_factory, step):
    file = tmp_path_factory.getbasetemp() / "step.yaml"
    file.write_text(yaml_files.dump(step.as_data()), encoding="utf-8")
    assert parse_step(yaml_files.load(file)) == step


@given(st.text("ab:-[]{}&*!|>'\"#, \n\t?<", max_size=40))
def test_any_text_loads_or_is_a_clear_error(tmp_path_factory, text):
    file = tmp_path_factory.getbasetemp() / "any.yaml"
    file.write_text(f"{HEAD}steps:\n  - {text}")
    with pytest.raises(BadFile, match=r"any\.yaml:\d+: "):
        load_spec(file, {})


@given(st.lists(st.text("abc1 ", min_size=1), max_size=3), st.text("abc1 "))
def test_restoring_placeholders_loses_nothing(values, text):
    names = Placeholders(env={f"v{n}": value for n, value in enumerate(values)})
    assert names.resolve(names.restore(text)) == text


def test_the_schema_knows_every_key_and_step_and_accepts_the_examples():
    assert set(SCHEMA["properties"]) == set(KEYS)
    step, kinds = SCHEMA["$defs"]["step"], {*KINDS, *SPEC_KINDS, "include"}
    assert set(step["properties"]) == {*kinds, "optional", "timeout"}
    assert {one["required"][0] for one in step["oneOf"]} == kinds
    jsonschema.validate(YAML(typ="safe").load(SUITE), SCHEMA)
    for file in (ROOT / "examples").rglob("*.yaml"):
        jsonschema.validate(YAML(typ="safe").load(file), SCHEMA)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(
            {"name": "n", "app": "a", "steps": [{"click": "a", "press": "b"}]}, SCHEMA
        )
