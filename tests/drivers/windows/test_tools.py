"""The whole of Deskhand, as an agent and a shell meet it. They need no tree."""

import json
import os
import sys
from asyncio import run
from pathlib import Path

import psutil
import pytest
from support.agent import Reply, connect
from support.waiting import eventually, is_alive

from deskhand import runtime
from deskhand.host import lifecycle
from deskhand.host.id_allocator import FIRST
from deskhand.host.paths import HostPaths
from deskhand.win32 import security

MCP = sys.executable, "-m", "deskhand", "mcp", "--tools", "indexed"


def test_an_agent_types_and_clicks_politely(classic, system):
    form, cover = classic("form"), classic("cover")
    app, pointer = str(form.pid), run(system.pointer())
    with connect(os.environ, command=MCP) as agent:
        assert "python" in agent.call("list_apps").text
        assert "Classic form é漢" in agent.call("get_app_state", app=app).text
        assert agent.call("type_text", app=app, text="é漢😀").route == "foreground"
        form.comes_to("text", "é漢😀")
        assert run(system.active()) == cover.handle
        form.raise_it()
        bounds = form.window.bounds
        assert agent.call("get_app_state", app=app).image.size == bounds[2:]
        x, y = form.box("button").moved(-bounds.x, -bounds.y).centre
        agent.call("click", app=app, x=x, y=y)
        form.comes_to("presses", 1)
    assert (run(system.pointer()), cover["keys"], cover["mouse"]) == (pointer, [], [])


def test_in_the_background_text_goes_as_messages_until_a_pause(classic, system, deskhand):
    note, cover = classic("note"), classic("cover")
    with connect(os.environ, "--input", "background", command=MCP) as agent:
        agent.call("get_app_state", app=str(note.pid))
        assert agent.call("type_text", app=str(note.pid), text="quiet").route == "window"
        deskhand("pause")
        try:
            assert "has paused" in agent.fails("type_text", app=str(note.pid), text="more")
        finally:
            deskhand("resume")
    assert (note["text"], run(system.active())) == ("quiet", cover.handle)


def test_a_guard_knows_a_program_with_or_without_its_suffix(classic, deskhand):
    form = classic("form")
    for name in ("Python", "python.exe"):
        assert "is denied" in deskhand("snapshot", form.pid, "--deny-app", name).stderr


def test_a_spec_launches_notepad_and_ends_it(deskhand, tmp_path, system):
    (tmp_path / "a.yaml").write_text(
        "name: a\napp: notepad\nlaunch: [notepad.exe]\nsteps:\n  - press: F5\n"
    )
    done = deskhand("run", "a.yaml", "--input", "takeover", "--timeout", 60_000)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "notepad" not in [window.program for window in run(system.screen.windows())]


def test_the_doctor_reports_on_windows(deskhand):
    said = deskhand("doctor").stdout
    assert "ok    desktop: Windows" in said
    assert "ok    displays: " in said
    assert "UI Automation: " in said


@pytest.fixture
def host(deskhand):
    yield lambda command: json.loads(deskhand("host", command).stdout)
    deskhand("host", "start")
    deskhand("host", "stop")
    assert "Traceback" not in (runtime.desktop_folder({}) / "host.log").read_text()


def test_the_host_serves_shells_and_agents_over_its_pipe(classic, deskhand, host):
    form = classic("form")
    assert host("status")["status"] == "stopped"
    started = host("start")
    assert (started.get("idempotent"), host("start").get("idempotent")) == (False, True), started
    process = psutil.Process(started["pid"])
    assert host("status")["data"]["pid"] == process.pid
    shown = Reply(deskhand("snapshot", form.pid).stdout, False, None).id("standard window")
    assert int(shown) >= FIRST
    with connect(os.environ, command=MCP) as agent:
        state = agent.call("get_app_state", app=str(form.pid))
        assert (state.id("standard window"), state.image.size) == (shown, form.window.bounds[2:])
    stopped = host("stop")
    assert (stopped["killEscalated"], set(stopped["residueState"].values())) == (False, {True})
    assert not is_alive(process)


def test_a_killed_host_is_reported_done_without_and_replaced(deskhand, host):
    process = psutil.Process((first := host("start"))["pid"])
    process.kill()
    eventually(lambda: not is_alive(process))
    assert host("status")["code"] == "STALE_OR_AMBIGUOUS"
    assert deskhand("list-apps").returncode == 0
    assert host("start")["generation"] != first["generation"]


def test_a_frozen_host_times_out_and_is_killed(host, monkeypatch):
    monkeypatch.setattr(lifecycle, "PROBE_SECONDS", 0.2)
    psutil.Process(host("start")["pid"]).suspend()
    with pytest.raises(lifecycle.LifecycleError, match="does not answer"):
        lifecycle.status({})
    assert lifecycle.stop({})["killEscalated"]


def test_a_client_refuses_a_pipe_that_is_another_users(host, monkeypatch):
    """A test has one user, so the client is told that it is someone else."""
    started = host("start")
    paths = HostPaths(Path(started["socketPath"]).parent)
    with paths.connect() as connection:
        assert connection.own_server() == started["pid"]
        monkeypatch.setattr(security, "user", lambda: "S-1-5-21-1-2-3-4")
        assert connection.own_server() is None
