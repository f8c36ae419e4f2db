import contextlib
import os
import shutil
import socket
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from deskhand import runtime

# A stand-in for an X server on :0, in which the desktop's processes ask for their folder too.
DESKTOP = """
import pathlib, socket, sys
from deskhand import runtime

runtime._LINUX_PARENT, runtime._X_SOCKETS = map(pathlib.Path, sys.argv[1:])
path = runtime._X_SOCKETS / "X0"
path.unlink(missing_ok=True)
held = [socket.create_server(name, family=socket.AF_UNIX) for name in (f"\\0{path}", str(path))]
print("listening", flush=True)
while input():
    print(runtime.desktop_folder({"DISPLAY": ":0"}), flush=True)
"""
X0 = {"DISPLAY": ":0"}


@pytest.fixture(autouse=True)
def root(tmp_path_factory, monkeypatch):
    """The user's folder. It and the X sockets are the test's own."""
    monkeypatch.setattr(runtime, "_LINUX_PARENT", tmp_path_factory.mktemp("tmp"))
    monkeypatch.setattr(runtime, "_X_SOCKETS", tmp_path_factory.mktemp("x"))
    return runtime.user_folder()


@contextlib.contextmanager
def x_server(number=0):
    path = runtime._X_SOCKETS / f"X{number}"
    path.unlink(missing_ok=True)
    with (
        socket.create_server(f"\0{path}", family=socket.AF_UNIX) as abstract,
        socket.create_server(str(path), family=socket.AF_UNIX),
    ):
        # The file system's clock is too coarse to tell two of these apart.
        os.utime(path, ns=(0, os.fstat(abstract.fileno()).st_ino))
        yield path


@contextlib.contextmanager
def desktop_in_a_network_namespace():
    """Gives a function that asks for the desktop's folder from inside."""
    unshare = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-current-user"])]
    if subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("no network namespace can be made here")
    command = [*unshare, sys.executable, "-c", DESKTOP, runtime._LINUX_PARENT, runtime._X_SOCKETS]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process:

        def folder():
            print("folder", file=process.stdin, flush=True)
            return Path(process.stdout.readline().strip())

        try:
            assert process.stdout.readline() == "listening\n"
            yield folder
        finally:
            process.kill()


@pytest.fixture
def wayland(tmp_path_factory):
    """Gives the environment of a new compositor's socket, which is always called wayland-1."""

    def start():
        folder = tmp_path_factory.mktemp("run")
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(folder / "wayland-1"))
        return {"WAYLAND_DISPLAY": "wayland-1", "XDG_RUNTIME_DIR": str(folder), "DISPLAY": ":0"}

    return start


def test_a_wayland_desktop_is_known_by_its_socket_however_that_is_reached(wayland, tmp_path):
    one, other = wayland(), wayland()
    (tmp_path / "link").symlink_to(f"{one['XDG_RUNTIME_DIR']}/wayland-1")
    folder = runtime.desktop_folder(one)
    assert runtime.desktop_folder({"WAYLAND_DISPLAY": str(tmp_path / "link")}) == folder
    assert folder not in {runtime.desktop_folder(other), runtime.desktop_folder(X0)}
    assert folder.is_dir()


def test_the_folder_of_a_compositor_that_has_ended_is_swept(wayland):
    folder = runtime.desktop_folder(wayland())
    (folder / "compositor").resolve().unlink()
    runtime.desktop_folder(wayland())
    assert not folder.exists()


def test_two_desktops_of_one_name_keep_their_own_folders_until_they_end():
    with desktop_in_a_network_namespace() as first:
        runtime.set_paused(firsts := first(), True)
        with desktop_in_a_network_namespace() as second:
            seconds = second()
            assert (first(), second()) == (firsts, seconds)
            assert (runtime.is_paused(firsts), runtime.is_paused(seconds)) == (True, False)
        with x_server():
            assert runtime.desktop_folder(X0) not in (firsts, seconds)
        assert (firsts.is_dir(), seconds.is_dir()) == (True, False)


