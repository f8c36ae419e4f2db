"""`deskhand record`: how it begins and ends, and what it does with the file."""

import asyncio
import contextlib
import shutil
import signal
import subprocess
import sys

import psutil
import pytest
from support.agent import DESKHAND
from support.apps import Fixture, form_command, stop
from support.waiting import eventually

from deskhand.drivers.choice import open_listener
from deskhand.errors import BadArgument, Refused
from deskhand.record.destination import Destination
from deskhand.record.target_app import safe_command

SPEC = "name: old\napp: form\nsteps:\n  - press: Enter\n"


@pytest.fixture
def toolkit():
    return "gtk3"


@pytest.fixture
def record(desktop, tmp_path):
    with contextlib.ExitStack() as stack:

        def start(app, *flags):
            argv = [DESKHAND, "record", str(app), "-o", "flow.yaml", *flags]
            options = {"env": desktop.env, "cwd": tmp_path, "text": True}
            process = stack.enter_context(subprocess.Popen(argv, stderr=subprocess.PIPE, **options))
            stack.callback(process.kill)
            process.greeting = process.stderr.readline()
            return process

        yield start


def focus(xserver, pid):
    xserver.run("xdotool", "windowactivate", "--sync", xserver.window(pid))


@pytest.mark.parametrize("ending", ["ctrl-c", "hotkey", "quit"])
def test_each_ending_writes_the_spec(record, form, xserver, tmp_path, ending):
    focus(xserver, form.pid)
    recorder = record(form.pid)
    assert recorder.greeting.startswith("Recording form. F8 adds an expect")
    xserver.run("xdotool", "key", *["Tab", "Tab", *"sesame", "ctrl+shift+k"])
    said = "".join(recorder.stderr.readline() for _ in range(3))
    if ending == "hotkey":
        xserver.run("xdotool", "key", "shift+F8", "ctrl+shift+k")
    else:
        recorder.send_signal(signal.SIGINT) if ending == "ctrl-c" else stop(form.process)
    said += recorder.stderr.read()
    assert recorder.wait() == 0
    text = (tmp_path / "flow.yaml").read_text()
    assert "sesame" not in said + text
    assert said.endswith("Wrote 3 steps to flow.yaml.\nSet PASSWORD before you run it.\n")
    assert text == (
        "name: flow\napp: form\nenv:\n  password: $PASSWORD\nsteps:\n"
        "  - click: the Password field\n"
        '  - fill: {target: the Password field, value: "${env.password}"}\n'
        "  - press: Control+Shift+k\n"
    )


def test_an_installed_app_is_started_and_left_open(record, xserver, tmp_path):
    recorder = record("Mousepad")
    (app,) = [p for p in psutil.Process(recorder.pid).children() if p.name() == "mousepad"]
    try:
        focus(xserver, app.pid)
        xserver.run("xdotool", "key", "h", "i", "shift+F8")
        assert recorder.wait() == 0
        assert (tmp_path / "flow.yaml").read_text() == (
            "name: flow\nlaunch: [mousepad]\nsteps:\n  - fill: {target: the text area, value: hi}\n"
        )
        assert xserver.windows(app.pid)
    finally:
        app.kill()
        eventually(lambda: not xserver.windows(app.pid))


def test_an_empty_recording_leaves_the_old_spec(record, form, xserver, tmp_path):
    xserver.window(form.pid)
    (tmp_path / "flow.yaml").write_text(SPEC)
    recorder = record(form.pid, "--force")
    recorder.terminate()
    assert (recorder.wait(), (tmp_path / "flow.yaml").read_text()) == (1, SPEC)
    assert "nothing was written" in recorder.stderr.read()


def test_a_password_manager_is_refused(record, desktop, xserver):
    with Fixture(desktop, form_command("gtk3"), FORM_NAME="keepassxc") as vault:
        xserver.window(vault.pid)
        recorder = record(vault.pid)
        assert (recorder.wait(), "holds passwords" in recorder.greeting) == (1, True)


@pytest.mark.parametrize(
    ("flags", "code", "reason"),
    [
        (["--expect-key", "e"], 2, '"e" is needed for typing'),
        ([], 1, "appNotFound"),
    ],
)
def test_refusals_name_their_cause(record, flags, code, reason):
    recorder = record("no such app", *flags)
    assert reason in recorder.greeting
    assert recorder.wait() == code


def test_wayland_is_refused_even_with_an_x_display(desktop):
    with pytest.raises(Refused, match="needs an X11 desktop, and this is Wayland"):
        asyncio.run(open_listener(desktop.env | {"WAYLAND_DISPLAY": "wayland-1"}, []))


@pytest.mark.parametrize(
    ("name", "replace", "reason"),
    [
        ("old.yaml", False, "--force"),
        ("notes.yaml", True, "is not a spec"),
        ("folder.yaml", True, "is not a spec"),
        ("flow.txt", False, "ends in .yaml"),
        ("missing/flow.yaml", False, "no folder"),
        ("x" * 300 + ".yaml", False, "too long"),
    ],
    ids=range(6),
)
def test_a_bad_path_is_refused_beforehand(tmp_path, name, replace, reason):
    (tmp_path / "old.yaml").write_text(SPEC)
    (tmp_path / "notes.yaml").write_text("milk: 2\n")
    (tmp_path / "folder.yaml").mkdir()
    with pytest.raises(BadArgument, match=reason):
        Destination(tmp_path / name, replace=replace)


def test_a_file_that_appears_meanwhile_stays(tmp_path):
    destination = Destination(tmp_path / "flow.yaml", replace=True)
    (tmp_path / "flow.yaml").write_text(SPEC)
    assert destination.write("new").name == "flow-2.yaml"
    assert (tmp_path / "flow.yaml").read_text() == SPEC


def test_a_command_is_kept_only_if_it_can_hold_nothing_private():
    def command(*argv, executable=None):
        return safe_command([*argv], executable or shutil.which("mousepad"), None)

    assert command("/usr/bin/mousepad", "--disable-server") == ["mousepad", "--disable-server"]
    assert command("mousepad", "--gapplication-service") == ["mousepad"]
    assert command("mousepad", "diary.txt") == command("mousepad", "--token=abc") == []
    assert command("mousepad", executable=sys.executable) == []
