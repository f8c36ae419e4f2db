"""Clients that stay connected: MCP servers, and the dispatcher that they are built on."""

import asyncio
import contextlib
import json
import os
import signal

import psutil
import pytest
from mcp import Client, StdioServerParameters, types
from support.agent import DESKHAND, Driven, Reply, connect
from support.waiting import eventually

from deskhand.headless.desktop import DEFAULT_SIZE
from deskhand.host import lifecycle, wire
from deskhand.host.dispatcher import Dispatcher
from deskhand.settings import PRIVATE_DESKTOP_VARIABLE, Choices, Guards, Request

HOOKS = """
from pathlib import Path
def setup(): return {}
def teardown(data, result): Path("torn").touch()
"""


@pytest.fixture
def client(desktop, tmp_path):
    """Opens a dispatcher, and gives a function that calls a tool through it."""

    @contextlib.asynccontextmanager
    async def opened(**choices):
        request = Request(
            ("steps", "indexed", "screen"), desktop.env, str(tmp_path), Choices(**choices)
        )
        async with Dispatcher(request) as dispatcher:

            async def call(tool, ask=None, **arguments):
                result = await dispatcher.call(tool, arguments, ask)
                return Reply(result["content"][0]["text"], result["isError"], None)

            call.turn_ended = dispatcher.turn_ended
            yield call

    return opened


async def element(call, form, pattern):
    async with asyncio.timeout(30):
        while not (state := await call("get_app_state", app=form.pid)).lines(pattern):
            pass
    return {"app": form.pid, "element_index": state.id(pattern)}


async def serving_pid(call):
    return json.loads((await call("computer_use_status")).text)["pid"]


def test_one_clients_guards_hold_while_another_has_none(host, client, form):
    async def run():
        async with (
            client() as free,
            client(guards=Guards(read_only=True)) as reader,
            client(guards=Guards(denied=("form",))) as denied,
        ):
            save = await element(free, form, "button Save")
            replies = await asyncio.gather(*(c("click", **save) for c in (reader, free, denied)))
            assert [reply.is_error for reply in replies] == [True, False, True]
            assert "is denied" in (await denied("get_app_state", app=form.pid)).text
            assert {await serving_pid(call) for call in (free, reader, denied)} == {host["pid"]}

    asyncio.run(run())
    assert form["events"] == ["Save"]


@pytest.mark.parametrize("toolkit", ["gtk4"])
@pytest.mark.parametrize("hosted", ["neither", "one", "both"])
def test_two_agents_never_interleave_their_typing(no_host, desktop, client, form, hosted):
    async def run():
        async with client() as one, client() as other:
            pids = []
            for call, moment in (one, "both"), (other, "one"):
                if hosted == moment:
                    lifecycle.start(desktop.env)
                await call("click", **await element(call, form, "text field Name"))
                pids.append(await serving_pid(call))
            assert pids.count(os.getpid()) == ["both", "one", "neither"].index(hosted)
            await asyncio.gather(
                one("type_text", app=form.pid, text="a" * 150),
                other("type_text", app=form.pid, text="b" * 150),
            )

    asyncio.run(run())
    assert form["name"] in {"a" * 150 + "b" * 150, "b" * 150 + "a" * 150}


