import json
import re

import pytest
from support.agent import Reply
from support.waiting import eventually


def test_ids_outlive_a_command_and_a_snapshot_imports_nothing_heavy(host, shell, form):
    save = shell.state(form).id("button Save")
    assert not shell.call("click", app=form.pid, element_index=save).is_error
    assert form["events"] == ["Save"]
    done = shell.run("snapshot", form.pid, PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"\| +(\S+)$", done.stderr, re.M))
    assert ("Save 1" in done.stdout, "deskhand.host.sync_client" in imported) == (True, True)
    assert not imported & {"asyncio", "cyclopts", "importlib.metadata", "psutil", "PIL"}


def test_an_id_from_elsewhere_is_never_taken_for_the_hosts(no_host, shell, form):
    foreign = [shell.state(form).id("button Save")]
    for _ in range(2):
        pid = shell.host("start")["pid"]
        own = shell.state(form).id("button Save")
        for number in foreign:
            assert (
                "read the state first"
                in shell.call("click", app=form.pid, element_index=number).text
            )
        foreign.append(own)
        shell.kill(pid)
    assert form["events"] == []


def test_a_capture_outlives_a_command_and_is_good_for_one_action(host, shell, form):
    shell.state(form)
    tree = json.loads(shell.call("computer_use_ax_tree", app_id=form.pid).text)["tree"]

    def walk(node):
        return [node, *(found for child in node.get("children", ()) for found in walk(child))]

    box = next(node["bounds"] for node in walk(tree) if node.get("title") == "Save")
    seen = json.loads(shell.call("computer_use_observe").text)
    click = {name: seen[name] for name in ("capture_id", "topology_version")} | {
        "intent": "save",
        "x": (box["x"] + box["width"] // 2) * 1000 // seen["width_points"],
        "y": (box["y"] + box["height"] // 2) * 1000 // seen["height_points"],
    }
    assert not shell.call("computer_use_click", **click).is_error
    assert "STALE_CAPTURE" in shell.call("computer_use_click", **click).text
    assert form["events"] == ["Save"]


def test_a_point_belongs_to_the_last_screenshot_that_a_call_printed(host, shell, form):
    review = shell.state(form).id("button Review")
    shell.call("get_app_state", app=form.pid)
    (elsewhere := shell.folder / "elsewhere").mkdir()
    type(shell)(shell.env, elsewhere).call("click", app=form.pid, element_index=review)
    assert "Comment" in shell.run("snapshot", form.pid).stdout
    assert "since the last screenshot" in shell.call("click", app=form.pid, x=5, y=5).text


def test_each_clients_guards_config_and_trace_are_its_own(host, shell, form):
    click = {"app": form.pid, "element_index": shell.state(form).id("button Save")}
    assert "read-only" in shell.call("click", "--read-only", **click).text
    assert "is denied" in shell.call("click", "--deny-app", "form", **click).text
    assert "DESKHAND_INPUT" in shell.run("list-apps", DESKHAND_INPUT="rude").stderr
    (config := shell.folder / "deskhand.config.yaml").write_text("denyApps: [form]")
    assert "is denied" in shell.run("snapshot", form.pid).stderr
    config.write_text("denyAps: [form]")
    wrong = shell.run("snapshot", form.pid)
    assert (wrong.returncode, wrong.stderr.split()[1]) == (2, "deskhand.config.yaml:1:")
    assert form["events"] == []
    config.unlink()
    assert not shell.call("click", "--trace", "trace", **click).is_error
    assert form["events"] == ["Save"]
    assert '"click"' in (shell.folder / "trace/calls.jsonl").read_text()


def test_eight_clients_at_once_each_get_their_own_answers(host, shell, form):
    for number in range(8):
        form.tell("insert", f"Button{number}")
    state = shell.state(form)

    def begin(number):
        click = {"app": form.pid, "element_index": state.id(f"button Button{number}")}
        calls = [{"tool": "click", "args": click}, {"tool": "computer_use_status"}]
        return shell.begin("call", "--calls", json.dumps(calls))

    for number, client in enumerate([begin(number) for number in range(8)]):
        output = json.loads(shell.finish(client).stdout)
        clicked, status = (entry["result"]["content"][0]["text"] for entry in output)
        assert re.search(rf"Button{number} \d", clicked)
        assert json.loads(status)["pid"] == host["pid"]
    assert sorted(form["events"]) == [f"Button{number}" for number in range(8)]


@pytest.mark.parametrize("toolkit", ["gtk4"])
def test_a_command_whose_host_dies_says_that_the_outcome_is_unknown(host, shell, form, xserver):
    shell.call("click", app=form.pid, element_index=shell.state(form).id("list item Apple"))
    arguments = json.dumps({"app": form.pid, "text": "A" * 5000})
    typing = shell.begin("call", "type_text", "--args", arguments)
    eventually(lambda: xserver.held()[0], pause=0)
    shell.kill(host["pid"])
    done = shell.finish(typing)
    reply = Reply(json.loads(done.stdout)["content"][0]["text"], done.returncode == 1, None)
    assert (reply.is_error, "outcome is unknown" in reply.text) == (True, True)
    eventually(lambda: xserver.held() == ([], 0))
