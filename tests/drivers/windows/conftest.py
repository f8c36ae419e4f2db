"""These use the desktop that they run on. `scripts/test-wine` gives them a private one."""

import contextlib
import json
import os
import subprocess
import sys
from asyncio import run
from pathlib import Path

import pytest
from support.waiting import eventually

from deskhand.tree.geometry import Rect

APP = Path(__file__).parents[2] / "apps/classic_win32.py"


def pytest_ignore_collect(collection_path):
    is_pure = collection_path.name == "test_keycodes.py"
    return True if sys.platform != "win32" and not is_pure else None


class Classic:
    def __init__(self, process, system):
        self.process, self.system = process, system
        self.pid, self.handle = (self.tell("state")[key] for key in ("pid", "window"))
        self.raise_it()

    def tell(self, word):
        print(word, file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def __getitem__(self, key):
        return self.tell("state")[key]

    def comes_to(self, key, wanted):
        with contextlib.suppress(AssertionError):
            eventually(lambda: self[key] == wanted, 10)
        assert self[key] == wanted

    def box(self, control):
        return Rect(*self["boxes"][control])

    @property
    def window(self):
        return next(w for w in run(self.system.screen.windows(self.pid)) if w.handle == self.handle)

    def raise_it(self):
        run(self.system.activate(self.window))


@pytest.fixture
def system():
    from deskhand.drivers.windows.system import WindowsSystem

    yield (opened := WindowsSystem(os.environ))
    run(opened.close())


@pytest.fixture
def classic(system):
    """Starts a window of a kind, in front of the others."""
    with contextlib.ExitStack() as stack:

        def start(kind):
            process = subprocess.Popen([sys.executable, APP, kind], stdin=-1, stdout=-1, text=True)
            return Classic(stack.enter_context(process), system)

        yield start


@pytest.fixture
def deskhand(tmp_path):
    """Runs a command in an empty folder."""

    def run(*words, **env):
        command = [sys.executable, "-m", "deskhand", *map(str, words)]
        options = {"capture_output": True, "encoding": "utf-8", "stdin": subprocess.DEVNULL}
        done = subprocess.run(command, cwd=tmp_path, env=os.environ | env, **options)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run
