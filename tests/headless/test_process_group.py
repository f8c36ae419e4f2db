"""macOS's way to end a session's programs, which works on any Unix."""

import os
import subprocess
import sys

import psutil
import pytest
from support.waiting import eventually, is_alive

from deskhand.errors import BadArgument
from deskhand.headless.process_group import PosixGroup

# It leaves an orphan that ignores SIGTERM.
STUBBORN = ["sh", "-c", "(trap '' TERM; sh -c 'echo $$ > pid; exec sleep 60' &); exec sleep 60"]


def orphan_in(folder):
    file = folder / "pid"
    return psutil.Process(int(eventually(lambda: file.exists() and file.read_text())))


def test_closing_asks_programs_to_end_and_kills_what_they_leave(tmp_path):
    group = PosixGroup()
    child = group.launch(STUBBORN, os.environ, tmp_path)
    orphan = orphan_in(tmp_path)
    with pytest.raises(BadArgument, match='Cannot start "no-such-program"'):
        group.launch(["no-such-program"], os.environ, None)
    group.close()
    assert child.wait(0) == -15
    eventually(lambda: not is_alive(orphan))


def test_they_end_when_deskhand_is_killed(tmp_path):
    script = (
        "import os, sys; from deskhand.headless.process_group import PosixGroup;"
        f"group = PosixGroup(); group.launch({STUBBORN}, os.environ, None); sys.stdin.read()"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdin=-1) as parent:
        orphan = orphan_in(tmp_path)
        parent.kill()
    eventually(lambda: not is_alive(orphan))
