import contextlib
import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from support.agent import DESKHAND
from support.waiting import eventually, is_alive

pytestmark = pytest.mark.desktop

# It leaves behind a process that has cut every tie, and that ignores a polite request to end.
LITTER = (
    "(trap '' TERM; env -i setsid sleep 600 &); echo $DISPLAY $DESKHAND_PRIVATE_DESKTOP; read x"
)


def run(*arguments, **options):
    command = [DESKHAND, "desktop", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


@contextlib.contextmanager
def started(*flags):
    command = [DESKHAND, "desktop", *flags, "--", "sh", "-c", LITTER]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, start_new_session=True, **pipes) as process:
        display, folder = process.stdout.readline().split()
        yield process, display, Path(folder)


def test_the_command_keeps_its_arguments_input_and_exit_code():
    script = 'cat; xdotool getdisplaygeometry; echo "$1"; exit 7'
    done = run("--size", "800X600", "--", "sh", "-c", script, "sh", "--size", input="in\n")
    assert (done.stdout, done.returncode) == ("in\n800 600\n--size\n", 7)


@pytest.mark.parametrize("ending", ["finish", "kill", "kill group", "terminate", "interrupt"])
def test_nothing_is_left_behind(ending):
    with started() as (process, _, folder):
        family = psutil.Process(process.pid).children(recursive=True)
        assert {"Xvfb", "openbox", "dbus-daemon"} <= {member.name() for member in family}
        {
            "finish": process.stdin.close,
            "kill": process.kill,
            "kill group": lambda: os.killpg(process.pid, signal.SIGKILL),
            "terminate": process.terminate,
            "interrupt": lambda: os.killpg(process.pid, signal.SIGINT),
        }[ending]()
        eventually(lambda: not any(map(is_alive, family)) and not folder.exists())


@pytest.mark.parametrize("ending", ["finish", "kill"])
def test_sway_leaves_nothing_behind_and_is_closed_to_others(ending):
    with started("--compositor", "SWAY") as (process, display, folder):
        family = psutil.Process(process.pid).children(recursive=True)
        # Shells of sway's own come and go meanwhile.
        users = {}
        for member in family:
            with contextlib.suppress(psutil.NoSuchProcess):
                name = "command" if member.cmdline() == ["sh", "-c", LITTER] else member.name()
                users[name] = member.uids().real
        assert users["command"] == os.getuid()
        assert users["sway"] == users["Xwayland"] != 0
        assert not folder.stat().st_mode & 0o067
        env = {"DISPLAY": display, "XAUTHORITY": os.devnull, "PATH": os.environ["PATH"]}
        assert subprocess.run(["xdotool", "getdisplaygeometry"], env=env).returncode
        (process.stdin.close if ending == "finish" else process.kill)()
        eventually(lambda: not any(map(is_alive, family)) and not folder.exists())


def test_the_variable_chooses_sway_at_the_size_that_is_asked_for():
    script = "echo $XDG_SESSION_TYPE; xdotool getdisplaygeometry"
    env = os.environ | {"DESKHAND_COMPOSITOR": " Sway"}
    assert (
        run("--size", "960x700", "--", "sh", "-c", script, env=env).stdout == "wayland\n960 700\n"
    )


def test_several_run_at_once_and_each_is_closed_to_others():
    with started() as (_, one, folder), started() as (_, two, other_folder):
        assert one != two
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700

        def opens(authority):
            env = {"DISPLAY": one, "XAUTHORITY": str(authority), "PATH": os.environ["PATH"]}
            probe = subprocess.run(["xdotool", "getdisplaygeometry"], env=env, capture_output=True)
            return probe.returncode == 0

        assert opens(folder / "Xauthority")
        assert not opens(other_folder / "Xauthority")
        assert not opens(os.devnull)


def test_a_missing_program_gets_its_install_command():
    done = run("--", "true", env={"PATH": str(Path(sys.executable).parent)})
    assert done.returncode == 1
    assert "sudo apt-get install xvfb dbus openbox" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ([], "Name the command"),
        (["--compositor", "weston", "--", "true"], "Use one of: x11, sway"),
        (["--size", "big", "--", "true"], "like 1920x1080"),
        (["--", "no-such-program"], 'Cannot start "no-such-program"'),
    ],
)
def test_wrong_usage_is_explained(arguments, says):
    done = run(*arguments)
    assert (done.returncode, says in done.stderr, "Traceback" in done.stderr) == (2, True, False)
