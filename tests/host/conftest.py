"""A desktop apart from the other tests', whose clients must never find a host."""

import contextlib
import json
import subprocess

import psutil
import pytest
from support.agent import DESKHAND, Reply
from support.waiting import eventually, is_alive
from support.xserver import XServer

from deskhand import runtime
from deskhand.headless.desktop import PrivateDesktop
from deskhand.host import lifecycle


class Shell:
    """Runs `deskhand` as a person would."""

    def __init__(self, env, folder):
        self.env, self.folder = env, folder

    def begin(self, *words, **env):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        argv = [DESKHAND, *map(str, words)]
        return subprocess.Popen(argv, env=self.env | env, cwd=self.folder, **pipes)

    def finish(self, process):
        out, err = process.communicate()
        assert "Traceback" not in err
        return subprocess.CompletedProcess(process.args, process.returncode, out, err)

    def run(self, *words, **env):
        return self.finish(self.begin(*words, **env))

    def host(self, *words, **env):
        done = self.run("host", *words, **env)
        receipt = json.loads(done.stdout)
        assert (done.returncode == 0) == receipt["success"]
        return receipt

    def call(self, tool, *flags, **arguments):
        result = json.loads(self.run("call", tool, "--args", json.dumps(arguments), *flags).stdout)
        return Reply(result["content"][0].get("text"), result["isError"], None)

    def state(self, form):
        def shown():
            reply = Reply(self.run("snapshot", form.pid).stdout, False, None)
            return reply.lines("button Review") and reply

        return eventually(shown)

    def kill(self, pid):
        process = psutil.Process(pid)
        process.kill()
        eventually(lambda: not is_alive(process) and not _has_threads(process))


def _has_threads(process):
    with contextlib.suppress(psutil.Error):
        return process.num_threads() > 1
    return False


@pytest.fixture(scope="session")
def desktop():
    with PrivateDesktop() as private:
        yield private


@pytest.fixture(scope="session")
def xserver(desktop):
    with contextlib.closing(XServer(desktop)) as server:
        yield server


@pytest.fixture
def toolkit():
    return "gtk3"


@pytest.fixture
def folder(desktop):
    return runtime.desktop_folder(desktop.env, create=False)


@pytest.fixture
def shell(desktop, tmp_path):
    return Shell(desktop.env, tmp_path)


@pytest.fixture
def no_host(desktop, folder):
    """There is none before the test, and whichever it starts is stopped."""

    def clear():
        with contextlib.suppress(lifecycle.LifecycleError):
            lifecycle.stop(desktop.env)
        (folder / "host.sock").unlink(missing_ok=True)

    clear()
    yield
    clear()


@pytest.fixture
def host(desktop, folder):
    """The receipt of a running host. Tests share one for as long as it lives."""
    yield lifecycle.start(desktop.env)
    assert "Traceback" not in (folder / "host.log").read_text()
