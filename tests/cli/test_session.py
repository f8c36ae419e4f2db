"""A shell session: each verb is a command of its own, and the app stays open between them."""

import json
import subprocess

import psutil
import pytest
from PIL import Image
from support.agent import DESKHAND
from support.apps import Fixture, form_command
from support.waiting import eventually

from deskhand.cli.verbs import VERBS
from deskhand.steps.step import KINDS


@pytest.fixture
def shell(desktop, tmp_path):
    def run(*words, env=None, stdin=None):
        done = subprocess.run(
            [DESKHAND, *words],
            env=desktop.env | (env or {}),
            cwd=tmp_path,
            input=stdin,
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout + done.stderr

    yield run
    run("close")


@pytest.fixture
def form(desktop):
    with Fixture(desktop, form_command("gtk3")) as fixture:
        fixture.tell("state")
        yield fixture


def hosts_in(folder):
    found = psutil.process_iter(["cmdline", "cwd"])
    return [
        p
        for p in found
        if "deskhand.host.process" in (p.info["cmdline"] or ()) and p.info["cwd"] == str(folder)
    ]


def test_every_step_is_a_verb():
    assert set(KINDS) <= VERBS.keys()


def test_a_job_is_done_verb_by_verb_with_true_exit_codes(shell, form, tmp_path):
    assert shell("click", "Save")[0] == 1
    assert 'button "Save" #' in eventually(
        lambda: (said := shell("open", str(form.pid)))[0] == 0 and said[1]
    )
    assert shell("fill", "Name", "--", "-12.50")[0] == 0
    assert shell("fill", "Notes", "-", stdin="one\ntwo\n")[0] == 0
    assert shell("click", "Save")[1].startswith("pass: ")
    assert (form["name"], form["notes"], form["events"]) == ("-12.50", "one\ntwo", ["Save"])
    codes = [
        ("expect", "Subscribe is checked"),
        ("click", "Quit"),
        ("click", "Quit", "--optional"),
        ("fill", "Name"),
    ]
    assert [shell(*words)[0] for words in codes] == [1, 1, 0, 2]
    assert shell("text", "--within", "Notes") == (0, "one\ntwo\n")
    assert "Fruit 30" not in shell("snapshot")[1]
    size = shell("screenshot", "form.png")[1].split()[1]
    assert size == "{}x{},".format(*Image.open(tmp_path / "form.png").size)
    assert shell("save", "form.yaml")[1].endswith("form.yaml: 3 steps\n")
    assert shell("click", "Save", "--session", "other")[0] == 1
    assert shell("open", str(form.pid), "--read-only")[0] == 2
    assert (shell("close"), hosts_in(tmp_path), form["events"]) == ((0, "closed\n"), [], ["Save"])


def test_a_session_keeps_its_guards_and_ends_once_it_is_idle(shell, form, tmp_path):
    brief = {"DESKHAND_IDLE_SECONDS": "5"}
    eventually(lambda: shell("open", str(form.pid), "--read-only", env=brief)[0] == 0)
    shell("open", str(form.pid))
    assert "read-only" in shell("click", "Save")[1]
    eventually(lambda: not hosts_in(tmp_path))
    assert (shell("snapshot")[0], form["events"]) == (1, [])


def test_a_headless_session_has_a_desktop_of_its_own_that_ends_with_it(shell, form, tmp_path):
    (file := tmp_path / "notes.txt").write_text("milk")
    assert shell("open", "mousepad", "--headless", "--", "-notes.txt")[0] == 1
    assert 'value="milk"' in shell("open", "mousepad", "notes.txt", "--headless")[1]
    (listed,) = shell("windows")[1].splitlines()
    mousepad = psutil.Process(int(listed.split()[2].rstrip(")")))
    steps = [{"fill": {"target": "the document", "value": "tea"}}, {"menu": "File > Save"}]
    assert shell("batch", json.dumps(steps))[0] == 0
    eventually(lambda: file.read_text() == "tea")
    shell("close")
    assert not mousepad.is_running()


def test_call_stops_and_exits_with_1_at_a_step_that_did_not_pass(shell, form):
    eventually(lambda: "Save" in shell("snapshot", str(form.pid))[1])
    steps = [{"expect": "Subscribe is checked"}, {"click": "Save"}]
    calls = [{"tool": "open", "args": {"pid": form.pid}}, {"tool": "screenshot"}]
    calls += [{"tool": "step", "args": {"step": step}} for step in steps]
    code, said = shell("call", "--calls", json.dumps(calls))
    assert (code, len(results := json.loads(said)), form["events"]) == (1, 3, [])
    assert Image.open(results[1]["result"]["content"][1]["path"]).format == "PNG"