def test_two_desktops_of_one_name_share_no_folder_after_all_were_removed(root):
    with desktop_in_a_network_namespace() as first, desktop_in_a_network_namespace() as second:
        first(), second()
        shutil.rmtree(root)
        folders = {first(), second()}
        assert {first(), second()} == folders == set(root.iterdir())
        assert len(folders) == 2


def test_a_desktop_keeps_its_folder_when_its_socket_file_is_replaced_or_removed():
    with x_server() as path:
        folder = runtime.desktop_folder(X0)
        os.utime(path, (1, 1))
        assert runtime.desktop_folder(X0) == folder
        path.unlink()
        assert runtime.desktop_folder(X0, create=False) == runtime.desktop_folder(X0) == folder


def test_a_process_that_sees_only_the_socket_file_finds_the_same_folder(monkeypatch):
    """An agent in a sandbox with no network must not escape a pause."""
    with x_server():
        folder = runtime.desktop_folder(X0)
        monkeypatch.setattr(runtime, "_find_server", lambda *_: None)
        assert runtime.desktop_folder(X0) == folder


def test_the_next_desktop_inherits_no_pause_and_sweeps_only_the_dead(root):
    with x_server(1):
        other = runtime.desktop_folder({"DISPLAY": ":1"})
        with x_server():
            runtime.set_paused(dead := runtime.desktop_folder(X0), True)
            assert runtime.is_paused(dead)
        (root / "0@of-an-older-version").mkdir()
        with x_server():
            folder = runtime.desktop_folder(X0)
        assert (set(root.iterdir()), runtime.is_paused(folder)) == ({other, folder}, False)


def test_a_removed_folder_is_made_again_for_the_user_alone(root):
    with x_server():
        folder = runtime.desktop_folder(X0)
        for again in (lambda: runtime.desktop_folder(X0), lambda: runtime.set_paused(folder, True)):
            shutil.rmtree(root)
            again()
            assert [stat.S_IMODE(path.stat().st_mode) for path in (root, folder)] == [0o700] * 2


def test_a_link_in_place_of_a_removed_folder_is_refused(root, tmp_path):
    with x_server():
        folder = runtime.desktop_folder(X0)
        shutil.rmtree(root)
        root.symlink_to(tmp_path)
        for again in (lambda: runtime.desktop_folder(X0), lambda: runtime.set_paused(folder, True)):
            with pytest.raises(runtime.UnsafeFolder, match="is a link"):
                again()
    assert list(tmp_path.iterdir()) == []


def test_a_folder_that_goes_while_it_is_being_made_is_made_again(root, monkeypatch):
    make, removals = Path.mkdir, [root]

    def make_and_remove(path, **options):
        make(path, **options)
        if removals:
            shutil.rmtree(removals.pop())

    with x_server():
        monkeypatch.setattr(Path, "mkdir", make_and_remove)
        assert (runtime.desktop_folder(X0).is_dir(), removals) == (True, [])


@pytest.mark.parametrize("socket_file_too", [False, True])
def test_a_pause_outlasts_its_folder_until_it_is_lifted(root, socket_file_too):
    with x_server() as path:
        runtime.set_paused(folder := runtime.desktop_folder(X0), True)
        assert runtime.is_paused(folder)
        shutil.rmtree(root)
        if socket_file_too:
            path.unlink()
        assert runtime.is_paused(folder)
        assert (runtime.desktop_folder(X0) / "paused").exists()

        shutil.rmtree(root)
        runtime.set_paused(folder := runtime.desktop_folder(X0), False)
        assert not runtime.is_paused(folder)
        shutil.rmtree(root)
        assert not runtime.is_paused(runtime.desktop_folder(X0))


def test_a_resume_is_not_undone_by_a_process_that_has_just_seen_the_pause(root, monkeypatch):
    exists = os.path.lexists

    def look_and_be_overtaken(path):
        found = exists(path)
        if found and Path(path).name == "paused":
            runtime.set_paused(folder, False)
        return found

    with x_server():
        runtime.set_paused(folder := runtime.desktop_folder(X0), True)
        assert runtime.is_paused(folder)
        with monkeypatch.context() as patch:
            patch.setattr(os.path, "lexists", look_and_be_overtaken)
            runtime.desktop_folder(X0)
        assert not runtime.is_paused(folder)
