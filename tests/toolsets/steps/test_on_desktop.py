import json
import os
import re
import signal
import stat
import subprocess

import psutil
import pytest
from support.agent import DESKHAND, Stepping, connect
from support.jev_stand_in import JevStandIn
from support.waiting import eventually, is_alive

pytestmark = pytest.mark.parametrize("toolkit", ["gtk3"])
HOOKS = """
from pathlib import Path
def setup(): return {"user": {"name": "Ada"}, "api_token": "tok-12345"}
def teardown(data, result): Path("torn").write_text(f"{data['user']['name']} {result['status']}")
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("project")


@pytest.fixture(scope="module")
def client(desktop, folder):
    with connect(desktop.env, "--trace", "trace", cwd=folder) as agent:
        yield agent


@pytest.fixture
def app(client, form):
    stepping = Stepping(client)
    stepping.open(form.pid, "Review")
    return stepping


def test_reading(app, form):
    assert {"name": "form", "pid": form.pid} in app.call("apps")
    assert app.call("find", kind="fill", target="Email")["detail"].startswith(
        '→ text_field "Email"'
    )
    assert app.call("find", kind="check", target="Email")["found"] is False
    claims = [
        "Delete is disabled",
        "Save is disabled",
        "The weather is fine",
        app.id("button") + " is enabled",
    ]
    assert [a["answer"] for a in app.call("ask", claims=claims)["answers"]] == [
        "yes",
        "no",
        "unsure",
        "yes",
    ]
    assert 'value="Small"' in app.call("read", question="What is the size?")["answer"]
    assert app.call("snapshot", within="the Fruit list")["aria"].startswith('table "Fruit"')
    compact = app.call("snapshot", mode="compact", maxChars=450)
    assert len(compact["observed"]["aria"]) <= 450
    assert compact["coverage"]["omittedLines"] > 0
    assert "menu_item" not in compact["observed"]["aria"]
    smart = app.call("snapshot", mode="smart", intent="choose a fruit")
    assert smart["inferred"]["selection"]["status"] == "focused"
    assert "Banana" in smart["observed"]["aria"]
    assert "Quantity" not in smart["observed"]["aria"]
    assert app.agent.call("screenshot").image.width == 420
    assert app.call("close") == {"closed": True}
    assert "call open first" in app.agent.fails("snapshot")


def test_a_saved_flow_holds_no_id_or_secret_and_replays_with_no_judge(app, form, folder, desktop):
    (folder / "hooks.py").write_text(HOOKS)
    opened = app.open(form.pid, "Review", hooks="hooks.py")
    assert opened["placeholders"] == ["${hooks.user.name}", "${hooks.api_token}"]
    app.step(fill={"target": app.id('text_field "Name"'), "value": "${hooks.user.name}"})
    app.attempt(fill={"target": "the field that is not there", "value": "mistyped-secret"})
    app.step(fill={"target": "Password", "value": "007 secret"})
    app.step(fill={"target": "Email", "value": "007"})
    app.step(click=app.id('button "Save"'))
    app.step(expect='The Name field contains "${hooks.user.name}"')
    (folder / "other.yaml").write_text("services: {}\n")
    assert "is not a spec" in app.agent.fails("save", path="other.yaml")
    saved = app.call("save", path="flows/order.yaml")
    assert (saved["steps"], saved["env"]) == (5, {"password": "$PASSWORD"})
    app.call("close")
    assert (folder / "torn").read_text() == "Ada inconclusive"
    assert "#" not in (folder / "flows/order.yaml").read_text()
    for file in [*folder.glob("flows/*"), *folder.glob("trace/*.jsonl")]:
        assert "secret" not in file.read_text().replace("[secret]", ""), file
    assert {stat.S_IMODE(file.stat().st_mode) for file in folder.glob("trace/*")} == {0o600}
    command = [DESKHAND, "run", saved["path"], "--mode", "no-judge"]
    env = desktop.env | {"PASSWORD": "another"}
    done = subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert (form["password"], form["email"], form["events"]) == ("another", "007", ["Save"] * 2)


@pytest.mark.desktop
def test_a_headless_agent_launches_an_app_by_name_and_a_signal_tears_down(tmp_path, toolkit):
    (tmp_path / "hooks.py").write_text(HOOKS)
    with connect({"PATH": os.environ["PATH"]}, "--headless", cwd=tmp_path) as agent:
        app = Stepping(agent)
        for command_line in ("touch planted", "mousepad planted", "/usr/bin/mousepad"):
            assert "never run" in agent.fails("open", app=command_line, launch=True)
        pid = app.call("open", app="Mousepad", launch=True, hooks="hooks.py")["pid"]
        app.step(menu="Document > Tab Size > 4")
        app.step(rightclick="the text area")
        app.step(menu="Select All")
        mousepad = psutil.Process(pid)
        os.kill(agent.pid, signal.SIGTERM)
        eventually(lambda: not is_alive(mousepad))
    assert (tmp_path / "torn").read_text() == "Ada pass"


def test_the_hosted_judge_is_asked_only_when_chosen_and_only_what_is_unsure(
    desktop, form, tmp_path
):
    with JevStandIn(choose='"Save"') as jev:
        with connect(
            desktop.env | {k: v for k, v in jev.env().items() if k != "JEV_PROVIDER"}
        ) as agent:
            app = Stepping(agent)
            app.open(form.pid, "Review")
            assert app.attempt(click="whatever makes it permanent")["status"] == "inconclusive"
        with connect(desktop.env | jev.env(), "--judge", "jev", "--trace", str(tmp_path)) as agent:
            app = Stepping(agent)
            app.open(form.pid, "Review")
            app.step(fill={"target": "the Password field", "value": "hunter-22"})
            assert jev.requests == []
            assert app.step(click="whatever makes hunter-22 permanent")["jevTokens"] > 0
    assert form["events"] == ["Save"]
    assert "permanent" in (tmp_path / "judge.jsonl").read_text()
    assert "hunter-22" not in repr(jev.requests) + (tmp_path / "judge.jsonl").read_text()


def test_only_what_is_in_a_steps_picture_is_outlined(app, folder):
    app.step(menu="File > Export")
    lines = (folder / "trace/engine.jsonl").read_text().splitlines()
    (outlines,) = re.findall(r'"outlines": ?(\[.*?\]\])', lines[-1])
    assert len(json.loads(outlines)) == 1
