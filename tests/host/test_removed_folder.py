"""A cleaner of /tmp removes the folder of a desktop that is in use."""

import json
import shutil
import stat

import psutil
import pytest
from support.agent import Driven, connect
from support.waiting import eventually, is_alive

from deskhand import runtime
from deskhand.host import lifecycle
from deskhand.host.id_allocator import FIRST, IdAllocator

pytestmark = pytest.mark.usefixtures("no_host")
HOOKS = """
import os, shutil
def setup(): shutil.rmtree(os.environ["RUNTIME_FOLDER"])
"""


@pytest.fixture
def folder(desktop):
    return runtime.desktop_folder(desktop.env)


def test_an_agent_acts_on_and_a_pause_still_holds(desktop, shell, folder, form):
    with connect(desktop.env, "--tools", "indexed") as agent:
        app = Driven(agent, form.pid, "button Save")
        shutil.rmtree(folder)
        app.click("button Save")
        shutil.rmtree(folder)
        try:
            assert shell.run("pause").returncode == 0
            assert "has paused" in app.fails("click", "button Save")
            shutil.rmtree(folder)
            assert "has paused" in app.fails("click", "button Save")
        finally:
            assert shell.run("resume").returncode == 0
        app.click("button Save")
    assert form["events"] == ["Save", "Save"]


def test_a_run_passes_and_writes_its_report(shell, folder, form):
    (shell.folder / "hooks.py").write_text(HOOKS)
    (shell.folder / "a.yaml").write_text(
        "name: a\napp: form\nhooks: hooks.py\nsteps: [click: the Save button]"
    )
    done = shell.run("run", "a.yaml", "--reporter=json:r.json", RUNTIME_FOLDER=str(folder))
    assert (done.returncode, form["events"]) == (0, ["Save"]), done.stderr
    assert json.loads((shell.folder / "r.json").read_text())["status"] == "pass"


def test_the_host_makes_its_files_again_and_keeps_its_ids(desktop, shell, folder, form):
    started = lifecycle.start(desktop.env)
    save = shell.state(form).id("button Save")

    def is_back():
        try:
            return lifecycle.status(desktop.env)["status"] == "running"
        except (lifecycle.LifecycleError, runtime.FolderReplaced):
            return False

    for name in ("host.sock", "host.lock", "."):
        shutil.rmtree(folder) if name == "." else (folder / name).unlink()
        eventually(is_back, 10)
    assert lifecycle.status(desktop.env)["generation"] == started["generation"]
    modes = [stat.S_IMODE((folder / n).stat().st_mode) for n in (".", "host.sock", "host.log")]
    assert modes == [0o700, 0o600, 0o600]
    assert not shell.call("click", app=form.pid, element_index=save).is_error
    assert form["events"] == ["Save"]
    assert not lifecycle.stop(desktop.env)["killEscalated"]
    assert next(IdAllocator(desktop.env)) >= int(save) // 1000 * 1000 + 1000


def test_a_host_gives_way_to_one_that_started_while_its_folder_was_gone(desktop, folder):
    first = psutil.Process(lifecycle.start(desktop.env)["pid"])
    first.suspend()
    try:
        shutil.rmtree(folder)
        second = lifecycle.start(desktop.env)
    finally:
        first.resume()
    eventually(lambda: not is_alive(first))
    assert lifecycle.status(desktop.env)["pid"] == second["pid"] != first.pid


def test_no_id_is_given_twice(desktop, folder):
    allocator, ids = IdAllocator(desktop.env), []
    for _ in range(3):
        ids += [next(allocator) for _ in range(1500)]
        shutil.rmtree(folder)
    assert (len(set(ids)), min(ids) >= FIRST) == (4500, True)
