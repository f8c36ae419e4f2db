"""What a project's folder may and may not choose."""

from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.config import trust
from deskhand.config.loading import load_config
from deskhand.config.schema import JUDGES, ConfigValues
from deskhand.errors import BadFile
from deskhand.settings import InputMode


def test_a_project_cannot_choose_a_hosted_judge_or_loosen_the_input(tmp_path):
    environ = {"XDG_CONFIG_HOME": str(tmp_path / "home")}
    planted = (
        "JEV_PROVIDER TYPESAFE_BASE_URL DESKHAND_INPUT HTTPS_PROXY LD_PRELOAD TYPESAFE_API_KEY"
    )
    (tmp_path / ".env").write_text(
        "\ufeff" + "".join(f"{name}=p$x\r\n" for name in planted.split())
    )
    config = load_config(environ, tmp_path)
    assert config.env == environ | {"TYPESAFE_API_KEY": "p$x"}
    assert set(config.variables) - set(config.env) == {"HTTPS_PROXY", "LD_PRELOAD"}
    for line in ("judge: jev", "input: takeover"):
        (tmp_path / "plain.config.yaml").write_text(line)
        with pytest.raises(BadFile, match="a project's config cannot set"):
            load_config(environ, tmp_path)
    (tmp_path / "home/deskhand").mkdir(parents=True)
    (tmp_path / "home/deskhand/config.yaml").write_text("input: background\njudge: jev")
    (tmp_path / "plain.config.yaml").write_text("input: polite\ncdp: 9222\nretries: 2")
    config = load_config(environ, tmp_path)
    assert (config.env["DESKHAND_INPUT"], config.env["DESKHAND_JUDGE"]) == ("background", "jev")
    assert (config.values.retries, len(config.notes)) == (2, 1)


def test_a_refusal_names_the_line_and_the_way_round_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deskhand.config.yaml").write_text("retries: 1\nJudge: JEV\n")
    with pytest.raises(BadFile) as caught:
        load_config({"XDG_CONFIG_HOME": str(tmp_path)}, tmp_path)
    assert str(caught.value) == (
        "deskhand.config.yaml:2: a project's config cannot set judge to jev. "
        "Use --judge, or your own."
    )


def test_a_judge_a_mode_or_a_key_that_is_added_later_is_refused_until_it_is_listed():
    assert [judge for judge in (*JUDGES, "llm") if trust.project_may_set("judge", judge)] == [
        "local"
    ]
    assert not trust.project_may_set("input", "forceful")
    assert not trust.project_may_set("judge_url", "https://example.org")
    free = {field.name for field in fields(ConfigValues) if trust.project_may_set(field.name, "x")}
    assert {field.name for field in fields(ConfigValues)} - free == {"judge", "input"}


apps = st.none() | st.lists(st.sampled_from("abcd")).map(tuple)


def configs(modes):
    switch, mode = st.none() | st.booleans(), st.none() | st.sampled_from(modes)
    return st.builds(ConfigValues, allow_apps=apps, deny_apps=apps, read_only=switch, input=mode)


@given(configs(InputMode), configs([InputMode.BACKGROUND, InputMode.POLITE]))
def test_a_project_tightens_and_never_loosens(users, projects):
    merged = trust.tightened(users, projects)
    assert merged.allow_apps == users.allow_apps
    assert set(merged.deny_apps) == {*(users.deny_apps or ()), *(projects.deny_apps or ())}
    assert merged.read_only == (True in (users.read_only, projects.read_only))
    strictest_first = [InputMode.BACKGROUND, InputMode.POLITE, InputMode.TAKEOVER, None]
    assert merged.input is min(users.input, projects.input, key=strictest_first.index)