@pytest.mark.parametrize("toolkit", ["gtk4"])
def test_a_host_killed_in_mid_drag_leaves_no_button_down(host, desktop, shell, form, xserver):
    process = psutil.Process(host["pid"])
    with connect(desktop.env, "--tools", "indexed,screen") as agent:
        app = Driven(agent, form.pid, "button Save")
        old = app.last.id("button Save")
        tree = json.loads(agent.call("computer_use_ax_tree", app_id=app.app).text)["tree"]
        box = tree["children"][0]["bounds"]
        across = (box["x"] + box["width"] // 2) * 1000 // DEFAULT_SIZE[0]
        down = (box["y"] + box["height"] // 2) * 1000 // DEFAULT_SIZE[1]

        def drag():
            seen = json.loads(agent.call("computer_use_observe").text)
            lease = {name: seen[name] for name in ("capture_id", "topology_version")}
            path = {"start_x": across - 20, "start_y": down, "end_x": across + 60, "end_y": down}
            return agent.start("computer_use_drag", intent="slide", **lease, **path)

        def caught():
            nonlocal call
            call = drag() if call.done() else call
            if not xserver.held()[1]:
                return False
            process.suspend()
            eventually(lambda: process.status() == psutil.STATUS_STOPPED, pause=0)
            return xserver.held()[1] or process.resume()

        call = drag()
        eventually(caught, pause=0)
        shell.kill(process.pid)
        assert json.loads(call.result().text)["error"]["code"] == "ACTION_OUTCOME_UNKNOWN"
        eventually(lambda: xserver.held() == ([], 0))

        app.state()
        assert "read the state first" in agent.fails("click", app=app.app, element_index=old)
        assert "Save" not in form["events"]
        app.click("button Save")
        assert form["events"].count("Save") == 1


def test_a_client_moves_to_the_next_host_without_its_ids(host, desktop, client, form):
    async def run():
        async with client() as call:
            old = await element(call, form, "button Save")
            await asyncio.to_thread(lifecycle.stop, desktop.env)
            successor = await asyncio.to_thread(lifecycle.start, desktop.env)
            assert "Nothing was sent" in (await call("click", app=form.pid, x=9, y=9)).text
            await element(call, form, "button Save")
            assert "read the state first" in (await call("click", **old)).text
            assert await serving_pid(call) == successor["pid"]

    asyncio.run(run())
    assert form["events"] == []


def test_silence_after_an_action_is_an_unknown_outcome(host, client, form, monkeypatch):
    async def run():
        async with client() as call:
            save = await element(call, form, "button Save")
            monkeypatch.setattr(wire, "SILENCE_SECONDS", 0.2)
            os.kill(host["pid"], signal.SIGSTOP)
            try:
                eventually(lambda: psutil.Process(host["pid"]).status() == psutil.STATUS_STOPPED)
                return await asyncio.gather(call("click", **save), call("computer_use_observe"))
            finally:
                os.kill(host["pid"], signal.SIGCONT)

    action, reading = asyncio.run(run())
    assert "outcome is unknown" in action.text
    assert json.loads(reading.text)["error"]["code"] == "TIMEOUT"
    assert form["events"] in ([], ["Save"])


def test_a_long_call_pulses_lets_others_by_and_can_be_cancelled(host, client, form, monkeypatch):
    monkeypatch.setattr(wire, "SILENCE_SECONDS", 2.5)

    async def run():
        async with client() as call:
            await element(call, form, "button Save")
            await call("open", pid=form.pid)
            steps = [{"wait": 'The text "Later" is shown'}, {"click": "the Save button"}]
            batch = asyncio.create_task(call("batch", steps=steps))
            assert await serving_pid(call) == host["pid"]
            assert not (await asyncio.wait([batch], timeout=3))[0]
            batch.cancel()
            await call("list_apps")
            form.tell("insert", "Later")
            # The step tools take turns, so this would wait for a batch that had gone on.
            assert "Later" in (await call("snapshot")).text

    asyncio.run(run())
    assert form["events"] == []


def test_hooks_are_torn_down_when_a_client_leaves_or_is_killed(host, shell, form):
    (shell.folder / "hooks.py").write_text(HOOKS)
    shell.state(form)
    opening = {"pid": form.pid, "hooks": "hooks.py"}
    assert not shell.call("open", **opening).is_error
    (shell.folder / "torn").unlink()

    calls = json.dumps([{"tool": "open", "args": opening}, {"tool": "apps"}])
    doomed = shell.begin("call", "--calls", calls, "--sleep", "100", "--trace", "trace")
    log = shell.folder / "trace/calls.jsonl"
    eventually(lambda: log.exists() and "answered" in log.read_text())
    assert not (shell.folder / "torn").exists()
    doomed.kill()
    doomed.communicate()
    eventually((shell.folder / "torn").exists)


def test_the_end_of_a_turn_gives_the_pointer_back(host, client, form, xserver):
    async def run():
        async with client(input="polite") as call:
            await element(call, form, "button Save")
            await call("open", pid=form.pid)
            before = xserver.pointer()
            await call("step", step={"hover": "the Review button"})
            assert xserver.pointer() != before
            await call.turn_ended()
            assert xserver.pointer() == before

    asyncio.run(run())


def test_the_person_is_asked_through_the_host(no_host, desktop, client, form):
    """Nobody is asked on a private desktop, so the host is not told that this is one."""
    env = {name: value for name, value in desktop.env.items() if name != PRIVATE_DESKTOP_VARIABLE}
    lifecycle.start(env)
    form.tell("insert", "Send")
    questions, answers = [], ["decline", "accept"]

    async def broken(_):
        raise RuntimeError("the client's dialog fell over")

    async def person(_, request):
        questions.append(request.message)
        return types.ElicitResult(action=answers.pop(0), content={"allow": True})

    async def run():
        async with client(input="takeover", cursor=False) as call:
            send = await element(call, form, "button Send")
            assert "did not approve" in (await call("click", broken, **send)).text
        flags = ["mcp", "--tools", "indexed", "--input", "takeover", "--no-cursor"]
        server = StdioServerParameters(command=DESKHAND, args=flags, env=env)
        async with Client(server, elicitation_callback=person) as mcp:
            assert (await mcp.call_tool("click", send)).is_error
            assert form["events"] == []
            assert not (await mcp.call_tool("click", send)).is_error

    asyncio.run(run())
    assert form["events"] == ["Send"]
    assert ['press "Send"' in question for question in questions] == [True, True]
