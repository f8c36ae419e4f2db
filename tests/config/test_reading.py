"""Config files and `.env` files, as people write them."""

import json
import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.config.reading import read_config_file, read_env_file
from deskhand.config.schema import TOP_LEVEL_KEYS, ConfigValues
from deskhand.errors import BadFile


def read(folder, text):
    (folder / "c.yaml").write_bytes(text.encode())
    return read_config_file(folder / "c.yaml", is_trusted=True)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("- a", "1: a config is a map with keys such as files, timeout, specTimeout."),
        ("bail: 1\nretrys: 2", '2: unknown key "retrys". Did you mean "retries"?'),
        ("\nspectimeout: 5s", "2: specTimeout must be a whole number of milliseconds above 0,"),
        ("maxTokens: 0", "1: maxTokens must be a whole number from 1 up."),
        ("bail: often", "1: bail must be true or false."),
        ("mode: nojudge", '1: mode must be one of judge, auto-healing, no-judge. Did you mean "no'),
        ("judge: llm", "1: judge must be one of local, jev."),
        ("tags: [a, [b]]", "1: tags must be text. If it holds a colon or starts with [, quote it."),
        ("denyApps: ''", "1: denyApps is empty."),
        ("reporters: [{output: a}]", "1: a reporter is NAME, NAME:FILE or {name: NAME, output:"),
        ("artifacts: out", "1: artifacts is a map with keys such as dir, screenshot, trace."),
        ("artifacts:\n  screenshot: never", "2: artifacts.screenshot must be one of off, on-f"),
        ("workers: 0\ntimeout: soon", "1: workers must be a whole number from 1 up."),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, text, says):
    with pytest.raises(BadFile, match=re.escape(f"c.yaml:{says}")):
        read(tmp_path, text)


def test_a_file_as_people_save_it_has_the_same_values(tmp_path):
    messy = '\ufeff---\r\n\r\nReadOnly: Yes \r\nRETRIES: "02"\r\ntags: a\r\ngrep:\r\n'
    assert read(tmp_path, messy).values == ConfigValues(read_only=True, retries=2, tags=("a",))


def test_a_timeout_of_zero_is_plains_and_is_ignored_with_a_note(tmp_path):
    found = read(tmp_path, "timeout: 0")
    assert found.values == ConfigValues()
    assert found.notes[0].endswith("c.yaml: ignored for desktop apps: timeout")


words = st.text("abc xyz-é$#:", min_size=1).map(str.strip).filter(bool)
sound_values = st.fixed_dictionaries(
    {},
    optional={
        "timeout": st.integers(1, 10**9),
        "max_tokens": st.integers(1, 10**9),
        "retries": st.integers(0, 9),
        "mode": st.sampled_from(["judge", "no-judge"]),
        "grep_invert": words,
        "deny_apps": st.lists(words).map(tuple),
        "read_only": st.booleans(),
    },
)


@given(sound_values)
def test_what_is_written_is_what_is_read(tmp_path_factory, values):
    lines = (f"{name.replace('_', '')}: {json.dumps(value)}\n" for name, value in values.items())
    assert read(tmp_path_factory.getbasetemp(), "".join(lines)).values.given() == values


any_value = st.recursive(
    st.sampled_from([None, "", "0", "7", "-1", "yes", "off", "local", "a:b", "9" * 5000]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["name", "output", "dir", "trace"]), inner)
    ),
    max_leaves=4,
)


@given(st.sampled_from(TOP_LEVEL_KEYS), any_value)
def test_any_value_is_read_or_refused_in_deskhands_own_words(tmp_path_factory, key, value):
    try:
        outcome = read(tmp_path_factory.getbasetemp(), f"\n{key}: {json.dumps(value)}").values
    except BadFile as error:
        outcome = str(error)
    own_words = rf"c\.yaml:2: ({key}|a reporter|unknown key)"
    assert isinstance(outcome, ConfigValues) or re.search(own_words, outcome)


@given(st.dictionaries(st.text("AB_", min_size=1), st.text('a é$#{}="')))
def test_a_quoted_variable_is_read_as_it_stands(tmp_path_factory, variables):
    file = tmp_path_factory.getbasetemp() / ".env"
    file.write_text("".join(f"{name}='{value}'\n" for name, value in variables.items()), "utf-8")
    assert read_env_file(file) == variables


def test_a_line_that_is_no_variable_is_named(tmp_path):
    (tmp_path / ".env").write_text("A=1\n\nnot a variable\n")
    with pytest.raises(BadFile, match=r"\.env:3: this line is not NAME=value\."):
        read_env_file(tmp_path / ".env")


def test_with_no_file_to_read_no_parser_is_imported(tmp_path):
    script = """
import pathlib, sys
import deskhand.cli.run, deskhand.toolsets.opening
from deskhand.config.loading import load_config
from deskhand.specs.lock_files import read_lock
load_config({"XDG_CONFIG_HOME": "."}, pathlib.Path()), read_lock(pathlib.Path("a.yaml"))
print(sorted({"pydantic", "pydantic_core", "dotenv", "ruamel.yaml"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).strip() == b"[]"
