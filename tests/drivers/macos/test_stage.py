"""The bundle, the way through it, and what `doctor` says, with stand-ins for Apple's tools."""

import json
import os
import plistlib
import subprocess
import sys
from asyncio import run
from pathlib import Path

import psutil
import pytest
from support.macos.tools import SCRIPT
from support.waiting import eventually, is_alive

from deskhand.cli.host import host
from deskhand.drivers.macos import bundle, relay
from deskhand.host.lifecycle import LifecycleError


def contents(app):
    return {path: (path.stat().st_ino, path.read_bytes()) for path in app.rglob("*.*")}


@pytest.fixture
def app(stage):
    return Path(stage()["bundlePath"])


@pytest.mark.skipif(sys.platform == "darwin", reason="it would stage the real bundle")
def test_staging_is_refused_off_macos(capsys, env):
    assert host("stage") == 1
    assert json.loads(capsys.readouterr().out)["code"] == "UNSUPPORTED_PLATFORM"
    bundle.location(env).mkdir(parents=True)
    assert bundle.staged(env) is None


def test_restaging_touches_nothing_unless_the_bundle_is_damaged(stage, app, env):
    properties = plistlib.loads((app / "Contents/Info.plist").read_bytes())
    assert (properties["CFBundleExecutable"], properties["LSUIElement"]) == ("applet", True)
    assert (bundle.staged(env), (app / SCRIPT).stat().st_mode & 0o222) == (app, 0)
    before = contents(app)
    assert not any(sys.prefix.encode() in data for _, data in before.values())
    assert (stage()["idempotent"], contents(app)) == (True, before)
    (app / "Contents/stray.txt").write_text("x")
    receipt = stage()
    assert (receipt["idempotent"], "add it again" in receipt["details"]) == (False, True)
    assert (receipt["signature"].startswith("signed ad hoc"), os.listdir(app.parent)) == (
        True,
        [app.name],
    )


def test_a_failed_build_loses_nothing(stage, app, tools):
    (app / "Contents/stray.txt").write_text("x")
    before = contents(app)
    (tools / "xattr").write_text("#!/bin/sh\necho no room >&2; exit 1")
    with pytest.raises(LifecycleError, match="xattr failed: no room"):
        stage()
    (tools / "osacompile").unlink()
    with pytest.raises(LifecycleError, match="osacompile did not run"):
        stage()
    assert (contents(app), os.listdir(app.parent)) == (before, [app.name])


def test_someone_elses_app_of_that_name_is_left_alone(stage, env):
    bundle.location(env).mkdir(parents=True)
    with pytest.raises(LifecycleError, match="not Deskhand's"):
        stage()


def test_a_command_under_the_bundle_has_its_callers_surroundings_and_status(app, tmp_path):
    script = 'echo "$1 $WORD $PWD"; echo oops >&2; exit 3'
    ran = subprocess.run(
        [*bundle.launcher(app), "/bin/sh", "-c", script, "sh", "a 'b' $c"],
        env={"WORD": "é"},
        cwd=tmp_path,
        capture_output=True,
        encoding="utf-8",
    )
    assert (ran.stdout, ran.stderr, ran.returncode) == (f"a 'b' $c é {tmp_path}\n", "oops\n", 3)
    ran = subprocess.run([*bundle.launcher(app), tmp_path / "absent"], capture_output=True)
    assert (b"No such file" in ran.stderr, ran.returncode) == (True, 127)


def test_the_command_is_no_child_of_its_caller_and_yet_ends_with_it(app):
    command = [*bundle.launcher(app), "/bin/sh", "-c", "echo $$; exec sleep 60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as caller:
        process = psutil.Process(int(caller.stdout.readline()))
        ancestors = [parent.pid for parent in process.parents()]
        caller.kill()
    assert caller.pid not in ancestors
    eventually(lambda: not is_alive(process))


def test_a_bundle_that_does_not_start_says_so(app, tools, monkeypatch):
    monkeypatch.setattr(relay, "_LAUNCH_SECONDS", 0.01)
    (app / SCRIPT).unlink()
    assert "did not open" in relay.ask(str(tools / "open"), str(app), "true")
    (app / SCRIPT).touch()
    assert "did not start Python" in relay.ask(str(tools / "open"), str(app), "true")


def test_doctor_names_the_app_that_needs_a_permission_and_the_pane(desk, mac, monkeypatch):
    helper = "/Applications/Code.app/Contents/Frameworks/Code Helper.app/Contents/MacOS/Code Helper"
    monkeypatch.setattr(psutil.Process, "exe", lambda _: helper)
    desk.responsible, desk.may_capture = os.getpid(), False
    control, capture, staged = run(mac.findings())
    assert control == ("Accessibility", True, "granted to Code")
    assert (capture.ok, "add /Applications/Code.app with +" in capture.detail) == (False, True)
    assert capture.detail.endswith('security?Privacy_ScreenCapture"')
    assert (staged.ok, "deskhand host stage" in staged.detail) == (None, True)
    desk.responsible = None
    assert run(mac.findings())[1].detail.startswith(
        "the terminal or editor that started Deskhand lacks"
    )


@pytest.fixture
def answer(mac, module, app, tmp_path, monkeypatch):
    """Sets what the process that is started under the bundle does."""
    python = tmp_path / "python"
    python.touch(0o755)
    monkeypatch.setattr(module("permissions"), "sys", type("sys", (), {"executable": python}))
    return lambda script: python.write_text(f"#!/bin/sh\n{script}")


def test_doctor_tells_the_bundles_signature_and_its_own_permissions(mac, module, app, answer):
    grants = module("permissions").Grants(str(app), {"Accessibility": False})
    answer(f"echo '{json.dumps(grants)}'")
    bundle.run_tool("codesign", "--force", "--sign", "Me", "--identifier", "x", app)
    signed, control = run(mac.findings())[2:]
    assert (signed.ok, "signed by Me," in signed.detail) == (True, True)
    assert control[:2] == ("host Accessibility", False)
    assert control.detail.startswith("Deskhand Host lacks")


def test_doctor_finds_a_bundle_that_does_not_do_its_job(mac, module, app, answer, monkeypatch):
    def failure():
        (detail,) = (finding.detail for finding in run(mac.findings()) if finding.ok is False)
        return detail

    answer("""echo '["/bin/sh", {}]'""")
    assert "holds /bin/sh responsible" in failure()
    answer("echo broken >&2; exit 1")
    assert failure() == "broken"
    answer("exec sleep 60")
    monkeypatch.setattr(module("permissions"), "_ASK_SECONDS", 0.3)
    assert "did not answer" in failure()
    (app / "Contents/stray.txt").write_text("x")
    assert "not validly signed" in failure()
