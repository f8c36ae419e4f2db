"""A run ends tidily whatever fails in it: teardown runs, reports are written, the trace is true."""

import asyncio
import json
import sys

import pytest
from support.memory import start_form

from deskhand.drivers.capabilities import Capability
from deskhand.engine.screenshot import ScreenshotEncoder
from deskhand.reports.choice import make_reporters
from deskhand.specs import attempt, runner
from deskhand.specs.attempt import AttemptOptions
from deskhand.specs.outcomes import Listener
from deskhand.specs.runner import Runner, RunOptions
from deskhand.specs.spec import load_spec
from deskhand.trace.writer import Trace

HOOKS = "def teardown(result): open(__file__ + '.torn', 'w').write(result['status'])"


class Project:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *listeners, hooks=False):
        body = "app: form\nsteps: [click: Order, click: Inert]\n"
        (self.folder / "hooks.py").write_text(HOOKS)
        files = [self.folder / f"{name}.yaml" for name in ("a", "b")[: 1 if hooks else 2]]
        for file in files:
            file.write_text(f"name: {file.stem}\n{body}" + ("hooks: hooks.py" if hooks else ""))
        options = RunOptions(
            {"DESKHAND_INPUT": "takeover"},
            AttemptOptions(screenshots=True),
            trace=Trace(self.folder / "trace"),
        )
        chosen = [("json", self.folder / "report.json")]
        reporters = make_reporters(chosen, out=sys.stdout, err=sys.stderr)
        return Runner(options, [*listeners, *reporters]).run_all([load_spec(f, {}) for f in files])

    @property
    def reported(self):
        specs = json.loads((self.folder / "report.json").read_text())["specs"]
        return [spec["status"] for spec in specs]

    @property
    def traced(self):
        lines = map(json.loads, (self.folder / "trace/calls.jsonl").read_text().splitlines())
        return [line["text"] for line in lines if line["event"] == "answered"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_teardown_runs_when_the_desktop_dies_in_a_run_with_screenshots(memory, project):
    app = start_form(memory)
    memory.unsupported[Capability.COVERED_CAPTURE] = "so that a screenshot asks the desktop"
    app["Inert"].on_press = lambda: setattr(memory, "is_connected", False)
    run = asyncio.run(project.run(hooks=True))
    steps = run.specs[0].attempts[0].steps
    assert [(step.status, bool(step.screenshot)) for step in steps] == [
        ("pass", True),
        ("error", False),
    ]
    assert "The desktop has stopped" in steps[1].detail
    assert ((project.folder / "hooks.py.torn").read_text(), project.reported) == (
        "error",
        ["error"],
    )


@pytest.mark.parametrize(
    ("module", "name"),
    [
        (attempt, "to_record"),
        (attempt, "from_the_top"),
        (runner, "update_lock"),
        (ScreenshotEncoder, "screenshot"),
    ],
)
def test_an_unexpected_exception_fails_its_spec_by_name(
    desk, pad, project, monkeypatch, module, name
):
    monkeypatch.setattr(module, name, lambda *_, **__: {}["surprise"])
    run = desk.run(project.run())
    assert "KeyError at test_runner.py" in run.specs[1].attempts[0].error
    assert project.reported == project.traced == ["error", "error"]


def test_a_reporter_that_fails_stops_neither_the_run_nor_the_other_reports(desk, pad, project):
    class Broken(Listener):
        def step_ended(self, *_):
            raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space left"):
        desk.run(project.run(Broken()))
    assert (project.reported, pad.presses) == (["pass", "pass"], ["Order", "Inert"] * 2)


def test_a_spec_that_times_out_shows_the_screen_that_it_ended_on(memory, tmp_path):
    button = start_form(memory)["Inert"]

    class Renaming(Listener):
        def step_ended(self, *_):
            button.name = "Later"

    steps = "[click: Order, wait: '\"Never\" is shown', click: Send]"
    (file := tmp_path / "a.yaml").write_text(f"name: a\napp: form\ntimeout: 3000\nsteps: {steps}")
    options = RunOptions({"DESKHAND_INPUT": "takeover"})
    run = asyncio.run(Runner(options, [Renaming()]).run_all([load_spec(file, {})]))
    (last,) = run.specs[0].attempts
    assert ("Later" in last.final_tree, last.steps[-1].ms["total"] > 0) == (True, True)
    assert last.not_run == ['click "Send"']


def test_an_examples_password_is_no_part_of_its_tests_name(tmp_path):
    (file := tmp_path / "login.yaml").write_text(
        "name: login\napp: form\nexamples: [{who: ada, pw: hunter2xyz}]\n"
        "steps:\n  - fill: {target: the Password field, value: '${example.pw}'}"
    )
    assert [test.name for test in load_spec(file, {}).tests()] == ["login [1: ada]"]
