import json
import os
import shutil
import signal
import socket
import stat

import psutil
import pytest
from support.waiting import eventually, is_alive

from deskhand import runtime
from deskhand.errors import DeskhandError
from deskhand.headless.desktop import PrivateDesktop
from deskhand.host import lifecycle
from deskhand.host import process as host_process
from deskhand.host.paths import HostPaths

pytestmark = pytest.mark.usefixtures("no_host")


def test_a_host_is_started_asked_after_and_stopped(shell, folder):
    shutil.rmtree(folder, ignore_errors=True)
    assert shell.host("status")["status"] == "stopped"
    nothing = shell.host("stop")
    assert (nothing["idempotent"], nothing["daemonPid"], folder.exists()) == (True, None, False)

    runtime.desktop_folder(shell.env).chmod(0o755)
    started = shell.host("start")
    process = psutil.Process(started["pid"])
    assert (started["status"], started["idempotent"]) == ("running", False)
    assert started["daemonPid"] == started["nativePid"] == process.pid
    assert started["socketPath"] == str(folder / "host.sock")
    modes = [stat.S_IMODE((folder / n).stat().st_mode) for n in (".", "host.sock", "host.lock")]
    assert modes == [0o700, 0o600, 0o600]

    running = shell.host("status")
    assert (running["generation"], running["data"]["pid"]) == (started["generation"], process.pid)
    stopped = shell.host("stop")
    assert (stopped["generation"], stopped["killEscalated"]) == (started["generation"], False)
    assert set(stopped["residueState"].values()) == {True}
    assert not is_alive(process)
    assert not (folder / "host.sock").exists()


def test_racing_starts_give_one_host(shell):
    racers = [shell.begin("host", "start") for _ in range(5)]
    receipts = [json.loads(shell.finish(racer).stdout) for racer in racers]
    assert len({(receipt["pid"], receipt["generation"]) for receipt in receipts}) == 1
    assert sorted(receipt["idempotent"] for receipt in receipts) == [False, *[True] * 4]


def test_a_killed_host_is_reported_done_without_and_replaced(shell):
    first = shell.host("start")
    shell.kill(first["pid"])
    assert shell.host("status")["code"] == "STALE_OR_AMBIGUOUS"
    assert shell.host("stop")["code"] == "NO_OWNER"
    assert shell.run("list-apps").returncode == 0
    second = shell.host("start")
    assert (second["idempotent"], second["generation"] == first["generation"]) == (False, False)


def test_a_frozen_host_is_reported_and_then_killed(desktop, host, monkeypatch):
    monkeypatch.setattr(lifecycle, "PROBE_SECONDS", 0.1)
    monkeypatch.setattr(lifecycle, "START_SECONDS", 0.1)
    monkeypatch.setattr(lifecycle, "STOP_SECONDS", 1)
    process = psutil.Process(host["pid"])
    os.kill(process.pid, signal.SIGSTOP)
    eventually(lambda: process.status() == psutil.STATUS_STOPPED)
    for command, code in (
        (lifecycle.status, "STALE_OR_AMBIGUOUS"),
        (lifecycle.start, "START_TIMEOUT"),
    ):
        with pytest.raises(lifecycle.LifecycleError) as failure:
            command(desktop.env)
        assert failure.value.receipt["code"] == code
    assert lifecycle.stop(desktop.env)["killEscalated"]
    assert not is_alive(process)


def test_the_host_ends_with_its_desktop():
    with PrivateDesktop() as brief:
        started = lifecycle.start(brief.env)
        process = psutil.Process(started["pid"])
    eventually(lambda: not is_alive(process))
    assert not os.path.exists(started["socketPath"])


def test_a_host_that_cannot_reach_the_desktop_says_why(shell):
    failed = shell.host("start", XAUTHORITY=os.devnull)
    assert failed["code"] == "START_FAILED"
    assert "Cannot open the X display" in failed["error"]


@pytest.mark.parametrize("name", [".", "host.sock", "host.lock", "host.log"])
def test_a_planted_link_is_refused_and_not_followed(desktop, shell, tmp_path, name):
    link = runtime.desktop_folder(desktop.env) / name
    (bait := tmp_path / "bait").mkdir(mode=0o700)
    shutil.rmtree(link) if name == "." else link.unlink(missing_ok=True)
    link.symlink_to(bait if name == "." else bait / name)
    try:
        refused = shell.host("start")
        assert (refused["code"], str(link) in refused["error"]) == ("UNHANDLED_ERROR", True)
        assert (link.is_symlink(), list(bait.iterdir())) == (True, [])
    finally:
        link.unlink()


def test_a_folder_that_is_swapped_after_its_check_is_refused(tmp_path):
    (checked := tmp_path / "checked").mkdir()
    paths = HostPaths(checked)
    checked.rename(tmp_path / "away")
    checked.mkdir()
    with pytest.raises(runtime.UnsafeFolder, match="was replaced"):
        paths.take_mutex()


def test_a_listener_that_is_no_host_is_left_alone(desktop, shell):
    path = runtime.desktop_folder(desktop.env) / "host.sock"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        codes = [shell.host(command)["code"] for command in ("start", "status", "stop")]
    assert codes == ["RUNNING_UNMANAGED", "RUNNING_UNMANAGED", "UNMANAGED_HOST"]
    assert path.is_socket()


def test_a_host_does_not_wait_for_ever_for_a_mutex_that_no_host_holds(desktop, monkeypatch):
    paths = HostPaths(runtime.desktop_folder(desktop.env))
    monkeypatch.setattr(os, "environ", desktop.env)
    monkeypatch.setattr(host_process, "MUTEX_SECONDS", 0.05)
    with open(paths.take_mutex()), pytest.raises(DeskhandError, match="no host has held"):
        host_process.main("a generation")


def test_a_host_of_another_version_is_refused_but_can_be_stopped(shell, tmp_path):
    (tmp_path / "deskhand-0.0.1.dist-info").mkdir()
    assert shell.host("start", PYTHONPATH=str(tmp_path))["success"]
    refused = shell.run("list-apps")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "Deskhand 0.0.1" in refused.stderr
    assert "deskhand host stop && deskhand host start" in refused.stderr
    assert shell.host("start")["code"] == "VERSION_MISMATCH"
    assert shell.host("stop")["idempotent"] is False


def test_wrong_usage_gets_a_receipt_too(shell):
    assert shell.host("restart")["code"] == "UNKNOWN_COMMAND"
    assert shell.host("start", "--now")["code"] == "INVALID_ARGS"
