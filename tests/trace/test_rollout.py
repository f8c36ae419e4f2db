import json
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.waiting import eventually

from deskhand.cli.trace import trace as command
from deskhand.errors import BadArgument
from deskhand.trace.pairing import Delivery, matches_masked, pair_calls
from deskhand.trace.reader import read_trace
from deskhand.trace.rollout import read_rollout
from deskhand.tree.redact import Secrets

HEADER = "Wall time: 0.1000 seconds\nOutput:"


class Logs:
    """A trace and a rollout, written by the second at which each thing happened."""

    def __init__(self, folder):
        self.folder, self.rollout = folder, folder / "rollout-1.jsonl"
        self.calls = folder / "calls.jsonl"
        self.calls.touch()
        self.rollout.write_text('{"type": "session_meta", "payload": {}}\n')

    def ours(self, second, tool, arguments=None, text=None):
        head = {"time": _time(second), "call": f"r-{second}", "tool": tool}
        _append(self.calls, {**head, "event": "asked"})
        if text is not None:
            _append(self.calls, {**head, "event": "answered", "arguments": arguments, "text": text})

    def theirs(self, second, name, arguments, output=None, namespace="mcp__deskhand__"):
        call = {"name": name, "namespace": namespace, "arguments": json.dumps(arguments)}
        items = [(second, "function_call", call)]
        if output is not None:
            items.append((second + 1, "function_call_output", {"output": output}))
        for at, kind, item in items:
            payload = {"type": kind, "call_id": f"call_{second}", **item}
            line = {"timestamp": _time(at), "type": "response_item", "payload": payload}
            _append(self.rollout, line)

    def deliveries(self):
        pairs = pair_calls(read_trace(self.folder).calls, read_rollout(self.rollout).calls)
        return [pair.delivery for pair in pairs]


def _time(second):
    return (datetime(2026, 3, 4, tzinfo=UTC) + timedelta(seconds=second)).isoformat()


def _append(file, line):
    with file.open("a") as lines:
        print(json.dumps(line), file=lines)


def as_string(text):
    return f"{HEADER}\n{json.dumps([{'type': 'text', 'text': text}], ensure_ascii=False)}"


def as_items(text):
    texts = [{"type": "input_text", "text": part} for part in (HEADER, text)]
    return [*texts, {"type": "input_image", "image_url": "data:"}]


@pytest.fixture
def logs(tmp_path):
    return Logs(tmp_path)


def test_each_way_to_lose_a_call_is_told_apart_among_identical_calls(logs):
    for second, output in enumerate(["refused", "done", "timed out", "timed out", None]):
        logs.theirs(second * 5, "click", {"id": 1}, output and as_string(output))
    logs.ours(5.1, "click", {"id": 1}, "done")
    logs.ours(10.1, "click")
    logs.ours(15.1, "click", {"id": 1}, "done")
    logs.ours(20.1, "click", {"id": 1}, "done")
    logs.ours(30, "scroll", {}, "done")
    assert logs.deliveries() == [
        Delivery.NEVER_REACHED,
        Delivery.DELIVERED,
        Delivery.NEVER_ANSWERED,
        Delivery.NEVER_RETURNED,
        Delivery.NEVER_RETURNED,
        Delivery.NOT_IN_ROLLOUT,
    ]


def test_the_same_call_on_another_day_is_another_call(logs):
    logs.ours(0, "click", {}, "done")
    logs.theirs(86_400, "click", {}, as_string("done"))
    assert logs.deliveries() == [Delivery.NOT_IN_ROLLOUT, Delivery.NEVER_REACHED]


@pytest.mark.parametrize("spelled", [as_string, as_items])
@pytest.mark.parametrize(
    ("namespace", "name"),
    [("mcp__ui", "click"), ("mcp__ui__", "click"), (None, "mcp__ui__click"), (None, "ui__click")],
)
def test_a_call_is_found_however_codex_spells_it(logs, namespace, name, spelled):
    text = 'button "Sauvé"\n' * 13 + "{} and more" * 50
    logs.theirs(0, name, {"id": 1}, spelled(text.replace("{}", "hunter2")[:300]), namespace)
    logs.theirs(2, "click", {"ref": "e1"}, "ok", "mcp__browser")
    logs.theirs(4, "shell", {}, "ok", None)
    logs.ours(0.1, "click", {"id": 1}, text.replace("{}", "[REDACTED]"))
    assert logs.deliveries() == [Delivery.DELIVERED]


@given(st.text("ab [", max_size=30), st.text("ab", min_size=1, max_size=5))
def test_masked_text_fits_what_it_was_made_from_and_not_another(text, secret):
    secrets = Secrets()
    secrets.add(secret)
    masked = {"text": [f"<{secrets.mask(text)}>"]}
    assert matches_masked(masked, {"text": [f"<{text}>"]})
    assert not matches_masked(masked, {"text": [f"<{text}>!"]})
    assert not matches_masked(masked, {"text": [f"!<{text}>"]})


def test_nothing_that_the_rollout_says_is_shown(logs, capsys):
    logs.theirs(0, "set_value", {"value": "is hunter2"}, as_string("holds hunter2"))
    logs.ours(0.1, "set_value", {"value": "is [REDACTED]"}, "holds [REDACTED]")
    logs.theirs(5, "type_text", {"app": "hunter2", "text": "hunter2"}, "hunter2 failed")
    with logs.rollout.open("a") as lines:
        print('{"hunter2', file=lines)
    command(logs.folder, rollout=logs.rollout)
    out, err = capsys.readouterr()
    report = logs.folder / "report.html"
    assert out.splitlines() == [
        '✔ 00:00:00  delivered               set_value {"value": "is [REDACTED]"}',
        "✘ 00:00:05  never reached Deskhand  type_text (app, text)",
        "1 of 2 calls lost",
        str(report),
    ]
    assert f"{logs.rollout}:6: not valid JSON" in err
    assert "never reached Deskhand" in report.read_text()
    assert "hunter2" not in err + report.read_text()


def test_the_report_is_private_even_where_it_replaces_a_public_file(logs):
    report = logs.folder / "report.html"
    report.touch()
    report.chmod(0o644)
    command(logs.folder)
    assert report.stat().st_mode & 0o777 == 0o600


def test_wrong_files_are_refused(logs):
    with pytest.raises(BadArgument, match="is not a Codex rollout log"):
        command(logs.folder, rollout=logs.calls)
    with pytest.raises(BadArgument, match="No such file"):
        command(logs.folder, rollout=logs.folder / "none")
    with pytest.raises(BadArgument, match="one of the logs being read"):
        command(logs.folder, output=logs.calls)
    (logs.folder / "report.html").symlink_to(logs.rollout)
    with pytest.raises(BadArgument, match="is a symbolic link"):
        command(logs.folder)


def test_follow_rewrites_the_report_until_ctrl_c(logs):
    report = logs.folder / "report.html"
    with subprocess.Popen(
        [sys.executable, "-m", "deskhand", "trace", logs.folder, "--follow"],
        stdout=subprocess.PIPE,
        text=True,
        # A test run in the background of a shell inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stdout.readline() == f"{report}\n"
            logs.ours(0, "press_key")
            eventually(lambda: "press_key" in report.read_text())
            assert "<body data-live>" in report.read_text()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    assert "<body>" in report.read_text()
